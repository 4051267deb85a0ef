package anls

import "github.com/nmf/nmf/kernels"

// gradient is the projected gradient method (Lin 2007). It steps along R, with
// the last step's length times a power of 10.
type gradient[T kernels.Float] struct {
	*descent[T]
	length float64
	best   move[T]
}

func newGradient[T kernels.Float](d *descent[T]) *gradient[T] {
	g := &gradient[T]{descent: d}
	d.allocate(&g.best.s, &g.best.qs)
	return g
}

func (g *gradient[T]) step(first bool) bool {
	if first {
		g.length = 1 / float64(g.bound)
	}
	if !g.accepts(g.length) {
		return g.shorten()
	}
	for range maxTrials {
		g.best, g.trial = g.trial, g.best
		if !g.accepts(10*g.length) || g.trial.slope == g.best.slope {
			break
		}
		g.length *= 10
	}
	g.take(&g.best)
	return true
}

// shorten takes the longest acceptable step below the present length. Any step
// of up to 1/c is acceptable, but for rounding.
func (g *gradient[T]) shorten() bool {
	for g.length*float64(g.bound) > 1 {
		if g.length /= 10; g.accepts(g.length) {
			g.take(&g.trial)
			return true
		}
	}
	return false
}

func (g *gradient[T]) accepts(length float64) bool {
	g.try(g.down, length)
	return g.trial.gain > 0.01*g.trial.slope && g.trial.slope > 0
}
