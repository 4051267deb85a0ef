package hals

import (
	"math"
	"math/rand/v2"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// patience is the number of steps that a component gets to come back by itself.
const patience = 2

// A reviver gives a dead component a new start while a residual remains. It
// clears the component on one side, which leaves the loss as it is, and points
// it at a single line on the other. The next sweep then fits it to the
// positive part of that line's residual.
type reviver[T kernels.Float] struct {
	alternation *solvers.Alternation[T]
	exact       float64
	deadFor     []int // steps, by component; nil if nothing may be revived
	due         []revival[T]
	lines       rand.PCG
}

type revival[T kernels.Float] struct {
	component, line int
	value           T
}

func newReviver[T kernels.Float](a *solvers.Alternation[T], exact float64) *reviver[T] {
	r := &reviver[T]{alternation: a, exact: exact}
	if !a.Any() && a.Gram[pass.W].Data != nil { // a penalty is meant to remove components
		r.deadFor, r.due = make([]int, a.Rank), make([]revival[T], 0, a.Rank)
	}
	return r
}

// look chooses the components to revive in this step, by seeding the given side.
func (r *reviver[T]) look(side pass.Side, objective float64) {
	a := r.alternation
	r.due = r.due[:0]
	frozen := max(a.Problem.Frozen[pass.W].Known.Rows, a.Problem.Frozen[pass.H].Known.Rows)
	for k := frozen; k < len(r.deadFor); k++ {
		w, h := a.Gram[pass.W].Row(k)[k], a.Gram[pass.H].Row(k)[k]
		if r.deadFor[k]++; min(w, h) >= pass.Tiny[T]() && max(w, h) >= a.Problem.Data.Vanishing() || r.usedBefore(k) {
			r.deadFor[k] = 0
		}
		if r.deadFor[k] > patience && objective > r.exact {
			line := int(r.lines.Uint64()%uint64(a.Problem.Data.Lines(side))) - a.FirstLine(side)
			r.due = append(r.due, revival[T]{k, line, T(math.Sqrt(a.Problem.Data.Max))})
		}
	}
}

// usedBefore reports whether an earlier batch of an online fit needs component k.
func (r *reviver[T]) usedBefore(k int) bool {
	past := r.alternation.Problem.Past
	return past != nil && past.Gram.Row(k)[k] > 0
}

// clear zeroes the due components in a block and in its previous values.
func (r *reviver[T]) clear(block pass.Block[T], previous kernels.Mat[T]) {
	for _, due := range r.due {
		clear(block.X.Row(due.component))
		clear(previous.Row(due.component))
	}
}

// seed points each due component at its line.
func (r *reviver[T]) seed(block pass.Block[T], previous kernels.Mat[T]) {
	r.clear(block, previous)
	for _, due := range r.due {
		if i := due.line - block.Lo; i >= 0 && i < block.X.Cols {
			block.X.Row(due.component)[i], previous.Row(due.component)[i] = due.value, due.value
		}
	}
}
