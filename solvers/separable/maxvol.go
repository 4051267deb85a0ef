package separable

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// dominance is the largest coefficient that Maxvol leaves.
const dominance = 1.01

// Maxvol returns r rows of the tall m×r matrix a that form a submatrix of
// nearly the largest volume (Goreinov et al. 2010), and B = A·A[rows,:]⁻¹. No
// entry of B exceeds 1.01 in magnitude, so no exchange of a row gains more than
// 1% of volume. Of opts it uses Threads and Backend.
func Maxvol(ctx context.Context, a mat.Matrix, opts Options) (rows []int, b *mat.Dense, err error) {
	m, r := a.Dims()
	if m < r {
		return nil, nil, errorf(ErrOption, "the matrix is %d x %d, want no more columns than rows", m, r)
	}
	j, err := newJob(ctx, a, r, Options{Threads: opts.Threads, Backend: opts.Backend})
	if err != nil {
		return nil, nil, err
	}
	defer j.Pool.Close()
	coefficients, rows := j.maxvol(j.lines(pass.H, indices(r)), nil)
	switch {
	case j.stopped():
		return nil, nil, j.err
	case len(rows) < r:
		return nil, nil, errorf(ErrSingular, "%d of its %d columns are independent", len(rows), r)
	}
	return rows, j.dense(coefficients, r, true), nil
}

// indices returns 0 to n-1.
func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// maxvol turns A' into B', in place, and returns it with the chosen columns. It
// starts from those in from, as far as they serve, and drops dependent rows.
// Gauss-Jordan elimination with pivoting is stable, so A need not be orthonormal.
func (j *job) maxvol(b kernels.Mat[float64], from []int) (kernels.Mat[float64], []int) {
	floors := make([]float64, b.Rows)
	for k := range floors {
		floors[k] = max(1e-14*j.peakAfter(b.RowRange(k, k+1), nil).size, pass.Tiny[float64]())
	}
	var at []int
	for k := 0; k < b.Rows; k = len(at) {
		pivot := j.peakAfter(b.RowRange(k, k+1), nil)
		if pivot.size <= floors[k] || j.stopped() {
			copy(b.Row(k), b.Row(b.Rows-1))
			floors[k], b = floors[b.Rows-1], b.RowRange(0, b.Rows-1)
			continue
		}
		enough := pivot.size / 100
		for _, column := range from {
			if size := math.Abs(b.Row(k)[column]); size > enough {
				pivot.col, enough = column, size
			}
		}
		at = append(at, pivot.col)
		j.eachBlock(b, j.exchange(b, k, pivot.col))
		for l := range b.Rows {
			b.Row(l)[pivot.col] = 0
		}
		b.Row(k)[pivot.col] = 1
	}
	// Each exchange multiplies the volume by the size of the peak, so this ends.
	for top := j.peakAfter(b, nil); top.size > dominance && !math.IsInf(top.size, 0) && !j.stopped(); {
		at[top.row] = top.col
		top = j.peakAfter(b, j.exchange(b, top.row, top.col))
	}
	return b, at
}

// exchange returns the row operations that make a column of b the k-th unit vector.
func (j *job) exchange(b kernels.Mat[float64], k, column int) func(worker, lo, hi int) {
	factors := gather(b, []int{column}).Data
	return func(_, lo, hi int) {
		pivotRow := b.Row(k)[lo:hi]
		j.Kernels.Scale(pivotRow, 1/factors[k])
		for l, factor := range factors {
			if l != k {
				j.Kernels.Axpy(b.Row(l)[lo:hi], -factor, pivotRow)
			}
		}
	}
}

// extend adds up to count columns to those that maxvol chose, each time the one
// that adds most volume. That is the one with the largest leverage x'G⁻¹x, where
// x is its column of b and G the Gram matrix of the chosen ones, at first I.
func (j *job) extend(b kernels.Mat[float64], at []int, count int) []int {
	at = slices.Clone(at)
	leverage := packed[float64](1, b.Cols)
	j.eachBlock(b, func(_, lo, hi int) {
		for k := range b.Rows {
			for i, v := range b.Row(k)[lo:hi] {
				leverage.Data[lo+i] += v * v
			}
		}
	})
	inverse, g := packed[float64](b.Rows, b.Rows), packed[float64](1, b.Rows)
	for k, column := range at {
		inverse.Row(k)[k], leverage.Data[column] = 1, 0
	}
	scratch := j.NewScratch(1, blockCols)
	lower := func(worker, lo, hi int) {
		overlap := scratch.Get(worker, 1, hi-lo)
		j.Kernels.Mul(overlap, g, b.ColRange(lo, hi), kernels.Store)
		for i, v := range overlap.Row(0) {
			if leverage.Data[lo+i] -= v * v; leverage.Data[lo+i] < 0 {
				leverage.Data[lo+i] = 0
			}
		}
	}
	for top := j.peakAfter(leverage, nil); count > 0 && top.size > 0 && !j.stopped(); count-- {
		at, leverage.Data[top.col] = append(at, top.col), 0
		// By the Sherman-Morrison formula G⁻¹ loses gg', where g = G⁻¹x/√(1 + x'G⁻¹x).
		j.Kernels.MulAT(g, b.ColRange(top.col, top.col+1), inverse, kernels.Store)
		j.Kernels.Scale(g.Data, 1/math.Sqrt(1+top.size))
		j.Kernels.MulAT(inverse, g, g, kernels.Subtract)
		top = j.peakAfter(leverage, lower)
	}
	return at
}
