// Command read times matfile.Read against SciPy, pandas and NumPy, and then on
// files of ten times the size. It checks that both sides read the same sum.
//
//	NMF_DATA=folder go run ./bench/read
package main

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"runtime"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/matfile"
)

//go:embed peer.py
var peerSource []byte

var (
	keep      = flag.String("dir", "", "a folder that keeps the written files, about 1.5 GB, for the next run")
	writeOnly = flag.Bool("write", false, "only write the files into -dir")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "read:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	dir := *keep
	if dir == "" {
		if dir, err = os.MkdirTemp("", "nmf-read"); err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	}
	paths := make([][2]string, len(cases))
	for i, c := range cases {
		if paths[i], err = c.files(dir); err != nil {
			return err
		}
	}
	if *writeOnly {
		return nil
	}
	peers, err := harness.FindPeers()
	if err != nil {
		return err
	}
	python, err := peers.StartPython(peerSource)
	if err != nil {
		return err
	}
	defer python.Close()
	var versions string
	machine, err := harness.Machine()
	if err = errors.Join(err, python.Call("about", nil, &versions)); err != nil {
		return err
	}
	fmt.Printf("%s; %s\n", machine, versions)
	table := harness.NewTable(os.Stdout, "Reading", "File", "Matrix", "Python", "nmf", "Speed-up", "Allocated", "Time at 10×", "Allocated at 10×")
	for i, c := range cases {
		if err := compare(table, python, c.name, paths[i]); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return nil
}

func compare(table *harness.Table, python *harness.Python, name string, paths [2]string) error {
	var peer struct{ Seconds, Sum float64 }
	peerSeconds, err := harness.Repeat(func() (float64, error) {
		err := python.Call("read", harness.Args{"path": paths[0]}, &peer)
		return peer.Seconds, err
	})
	if err != nil {
		return err
	}
	f, err := matfile.Read(paths[0], matfile.Options{})
	if err != nil {
		return err
	}
	shape, sum := harness.Describe(f.Matrix), sumOf(f.Matrix)
	if f.Close(); math.Abs(sum-peer.Sum) > 1e-9*sum {
		return fmt.Errorf("the entries add up to %v, and in Python to %v", sum, peer.Sum)
	}
	seconds, bytes, err := measure(paths[0])
	longer, more, errLarge := measure(paths[1])
	table.Row(name, shape, harness.Seconds(peerSeconds), harness.Seconds(seconds), harness.Speedup(peerSeconds/seconds),
		fmt.Sprintf("%.1f MB", bytes/1e6), fmt.Sprintf("%.1f×", longer/seconds), fmt.Sprintf("%.1f×", more/bytes))
	return errors.Join(err, errLarge)
}

// measure returns the median time of three readings, and the bytes that one allocates.
func measure(path string) (seconds, bytes float64, err error) {
	var times []float64
	var before, after runtime.MemStats
	for range 3 {
		runtime.GC()
		runtime.ReadMemStats(&before)
		began := time.Now()
		f, err := matfile.Read(path, matfile.Options{})
		if err != nil {
			return 0, 0, err
		}
		times = append(times, time.Since(began).Seconds())
		runtime.ReadMemStats(&after)
		f.Close()
	}
	return harness.Median(times), float64(after.TotalAlloc - before.TotalAlloc), nil
}

func sumOf(m mat.Matrix) (sum float64) {
	sparse, ok := m.(mat.NonZeroDoer)
	if !ok {
		return mat.Sum(m)
	}
	sparse.DoNonZero(func(_, _ int, v float64) { sum += v })
	return sum
}
