package nmf

import (
	"context"

	"github.com/nmf/nmf/solvers"
	"github.com/nmf/nmf/solvers/hals"
	"github.com/nmf/nmf/solvers/mu"
)

// method returns the solver that the options select.
func (j *job[T]) method(ctx context.Context, p *solvers.Problem[T]) solvers.Method {
	switch {
	case j.Solver == MU:
		return mu.New(p, j.Loss.Beta())
	case j.Solver == HALS:
		return hals.New(p)
	case j.Solver.isLeastSquares():
		return j.leastSquaresMethod(ctx, p)
	case j.Loss == Frobenius:
		return hals.NewExtrapolated(p, j.exact())
	}
	return mu.NewMomentum(p, j.Loss.Beta())
}
