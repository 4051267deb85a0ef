package nmf

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
	"github.com/nmf/nmf/solvers"
)

// A Group is the processes that run one fit together, as an MPI communicator is.
type Group interface {
	// Size returns the number of processes, and Index this one's, from 0.
	Size() int
	Index() int

	// Sum replaces x by its sum over the processes, with the same bits on each.
	Sum(x []float64)
}

// BandOptions are the options of [FitBands].
type BandOptions struct {
	Options

	// OutOfCore reads V anew in each iteration, and holds two bands of it at
	// a time. Otherwise each process reads its rows once, and keeps them.
	OutOfCore bool

	// Group, if set, shares out the rows of V. Every process makes the same
	// call. One that fails must end the others, which would wait for it.
	Group Group

	// Checkpoint, if set, receives the best model so far, after an iteration
	// and at most once in CheckpointEvery. Only process 0 is called. An error
	// ends the fit.
	Checkpoint      func(*Model) error
	CheckpointEvery time.Duration

	// Resume, if set, is a checkpoint or a result to go on from, under its
	// objective, as in [Model.Continue].
	Resume *Model
}

// FitBands is [Fit] for a V that is too large for memory or for one machine.
// Only process 0 of a group gets the model: the others return nil.
//
// It takes the solvers Auto, MU and HALS, any loss, penalties and restarts. It
// refuses weights, missing entries, frozen factors and structured models.
func FitBands(ctx context.Context, v matrix.Bands, rank int, opts BandOptions) (*Model, error) {
	if v == nil {
		return nil, errorf(ErrShape, "V is nil")
	}
	rows, cols := v.Dims()
	r := request{Options: opts.Options, v: &matrix.Oracle{Rows: rows, Cols: cols}, rank: rank, began: time.Now()}
	if m := opts.Resume; m != nil {
		if r.W0 != nil || r.H0 != nil || m.Preparation != nil || m.Objective.Structure.Kind != Plain {
			return nil, errorf(ErrOption, "a fit in bands resumes only a model without preparation or structure, and takes no other start beside it")
		}
		if err := m.Objective.impose(&r.Options); err != nil {
			return nil, err
		}
		r.W0, r.H0, r.continuing = m.W, m.H, true
	}
	for _, err := range []error{r.check(rank), r.checkBanded(), r.checkShapes(r.v, rank)} {
		if err != nil {
			return nil, err
		}
	}
	if err := r.resolveStructure(rows); err != nil {
		return nil, err
	}
	if r.Precision == 32 || r.Precision == 0 && v.Precision() == 32 {
		return runBands[float32](ctx, r, v, &opts)
	}
	return runBands[float64](ctx, r, v, &opts)
}

// checkBanded reports the first option that needs all of V in one memory.
func (o *Options) checkBanded() error {
	for _, option := range []struct {
		given bool
		name  string
	}{
		{o.Solver.isLeastSquares(), "solver " + o.Solver.String()},
		{o.Init == InitSPA, "init " + o.Init.String()},
		{o.Structure.Kind != Plain, "a structured model"},
		{o.Weights != nil || o.Sigma != nil, "weights or uncertainties"},
		{o.Missing == MissingAbsent, "absent entries as missing"},
		{o.FrozenW != nil || o.FrozenH != nil, "frozen factors"},
		{(o.W0 == nil) != (o.H0 == nil), "one starting factor without the other"},
	} {
		if option.given {
			return errorf(ErrOption, "a fit that reads V in bands does not take %s", option.name)
		}
	}
	return nil
}

// An abandonment carries an error out of the solvers, whose passes cannot fail otherwise.
type abandonment struct{ error }

// A bandedJob is a job on a V in bands.
type bandedJob[T kernels.Float] struct {
	*job[T]
	machine pass.Machine[T]
	source  matrix.Bands
	banding *BandOptions
	bounds  []int // of this process's bands
	rooms   [2][]byte

	summaries map[int]*kernels.Summary // by first row

	best     *Model // of the restarts so far
	lastSave time.Time
}

func runBands[T kernels.Float](ctx context.Context, r request, v matrix.Bands, opts *BandOptions) (model *Model, err error) {
	m, err := newMachine[T](&r.Options)
	if err != nil {
		return nil, err
	}
	defer m.Pool.Close()
	defer func() {
		switch value := recover().(type) {
		case nil:
		case abandonment:
			model, err = nil, value.error
		default:
			panic(value)
		}
	}()
	b := &bandedJob[T]{job: blankJob[T](r), machine: m, source: v, banding: opts, summaries: map[int]*kernels.Summary{}, lastSave: r.began}
	supplied, err := r.suppliedFactors()
	if err != nil {
		return nil, err
	}
	if err := b.divide(); err != nil {
		return nil, err
	}
	b.scan(ctx)
	if b.adopt(b.machine, supplied); b.W0 != nil {
		b.given[pass.W] = b.given[pass.W].ColRange(b.bounds[0], b.bounds[len(b.bounds)-1])
	}
	b.setPenalty()
	return b.restartInTurn(agreedContext{ctx, b.anywhere})
}

// anywhere reports whether any process has set the flag.
func (b *bandedJob[T]) anywhere(flag bool) bool {
	count := 0.0
	if flag {
		count = 1
	}
	return b.machine.TotalAcross(pass.W, count) > 0
}

// An agreedContext ends for all processes at once. Each must call Err as often as the others.
type agreedContext struct {
	context.Context
	anywhere func(bool) bool
}

func (c agreedContext) Err() error {
	err := c.Context.Err()
	if c.anywhere(err != nil) && err == nil {
		return context.Canceled
	}
	return err
}

func (b *bandedJob[T]) restartInTurn(ctx context.Context) (_ *Model, cancelled error) {
	for restart := 0; restart < max(b.Restarts, 1) && cancelled == nil; restart++ {
		p, limits := b.problem(b.machine), b.limits(restart)
		if b.data.Streamed() && b.Loss == Frobenius { // to see below rounding would cost a second pass
			p.Accuracy, limits.Noise = 1, pass.Epsilon[T]()*b.data.SumSquares/2
		}
		init := b.start(ctx, p, restart)
		if b.banding.Checkpoint != nil {
			limits.Progress = b.checkpointing(p, limits.Progress, init, restart)
		}
		model, err := b.solve(ctx, p, limits)
		if err != nil {
			return nil, err
		}
		b.best, cancelled = b.better(stamped(model, init, restart)), ctx.Err()
	}
	if cancelled != nil {
		b.best.Report.Stop, b.best.Report.Converged = StopCancelled, false
	}
	model := b.gathered(b.best)
	if model != nil {
		model.Report.Seconds = time.Since(b.began).Seconds()
	}
	return model, cancelled
}

// better returns the model, unless an earlier restart beats it.
func (b *bandedJob[T]) better(model *Model) *Model {
	if b.best != nil && b.best.Report.Objective <= model.Report.Objective {
		return b.best
	}
	return model
}

// checkpointing returns the progress function that also hands out checkpoints of p.
func (b *bandedJob[T]) checkpointing(p *solvers.Problem[T], progress func(TracePoint), init Init, restart int) func(TracePoint) {
	var trace []TracePoint
	lowest := math.Inf(1)
	return func(point TracePoint) {
		if trace = append(trace, point); progress != nil {
			progress(point)
		}
		if lowest = min(lowest, point.Objective); point.Objective > lowest || !b.anywhere(time.Since(b.lastSave) >= b.banding.CheckpointEvery) {
			return
		}
		model, err := b.finish(p, solvers.Result{Stop: StopCancelled, Objective: point.Objective, Trace: slices.Clone(trace)})
		if err == nil {
			if model = b.gathered(b.better(stamped(model, init, restart))); model != nil {
				err = b.banding.Checkpoint(model)
			}
		}
		if err != nil {
			panic(abandonment{err})
		}
		b.lastSave = time.Now()
	}
}

// gathered returns a model with the rows of W from all processes, on process 0 alone.
func (b *bandedJob[T]) gathered(model *Model) *Model {
	share, whole := b.machine.Share, *model
	if share == nil {
		return &whole
	}
	rows := b.data.Lines(pass.W)
	own, first, all := model.W.RawMatrix().Data, share.First*b.rank, []float64(nil)
	if share.Index == 0 {
		all = make([]float64, 0, rows*b.rank)
	}
	piece := make([]float64, min(1<<20, rows*b.rank))
	for at := 0; at < rows*b.rank; at += len(piece) {
		piece = piece[:min(len(piece), rows*b.rank-at)]
		clear(piece)
		if lo, hi := max(at, first), min(at+len(piece), first+len(own)); lo < hi {
			copy(piece[lo-at:], own[lo-first:hi-first])
		}
		if share.Sum(piece); share.Index == 0 {
			all = append(all, piece...)
		}
	}
	if share.Index != 0 {
		return nil
	}
	whole.W = mat.NewDense(rows, b.rank, all)
	return &whole
}
