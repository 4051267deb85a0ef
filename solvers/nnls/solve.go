package nnls

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
	"github.com/nmf/nmf/solvers/anls"
)

// A job is one call of Solve. It scales each column of A to length 1, and each
// column of A'B to a largest entry of 1, so that one tolerance suits them all.
type job[T kernels.Float] struct {
	pass.Machine[T]
	rule    *anls.Rule[T]
	lengths []float64 // of the columns of A
	x       *mat.Dense

	scaled, sizes *pass.Scratch[T]
	notFinite     atomic.Bool
}

func solve[T kernels.Float](ctx context.Context, a, b mat.Matrix, opts Options) (*mat.Dense, error) {
	machine, err := pass.NewMachine[T](opts.Backend, opts.Threads)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOption, err)
	}
	j := &job[T]{Machine: machine}
	defer j.Pool.Close()
	m, r := a.Dims()
	_, n := b.Dims()
	bytes := 8 * float64(r) * (3*float64(m) + 2*float64(n) + float64(r)*float64(4+8*min(j.Pool.Threads(), n)))
	if err := memory.Check(bytes, "least squares for A of %d x %d and %d right-hand sides", m, r, n); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrRange, err)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	columns, ok := j.unitColumns(a)
	if !ok {
		return nil, explainNotFinite(a, b)
	}
	data, err := pass.NewUnchecked(j.Machine, b) // any entry that is not finite shows in A'B
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrShape, err)
	}
	j.x = mat.NewDense(r, n, nil)
	x, _ := matrix.AsDense[T](j.x).Lines()
	products := pass.NewProducts(j.Machine, data, [2]kernels.Mat[T]{pass.W: columns, pass.H: x})
	j.scaled, j.sizes = j.NewScratch(r, products.BlockLines()), j.NewScratch(1, products.BlockLines())
	j.rule = anls.NewRule(ctx, j.Machine, anls.Method(opts.Method), r, products.BlockLines())
	j.rule.Effort = effortFor(opts, products.Gram[pass.W])
	j.rule.Prepare(pass.H, products.Gram[pass.W], make([]T, r))
	products.View(pass.H, func(block pass.Block[T], product kernels.Mat[T]) {
		if ctx.Err() == nil {
			j.solveBlock(block, product)
		}
	})
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case j.notFinite.Load():
		return nil, explainNotFinite(a, b)
	case j.rule.Unsolved.Load() > 0:
		return j.x, fmt.Errorf("%w: method %v stopped short on up to %d of %d right-hand sides, with a limit of %d steps",
			ErrNotConverged, opts.Method, j.rule.Unsolved.Load(), n, j.rule.MaxSteps)
	}
	return j.x, nil
}

// unitColumns returns the columns of a as rows of length 1 or 0, and reports
// whether they are finite.
func (j *job[T]) unitColumns(a mat.Matrix) (kernels.Mat[T], bool) {
	m, r := a.Dims()
	columns := kernels.NewMat[T](r, m)
	if lines, byColumns := matrix.AsDense[T](a).Lines(); byColumns {
		columns.CopyFrom(lines)
	} else {
		j.Kernels.Transpose(columns, lines)
	}
	j.lengths = make([]float64, r)
	for k := range r {
		column := columns.Row(k)
		summary := j.Kernels.Summarize(column)
		largest := max(summary.Max, -summary.Min, float64(pass.Tiny[T]()))
		j.Kernels.Scale(column, T(1/largest)) // so that the squares neither overflow nor vanish
		length := math.Sqrt(j.Kernels.Dot(column, column))
		if math.IsNaN(length) {
			return columns, false
		}
		length = cmp.Or(length, 1)
		j.Kernels.Scale(column, T(1/length))
		j.lengths[k] = largest * length
	}
	return columns, true
}

// coldSweeps guesses the positive entries well enough that most right-hand
// sides need one factorization, and costs about as much as that.
const coldSweeps = 16

func effortFor[T kernels.Float](opts Options, gram kernels.Mat[T]) anls.Effort {
	effort := anls.Effort{Sweeps: coldSweeps, MaxSteps: cmp.Or(opts.MaxIter, 10_000+10*gram.Rows)}
	if anls.Method(opts.Method).Exact() {
		return effort
	}
	tol := cmp.Or(opts.Tol, 1e-9)
	if pass.Size[T]() == 4 {
		tol = cmp.Or(opts.Tol, 1e-4)
	}
	// The error in X can be the residual over the least eigenvalue. Along an
	// eigenvalue of 0, X is free.
	var eigen mat.EigenSym
	if eigen.Factorize(mat.NewSymDense(gram.Rows, mat.DenseCopyOf(matrix.FromLines(gram, false)).RawMatrix().Data), false) {
		effort.Residual = tol * max(eigen.RawValues()[0], 0)
	}
	return effort
}

// solveBlock fills a block of X, given its columns of A'B.
func (j *job[T]) solveBlock(block pass.Block[T], product kernels.Mat[T]) {
	b, sizes := j.scaled.Get(block.Worker, product.Rows, product.Cols), j.sizes.Get(block.Worker, 1, product.Cols).Row(0)
	// The positive entries set the size of X. The others count only so that they cannot overflow.
	clear(sizes)
	for k := range product.Rows {
		if s := j.Kernels.Summarize(product.Row(k)); math.IsNaN(s.Sum) || math.IsInf(s.Max, 0) || math.IsInf(s.Min, 0) {
			j.notFinite.Store(true)
			return
		}
		for i, v := range product.Row(k) {
			sizes[i] = max(sizes[i], v, -v*T(pass.Epsilon[T]()))
		}
	}
	for k := range product.Rows {
		j.Kernels.MulRatio(pass.Fill(b.Row(k), 1), product.Row(k), sizes, pass.Tiny[T]())
	}
	j.rule.Improve(block, b)
	for k, length := range j.lengths {
		row := j.x.RawRowView(k)[block.Lo:][:len(sizes)]
		for i, v := range block.X.Row(k) {
			if row[i] = float64(v) * float64(sizes[i]+pass.Tiny[T]()) / length; row[i] > math.MaxFloat64 {
				j.notFinite.Store(true)
			}
		}
	}
}

// explainNotFinite names the first entry of a or b that is infinite or NaN. If
// there is none, a sum overflowed.
func explainNotFinite(a, b mat.Matrix) (err error) {
	for i, m := range []mat.Matrix{a, b} {
		check := func(row, col int, v float64) {
			if err == nil && (math.IsNaN(v) || math.IsInf(v, 0)) {
				err = fmt.Errorf("%w: %c[%d,%d] is %g, want a finite value", ErrEntry, "AB"[i], row, col, v)
			}
		}
		if sparse, ok := m.(mat.NonZeroDoer); ok {
			sparse.DoNonZero(check)
			continue
		}
		rows, cols := m.Dims()
		for row := range rows {
			for col := range cols {
				check(row, col, m.At(row, col))
			}
		}
	}
	return cmp.Or(err, fmt.Errorf("%w: A'B or X overflows: scale A or B by a constant", ErrRange))
}
