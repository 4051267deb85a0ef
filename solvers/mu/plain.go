package mu

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// Plain runs the textbook Frobenius updates on small matrices of one shape. It
// has no blocks, threads or loss, which would outweigh the work on a few
// thousand entries. Stored image hashes depend on its results.
type Plain[T kernels.Float] struct {
	set       *kernels.Set[T]
	lines     [2]kernels.Mat[T] // V' and V
	b, fitted [2]kernels.Mat[T]
	q         kernels.Mat[T]
}

// NewPlain returns the work space for a V of rows×cols.
func NewPlain[T kernels.Float](set *kernels.Set[T], rows, cols, rank int) *Plain[T] {
	p, lengths := &Plain[T]{set: set, q: kernels.NewMat[T](rank, rank)}, [2]int{pass.W: rows, pass.H: cols}
	for side, n := range lengths {
		p.lines[side] = kernels.NewMat[T](lengths[1-side], n)
		p.b[side], p.fitted[side] = kernels.NewMat[T](rank, n), kernels.NewMat[T](rank, n)
	}
	return p
}

// Run updates x, which holds W' and H, exactly that many times.
func (p *Plain[T]) Run(v kernels.Mat[T], x [2]kernels.Mat[T], iterations int) {
	p.lines[pass.H].CopyFrom(v)
	p.set.Transpose(p.lines[pass.W], p.lines[pass.H])
	for range iterations {
		for _, side := range pass.Sides {
			own, other := x[side], x[side.Other()]
			p.set.Mul(p.b[side], other, p.lines[side], kernels.Store)
			p.set.MulBT(p.q, other, other, kernels.Store)
			p.set.Mul(p.fitted[side], p.q, own, kernels.Store)
			for k := range own.Rows {
				p.set.MulRatio(own.Row(k), p.b[side].Row(k), p.fitted[side].Row(k), pass.Tiny[T]())
			}
		}
	}
}
