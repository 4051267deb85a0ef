package nmf

import (
	"context"
	"math"
	"sync"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
	"github.com/nmf/nmf/solvers"
	"github.com/nmf/nmf/solvers/hals"
	"github.com/nmf/nmf/solvers/mu"
)

const (
	// draftCost is the work of a product with V and a sweep from which a draft pays.
	draftCost = 2e6

	// A draft ends when the loss has fallen to draftLoss of the size of its
	// terms, or changes by less than draftTol. Up to there, rounding in float32
	// is far smaller than either.
	draftLoss, draftTol = 1e-3, 3e-5
)

// A draft runs the early iterations of a float64 fit in float32, at up to twice the speed.
type draft struct {
	*job[float32]
	fine  *job[float64]
	shift int // the exponent of its factors' unit, less that of the fit's

	transposing sync.Once
	bothWays    *pass.Data[float64] // V, for a fit that goes on in float64
}

// wantsDraft reports whether a draft suits the job and would save time, given
// the entries in a vector.
func (j *job[T]) wantsDraft(lanes int) bool {
	d, beta := j.data, j.Loss.Beta()
	cost := d.Cost(j.rank) + float64(d.Len[pass.W]+d.Len[pass.H])*float64(j.rank*(j.rank+30))
	switch {
	case j.Precision != 0 || j.single() || j.Solver != Auto || j.Structure.Kind != Plain || j.Init == InitSPA:
		return false
	case j.FrozenW != nil || j.FrozenH != nil || !d.Complete() || d.Max == 0 || cost < draftCost:
		return false
	case beta < 0 || beta > 2 || beta < 1 && d.Min < 0x1p-40*d.Max: // powers would leave float32's range
		return false
	}
	if matrix.IsSparse(j.v) {
		return j.rank > 4 // up to there, a gathered row is 32 bytes in either precision
	}
	return j.rank > max(lanes, 4) || beta != 2 // at a low rank, products wait for memory
}

func newDraft(m pass.Machine[float64], j *job[float64]) *draft {
	d := &draft{job: &job[float32]{request: j.request, units: j.units, given: j.given, reporting: j.reporting}, fine: j, shift: exponentOf(j.data.Max) >> 1}
	d.units.root += d.shift
	d.data = pass.Narrowed(m.As[float32](), j.data, math.Ldexp(1, -2*d.shift))
	d.setPenalty()
	return d
}

// fit runs one restart of the fine job.
func (d *draft) fit(ctx context.Context, m pass.Machine[float64], restart int) (*Model, error) {
	j := d.fine
	rough := d.problem(m.As[float32]())
	init, limits := d.start(ctx, rough, restart), d.limits(restart)
	rough.Accuracy, limits.Tol, limits.Exact = 1, max(limits.Tol, draftTol), 0
	method := &untilClose{Keeper: d.method(ctx, rough).(solvers.Keeper), limit: draftLoss * math.Pow(d.typicalEntry(), d.Loss.Beta()) * d.data.Weight}
	result := solvers.Run(ctx, method, limits)

	p := j.problem(m)
	failed := !isFinite(result.Objective) && !method.close && result.Stop != StopCancelled
	// A given start that was close from the first would only be blurred.
	blurred := method.close && len(result.Trace) == 0 && restart == 0 && j.keepsOrder()
	if failed || blurred || ctx.Err() == nil && d.data.HasFaintLine(rough.Machine, rough.X) {
		p.Data = d.wholeData(m)
		return j.fitFromStart(ctx, p, restart)
	}
	p.X = d.widen(m, rough.X)
	for i := range result.Trace {
		result.Trace[i].Objective = timesPowerOfTwo(result.Trace[i].Objective, d.units.term()-j.units.term())
	}
	switch {
	case result.Stop == StopCancelled:
		result.Objective = math.NaN()
	case method.close || result.Stop == StopTolerance && j.tol() < draftTol && len(result.Trace) < limits.MaxIter:
		p.Data = d.wholeData(m)
		rest := j.limits(restart)
		rest.Earlier = result.Trace
		result = solvers.Run(ctx, j.method(ctx, p), rest)
	default:
		if result.Stop == StopTolerance && j.tol() < draftTol {
			result.Stop = StopMaxIter
		}
		result.Objective = polish(p, j.Loss)
		result.Trace[len(result.Trace)-1].Objective = result.Objective
	}
	if result.Stop != StopCancelled && !isFinite(result.Objective) {
		return nil, j.overflow()
	}
	model, err := j.finish(p, result)
	return stamped(model, init, restart), err
}

// wholeData returns the fine V in the form that takes passes on both sides.
func (d *draft) wholeData(m pass.Machine[float64]) *pass.Data[float64] {
	d.transposing.Do(func() { d.bothWays = d.fine.data.BothWays(m) })
	return d.bothWays
}

// widen returns the draft's factors for the fit.
func (d *draft) widen(m pass.Machine[float64], x [2]kernels.Mat[float32]) (wide [2]kernels.Mat[float64]) {
	scale := math.Ldexp(1, d.shift)
	for _, side := range pass.Sides {
		wide[side] = mapRows(m, x[side], func(dst []float64, src []float32) {
			for i, v := range src {
				dst[i] = float64(v) * scale
			}
		})
	}
	return wide
}

// polish ends the draft's last iteration with a textbook update of one factor
// in float64, which cannot raise the objective, and returns that.
func polish(p *solvers.Problem[float64], loss Loss) float64 {
	last := *p
	last.Frozen[p.Data.Cheapest().Other()].All, last.Accuracy = true, 1
	if loss == Frobenius {
		return hals.New(&last).Step()
	}
	return mu.New(&last, loss.Beta()).Step()
}

// untilClose ends a run, by an objective of NaN, at the step that falls below a limit.
type untilClose struct {
	solvers.Keeper
	limit float64
	close bool
}

func (u *untilClose) Step() float64 {
	objective := u.Keeper.Step()
	if u.close = objective < u.limit; u.close {
		return math.NaN()
	}
	return objective
}
