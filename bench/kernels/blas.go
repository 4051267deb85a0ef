package main

import (
	"fmt"
	"os"

	gonumblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/kernelbench"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/kernels/blas"
)

// A routine is a call of the BLAS on matrices of order n. The peer knows it by name.
type routine struct {
	name  string
	flops float64
	call  func(blas.Implementation)
}

func routines(n int) []routine {
	const plain, transposed = gonumblas.NoTrans, gonumblas.Trans
	a, b, c := packed[float64](n, n).Data, packed[float64](n, n).Data, packed[float64](n, n).Data
	a32, b32, c32 := packed[float32](n, n).Data, packed[float32](n, n).Data, packed[float32](n, n).Data
	for i := range n {
		a[i*n+i] = float64(n)
	}
	square := float64(n) * float64(n)
	cube := square * float64(n)
	return []routine{
		{"dgemm", 2 * cube, func(x blas.Implementation) { x.Dgemm(plain, plain, n, n, n, 1, a, n, b, n, 0, c, n) }},
		{"dgemm AB'", 2 * cube, func(x blas.Implementation) { x.Dgemm(plain, transposed, n, n, n, 1, a, n, b, n, 0, c, n) }},
		{"sgemm", 2 * cube, func(x blas.Implementation) { x.Sgemm(plain, plain, n, n, n, 1, a32, n, b32, n, 0, c32, n) }},
		{"dsyrk", cube, func(x blas.Implementation) { x.Dsyrk(gonumblas.Upper, plain, n, n, 1, a, n, 0, c, n) }},
		{"dtrsm", cube, func(x blas.Implementation) {
			copy(c, b)
			x.Dtrsm(gonumblas.Left, gonumblas.Lower, plain, gonumblas.NonUnit, n, n, 1, a, n, c, n)
		}},
		{"dgemv", 2 * square, func(x blas.Implementation) { x.Dgemv(plain, n, n, 1, a, n, b, 1, 0, c, 1) }},
		{"dgemv A'", 2 * square, func(x blas.Implementation) { x.Dgemv(transposed, n, n, 1, a, n, b, 1, 0, c, 1) }},
		{"dger", 2 * square, func(x blas.Implementation) { x.Dger(n, n, 1, a, 1, b, 1, c, n) }},
	}
}

// blasTable prints the speed of package blas at each order, beside OpenBLAS and gonum.
func blasTable(peer *peer, orders []int) error {
	impl, err := blas.New(kernels.Auto)
	if err != nil {
		return err
	}
	table := harness.NewTable(os.Stdout, "Package blas", "routine", "order", "GFLOP/s", "against "+peer.name, "against gonum")
	for _, n := range orders {
		for _, r := range routines(n) {
			ours, theirs, err := peer.race(func() { r.call(impl) }, "routine", harness.Args{"name": r.name, "n": n})
			if err != nil {
				return err
			}
			both := kernelbench.Times(func() { r.call(gonum.Implementation{}) }, func() { r.call(impl) })
			table.Row(r.name, n, fmt.Sprintf("%.0f", r.flops/ours/1e9), fmt.Sprintf("%.2f×", theirs/ours), harness.Speedup(both[0]/both[1]))
		}
	}
	return nil
}
