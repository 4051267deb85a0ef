// Package hals lowers the Frobenius loss by exact steps on one component at a
// time: hierarchical alternating least squares (Cichocki and Phan 2009).
package hals

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// New returns textbook HALS: one sweep on W, then one on H.
func New[T kernels.Float](p *solvers.Problem[T]) solvers.Method {
	return alternate(p, &[2]int{1, 1})
}

// alternate returns HALS with as many sweeps on each side as sweeps then holds.
func alternate[T kernels.Float](p *solvers.Problem[T], sweeps *[2]int) *solvers.Alternation[T] {
	if !p.Data.Complete() {
		return solvers.AlternateLines(p, func(block pass.Block[T], x, g []T, q kernels.Mat[T]) {
			p.Kernels.SweepOne(x, g, q, sweeps[block.Side])
		})
	}
	return solvers.Alternate(p, func(f *pass.Factors[T]) solvers.Rule[T] {
		r := &rule[T]{Problem: p, sweeps: sweeps, plan: kernels.NewSweepPlan[T](f.Rank), skipped: make([]bool, f.Rank)}
		if p.Frozen[pass.W].Partly || p.Frozen[pass.H].Partly {
			r.fitted = p.NewScratch(1, f.BlockLines())
		}
		return r
	})
}

// rule sets, for each k in turn, X[k,:] = max(0, X[k,:] + (B - l1 - QX)[k,:]/Q[k,k]).
type rule[T kernels.Float] struct {
	*solvers.Problem[T]
	sweeps  *[2]int
	plan    *kernels.SweepPlan[T]
	q       kernels.Mat[T]
	l1      []T
	skipped []bool
	fitted  *pass.Scratch[T]
}

func (r *rule[T]) Prepare(side pass.Side, q kernels.Mat[T], l1 []T) {
	r.q, r.l1 = q, l1
	whole := r.Frozen[side].Whole
	for k := range r.skipped {
		r.skipped[k] = whole != nil && whole[k] || q.Row(k)[k] < r.Data.Vanishing()
	}
	r.plan.Prepare(q, l1, r.skipped)
}

func (r *rule[T]) Improve(block pass.Block[T], b kernels.Mat[T]) {
	frozen := &r.Frozen[block.Side]
	if !frozen.Partly {
		r.Kernels.Sweep(block.X, b, r.plan, r.sweeps[block.Side])
		return
	}
	// The kernel skips only whole components, so single entries go row by row.
	fitted := r.fitted.Get(block.Worker, 1, block.X.Cols)
	for range r.sweeps[block.Side] {
		for k := range block.X.Rows {
			if r.skipped[k] {
				continue
			}
			r.Kernels.Mul(fitted, r.q.RowRange(k, k+1), block.X, kernels.Store)
			x, wanted, diagonal := block.X.Row(k), b.Row(k), r.q.Row(k)[k]
			for i, qx := range fitted.Row(0) {
				if !frozen.Has(k, block.Lo+i) {
					x[i] = max(0, x[i]+(wanted[i]-r.l1[k]-qx)/diagonal)
				}
			}
		}
	}
}
