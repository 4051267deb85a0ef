package hals

import (
	"math"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// plainSteps is the number of textbook iterations that come first. Without
// them more runs end in a poor minimum.
const plainSteps = 3

// extrapolated is HALS with several sweeps to a pass (Gillis and Glineur 2012)
// and extrapolation (Ang and Gillis 2019). With Y the first side and Z the second:
//
//	Yn = sweeps from Ye, against Ze;  Ye = max(0, Yn + b(Yn - Y));  Y = Yn
//	Zn = sweeps from Ze, against Ye;  Ze = max(0, Zn + b(Zn - Z));  Z = Zn
//
// A step ends at (Ye, Zn), whose loss comes free; Ze is formed as the next one
// begins. If the loss rose, that one starts from (Yn, Zn) with a smaller b.
type extrapolated[T kernels.Float] struct {
	*solvers.Alternation[T]
	*solvers.Best[T]
	first        pass.Side
	previous     [2]kernels.Mat[T] // Y and Z
	sweeps, full [2]int
	steps, plain int

	b, ceiling float64 // for the next step
	good       float64 // the last b that did not raise the loss
	used       float64 // the b of the last step, or 0 if the loss rose
	rose       bool
	objective  float64

	reviver    *reviver[T]
	secondTask func(pass.Block[T]) float64
}

// NewExtrapolated returns the fastest method for the Frobenius loss. exact is
// the objective at which nothing is left for a dead component to fit.
func NewExtrapolated[T kernels.Float](p *solvers.Problem[T], exact float64) solvers.Keeper {
	e := &extrapolated[T]{first: p.Data.Longer(), sweeps: [2]int{1, 1}, plain: plainSteps, b: 0.5, ceiling: 1, good: 1, objective: math.Inf(1)}
	if p.Data.Streamed() {
		e.first = pass.W
	}
	e.Alternation = alternate(p, &e.sweeps)
	e.Best, e.reviver = solvers.NewBest(p, e.Factors), newReviver(e.Alternation, exact)
	for _, side := range pass.Sides {
		if p.Frozen[side].All {
			e.first, e.plain = side, 1 // there is only one minimum
			continue
		}
		e.previous[side], e.full[side] = kernels.NewMat[T](e.Rank, p.Data.Len[side]), sweepsFor(p, side)
	}
	e.Before, e.After, e.secondTask = e.beforeFirst, e.afterFirst, e.extrapolateSecond
	return e
}

// sweepsFor weighs a sweep against the pass over V that it saves. Each further
// sweep gains less, so the count follows the root of their ratio.
func sweepsFor[T kernels.Float](p *solvers.Problem[T], side pass.Side) int {
	rank := p.Rank()
	if !p.Data.Complete() {
		return 4
	}
	if p.Frozen[side.Other()].All { // there is no pass to save, but more components need more sweeps
		return min(max(rank/2, 4), 16)
	}
	ratio := 2 * p.Data.Cost(rank) / (float64(p.Data.Lines(side)) * float64(rank*(rank+6)))
	return min(rank, int(min(max(math.Round(1.5*math.Sqrt(ratio)), 3), 12)))
}

func (e *extrapolated[T]) Step() float64 {
	second := e.first.Other()
	if e.steps > 0 && !e.Problem.Frozen[second].All {
		e.reviver.look(second, e.objective)
		e.Edit(second, e.secondTask)
	}
	if e.used = 0; e.steps >= e.plain {
		e.used, e.sweeps = e.b, e.full
	}
	e.Half(e.first)
	e.Stepped()
	e.Half(second)
	e.steps++

	objective := e.Objective()
	e.rose = objective > e.objective && e.steps > e.plain
	switch {
	case e.rose:
		e.used, e.ceiling, e.b = 0, e.good, e.b/1.5
	case e.steps > e.plain:
		e.good, e.b, e.ceiling = e.b, min(e.ceiling, 1.05*e.b), min(1, 1.01*e.ceiling)
	}
	e.objective = objective
	return objective
}

func (e *extrapolated[T]) extrapolateSecond(block pass.Block[T]) float64 {
	e.Save(block)
	e.extrapolate(block)
	e.reviver.seed(block, block.Of(e.previous[block.Side]))
	return 0
}

func (e *extrapolated[T]) beforeFirst(block pass.Block[T]) {
	if block.Side != e.first {
		return
	}
	e.Save(block)
	previous := block.Of(e.previous[block.Side])
	if e.rose {
		block.X.CopyFrom(previous)
	}
	e.reviver.clear(block, previous)
}

func (e *extrapolated[T]) afterFirst(block pass.Block[T]) {
	if block.Side == e.first {
		e.extrapolate(block)
	}
}

func (e *extrapolated[T]) extrapolate(block pass.Block[T]) {
	previous := block.Of(e.previous[block.Side])
	for k := range e.Rank {
		e.Kernels.Extrapolate(block.X.Row(k), previous.Row(k), T(e.used))
	}
}
