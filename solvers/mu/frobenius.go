// Package mu lowers a β-divergence by multiplicative updates (Lee and Seung
// 2001; Févotte and Idier 2011). Each entry is multiplied by the ratio of the
// negative and positive parts of its gradient, so a zero never moves.
package mu

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// New returns the textbook method, which updates W and then H and never raises the loss.
func New[T kernels.Float](p *solvers.Problem[T], beta float64) solvers.Method {
	if beta != 2 || !p.Data.Complete() {
		return newTextbook(p, beta)
	}
	return solvers.Alternate(p, func(f *pass.Factors[T]) solvers.Rule[T] {
		return &frobenius[T]{Problem: p, fitted: p.NewScratch(f.Rank, f.BlockLines())}
	})
}

// frobenius is the rule X = X∘B/(QX + l1).
type frobenius[T kernels.Float] struct {
	*solvers.Problem[T]
	q      kernels.Mat[T]
	l1     []T
	fitted *pass.Scratch[T]
}

func (f *frobenius[T]) Prepare(_ pass.Side, q kernels.Mat[T], l1 []T) { f.q, f.l1 = q, l1 }

func (f *frobenius[T]) Improve(block pass.Block[T], b kernels.Mat[T]) {
	fitted := f.fitted.Get(block.Worker, b.Rows, b.Cols)
	f.Kernels.Mul(fitted, f.q, block.X, kernels.Store)
	for k, l1 := range f.l1 {
		f.Kernels.MulRatio(block.X.Row(k), b.Row(k), fitted.Row(k), l1+pass.Tiny[T]())
	}
	f.Frozen[block.Side].Impose(block.X, block.Lo)
}
