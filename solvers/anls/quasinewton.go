package anls

import (
	"math"

	"github.com/nmf/nmf/kernels"
)

// history is the number of steps that the quasi-Newton method remembers.
const history = 5

// quasiNewton is the projected quasi-Newton method (after Kim, Sra and Dhillon
// 2007). Entries that the gradient presses against zero follow it there. The
// others take the L-BFGS direction from the last steps, restricted to them.
type quasiNewton[T kernels.Float] struct {
	*descent[T]
	pairs [history]pair[T] // newest first
	count int
}

// A pair is a step S and the change QS that it made to the gradient.
type pair[T kernels.Float] struct {
	s, qs     []T
	y         []T // qs on the entries inside
	length    float64
	curvature float64 // <s,y>, or 0 if that is too small to trust
	alpha     float64
}

func newQuasiNewton[T kernels.Float](d *descent[T]) *quasiNewton[T] {
	n := &quasiNewton[T]{descent: d}
	for i := range n.pairs {
		p := &n.pairs[i]
		d.allocate(&p.s, &p.qs, &p.y)
	}
	return n
}

func (n *quasiNewton[T]) step(first bool) bool {
	if first {
		n.count = 0
	}
	n.markInside(true)
	v := n.trial.s
	n.product(v, n.inside, n.down, kernels.Store)
	n.applyInverse(v)
	n.aim(v, 1)
	if !n.backtrack(1) {
		n.count = 0
		return false
	}
	newest := n.pairs[history-1]
	copy(n.pairs[1:], n.pairs[:])
	newest.s, newest.qs, n.trial.s, n.trial.qs = n.trial.s, n.trial.qs, newest.s, newest.qs
	newest.length = math.Sqrt(n.Kernels.Dot(newest.s, newest.s))
	n.pairs[0], n.count = newest, min(n.count+1, history)
	return true
}

// applyInverse multiplies the entries of v that are inside by the estimate of
// Q's inverse, with the two-loop recursion. It spoils the others.
func (n *quasiNewton[T]) applyInverse(v []T) {
	scale, scaled := 1/float64(n.bound), false
	for i := range n.count {
		p := &n.pairs[i]
		n.product(p.y, n.inside, p.qs, kernels.Store)
		squares := n.Kernels.Dot(p.y, p.y)
		if p.curvature = n.Kernels.Dot(p.s, p.y); p.curvature <= 1e-10*p.length*math.Sqrt(squares) {
			p.curvature = 0
			continue
		}
		if !scaled {
			scale, scaled = p.curvature/squares, true
		}
		p.alpha = n.Kernels.Dot(p.s, v) / p.curvature
		n.Kernels.Axpy(v, T(-p.alpha), p.y)
	}
	n.Kernels.Scale(v, T(scale))
	for i := n.count - 1; i >= 0; i-- {
		if p := &n.pairs[i]; p.curvature > 0 {
			n.Kernels.Axpy(v, T(p.alpha-n.Kernels.Dot(p.y, v)/p.curvature), p.s)
		}
	}
}
