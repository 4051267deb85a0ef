package separable

import (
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
	basis := t.newBasis(len(columns))
	for _, column := range columns {
		if basis.add(column) {
			kept = append(kept, column)
		}
	}
	r, n := basis.size, t.data.Len[pass.H]
	if r == 0 || t.ctx.Err() != nil {
		return nil, packed[float64](0, n)
	}
	transposed := basis.r.View(0, 0, r, r)
	inverse, gram := transposed.Clone(), packed[float64](r, r)
	lapack64.Trtri(blas64.Triangular{Uplo: blas.Lower, Diag: blas.NonUnit, N: r, Stride: inverse.Stride, Data: inverse.Data})
	basis.Gram(gram, transposed, kernels.Store)

	x := [2]kernels.Mat[T]{as[T](basis.q.RowRange(0, r)), packed[T](r, n)}
	products := pass.NewProducts(t.Machine, t.data, x)
	rule := anls.NewRule(t.ctx, t.Machine, anls.BlockPivoting, r, products.BlockLines())
	rule.Effort = anls.Effort{Sweeps: 8, MaxSteps: 10_000}
	rule.Prepare(pass.H, as[T](gram), make([]T, r))
	solve, back, scratch := as[T](inverse), as[T](transposed), t.NewScratch(r, products.BlockLines())
	// This is the only pass, so nothing needs to know that H has changed.
	products.View(pass.H, func(block pass.Block[T], y kernels.Mat[T]) {
		if t.ctx.Err() != nil {
			return
		}
		t.Kernels.MulAT(block.X, solve, y, kernels.Store)
		if t.clipToFeasible(block.X) {
			b := scratch.Get(block.Worker, r, y.Cols)
			t.Kernels.Mul(b, back, y, kernels.Store)
			rule.Improve(block, b)
		}
		for k, length := range basis.lengths {
			t.Kernels.Scale(block.X.Row(k), T(1/length))
		}
	})
	return kept, as[float64](x[pass.H])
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
