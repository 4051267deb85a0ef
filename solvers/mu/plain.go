package mu

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// Plain runs exactly that many textbook Frobenius iterations on x, which holds
// W' and H. It has no blocks, threads or loss, which would outweigh the work on
// a V of a few thousand entries. Stored image hashes depend on its results.
func Plain[T kernels.Float](set *kernels.Set[T], v kernels.Mat[T], x [2]kernels.Mat[T], iterations int) {
	rank, longer := x[pass.W].Rows, max(v.Rows, v.Cols)
	q, products := kernels.NewMat[T](rank, rank), kernels.NewMat[T](2*rank, longer)
	multiply := [2]func(c, a, b kernels.Mat[T], mode kernels.Mode){pass.W: set.MulBT, pass.H: set.Mul}
	for range iterations {
		for _, side := range pass.Sides {
			own, other := x[side], x[side.Other()]
			b, fitted := products.View(0, 0, rank, own.Cols), products.View(rank, 0, rank, own.Cols)
			multiply[side](b, other, v, kernels.Store)
			set.MulBT(q, other, other, kernels.Store)
			set.Mul(fitted, q, own, kernels.Store)
			for k := range rank {
				set.MulRatio(own.Row(k), b.Row(k), fitted.Row(k), pass.Tiny[T]())
			}
		}
	}
}
