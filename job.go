package nmf

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// A job is a request in the form that the solvers take. Its restarts share it.
type job[T kernels.Float] struct {
	request
	units    units
	summary  *kernels.Summary // of the values of V as given, which a band keeps between passes
	unitsSet bool             // by an earlier batch
	ordered  bool             // the components keep their places
	data     *pass.Data[T]
	given    [2]kernels.Mat[float64] // W0' and H0, where there are any
	frozen   [2]solvers.Frozen[T]
	penalty  solvers.Penalty
	warnings []string
	structureData[T]
	draft *draft // if it is to run the early iterations

	// unreachable marks the lines of V on which a frozen factor is all zero.
	unreachable [2][]bool

	reporting *sync.Mutex // held during Progress
}

// run fits each restart of a checked request.
func run[T kernels.Float](ctx context.Context, r request, visit func(*Model) error) error {
	m, err := newMachine[T](&r.Options)
	if err != nil {
		return err
	}
	defer m.Pool.Close()
	r.drafting = true
	j, err := newJob(m, r)
	if err != nil {
		return err
	}
	if j.drafting {
		j.draft = newDraft(m.As[float64](), any(j).(*job[float64]))
	}
	if err := j.prepareStructure(ctx, m); err != nil {
		return err
	}
	return j.restarts(ctx, m, visit)
}

// newMachine returns the kernels and workers that o asks for. Close its pool.
func newMachine[T kernels.Float](o *Options) (pass.Machine[T], error) {
	m, err := pass.NewMachine[T](o.Backend, o.Threads)
	if err != nil {
		return m, fmt.Errorf("%w: %w", ErrOption, err)
	}
	return m, nil
}

func blankJob[T kernels.Float](r request) *job[T] {
	return &job[T]{request: r, ordered: r.keepsOrder(), reporting: new(sync.Mutex)}
}

func newJob[T kernels.Float](m pass.Machine[T], r request) (*job[T], error) {
	j := blankJob[T](r)
	rows, cols := r.v.Dims()
	if err := fits(j.fitBytes(), "a fit of %d x %d at rank %d", rows, cols, r.rank); err != nil {
		return nil, err
	}
	supplied, err := r.suppliedFactors()
	if err != nil {
		return nil, err
	}
	j.markUnreachable(supplied)
	if err := j.load(m); err != nil {
		return nil, err
	}
	if err := j.checkComplete(); err != nil {
		return nil, err
	}
	j.adopt(m, supplied)
	j.setPenalty()
	return j, nil
}

// fitBytes returns about the memory that one restart takes.
func (j *job[T]) fitBytes() float64 { return j.bytesFor(j.v.Dims()) }

func (j *job[T]) bytesFor(rows, cols int) float64 {
	rank := float64(j.rank)
	return (8 + 5*float64(pass.Size[T]())) * rank * (float64(rows) + float64(cols) + rank)
}

// fits returns an error with the figures if the named thing is too large for memory.
func fits(bytes float64, format string, args ...any) error {
	if err := memory.Check(bytes, format, args...); err != nil {
		return fmt.Errorf("%w: %w", ErrRange, err)
	}
	return nil
}

func (j *job[T]) warn(format string, args ...any) {
	j.warnings = append(j.warnings, fmt.Sprintf(format, args...))
}

// oneSided reports whether a whole factor is frozen.
func (j *job[T]) oneSided() bool { return j.frozen[pass.W].All || j.frozen[pass.H].All }

// holdsProducts reports whether one product with V can serve all iterations.
func (j *job[T]) holdsProducts() bool { return j.oneSided() && j.Loss == Frobenius }

// tol returns the tolerance, which is negative for none.
func (j *job[T]) tol() float64 {
	if j.holdsProducts() {
		return cmp.Or(j.Tol, DefaultTransformTol)
	}
	return cmp.Or(j.Tol, DefaultTol)
}

// exact returns the loss that rounding alone can cause.
func (j *job[T]) exact() float64 {
	if j.Loss == Frobenius {
		return j.data.ResidualNoise()
	}
	noise := pass.Epsilon[T]() * math.Pow(j.data.RMS(), j.Loss.Beta()) * math.Sqrt(j.data.Weight)
	if j.Loss == KL { // the sums of V and of WH cancel, in float64
		noise += 8 * pass.Epsilon[float64]() * j.data.Sum
	}
	return noise
}

// problem returns the problem without its start.
func (j *job[T]) problem(m pass.Machine[T]) *solvers.Problem[T] {
	p := &solvers.Problem[T]{Machine: m, Data: j.data, Frozen: j.frozen, Penalty: j.penalty, Accuracy: DefaultTol / 10}
	if j.tol() > 0 {
		p.Accuracy = j.tol() / 10
	}
	return p
}

// limits returns when a restart ends, and who hears of its progress.
func (j *job[T]) limits(restart int) solvers.Limits {
	limits := solvers.Limits{MaxIter: cmp.Or(j.MaxIter, DefaultMaxIter), Tol: j.tol(), Exact: j.exact(), Began: j.began}
	if j.Progress != nil {
		limits.Progress = func(point TracePoint) {
			j.reporting.Lock()
			defer j.reporting.Unlock()
			point.Objective = j.units.loss(point.Objective)
			j.Progress(Progress{point, restart})
		}
	}
	return limits
}

// fit runs one restart.
func (j *job[T]) fit(ctx context.Context, m pass.Machine[T], restart int) (*Model, error) {
	if j.draft != nil {
		return j.draft.fit(ctx, m.As[float64](), restart)
	}
	return j.fitFromStart(ctx, j.problem(m), restart)
}

func (j *job[T]) fitFromStart(ctx context.Context, p *solvers.Problem[T], restart int) (*Model, error) {
	init, limits := j.start(ctx, p, restart), j.limits(restart)
	if j.holdsProducts() && j.Tol == 0 { // to see below rounding would cost a pass over V each time
		p.Accuracy, limits.Noise, limits.Still = 1, pass.Epsilon[T]()*j.data.SumSquares/2, limits.Tol/100
	}
	model, err := j.solve(ctx, p, limits)
	return stamped(model, init, restart), err
}

// stamped notes in a model, unless it is nil, where it started.
func stamped(model *Model, init Init, restart int) *Model {
	if model != nil {
		model.Report.Init, model.Report.Restart = init, restart
	}
	return model
}

// solve improves the start in p, and returns it as a model.
func (j *job[T]) solve(ctx context.Context, p *solvers.Problem[T], limits solvers.Limits) (*Model, error) {
	if j.Structure.Kind != Plain && j.data.Max > 0 {
		return j.fitStructured(ctx, p, limits)
	}
	result := solvers.Result{Stop: StopExact, Objective: math.NaN(), Trace: []TracePoint{}}
	if j.data.Max > 0 {
		result = solvers.Run(ctx, j.method(ctx, p), limits)
		if result.Stop != StopCancelled && !isFinite(result.Objective) {
			return nil, j.overflow()
		}
	}
	return j.finish(p, result)
}

func (j *job[T]) overflow() error {
	return errorf(ErrRange, "the loss %v overflows with %d-bit numbers: V, the start or the frozen values span too many orders of magnitude",
		j.Loss, 8*pass.Size[T]())
}

func isFinite(x float64) bool { return x-x == 0 }
