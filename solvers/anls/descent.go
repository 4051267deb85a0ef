package anls

import (
	"math"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

const (
	// maxTrials limits the step lengths that one line search tries.
	maxTrials = 20

	// refreshEvery is the number of steps after which the gradient is formed
	// anew, as updating it gathers rounding error.
	refreshEvery = 32
)

// A descent is what the iterative methods share: the gradient, the stopping
// test and trial steps.
type descent[T kernels.Float] struct {
	*tile[T]

	down []T // the negative gradient, R = B - QX

	// residual is max(X + R/c, 0) - X, with c the bound on Q's eigenvalues. It
	// is zero only at the solution, and is always a step downhill.
	residual []T
	norm     float64 // of residual
	largest  float64 // entry of X

	inside, direction []T
	trial             move[T]

	// step looks for a move and takes it. first is set on a new problem.
	step func(first bool) bool
}

// A move is a step S that keeps X non-negative.
type move[T kernels.Float] struct {
	s, qs []T
	slope float64 // <R,S>
	gain  float64 // <R,S> - <S,QS>/2, by which the objective falls
}

func newDescent[T kernels.Float](t *tile[T]) *descent[T] {
	d := &descent[T]{tile: t}
	t.allocate(&d.down, &d.residual, &d.inside, &d.direction, &d.trial.s, &d.trial.qs)
	switch t.method {
	case ProjectedGradient:
		d.step = newGradient(d).step
	case ConjugateGradient:
		d.step = newConjugate(d).step
	default:
		d.step = newQuasiNewton(d).step
	}
	return d
}

func (d *descent[T]) solve() (steps, unsolved int) {
	d.downhill(d.down, d.x)
	done, fresh := d.measure(0), true
	goal := d.Reduction * d.norm
	for ; !done && steps < d.MaxSteps && d.ctx.Err() == nil; steps++ {
		if !d.step(steps == 0) && !d.safeStep() && fresh {
			break
		}
		done = d.measure(goal)
		// Convergence counts only if the true gradient confirms it.
		if fresh = done && d.norm > goal || steps%refreshEvery == refreshEvery-1; fresh {
			d.downhill(d.down, d.x)
			done = d.measure(goal)
		}
	}
	if !done {
		unsolved = d.cols
	}
	return steps * d.cols, unsolved
}

// measure sets the residual, and reports whether it is small enough.
func (d *descent[T]) measure(goal float64) bool {
	d.project(d.residual, d.down, 1/d.bound)
	residual := d.Kernels.Summarize(d.residual)
	d.norm, d.largest = math.Sqrt(residual.SumSquares), d.Kernels.Summarize(d.x).Max
	worst := max(residual.Max, -residual.Min)
	return d.norm <= goal || worst*float64(d.bound) <= d.Residual || worst <= 2*pass.Epsilon[T]()*d.largest
}

// project sets s = max(X + length·direction, 0) - X.
func (d *descent[T]) project(s, direction []T, length T) {
	copy(s, d.x)
	d.Kernels.Axpy(s, length, direction)
	d.clamp(s)
	d.Kernels.Axpy(s, -1, d.x)
}

// try sets d.trial to the projected step of the given length.
func (d *descent[T]) try(direction []T, length float64) {
	m := &d.trial
	d.project(m.s, direction, T(length))
	d.timesQ(m.qs, m.s, kernels.Store)
	m.slope = d.Kernels.Dot(d.down, m.s)
	m.gain = m.slope - d.Kernels.Dot(m.s, m.qs)/2
}

func (d *descent[T]) take(m *move[T]) {
	d.Kernels.Axpy(d.x, 1, m.s)
	d.Kernels.Axpy(d.down, -1, m.qs)
}

// backtrack halves a step along d.direction until it gains a fair share of its
// slope (Armijo's rule), and takes it.
func (d *descent[T]) backtrack(length float64) bool {
	for range maxTrials {
		if d.try(d.direction, length); d.trial.slope > 0 && d.trial.gain >= 1e-4*d.trial.slope {
			d.take(&d.trial)
			return true
		}
		length /= 2
	}
	return false
}

// safeStep takes the residual as the step, which only rounding can spoil.
func (d *descent[T]) safeStep() bool {
	if d.try(d.residual, 1); !(d.trial.gain > 0) {
		return false
	}
	d.take(&d.trial)
	return true
}

// markInside sets d.inside to 1 where X is clear of zero or, if rising is set,
// about to rise, and to 0 elsewhere.
func (d *descent[T]) markInside(rising bool) {
	margin := d.trial.s
	copy(margin, d.x)
	d.Kernels.Axpy(margin, -T(min(1e-6*d.largest, d.norm)), d.ones)
	d.clamp(margin)
	if rising {
		copy(d.inside, d.down)
		d.clamp(d.inside)
		d.Kernels.Axpy(margin, 1, d.inside)
	}
	copy(d.inside, d.ones)
	d.keepWhere(d.inside, margin)
}

// aim sets the direction to v on the entries inside, and to weight·residual on
// the others. It overwrites v.
func (d *descent[T]) aim(v []T, weight T) {
	d.Kernels.Axpy(v, -weight, d.residual)
	d.product(d.direction, d.inside, v, kernels.Store)
	d.Kernels.Axpy(d.direction, weight, d.residual)
}
