package anls

import (
	"math"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// stationary is a solver that stops on the projected gradient, which keeps the
// gradient's entries where X > 0 or they are negative.
type stationary[T kernels.Float] struct {
	*Solver[T]
	initial float64
	squares [parallel.MaxChunks]float64
	task    func(pass.Block[T], kernels.Mat[T])
}

// UntilStationary returns s with the stopping test of Lin (2007): the norm of
// the projected gradient, over both factors, has fallen to tol times its value
// at this call. The test costs another pass over V in each iteration.
func (s *Solver[T]) UntilStationary() solvers.SelfStopper {
	t := &stationary[T]{Solver: s}
	t.task = t.addBlock
	t.initial = t.norm()
	return t
}

func (s *stationary[T]) Converged(tol float64) bool { return s.norm() <= tol*s.initial }

func (s *stationary[T]) norm() float64 {
	clear(s.squares[:])
	for _, side := range pass.Sides {
		if !s.Problem.Frozen[side].All {
			s.Prepare(side)
			s.rule.Prepare(side, s.PenalizedGram(side), s.L1)
			s.Products.View(side, s.task)
		}
	}
	total := 0.0
	for _, squares := range s.squares {
		total += squares
	}
	return math.Sqrt(total)
}

func (s *stationary[T]) addBlock(block pass.Block[T], b kernels.Mat[T]) {
	t := s.rule.load(block, b)
	t.timesQ(t.b, t.x, kernels.Subtract)
	copy(t.spare, t.b)
	t.Kernels.Extrapolate(t.spare, t.b, 0) // spare = max(R, 0), b = R
	t.Kernels.Axpy(t.spare, 1, t.x)
	t.keepWhere(t.b, t.spare)
	for k, scale := range t.scales {
		row := t.mat(t.b).Row(k)
		s.squares[block.Chunk] += float64(scale) * float64(scale) * t.Kernels.Dot(row, row)
	}
}
