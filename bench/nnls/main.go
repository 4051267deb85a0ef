// Nnls times non-negative least squares on 10,000 right-hand sides beside SciPy's
// nnls and RcppML's project, and prints a Markdown table.
//
//	go run ./bench/nnls
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math"
	"os"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/solvers/nnls"
)

//go:embed peers.py
var script []byte

const sides = 10_000

// A solution is a peer's answer.
type solution struct {
	X       harness.Array
	Seconds float64
}

// A problem has an A of rows x rank. Each right-hand side is a noisy mixture of
// about the given share of its columns.
type problem struct {
	rows, rank int
	share      float64
}

var problems = []problem{{40, 20, 0.5}, {200, 20, 0.2}, {200, 20, 1}, {1000, 20, 0.5}, {200, 5, 0.5}, {200, 60, 0.3}}

func (p problem) matrices() (a, b *mat.Dense) {
	rng := reference.Rand(1)
	a = reference.Uniform(rng, p.rows, p.rank)
	x := reference.Map(reference.Uniform(rng, p.rank, sides), func(v float64) float64 { return max(1-v/p.share, 0) })
	return a, reference.Map(reference.Product(a, x), func(v float64) float64 { return v + 0.1*rng.NormFloat64() })
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "nnls:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	peers, err := harness.FindPeers()
	if err != nil {
		return err
	}
	machine, err := harness.Machine()
	if err != nil {
		return err
	}
	python, err := peers.StartPython(script)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, python.Close()) }()
	fmt.Println(machine)
	table := harness.NewTable(os.Stdout, "Block pivoting on 10,000 right-hand sides",
		"A", "Parts in a mixture", "Ours", "Against SciPy", "Against RcppML", "Our error", "RcppML's error")
	for _, p := range problems {
		a, b := p.matrices()
		var scipy, rcppml solution
		args := harness.Args{"a": a, "b": b}
		if err := errors.Join(python.Call("scipy_nnls", args, &scipy), python.Call("rcppml_project", args, &rcppml)); err != nil {
			return err
		}
		harness.Settle()
		var x *mat.Dense
		seconds, err := harness.Time(func() (err error) {
			x, err = nnls.Solve(context.Background(), a, b, nnls.Options{})
			return err
		})
		if err != nil {
			return err
		}
		table.Row(fmt.Sprintf("%d x %d", p.rows, p.rank), fmt.Sprintf("%.0f%%", 100*p.share), harness.Seconds(seconds),
			harness.Speedup(scipy.Seconds/seconds), harness.Speedup(rcppml.Seconds/seconds),
			fmt.Sprintf("%.0e", distance(x, scipy.X.Matrix)), fmt.Sprintf("%.0e", distance(rcppml.X.Matrix, scipy.X.Matrix)))
	}
	return nil
}

// distance returns the largest difference between a column of x and that of
// want, as a share of the latter's largest entry.
func distance(x, want mat.Matrix) (worst float64) {
	rows, cols := want.Dims()
	for j := range cols {
		difference, size := 0.0, math.SmallestNonzeroFloat64
		for i := range rows {
			difference, size = max(difference, math.Abs(x.At(i, j)-want.At(i, j))), max(size, want.At(i, j))
		}
		worst = max(worst, difference/size)
	}
	return worst
}
