package mu

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// alternation runs a multiplicative update on each factor that is not frozen.
// A step ends with the pass that the next one starts from, which yields the loss.
type alternation[T kernels.Float] struct {
	*pass.Divergence[T]
	problem  *solvers.Problem[T]
	charges  *solvers.Charges[T]
	sides    []pass.Side
	exponent T // on the ratio
	underL2  T // if positive, the exponent of a component with an L2 penalty
	prepared bool
	before   func(pass.Side) // if set, precedes the updates of a side
	update   func(block pass.Block[T], num, den kernels.Mat[T])
}

func newAlternation[T kernels.Float](p *solvers.Problem[T], beta float64) *alternation[T] {
	a := &alternation[T]{Divergence: pass.NewDivergence(p.Machine, p.Data, p.X, beta), problem: p, exponent: T(solvers.DescentExponent(beta))}
	a.charges = solvers.NewCharges(p, a.Factors)
	for _, side := range pass.Sides {
		if !p.Frozen[side].All {
			a.sides = append(a.sides, side)
		}
	}
	return a
}

func newTextbook[T kernels.Float](p *solvers.Problem[T], beta float64) solvers.Method {
	a := newAlternation(p, beta)
	if beta < 2 { // a longer step can raise the objective (Tan and Févotte 2013)
		a.underL2 = T(1 / (3 - beta))
	}
	a.update = func(block pass.Block[T], num, den kernels.Mat[T]) {
		a.finishRatio(block, num, den)
		for k := range a.Rank {
			a.Kernels.MulRatio(block.X.Row(k), num.Row(k), den.Row(k), pass.Tiny[T]())
		}
		p.Frozen[block.Side].Impose(block.X, block.Lo)
	}
	return a
}

func (a *alternation[T]) Step() float64 {
	if len(a.sides) == 0 {
		return a.Loss() + a.charges.Value()
	}
	if a.problem.Data.Streamed() {
		return a.stepInOnePass()
	}
	for i, side := range a.sides {
		if i > 0 || !a.prepared {
			a.Prepare(side, false)
		}
		a.ready(side)
		a.Divergence.Step(side, a.update)
	}
	a.prepared = true
	return a.Prepare(a.sides[0], true) + a.charges.Value() + a.pastValue()
}

// stepInOnePass runs half an iteration ahead, so that the pass that updates W
// also yields the loss and H's next update.
func (a *alternation[T]) stepInOnePass() float64 {
	if !a.prepared {
		a.ready(pass.W)
		a.StepAndPrepare(a.update)
		a.prepared = true
	}
	a.ready(pass.H)
	a.Divergence.Step(pass.H, a.update)
	a.ready(pass.W)
	return a.StepAndPrepare(a.update) + a.charges.Value()
}

// ready precedes the updates of a side.
func (a *alternation[T]) ready(side pass.Side) {
	if a.charges.Prepare(side); a.before != nil {
		a.before(side)
	}
}

// finishRatio completes the two parts of the gradient, and raises them to the exponent.
func (a *alternation[T]) finishRatio(block pass.Block[T], num, den kernels.Mat[T]) {
	a.addPenalty(block, den)
	a.addPast(block, num, den)
	for k := range a.Rank {
		exponent := a.exponent
		if a.underL2 > 0 && a.charges.L2[k] > 0 {
			exponent = a.underL2
		}
		if exponent != 1 {
			a.Kernels.Pow(num.Row(k), exponent)
			a.Kernels.Pow(den.Row(k), exponent)
		}
	}
}

// addPenalty adds the penalty's gradient to den.
func (a *alternation[T]) addPenalty(block pass.Block[T], den kernels.Mat[T]) {
	weights := a.problem.Data.LineWeights[block.Side]
	for k := range a.Rank {
		if l1, l2, row := a.charges.L1[k], a.charges.L2[k], den.Row(k); l1 != 0 || l2 != 0 {
			for i, x := range block.X.Row(k) {
				gradient := l1 + l2*x
				if weights != nil {
					gradient *= weights[block.Lo+i]
				}
				row[i] += gradient
			}
		}
	}
}
