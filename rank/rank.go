// Package rank chooses the number of components for a non-negative matrix
// factorization. [Choose] scores a range of ranks by one of five methods, picks
// one, and says so if the data support no clear choice.
//
// As in package nmf, the columns of V are the samples, V is only read, and the
// result does not depend on the number of threads. Errors wrap those of package nmf.
package rank

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/enum"
)

// A Method is a way to score the ranks and to pick one.
type Method int

const (
	// Holdout picks the smallest rank that predicts held-out entries about as
	// well as any. Its score is the loss over all entries of V, each predicted
	// by a fit that did not see it.
	Holdout Method = iota

	// Consensus picks the rank at which fits from random starts agree best on
	// how the samples group (Brunet et al. 2004). Its score is the cophenetic
	// correlation.
	Consensus

	// Energy picks the smallest rank at which the SVD has a relative error of
	// at most Delta (Chen and Liu 2015). NMF needs at least that rank. Its score
	// is the share of the sum of the squared singular values.
	Energy

	// Sum picks the smallest rank that leaves out at most Delta of the sum of
	// the singular values (Qiao 2014). Its score is the share of that sum.
	Sum

	// FitError picks the smallest rank at which NMF reaches a relative error of
	// at most Delta. Its score is that error.
	FitError
)

var methodNames = enum.Names[Method]{"holdout", "consensus", "energy", "sum", "error"}

// String returns holdout, consensus, energy, sum or error.
func (m Method) String() string { return methodNames.String(m) }

// MarshalText returns the method's name.
func (m Method) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText sets m from a name in any letter case.
func (m *Method) UnmarshalText(text []byte) error { return methodNames.Parse(m, text) }

func (m Method) takesDelta() bool { return m != Holdout && m != Consensus }

// Options adjust [Choose]. The zero value is a good default.
type Options struct {
	Method Method

	// Delta is the error that Energy, Sum and FitError allow. 0 means 0.1.
	Delta float64

	// Lowest and Highest bound the ranks. Where they are 0, Consensus tries 2
	// to 10, Holdout searches from 1 to 100, and the others start at 1 and have
	// no bound but V's.
	Lowest, Highest int

	// Fit holds the options of each fit. Its Restarts, if 0, are 20 for
	// Consensus. Starting factors, frozen parts and structured models belong to
	// one rank or shape, and are refused.
	Fit nmf.Options

	// Progress, if set, is called with each score that took a fit, by one
	// goroutine at a time.
	Progress func(Score)
}

// A Survey is a choice of rank, with the scores behind it.
type Survey struct {
	Method Method `json:"method"`
	Rank   int    `json:"rank"`

	// Clear is false if the scores do not single out Rank. Doubt then says why.
	Clear bool   `json:"clear"`
	Doubt string `json:"doubt,omitempty"`

	// Scores has the ranks that were tried, in rising order.
	Scores []Score `json:"scores"`

	// Model is the best fit at Rank. Only Consensus and FitError make one.
	Model *nmf.Model `json:"-"`
}

// A Score tells how one rank did.
type Score struct {
	Rank int `json:"rank"`

	// Value is the figure that the [Method] describes.
	Value float64 `json:"score"`

	// StandardError, for Holdout, is that of the difference between Value and
	// the lowest of the survey. Progress does not get it.
	StandardError float64 `json:"standard_error,omitempty"`

	// RelativeError is ‖V − WH‖/‖V‖ on the entries that were fitted. For Energy
	// and Sum it is the SVD's.
	RelativeError float64 `json:"relative_error"`

	// Agreement is nil except for Consensus.
	*Agreement
}

// Choose surveys the ranks of v. If ctx ends first, it returns that error.
func Choose(ctx context.Context, v mat.Matrix, opts Options) (*Survey, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	// A fit of one component checks V and the options, and is a baseline.
	first := opts.Fit
	first.Restarts, first.MaxIter, first.Init, first.Progress = 0, 1, nmf.InitRandom, nil
	if opts.Method == Holdout {
		first.MaxIter = 3
	}
	baseline, err := nmf.Fit(ctx, v, 1, first)
	if err != nil {
		return nil, err
	}
	if mat.Max(baseline.H) == 0 && baseline.Report.RelativeError == 0 {
		return nil, fmt.Errorf("%w: V is all zero, so it has no rank to choose", nmf.ErrEntry)
	}
	s := &surveyor{Options: opts, v: v, baseline: baseline}
	s.Delta = cmp.Or(s.Delta, defaultDelta)
	survey, err := [...]func(context.Context) (*Survey, error){
		Holdout: s.holdOut, Consensus: s.consensus, Energy: s.singular, Sum: s.singular, FitError: s.search,
	}[opts.Method](ctx)
	if err != nil {
		return nil, err
	}
	survey.Method, survey.Clear = opts.Method, survey.Doubt == ""
	return survey, nil
}

const (
	defaultDelta = 0.1
	leastDelta   = 1e-6 // whose square is just clear of rounding
)

func (o *Options) check() error {
	var fault string
	switch fit := &o.Fit; {
	case !methodNames.Has(o.Method):
		fault = fmt.Sprintf("method is %v, want one of the named values", o.Method)
	case o.Delta != 0 && !o.Method.takesDelta():
		fault = fmt.Sprintf("delta is given, but method %v has no use for it: use energy, sum or error", o.Method)
	case o.Delta != 0 && !(o.Delta >= leastDelta && o.Delta < 1):
		fault = fmt.Sprintf("delta is %g, want a value from %g to below 1", o.Delta, leastDelta)
	case min(o.Lowest, o.Highest) < 0 || max(o.Lowest, o.Highest) > nmf.MaxRank || o.Highest > 0 && o.Lowest > o.Highest:
		fault = fmt.Sprintf("the ranks are %d to %d, want a rising range within 1 to %d", o.Lowest, o.Highest, nmf.MaxRank)
	case fit.Restarts < 0 || fit.Restarts > nmf.MaxRestarts:
		fault = fmt.Sprintf("the number of restarts is %d, want a value from 0 to %d", fit.Restarts, nmf.MaxRestarts)
	case fit.W0 != nil || fit.H0 != nil || fit.FrozenW != nil || fit.FrozenH != nil:
		fault = "the rank cannot be chosen with starting or frozen factors"
	case fit.Structure.Kind != nmf.Plain:
		fault = fmt.Sprintf("the rank cannot be chosen for model %v: choose it for plain NMF", fit.Structure.Kind)
	default:
		return nil
	}
	return fmt.Errorf("%w: %s", nmf.ErrOption, fault)
}

// A surveyor is one call of Choose, on a V that has been checked.
type surveyor struct {
	Options
	v        mat.Matrix
	baseline *nmf.Model // of rank 1
}

// bounds returns the range of ranks, given its defaults and the most that V allows.
func (s *surveyor) bounds(lowest, highest, most int) (int, int, error) {
	lowest = cmp.Or(s.Lowest, min(lowest, cmp.Or(s.Highest, lowest)))
	if lowest > most {
		rows, cols := s.v.Dims()
		return 0, 0, fmt.Errorf("%w: the ranks start at %d, but method %v can try at most %d on a V of %d x %d",
			nmf.ErrShape, lowest, s.Method, most, rows, cols)
	}
	return lowest, min(cmp.Or(s.Highest, max(highest, lowest)), most), nil
}

// shorter returns the length of V's shorter side.
func (s *surveyor) shorter() int {
	rows, cols := s.v.Dims()
	return min(rows, cols)
}

func (s *surveyor) report(score Score) {
	if s.Progress != nil {
		s.Progress(score)
	}
}

func (s *surveyor) unreached(highest int) error {
	return fmt.Errorf("%w: no rank up to %d meets a delta of %g: raise either", nmf.ErrRange, highest, s.Delta)
}
