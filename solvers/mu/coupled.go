package mu

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

const (
	keptShare = 0.2 // of an entry, at least, after a step
	sweeps    = 3

	// mostRatio bounds ρ, smoothly and leaving 1 at 1. An entry near zero can have
	// a vast ratio, which here would multiply its whole line.
	mostRatio = 32

	// coupledMomentum caps the momentum: coupled steps are long already.
	coupledMomentum = 0.65
)

// A coupling lets the components of a line move together. A multiplicative
// update moves each alone, which is slow where they overlap. With ρ = num/den,
// it is also the first move on the least-squares problem
//
//	minimize x'Qx/2 - (ρ∘Qx₀)'x
//
// which has the same stationary points as the loss. A few HALS sweeps solve that
// far better. Q stands for the Hessian of every line: with y a column of the
// other factor and x̄ the mean line, it is Σ yy'(y'x̄)^(β-2), plus
// damping·diag(Qx̄/x̄). Damping leads back to the plain update, so it rises
// whenever the objective does.
type coupling[T kernels.Float] struct {
	*pass.Factors[T]
	problem *solvers.Problem[T]
	moments *pass.Moments[T]
	power   T // (2-β)/2
	damping damping
	active  bool // on the side that was last prepared

	mean, pull []T // x̄ and Qx̄
	ones       []T
	q          kernels.Mat[T]
	plan       *kernels.SweepPlan[T]
	gram       *pass.Grammer[T]
	scratch    *pass.Scratch[T]
}

func newCoupling[T kernels.Float](p *solvers.Problem[T], d *pass.Divergence[T], beta float64) *coupling[T] {
	f := d.Factors
	c := &coupling[T]{Factors: f, problem: p, moments: d.Moments(), power: T(1 - beta/2), damping: damping{value: firstDamping, least: leastDamping}}
	c.mean, c.pull, c.ones = make([]T, f.Rank), make([]T, f.Rank), pass.Fill(make([]T, f.BlockLines()), 1)
	c.q, c.plan, c.scratch = kernels.NewMat[T](f.Rank, f.Rank), kernels.NewSweepPlan[T](f.Rank), f.NewScratch(f.Rank+1, f.BlockLines())
	c.gram = pass.NewGrammer(f, c.weigh)
	return c
}

// possible reports whether there are components to couple, and no single frozen
// entries, which the sweeps could not skip. A batch of an online fit ends before
// the damping has settled.
func (c *coupling[T]) possible() bool {
	return c.Rank > 1 && c.problem.Past == nil && !c.problem.Frozen[pass.W].Partly && !c.problem.Frozen[pass.H].Partly
}

// prepare sets Q for a side. The first step is a plain one, which sets the scales.
func (c *coupling[T]) prepare(side pass.Side) {
	if c.active = c.damping.steps > 0 && c.damping.value < mostDamping && c.possible(); !c.active {
		return
	}
	sums, _ := c.moments.Of(side)
	for k, sum := range sums {
		c.mean[k] = T(sum / float64(c.problem.Data.Lines(side)))
	}
	c.gram.Into(c.q, side.Other())
	// Only the shape of Q matters, so it is scaled to keep its products in range.
	largest := c.Kernels.Summarize(c.q.Data).Max
	if c.active = largest > float64(pass.Tiny[T]()) && largest < 1/float64(pass.Tiny[T]()); !c.active {
		return
	}
	c.Kernels.Scale(c.q.Data, T(1/largest))
	c.Kernels.Mul(pass.RowOf(c.pull), pass.RowOf(c.mean), c.q, kernels.Store)
	for k, mean := range c.mean {
		if mean > 0 {
			c.q.Row(k)[k] += min(T(c.damping.value)*c.pull[k]/mean, 1e6)
		}
	}
	c.plan.Prepare(c.q, nil, c.problem.Frozen[side].Whole)
}

// weigh returns a block of the other factor with each column y divided by (y'x̄)^power.
func (c *coupling[T]) weigh(block pass.Block[T]) kernels.Mat[T] {
	scratch := c.scratch.Get(block.Worker, c.Rank+1, block.X.Cols)
	weighted, levels := scratch.RowRange(0, c.Rank), scratch.Row(c.Rank)
	c.Kernels.Mul(pass.RowOf(levels), pass.RowOf(c.mean), block.X, kernels.Store)
	c.Kernels.Pow(levels, c.power)
	weighted.CopyFrom(block.X)
	for k := range c.Rank {
		c.Kernels.MulRatio(weighted.Row(k), c.ones[:len(levels)], levels, pass.Tiny[T]())
	}
	return weighted
}

// apply returns the coupled step as a ratio, given the plain one, which it overwrites.
// The sweeps work on x - keptShare·x₀, so no entry falls to zero at once.
func (c *coupling[T]) apply(block pass.Block[T], num, den kernels.Mat[T]) (_, _ kernels.Mat[T]) {
	if !c.active {
		return num, den
	}
	x, b := block.X, c.scratch.Get(block.Worker, c.Rank, block.X.Cols)
	c.Kernels.Mul(b, c.q, x, kernels.Store)
	for k := range c.Rank {
		c.Kernels.Scale(den.Row(k), 1-1.0/mostRatio)
		c.Kernels.Axpy(den.Row(k), 1.0/mostRatio, num.Row(k))
		c.Kernels.Axpy(num.Row(k), -T(keptShare), den.Row(k))
		c.Kernels.MulRatio(b.Row(k), num.Row(k), den.Row(k), pass.Tiny[T]())
		copy(num.Row(k), x.Row(k))
		c.Kernels.Scale(num.Row(k), 1-T(keptShare))
	}
	c.Kernels.Sweep(num, b, c.plan, sweeps)
	for k := range c.Rank {
		c.Kernels.Axpy(num.Row(k), T(keptShare), x.Row(k))
	}
	return num, x
}
