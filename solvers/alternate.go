package solvers

import (
	"math"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// A Rule improves one factor X >= 0 under the Frobenius loss, where it lowers
//
//	<X,QX>/2 - <B,X> + Σ l1[k]·X[k,:]
type Rule[T kernels.Float] interface {
	// Prepare begins a half-step. Any L2 penalty is in q.
	Prepare(side pass.Side, q kernels.Mat[T], l1 []T)
	// Improve changes a block of X, given its columns of B, and leaves frozen
	// entries alone. Workers call it at once.
	Improve(block pass.Block[T], b kernels.Mat[T])
}

// A LineRule is a [Rule] for a V with weights or missing entries. It improves
// one column x of X, which has a Q of its own and the gradient g. It may change
// all three. A frozen entry has a zero on the diagonal of q.
type LineRule[T kernels.Float] func(block pass.Block[T], x, g []T, q kernels.Mat[T])

// An Alternation lowers the Frobenius loss one factor at a time. As a [Method]
// it improves W and then H.
type Alternation[T kernels.Float] struct {
	*pass.Factors[T]
	*Charges[T]
	Problem *Problem[T]

	// Products is nil unless V is complete.
	Products *pass.Products[T]

	// Before and After, if set, see each block on either side of its rule.
	Before, After func(pass.Block[T])

	q        kernels.Mat[T]
	half     func(pass.Side)
	residual func() float64
	last     float64 // objective
}

// Alternate returns the alternation of a rule on a complete V.
func Alternate[T kernels.Float](p *Problem[T], newRule func(*pass.Factors[T]) Rule[T]) *Alternation[T] {
	products := pass.NewProducts(p.Machine, p.Data, p.X)
	a := newAlternation(p, products.Factors)
	a.Products = products
	for _, side := range pass.Sides {
		if p.Frozen[side.Other()].All {
			products.Hold(side)
		}
	}
	a.q = kernels.NewMat[T](a.Rank, a.Rank)
	rule := a.withPast(newRule(a.Factors))
	update := func(block pass.Block[T], b kernels.Mat[T]) {
		hook(a.Before, block)
		rule.Improve(block, b)
		hook(a.After, block)
	}
	a.half = func(side pass.Side) {
		rule.Prepare(side, a.PenalizedGram(side), a.L1)
		products.Step(side, update)
	}
	return a
}

// PenalizedGram returns the Q of the side whose charges were last prepared, for
// a complete V. The next call overwrites it.
func (a *Alternation[T]) PenalizedGram(side pass.Side) kernels.Mat[T] {
	a.q.CopyFrom(a.Gram[side.Other()])
	for k, l2 := range a.L2 {
		a.q.Row(k)[k] += l2
	}
	return a.q
}

// AlternateLines returns the alternation of a rule on a V that is not complete.
func AlternateLines[T kernels.Float](p *Problem[T], rule LineRule[T]) *Alternation[T] {
	systems := pass.NewSystems(p.Machine, p.Data, p.X)
	a := newAlternation(p, systems.Factors)
	update := func(block pass.Block[T]) {
		hook(a.Before, block)
		frozen := &p.Frozen[block.Side]
		for i := range block.X.Cols {
			x, g, q := systems.System(block, i)
			weight := p.Data.LineWeights[block.Side][block.Lo+i]
			for k := range x {
				g[k] += weight * (a.L1[k] + a.L2[k]*x[k])
				if q.Row(k)[k] += weight * a.L2[k]; frozen.Has(k, block.Lo+i) {
					x[k], q.Row(k)[k] = block.X.Row(k)[i], 0
				}
			}
			rule(block, x, g, q)
			for k, v := range x {
				block.X.Data[k*block.X.Stride+i] = v
			}
		}
		hook(a.After, block)
	}
	a.half = func(side pass.Side) { systems.Step(side, update) }
	return a
}

func newAlternation[T kernels.Float](p *Problem[T], f *pass.Factors[T]) *Alternation[T] {
	return &Alternation[T]{Factors: f, Charges: NewCharges(p, f), Problem: p, last: math.Inf(1)}
}

func hook[T kernels.Float](call func(pass.Block[T]), block pass.Block[T]) {
	if call != nil {
		call(block)
	}
}

// Half improves one factor, unless it is frozen.
func (a *Alternation[T]) Half(side pass.Side) {
	if !a.Problem.Frozen[side].All {
		a.Prepare(side)
		a.half(side)
	}
}

// Step improves W and then H.
func (a *Alternation[T]) Step() float64 {
	a.Half(pass.W)
	a.Half(pass.H)
	return a.Objective()
}

// traceAccuracy is the most relative error that any reported loss may have.
const traceAccuracy = 1e-4

// Objective returns the loss plus the penalty. The loss comes free with a step,
// but cancels when the fit is close. It is then worked out entry by entry.
func (a *Alternation[T]) Objective() float64 {
	penalty := a.Value() + a.pastValue()
	if a.Products != nil {
		loss, noise := a.Products.Loss()
		decisive := noise <= a.Problem.Accuracy*loss || 4*noise <= math.Abs(a.last-loss-penalty)
		if noise <= traceAccuracy*loss && decisive {
			a.last = loss + penalty
			return a.last
		}
	}
	if a.residual == nil {
		a.residual = pass.Residual(a.Factors, a.Problem.Data)
	}
	a.last = a.residual() + penalty
	return a.last
}
