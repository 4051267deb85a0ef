//go:build linux

// Disk times iterations out of core, in turn with plain reads of the same file,
// and prints Markdown.
//
//	go run ./bench/disk FOLDER
//
// It writes two files of 1 GB to the folder, and removes them. Before each pass it
// drops the file from the page cache.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/matrix"
)

const rank, iterations = 10, 8

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "disk:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 1 {
		return errors.New("want one folder, on the disk to be timed")
	}
	dir, err := os.MkdirTemp(args[0], "nmf-disk")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	machine, err := harness.Machine()
	if err != nil {
		return err
	}
	fmt.Println(machine)
	random := reference.Rand(1)
	sparse, err := counts(random, 83_200, 20_000)
	if err != nil {
		return err
	}
	table := harness.NewTable(os.Stdout, "Out of core", "V", "Loss", "Iteration", "A plain read", "Share of its rate")
	for i, v := range []mat.Matrix{reference.Uniform(random, 128_000, 1000), sparse} {
		path := filepath.Join(dir, []string{"v.npy", "v.nmfs"}[i])
		if err := matfile.Write(path, v, matfile.Names{}); err != nil {
			return err
		}
		for _, loss := range []nmf.Loss{nmf.Frobenius, nmf.KL} {
			step, read, err := timePasses(path, loss)
			if err != nil {
				return err
			}
			table.Row(harness.Describe(v), loss, harness.Seconds(step), harness.Seconds(read), fmt.Sprintf("%.0f%%", 100*read/step))
		}
	}
	return nil
}

// counts returns a matrix that stores about one entry in twenty.
func counts(random *rand.Rand, rows, cols int) (mat.Matrix, error) {
	ptr, index, values := []int{0}, []int32{}, []float64{}
	for range rows {
		for j := random.IntN(20); j < cols; j += 1 + random.IntN(38) {
			index, values = append(index, int32(j)), append(values, float64(1+random.IntN(5)))
		}
		ptr = append(ptr, len(index))
	}
	return matrix.NewCSR(rows, cols, ptr, index, values)
}

// timePasses returns the median seconds of an iteration after the first, and of a plain read.
func timePasses(path string, loss nmf.Loss) (step, read float64, err error) {
	bands, err := matfile.OpenBands(path)
	if err != nil {
		return 0, 0, err
	}
	defer bands.Close()
	var steps, reads []float64
	var began time.Time
	progress := func(p nmf.Progress) {
		if p.Iteration > 1 {
			steps = append(steps, time.Since(began).Seconds())
		}
		seconds, failure := timeRead(path)
		reads, err, began = append(reads, seconds), errors.Join(err, failure), time.Now()
	}
	opts := nmf.BandOptions{Loss: loss, Init: nmf.InitRandom, MaxIter: iterations, Tol: nmf.NoTol, Progress: progress, OutOfCore: true}
	if _, failure := nmf.FitBands(context.Background(), bands, rank, opts); failure != nil {
		return 0, 0, failure
	}
	return harness.Median(steps), harness.Median(reads), err
}

// timeRead reads a file from the disk, and leaves none of it in the page cache.
func timeRead(path string) (seconds float64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	drop := func() error { return errors.Join(file.Sync(), unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED)) }
	buffer, err := make([]byte, 4<<20), drop()
	began := time.Now()
	for err == nil {
		_, err = file.Read(buffer)
	}
	if seconds = time.Since(began).Seconds(); err != io.EOF {
		return 0, err
	}
	return seconds, drop()
}
