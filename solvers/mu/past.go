package mu

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// addPast adds the two parts of the past's gradient, for an online fit.
func (a *alternation[T]) addPast(block pass.Block[T], num, den kernels.Mat[T]) {
	past := a.problem.Past
	if past == nil || block.Side != pass.W {
		return
	}
	a.AddTo(den, block.Of(past.Den))
	tiny := pass.Tiny[T]()
	for k := range a.Rank {
		x, row := block.X.Row(k), num.Row(k)
		for i, earlier := range block.Of(past.Num).Row(k) {
			row[i] += earlier / (x[i] + tiny)
		}
	}
}

// pastValue returns the past's part of the objective.
func (a *alternation[T]) pastValue() float64 {
	past := a.problem.Past
	if past == nil {
		return 0
	}
	return a.Inner(past.Den, a.X[pass.W]) - a.Kernels.LogDot(past.Num, a.X[pass.W])
}

// Remember adds V, with the present H, to the past.
func (a *alternation[T]) Remember() {
	past := a.problem.Past
	a.Prepare(pass.W, false)
	a.charges.Prepare(pass.W)
	a.Divergence.Step(pass.W, func(block pass.Block[T], num, den kernels.Mat[T]) {
		a.addPenalty(block, den)
		a.AddTo(block.Of(past.Den), den)
		for k := range a.Rank {
			x, earlier := block.X.Row(k), block.Of(past.Num).Row(k)
			for i, v := range num.Row(k) {
				if x[i] > 0 {
					earlier[i] += x[i] * v
				}
			}
		}
	})
}

// learner makes the accelerated method a [solvers.Learner].
type learner[T kernels.Float] struct {
	*Momentum[T]
	remember func()
}

func (l learner[T]) Remember() { l.remember() }
