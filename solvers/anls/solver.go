package anls

import (
	"context"
	"math"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// halfStep is the effort on one factor. The other is about to change, so an
// iterative method gains little by going further.
var halfStep = Effort{Sweeps: 4, Reduction: 0.1, MaxSteps: 1000}

// A Solver is NMF by alternating non-negative least squares. No step raises
// the objective.
type Solver[T kernels.Float] struct {
	*solvers.Alternation[T]
	rule *Rule[T]
}

// New returns the solver that alternates the given method on a complete V. It
// cuts a step short when ctx ends.
func New[T kernels.Float](ctx context.Context, p *solvers.Problem[T], method Method) *Solver[T] {
	s := &Solver[T]{}
	s.Alternation = solvers.Alternate(p, func(f *pass.Factors[T]) solvers.Rule[T] {
		s.rule = NewRule(ctx, p.Machine, method, f.Rank, f.BlockLines())
		s.rule.Effort, s.rule.Frozen = halfStep, p.Frozen
		return s.rule
	})
	return s
}

// Step improves W and then H.
func (s *Solver[T]) Step() float64 {
	for _, side := range pass.Sides {
		s.lift(side.Other())
		s.Half(side)
	}
	return s.Objective()
}

// lift rescales each component that has all but vanished on one side, as a spare one
// can, before the other side overflows to make up for it. WH stays as it is.
func (s *Solver[T]) lift(side pass.Side) {
	p := s.Problem
	if p.Penalty.Any() && p.Penalty.Hold == 0 {
		return
	}
	usual := math.Sqrt(p.Data.SumSquares)
	for k := max(p.Frozen[pass.W].Known.Rows, p.Frozen[pass.H].Known.Rows); k < s.Rank; k++ {
		if square := s.Gram[side].Row(k)[k]; square >= pass.Tiny[T]() && float64(square) < 0x1p-40*usual {
			scale := T(math.Ldexp(1, (math.Ilogb(usual)-math.Ilogb(float64(square)))/2))
			s.Kernels.Scale(s.X[side].Row(k), scale)
			s.Kernels.Scale(s.X[side.Other()].Row(k), 1/scale)
			s.Refresh(pass.W)
			s.Refresh(pass.H)
		}
	}
}

// InnerSteps returns the number of steps that the method has taken so far, as
// the sum over the half-steps of the mean over the lines.
func (s *Solver[T]) InnerSteps() float64 {
	return 2 * float64(s.rule.Steps.Load()) / float64(s.X[pass.W].Cols+s.X[pass.H].Cols)
}
