package conformance

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/fittest"
	"github.com/nmf/nmf/internal/reference"
)

// sizes returns each component's part of the sum of WH.
func sizes(model *nmf.Model) []float64 {
	parts := make([]float64, model.Rank())
	for k := range parts {
		parts[k] = mat.Sum(model.W.ColView(k)) * mat.Sum(model.H.RowView(k))
	}
	floats.Scale(1/floats.Sum(parts), parts)
	return parts
}

func TestComponentsAreSortedAndScaled(t *testing.T) {
	v := noisy(30, 20, 5)
	fittest.Each(t, func(t *testing.T, c config) {
		model := c.Fit(t, v, 5, nmf.Options{Init: nmf.InitRandom, MaxIter: 20})
		parts := sizes(model)
		if !floats.EqualApprox(parts, model.Report.Shares, 1e-5) || !slices.IsSortedFunc(parts, func(a, b float64) int { return cmp.Compare(b, a) }) {
			t.Errorf("the components' shares are %v and reported as %v, want the largest first", parts, model.Report.Shares)
		}
		for k := range 5 {
			if length := mat.Norm(model.W.ColView(k), 2); math.Abs(length-1) > 100*c.Epsilon() {
				t.Errorf("column %d of W has length %v, want 1", k, length)
			}
		}
	})
}

func TestGivenAndContinuedFitsKeepTheirOrder(t *testing.T) {
	v := noisy(30, 20, 3)
	fittest.Each(t, func(t *testing.T, c config) {
		sorted := c.Fit(t, v, 3, nmf.Options{MaxIter: 300})
		opts := iterations(3)
		opts.W0 = reference.Fill(30, 3, func(i, k int) float64 { return sorted.W.At(i, 2-k) })
		opts.H0 = reference.Fill(3, 20, func(k, j int) float64 { return sorted.H.At(2-k, j) })
		reversed := c.Fit(t, v, 3, opts)
		wantClose(t, "W from a given start", reversed.W, opts.W0, 0.05)

		continued := must(reversed.Continue(t.Context(), c.Store(v), nmf.Options{Solver: c.Solver, MaxIter: 3}))(t)
		c.Check(t, v, nmf.Options{}, continued)
		wantClose(t, "W of a continued fit", continued.W, opts.W0, 0.05)
		wantAtMost(t, "the loss of a continued fit", continued.Report.Loss, 1.0001*reversed.Report.Loss)
	})
}

func TestRescalingKeepsPenalizedObjective(t *testing.T) {
	v := noisy(30, 20, 3)
	fittest.Each(t, func(t *testing.T, c config) {
		opts := nmf.Options{PenaltyW: nmf.Penalty{L1: 0.001, L2: 0.003}, PenaltyH: nmf.Penalty{L1: 0.002, L2: 0.0005}, RawPenalties: true, MaxIter: 20}
		model := c.Fit(t, v, 3, opts)
		wantAtMost(t, "the relative error", model.Report.RelativeError, 0.5)
		charge := func(x *mat.Dense, p nmf.Penalty) float64 { return p.L1*mat.Sum(x) + p.L2*math.Pow(mat.Norm(x, 2), 2)/2 }
		want := model.Report.Loss + 20*charge(model.W, opts.PenaltyW) + 30*charge(model.H, opts.PenaltyH) // once for each entry of V on the line
		wantAtMost(t, "the error in the objective", math.Abs(model.Report.Objective/want-1), c.ByPrecision(1e-4, 1e-9))
	})
}

func TestRestartsReturnTheBest(t *testing.T) {
	v := noisy(30, 20, 6)
	fittest.Each(t, func(t *testing.T, c config) {
		opts := nmf.Options{Restarts: 4, MaxIter: 10}
		var losses []float64
		err := nmf.FitEach(t.Context(), c.Store(v), 4, c.Options(opts), func(model *nmf.Model) error {
			losses = append(losses, model.Report.Loss)
			return nil
		})
		slices.Sort(losses)
		if err != nil || len(slices.Compact(losses)) != 4 {
			t.Fatalf("the restarts have losses %v and error %v, want 4 different fits", losses, err)
		}
		if best := c.Fit(t, v, 4, opts).Report.Loss; best != losses[0] {
			t.Errorf("the loss is %v, want the least of %v", best, losses)
		}
	})
}
