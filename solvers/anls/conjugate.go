package anls

import "github.com/nmf/nmf/kernels"

// conjugate is NMFCG (after Cheng and Li 2012). Entries at or near zero follow
// the projected gradient. The others take the three-term conjugate direction
//
//	D = R + (<R,Y>·Dp - <R,Dp>·Y)/|Rp|²,  Y = R - Rp
//
// where Rp and Dp are the last step's, and the sums run over those entries.
// Then <R,D> = |R|², so D descends whatever the last step was.
type conjugate[T kernels.Float] struct {
	*descent[T]
	lastDown []T
}

func newConjugate[T kernels.Float](d *descent[T]) *conjugate[T] {
	c := &conjugate[T]{descent: d}
	d.allocate(&c.lastDown)
	return c
}

func (c *conjugate[T]) step(first bool) bool {
	c.markInside(false)
	v, masked := c.trial.s, c.trial.qs
	copy(v, c.down)
	if !first {
		c.product(masked, c.inside, c.lastDown, kernels.Store)
		if last := c.Kernels.Dot(masked, masked); last > 0 {
			c.product(masked, c.inside, c.down, kernels.Store)
			beta := (c.Kernels.Dot(masked, masked) - c.Kernels.Dot(masked, c.lastDown)) / last
			theta := c.Kernels.Dot(masked, c.direction) / last
			c.Kernels.Axpy(v, T(beta), c.direction)
			c.Kernels.Axpy(v, T(-theta), c.down)
			c.Kernels.Axpy(v, T(theta), c.lastDown)
		}
	}
	copy(c.lastDown, c.down)
	c.aim(v, c.bound)

	// The search starts at the minimum along D.
	c.timesQ(c.trial.qs, c.direction, kernels.Store)
	slope, curvature := c.Kernels.Dot(c.down, c.direction), c.Kernels.Dot(c.direction, c.trial.qs)
	if slope > 0 && curvature > 0 && c.backtrack(slope/curvature) {
		return true
	}
	clear(c.lastDown) // which restarts the directions
	return false
}
