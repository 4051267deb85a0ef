//go:build mpi

package mpi_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/nmf/nmf/matfile/npy"
)

// local keeps Open MPI to shared memory and the loopback interface.
var local = strings.Fields(`--allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl self,vader
	--mca oob_tcp_if_include lo --mca plm isolated --mca mpi_yield_when_idle 1`)

func TestCommand(t *testing.T) {
	dir := t.TempDir()
	command, dense, sparse := filepath.Join(dir, "nmf"), filepath.Join(dir, "digits.npy"), filepath.Join(dir, "digits.nmfs")
	for _, args := range [][]string{
		{"go", "build", "-buildvcs=false", "-tags", "mpi", "-o", command, "../../cmd/nmf"},
		{command, "convert", "../../testdata/digits.npy", dense},
		{command, "convert", dense, sparse},
	} {
		if output, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	fit := func(t *testing.T, processes int, args ...string) (loss float64, err error) {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()
		run := exec.CommandContext(ctx, "mpirun", local...)
		run.Args = append(append(run.Args, "-n", strconv.Itoa(processes), command, "fit", "--threads", "1", "--rank", "6", "--json", "--out", t.TempDir()), args...)
		output, err := run.Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			return 0, errors.Join(errors.New(string(exit.Stderr)), ctx.Err())
		}
		var report struct{ Loss float64 }
		err = errors.Join(err, json.Unmarshal(output, &report))
		return report.Loss, err
	}
	for flags, tolerance := range map[string]float64{
		"--solver mu --max-iter 20 --tol 0":                   1e-11,
		"--solver mu --max-iter 20 --tol 0 --loss kl":         1e-11,
		"--solver hals --max-iter 20 --tol 0 --checkpoint 0s": 1e-11,
		"--loss frobenius":                                    1e-3,
		"--loss kl":                                           1e-3,
	} {
		for _, input := range []string{dense, sparse} {
			t.Run(flags+" "+filepath.Ext(input), func(t *testing.T) {
				losses := map[int]float64{}
				for _, processes := range []int{1, 2, 4} {
					var err error
					if losses[processes], err = fit(t, processes, append(strings.Fields(flags), input)...); err != nil {
						t.Fatal(err)
					}
					if !(math.Abs(losses[processes]/losses[1]-1) <= tolerance) {
						t.Errorf("the losses by number of processes are %v, want them within %g", losses, tolerance)
					}
				}
				t.Log(losses)
			})
		}
	}
	t.Run("one failure ends all", func(t *testing.T) {
		values, path := make([]float64, 40*10), filepath.Join(dir, "bad.npy")
		values[35*10+2] = -1
		file, err := os.Create(path)
		if err := errors.Join(err, npy.WriteValues(file, []int{40, 10}, values), file.Close()); err != nil {
			t.Fatal(err)
		}
		_, err = fit(t, 4, path)
		if err == nil || errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "process 3: invalid entry: V[35,2] is -1") {
			t.Errorf("got %v, want the message of process 3", err)
		}
	})
}
