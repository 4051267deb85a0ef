package separable

import (
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers/anls"
)

// refit returns the independent ones among columns, and the H >= 0 with which
// they fit the table best. It is H = R⁻¹Q'V wherever that has no negative entry
// beyond rounding, which spares exact data the squared condition of R'R.
func (t *table[T]) refit(columns []int) (kept []int, h kernels.Mat[float64]) {
	basis, known := t.basisOf(columns)
	r, n := len(basis.columns), t.data.Len[pass.H]
	if r == 0 || t.ctx.Err() != nil {
		return nil, packed[float64](0, n)
	}
	transposed := basis.r.View(0, 0, r, r)
	inverse, gram := transposed.Clone(), packed[float64](r, r)
	lapack64.Trtri(blas64.Triangular{Uplo: blas.Lower, Diag: blas.NonUnit, N: r, Stride: inverse.Stride, Data: inverse.Data})
	basis.Gram(gram, transposed, kernels.Store)

	x := packed[T](r, n)
	products := pass.NewProducts(t.Machine, t.data, [2]kernels.Mat[T]{as[T](basis.q.RowRange(known.Rows, r)), x.RowRange(known.Rows, r)})
	rule := anls.NewRule(t.ctx, t.Machine, anls.BlockPivoting, r, products.BlockLines())
	rule.Effort = anls.Effort{Sweeps: 8, MaxSteps: 10_000}
	rule.Prepare(pass.H, as[T](gram), make([]T, r))
	solve, back, scratch := as[T](inverse), as[T](transposed), t.NewScratch(2*r, products.BlockLines())
	// This is the only pass, so nothing needs to know that H has changed.
	products.View(pass.H, func(block pass.Block[T], rest kernels.Mat[T]) {
		if t.ctx.Err() != nil {
			return
		}
		both := scratch.Get(block.Worker, 2*r, rest.Cols)
		y, b := both.RowRange(0, r), both.RowRange(r, 2*r)
		y.RowRange(0, known.Rows).CopyFrom(block.Of(known))
		y.RowRange(known.Rows, r).CopyFrom(rest)
		block.X = block.Of(x)
		t.Kernels.MulAT(block.X, solve, y, kernels.Store)
		if t.clipToFeasible(block.X) {
			t.Kernels.Mul(b, back, y, kernels.Store)
			rule.Improve(block, b)
		}
		for k, length := range basis.lengths {
			t.Kernels.Scale(block.X.Row(k), T(1/length))
		}
	})
	return slices.Clone(basis.columns), as[float64](x)
}

// basisOf returns the basis of the columns and, if SPA picked them, the rows of Q'V that it formed.
func (t *table[T]) basisOf(columns []int) (b *basis, known kernels.Mat[T]) {
	for _, walk := range t.walks {
		if len(columns) > 0 && slices.Equal(walk.columns, columns) {
			return walk.basis, walk.overlaps.RowRange(0, len(columns)-1)
		}
	}
	b = t.newBasis(len(columns))
	for _, column := range columns {
		b.add(column)
	}
	return b, kernels.Mat[T]{Cols: t.data.Len[pass.H]}
}

// clipToFeasible zeroes the negative entries of x, and reports whether any was more than rounding.
func (t *table[T]) clipToFeasible(x kernels.Mat[T]) bool {
	lowest, highest := 0.0, 0.0
	for k := range x.Rows {
		s := t.Kernels.Summarize(x.Row(k))
		if lowest, highest = min(lowest, s.Min), max(highest, s.Max); s.Min < 0 {
			clip(x.Row(k))
		}
	}
	return -lowest > t.negligible*highest
}
