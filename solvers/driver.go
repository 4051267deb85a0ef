// Package solvers holds the one loop that drives every iterative method: its
// stopping rule, trace, cancellation and progress. Each package below it holds
// the mathematics of one family of methods.
//
// Package nmf is the supported way to run them. Apart from packages whose own
// documentation says otherwise, they are outside the API and its promises.
package solvers

import (
	"context"
	"encoding/json"
	"math"
	"time"

	"github.com/nmf/nmf/internal/enum"
)

// A Method lowers an objective, one iteration at a time.
type Method interface {
	// Step runs an iteration and returns the objective that it reached.
	Step() float64
}

// A Keeper is a Method that can step uphill.
type Keeper interface {
	Method
	// Keep notes that the last Step was the best so far.
	Keep()
	// Restore goes back to the state that was last kept.
	Restore()
}

// A SelfStopper is a Method with a stopping test of its own, which replaces
// the test on the objective.
type SelfStopper interface {
	Method
	// Converged reports whether the last Step met the tolerance.
	Converged(tol float64) bool
}

// Stop is the reason that a run ended.
type Stop int

const (
	MaxIter Stop = iota
	Tolerance
	Exact
	Cancelled
	Direct
)

var stopNames = enum.Names[Stop]{"max-iter", "tolerance", "exact", "cancelled", "direct"}

func (s Stop) String() string                   { return stopNames.String(s) }
func (s Stop) MarshalText() ([]byte, error)     { return []byte(s.String()), nil }
func (s *Stop) UnmarshalText(text []byte) error { return stopNames.Parse(s, text) }

// Converged reports whether the run ended because it had no more to gain.
func (s Stop) Converged() bool { return s == Tolerance || s == Exact }

// A Point gives the objective after an iteration, counted from 1.
type Point struct {
	Iteration int
	Seconds   float64
	Objective float64
}

// MarshalJSON writes p as [iteration, seconds, objective].
func (p Point) MarshalJSON() ([]byte, error) {
	return json.Marshal([3]float64{float64(p.Iteration), p.Seconds, p.Objective})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (p *Point) UnmarshalJSON(text []byte) error {
	var row [3]float64
	err := json.Unmarshal(text, &row)
	*p = Point{int(row[0]), row[1], row[2]}
	return err
}

// Window is the number of iterations over which the decrease is measured.
const Window = 5

// Limits says when a run ends.
type Limits struct {
	MaxIter int
	// Tol ends the run when the objectives of the last Window iterations and
	// the one before lie within this share of the lowest so far. A negative
	// Tol never ends a run early.
	Tol float64
	// Noise is the objective's rounding error. It widens Tol, up to 1e-4.
	Noise float64
	// Still, if positive, also ends the run when one iteration changes the
	// objective by less than this share.
	Still float64
	// Exact, if positive, is the objective at which a fit is exact to rounding.
	Exact float64
	// Began is the time from which the trace counts; by default, the start of Run.
	Began    time.Time
	Progress func(Point)
	// Earlier is the trace that this run goes on from. It counts towards MaxIter.
	Earlier []Point
}

// A Result tells how a run went.
type Result struct {
	Stop Stop
	// Objective is that of the method's final state, or NaN if it took no
	// step. The run ends at the first objective that is not finite.
	Objective float64
	Trace     []Point
}

// Run steps method until a limit is met or ctx ends. It leaves a [Keeper] at
// its best state.
func Run(ctx context.Context, method Method, limits Limits) Result {
	if limits.Began.IsZero() {
		limits.Began = time.Now()
	}
	keeper, keeps := method.(Keeper)
	result := Result{Objective: math.NaN(), Trace: append(make([]Point, 0, min(limits.MaxIter, 1024)), limits.Earlier...)}
	for len(result.Trace) < limits.MaxIter {
		if ctx.Err() != nil {
			result.Stop = Cancelled
			break
		}
		objective := method.Step()
		if objective-objective != 0 {
			result.Objective = objective
			return result
		}
		if !keeps || !(objective > result.Objective) {
			result.Objective = objective
			if keeps {
				keeper.Keep()
			}
		}
		point := Point{len(result.Trace) + 1, time.Since(limits.Began).Seconds(), objective}
		result.Trace = append(result.Trace, point)
		if limits.Progress != nil {
			limits.Progress(point)
		}
		if result.Stop = limits.met(method, result.Trace); result.Stop != MaxIter {
			break
		}
	}
	if keeps && len(result.Trace) > len(limits.Earlier) {
		keeper.Restore()
	}
	return result
}

// met returns the reason to end the run now, or MaxIter if there is none.
func (l *Limits) met(method Method, trace []Point) Stop {
	last := trace[len(trace)-1].Objective
	if l.Tol < 0 {
		return MaxIter
	}
	if l.Exact > 0 && last <= l.Exact {
		return Exact
	}
	if own, ok := method.(SelfStopper); ok {
		if own.Converged(l.Tol) {
			return Tolerance
		}
		return MaxIter
	}
	if n := len(trace); n > 1 && math.Abs(trace[n-2].Objective-last) < l.Still*last {
		return Tolerance
	}
	if len(trace) <= Window {
		return MaxIter
	}
	lo, hi := last, last
	for _, p := range trace[len(trace)-1-Window:] {
		lo, hi = min(lo, p.Objective), max(hi, p.Objective)
	}
	if hi-lo <= max(l.Tol*math.Abs(lo), min(l.Noise, traceAccuracy*lo)) {
		return Tolerance
	}
	return MaxIter
}
