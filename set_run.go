package nmf

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/solvers"
)

// limits returns the limits of a run on the set, which reports in the caller's units.
func (s *matrixSet[T]) limits(opts *Options, began time.Time, restart int) solvers.Limits {
	limits := solvers.Limits{MaxIter: cmp.Or(opts.MaxIter, DefaultMaxIter), Tol: cmp.Or(opts.Tol, DefaultTol), Began: began}
	if opts.Progress != nil {
		limits.Progress = func(point solvers.Point) {
			point.Objective *= s.unit * s.unit
			opts.Progress(Progress{point, restart})
		}
	}
	return limits
}

// bestRun calls run for each restart, and returns the state with the lowest
// objective, its result and its number.
func bestRun[S any](ctx context.Context, restarts int, run func(restart int) (S, solvers.Result)) (best S, result solvers.Result, number int) {
	for restart := 0; restart == 0 || restart < restarts && ctx.Err() == nil; restart++ {
		if state, r := run(restart); restart == 0 || r.Objective < result.Objective {
			best, result, number = state, r, restart
		}
	}
	return best, result, number
}

// report describes a run on the set that left the given loss.
func (s *matrixSet[T]) report(result solvers.Result, loss float64, opts *Options, began time.Time) (Report, error) {
	if len(result.Trace) == 0 {
		result.Objective = loss
	}
	r := Report{
		Iterations: len(result.Trace), Stop: result.Stop, Converged: result.Stop.Converged(), Trace: result.Trace,
		Loss: loss * s.unit * s.unit, Objective: result.Objective * s.unit * s.unit,
		Solver: opts.Solver, Init: opts.Init, Precision: 8 * pass.Size[T](), Backend: s.Kernels.Backend(),
	}
	if s.summary.SumSquares > 0 {
		r.RelativeError = math.Sqrt(2 * loss / s.summary.SumSquares)
	}
	total := math.Abs(r.Loss) + math.Abs(r.Objective)
	for i := range r.Trace {
		r.Trace[i].Objective *= s.unit * s.unit
		total = max(total, math.Abs(r.Trace[i].Objective))
	}
	if !(total <= math.MaxFloat64) {
		return r, errorf(ErrRange, "the loss overflows, as entries reach %g: scale the matrices down", s.summary.Max*s.unit)
	}
	r.Seconds = time.Since(began).Seconds()
	return r, nil
}
