// Command python times the race's cases through gonmf and through the Go library,
// on the same storage, from the same start and for the same iterations.
//
//	go build -buildmode=c-shared -o out/libnmf.so ./capi
//	GONMF_LIBRARY=out/libnmf.so PYTHONPATH=python go run ./bench/python
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"math"
	"os"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/reference"
)

//go:embed script.py
var script []byte

var (
	names      = flag.String("cases", "all", "the race's cases, separated by commas")
	iterations = flag.Int("iterations", 20, "of each fit")
	rounds     = flag.Int("rounds", 5, "turns that each side takes")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	cases, err := harness.Pick(harness.RaceCases, *names)
	if err != nil {
		return err
	}
	peers, err := harness.FindPeers()
	if err != nil {
		return err
	}
	peers.Timed = false // Python as users have it
	python, err := peers.StartPython(script)
	if err != nil {
		return err
	}
	defer python.Close()

	table := harness.NewTable(os.Stdout, "Speed through Python", "Case", "Go, C order or CSR", "Python", "Speed", "Go, Fortran order or CSC", "Python", "Speed")
	var shares [2][]float64
	for _, c := range cases {
		forms, err := bothOrders(c)
		if err != nil {
			return err
		}
		row := []any{c.Name}
		for order, v := range forms {
			inGo, inPython, err := compare(python, c, v)
			if err != nil {
				return fmt.Errorf("%s: %w", c.Name, err)
			}
			shares[order] = append(shares[order], inGo/inPython)
			row = append(row, harness.Seconds(inGo), harness.Seconds(inPython), percent(inGo/inPython))
		}
		table.Row(row...)
	}
	table.Row("Geometric mean", "", "", percent(stat.GeometricMean(shares[0], nil)), "", "", percent(stat.GeometricMean(shares[1], nil)))
	return nil
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// bothOrders returns V by columns and by rows, which Python's X = V' has the other way round.
func bothOrders(c harness.Case) (forms [2]mat.Matrix, err error) {
	v, err := c.Load()
	if err != nil {
		return forms, err
	}
	byColumns, err := harness.Batches(v, math.MaxInt32)
	if err != nil {
		return forms, err
	}
	byRows, err := harness.Batches(v.T(), math.MaxInt32)
	if err != nil {
		return forms, err
	}
	return [2]mat.Matrix{byColumns[0], byRows[0].T()}, nil
}

// compare returns each side's median time, and an error if their losses differ.
func compare(python *harness.Python, c harness.Case, v mat.Matrix) (inGo, inPython float64, err error) {
	opts := nmf.Options{Loss: c.Loss, Tol: nmf.NoTol, MaxIter: *iterations}
	opts.W0, opts.H0 = reference.Start(v, c.Rank, 0)
	var goTimes, pythonTimes []float64
	for range *rounds {
		var model *nmf.Model
		repeats := 0
		seconds, err := harness.Time(func() (err error) {
			repeats++
			model, err = nmf.Fit(context.Background(), v, c.Rank, opts)
			return err
		})
		if err != nil {
			return 0, 0, err
		}
		var fit struct{ Seconds, Loss float64 }
		args := harness.Args{"v": v, "w": opts.W0, "h": opts.H0, "beta": c.Loss.Beta(), "iterations": *iterations, "repeats": repeats}
		if err := python.Call("fit", args, &fit); err != nil {
			return 0, 0, err
		}
		if !(math.Abs(fit.Loss/model.Report.Loss-1) < 1e-3) {
			return 0, 0, fmt.Errorf("the loss is %g through Python and %g in Go", fit.Loss, model.Report.Loss)
		}
		goTimes, pythonTimes = append(goTimes, seconds), append(pythonTimes, fit.Seconds)
	}
	return harness.Median(goTimes), harness.Median(pythonTimes), python.Forget()
}
