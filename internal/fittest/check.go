package fittest

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
)

// Check fails unless model is a valid fit of v under opts: its factors have
// the right shape and are finite and not negative, and the report's loss and
// error are those that the plain formulas give for them.
func (c Config) Check(t T, v mat.Matrix, opts nmf.Options, model *nmf.Model) {
	t.Helper()
	m, n := v.Dims()
	checkFactor(t, "W", model.W, m, model.Rank())
	checkFactor(t, "H", model.H, model.Rank(), n)

	v, weights := c.observed(v, opts)
	report := model.Report
	want := reference.WeightedLoss(v, model.W, model.H, weights, c.Loss.Beta())
	spill := c.spill(v, weights, model)
	// Below β = 1 the passes keep WH above a floor, which caps a loss that is all but infinite.
	capped := c.Loss.Beta() < 1 && min(report.Loss, want) > 1e12*powerSum(v, weights, c.Loss.Beta())
	if !capped && !(report.Loss >= 0 && math.Abs(report.Loss-want) <= c.ByPrecision(1e-4, 1e-9)*want+spill*c.rounding(v, weights, c.Loss.Beta())) {
		t.Fatalf("the reported loss is %.12g, want the factors' %.12g", report.Loss, want)
	}
	// Sparse PCA has an objective of its own; the others add to the loss.
	if !(report.Objective >= report.Loss || opts.Structure.Kind == nmf.SparsePCA) || math.IsInf(report.Objective, 0) {
		t.Fatalf("the objective is %g, want a finite value from the loss %g up", report.Objective, report.Loss)
	}
	squared := 0.0
	if size := powerSum(v, weights, 2); size > 0 {
		squared = 2 * reference.WeightedLoss(v, model.W, model.H, weights, 2) / size
	}
	if got := report.RelativeError; !(math.Abs(got*got-squared) <= c.ByPrecision(1e-4, 1e-9)*squared+spill*roundings*c.Epsilon()) {
		t.Fatalf("the reported relative error is %.12g, want the factors' %.12g", got, math.Sqrt(squared))
	}
	if len(report.Trace) != report.Iterations {
		t.Fatalf("the trace has %d points, want one for each of %d iterations", len(report.Trace), report.Iterations)
	}
}

// spill returns the factor by which rounding grows for a sparse V, whose loss comes
// from sums over all of WH, gaps included.
func (c Config) spill(v, weights mat.Matrix, model *nmf.Model) float64 {
	if size := powerSum(v, weights, 2); c.IsSparse() && size > 0 {
		return 1 + powerSum(reference.Product(model.W, model.H), nil, 2)/size
	}
	return 1
}

// CheckDescent fails if the objective in the trace of a fit of v ever rises by more than rounding.
func (c Config) CheckDescent(t T, v mat.Matrix, opts nmf.Options, model *nmf.Model) {
	t.Helper()
	v, weights := c.observed(v, opts)
	trace, noise := model.Report.Trace, c.spill(v, weights, model)*c.rounding(v, weights, c.Loss.Beta())
	for i := 1; i < len(trace); i++ {
		c.checkRise(t, fmt.Sprint("iteration ", trace[i].Iteration), trace[i-1].Objective, trace[i].Objective, noise)
	}
}

// CheckNoRise fails if a step raised the objective of a fit of v by more than rounding.
func (c Config) CheckNoRise(t T, v mat.Matrix, opts nmf.Options, step string, before, after float64) {
	t.Helper()
	v, weights := c.observed(v, opts)
	c.checkRise(t, step, before, after, c.rounding(v, weights, c.Loss.Beta()))
}

func (c Config) checkRise(t T, step string, before, after, noise float64) {
	t.Helper()
	slack := roundings * c.Epsilon()
	if c.Solver == nmf.ActiveSet || c.Solver == nmf.BlockPivoting { // a singular system is solved to half the digits
		slack = math.Sqrt(c.Epsilon())
	}
	if !(after <= before*(1+slack) || after-before <= before*roundings*c.Epsilon()+noise) {
		t.Fatalf("%s raised the objective from %.12g to %.12g", step, before, after)
	}
}

func checkFactor(t T, name string, x *mat.Dense, rows, cols int) {
	t.Helper()
	if r, c := x.Dims(); r != rows || c != cols {
		t.Fatalf("%s is %d×%d, want %d×%d", name, r, c, rows, cols)
	}
	for i := range rows {
		for j, entry := range x.RawRowView(i) {
			if !(entry >= 0 && entry <= math.MaxFloat64) {
				t.Fatalf("%s[%d,%d] is %g, want a finite value >= 0", name, i, j, entry)
			}
		}
	}
}

// observed returns the entries that a fit under opts sees, with NaN for those
// that are missing, and their weights, if any.
func (c Config) observed(v mat.Matrix, opts nmf.Options) (entries, weights mat.Matrix) {
	v = c.Store(v)
	if opts.Missing == nmf.MissingAbsent {
		stored := reference.Map(v, func(float64) float64 { return math.NaN() })
		v.(mat.NonZeroDoer).DoNonZero(stored.Set)
		v = stored
	}
	if opts.Negatives == nmf.ClipNegatives {
		v = reference.Map(v, func(x float64) float64 { return max(x, 0) })
	}
	if opts.Sigma != nil {
		return v, reference.Map(opts.Sigma, func(sigma float64) float64 { return 1 / (sigma * sigma) })
	}
	return v, opts.Weights
}

// roundings is how many rounding errors each term of a loss may hold.
const roundings = 16

// rounding returns the error of a loss that is a difference of terms of size v^β.
func (c Config) rounding(v, weights mat.Matrix, beta float64) float64 {
	return roundings * c.Epsilon() * powerSum(v, weights, beta)
}

// powerSum returns the weighted sum of |v|^p over the observed entries.
func powerSum(v, weights mat.Matrix, p float64) float64 {
	m, n := v.Dims()
	sum := 0.0
	for i := range m {
		for j := range n {
			x, weight := v.At(i, j), 1.0
			if weights != nil {
				weight = weights.At(i, j)
			}
			if weight != 0 && !math.IsNaN(x) {
				sum += weight * math.Pow(math.Abs(x), p)
			}
		}
	}
	return sum
}
