package nmf

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
	"github.com/nmf/nmf/solvers/hals"
	"github.com/nmf/nmf/solvers/mu"
	"github.com/nmf/nmf/solvers/start"
)

// DefaultBatchIter is the number of iterations on each batch of an online fit,
// where [Options.MaxIter] is 0.
const DefaultBatchIter = 10

// Online fits columns that arrive in batches. It keeps no batch, only sums the
// size of W. One goroutine at a time may use it.
type Online struct {
	// HalfLife, if positive, is the number of samples after which an earlier one
	// counts half, so that W follows data that drift. Otherwise W settles.
	HalfLife float64

	rank int
	opts Options
	fit  interface {
		update(ctx context.Context, r request, halfLife float64) (*Model, error)
	}
}

// NewOnline returns an online fit that has seen no data. It takes the loss, the
// penalties, the start, W0, and the handling of missing and negative entries
// from opts. MaxIter is the number of iterations on each batch.
func NewOnline(rank int, opts Options) (*Online, error) {
	if err := opts.check(rank); err != nil {
		return nil, err
	}
	if opts.Solver != Auto || opts.Structure != (Structure{}) || opts.Restarts > 1 || cmp.Or(opts.H0, opts.FrozenW, opts.FrozenH, opts.Weights, opts.Sigma) != nil {
		return nil, errorf(ErrOption, "an online fit takes no solver, structure, restarts, starting H, frozen parts or weights")
	}
	if opts.Missing != MissingNone { // only multiplicative sums suit rows that differ in what was observed
		opts.Solver = MU
	}
	return &Online{rank: rank, opts: opts}, opts.check(rank)
}

// Update learns from a batch of columns. It returns the present W, with an H and
// a report for this batch. Components keep their order from batch to batch.
// After an error, a cancellation included, the batch has not been learned.
//
// Batches of some hundreds of columns work best. The first one sets the
// precision and the rates of the penalties.
func (o *Online) Update(ctx context.Context, batch mat.Matrix) (*Model, error) {
	r := request{Options: o.opts, v: batch, rank: o.rank, began: time.Now()}
	if err := r.checkShapes(batch, o.rank); err != nil {
		return nil, err
	}
	if o.fit == nil {
		if o.fit = new(stream[float64]); r.single() {
			o.fit = new(stream[float32])
		}
	}
	return o.fit.update(ctx, r, o.HalfLife)
}

// A stream is the state of an online fit.
type stream[T kernels.Float] struct {
	w       kernels.Mat[T]
	past    *solvers.Past[T] // nil until a batch has a positive entry
	seen    float64          // columns
	units   units
	penalty solvers.Penalty
}

// codingIterations fit a batch's H before W may move.
const codingIterations = 4

func (s *stream[T]) update(ctx context.Context, r request, halfLife float64) (*Model, error) {
	rows, cols := r.v.Dims()
	if s.past != nil && rows != s.w.Cols {
		return nil, errorf(ErrShape, "the batch has %d rows, want %d as before", rows, s.w.Cols)
	}
	m, err := newMachine[T](&r.Options)
	if err != nil {
		return nil, err
	}
	defer m.Pool.Close()
	j, p, err := s.pose(ctx, m, r)
	if err != nil {
		return nil, err
	}
	result := solvers.Result{Stop: StopExact}
	if p.Past != nil {
		// Early batches were coded with a poor W, so sample t gets a weight of about t³.
		share := math.Pow(s.seen/(s.seen+float64(cols)), 3)
		if halfLife > 0 {
			share = math.Exp2(-float64(cols) / halfLife)
		}
		p.Past.Fade(m, share)
		method := j.learner(p)
		result = solvers.Run(ctx, method, solvers.Limits{MaxIter: cmp.Or(r.MaxIter, DefaultBatchIter), Tol: NoTol})
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !isFinite(result.Objective) {
			return nil, j.overflow()
		}
		method.Remember()
		*s = stream[T]{p.X[pass.W], p.Past, s.seen + float64(cols), j.units, j.penalty}
	}
	j.ordered = true
	model, err := j.finish(p, solvers.Result{Stop: result.Stop, Objective: math.NaN(), Trace: []TracePoint{}})
	if err != nil {
		return nil, err
	}
	model.Report.Iterations, model.Report.Solver, model.Report.Spare = len(result.Trace), Auto, nil
	return model, nil
}

// pose returns the problem of a batch, with its start.
func (s *stream[T]) pose(ctx context.Context, m pass.Machine[T], r request) (*job[T], *solvers.Problem[T], error) {
	if s.past == nil {
		if _, cols := r.v.Dims(); cols < 4*r.rank && r.W0 == nil { // too few for an SVD to place every component
			r.Init = cmp.Or(r.Init, InitRandom)
		}
		j, err := newJob(m, r)
		if err != nil {
			return nil, nil, err
		}
		p := j.problem(m)
		if j.start(ctx, p, 0); j.data.Max > 0 {
			p.Past = solvers.NewPast[T](j.data.Len[pass.W], j.rank, j.multiplicative())
		}
		return j, p, nil
	}

	j := &job[T]{request: r, units: s.units, unitsSet: true, penalty: s.penalty}
	if err := j.load(m); err != nil {
		return nil, nil, err
	}
	p := j.problem(m)
	p.X = [2]kernels.Mat[T]{s.w.Clone(), j.constantOn(pass.H, start.Typical(j.data, j.rank))}
	if j.multiplicative() && j.data.Max > 0 { // a feature may be new
		start.FillZeros(m, p.X[pass.W], start.Level(j.data)/1e4)
	}
	coding := *p
	coding.Frozen[pass.W] = solvers.Frozen[T]{All: true, Whole: slices.Repeat([]bool{true}, j.rank)}
	solvers.Run(ctx, j.learner(&coding), solvers.Limits{MaxIter: codingIterations, Tol: NoTol})
	p.Past = s.past
	return j, p, nil
}

func (j *job[T]) learner(p *solvers.Problem[T]) solvers.Learner {
	if p.Accuracy = 1; j.multiplicative() { // no stopping test needs the loss
		return mu.NewMomentum(p, j.Loss.Beta()).(solvers.Learner)
	}
	return hals.NewExtrapolated(p, j.exact()).(solvers.Learner)
}
