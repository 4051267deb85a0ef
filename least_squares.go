package nmf

import (
	"context"

	"github.com/nmf/nmf/solvers"
	"github.com/nmf/nmf/solvers/anls"
)

// leastSquares gives the method of each alternating least-squares solver.
var leastSquares = map[Solver]anls.Method{
	ProjectedGradient: anls.ProjectedGradient,
	ConjugateGradient: anls.ConjugateGradient,
	QuasiNewton:       anls.QuasiNewton,
	ActiveSet:         anls.ActiveSet,
	BlockPivoting:     anls.BlockPivoting,
}

func (s Solver) isLeastSquares() bool {
	_, ok := leastSquares[s]
	return ok
}

// checkComplete refuses a V whose lines have no Gram matrix in common.
func (j *job[T]) checkComplete() error {
	if j.Solver.isLeastSquares() && !j.data.Complete() {
		return errorf(ErrOption, "solver %v does not take weights, uncertainties or missing entries: use auto, hals or mu", j.Solver)
	}
	return nil
}

func (j *job[T]) leastSquaresMethod(ctx context.Context, p *solvers.Problem[T]) solvers.Method {
	solver := anls.New(ctx, p, leastSquares[j.Solver])
	if j.StopOnGradient {
		return solver.UntilStationary()
	}
	return solver
}
