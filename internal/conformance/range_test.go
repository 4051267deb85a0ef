package conformance

import (
	"fmt"
	"math"
	"testing"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/fittest"
	"github.com/nmf/nmf/internal/reference"
)

func TestScaleChangesNothingElse(t *testing.T) {
	v := noisy(30, 20, 3)
	fittest.Each(t, func(t *testing.T, c config) {
		plain := c.Fit(t, v, 3, nmf.Options{})
		extreme := c.ByPrecision(1e30, 1e150)
		for _, scale := range []float64{1 / extreme, 3e-7, 7e9, extreme} {
			got, want := c.Fit(t, scaled(v, scale), 3, nmf.Options{}).Report, plain.Report
			if math.Abs(got.RelativeError/want.RelativeError-1) > 0.01 || math.Abs(float64(got.Iterations-want.Iterations)) > 5+0.25*float64(want.Iterations) {
				t.Errorf("times %g: error %g in %d iterations, want %g in about %d", scale, got.RelativeError, got.Iterations, want.RelativeError, want.Iterations)
			}
		}
		early := c.Fit(t, v, 3, iterations(4))
		for _, scale := range []float64{1 / extreme, 5, extreme} {
			model := c.Fit(t, scaled(v, scale), 3, iterations(4))
			wantClose(t, fmt.Sprint("W at scale ", scale), model.W, early.W, 1e-3)
			wantClose(t, fmt.Sprint("H at scale ", scale), scaled(model.H, 1/scale), early.H, 1e-3)
		}
	})
}

func TestLargeMeanDoesNotEndFitEarly(t *testing.T) {
	v := noisy(30, 20, 3)
	raised := reference.Map(v, func(x float64) float64 { return x + 1000 })
	fittest.Each(t, func(t *testing.T, c config) {
		model := c.Fit(t, raised, 4, nmf.Options{})
		// A divergence in float32 cannot tell entries apart that agree to four digits.
		if !model.Report.Converged || model.Report.Precision == 32 && model.Objective.Loss != nmf.Frobenius {
			return
		}
		// One more component holds the constant, so as close a fit exists.
		plain := c.Fit(t, v, 3, nmf.Options{})
		what := fmt.Sprintf("the squared residual at stop %q after %d iterations", model.Report.Stop, model.Report.Iterations)
		wantAtMost(t, what, reference.Loss(raised, model.W, model.H, 2), 1.5*reference.Loss(v, plain.W, plain.H, 2))
	})
}

func TestRowsOfVeryDifferentSize(t *testing.T) {
	even := noisy(30, 20, 3)
	v := reference.Fill(30, 20, func(i, j int) float64 { return even.At(i, j) * []float64{1, 1e-9}[i%2] })
	fittest.Each(t, func(t *testing.T, c config) {
		model := c.Fit(t, v, 3, nmf.Options{})
		fitted := product(model)
		for i := 1; i < 30; i += 2 {
			wantClose(t, fmt.Sprint("small row ", i), fitted.RowView(i), v.RowView(i), 0.5)
		}
	}, func(c config) bool { return !c.IsFrobenius() })
}

func TestNegativeEntries(t *testing.T) {
	v := noisy(30, 20, 2)
	for i := range 30 {
		v.Set(i, (7+3*i)%20, -1e-3)
	}
	v.Set(0, 0, -1e-3) // the first by rows and by columns
	fittest.Each(t, func(t *testing.T, c config) {
		_, err := c.Try(v, 2, nmf.Options{})
		wantError(t, err, nmf.ErrEntry, "31", "[0,0]")

		keep := nmf.Options{Negatives: nmf.KeepNegatives}
		if c.Multiplies() {
			_, err = c.Try(v, 2, keep)
			wantError(t, err, nmf.ErrOption, "negative")
		} else {
			c.Fit(t, v, 2, keep)
		}
		if c.TakesZeros() {
			clipped := c.Fit(t, reference.Map(v, func(x float64) float64 { return max(x, 0) }), 2, iterations(5))
			clip := iterations(5)
			clip.Negatives = nmf.ClipNegatives
			wantClose(t, "WH", product(c.Fit(t, v, 2, clip)), product(clipped), 1e-3)
		}
	})
}

func TestEntriesThatAreNotFinite(t *testing.T) {
	fittest.Each(t, func(t *testing.T, c config) {
		for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			v := noisy(12, 9, 2)
			v.Set(10, 3, bad)
			_, err := c.Try(v, 2, nmf.Options{})
			wantError(t, err, nmf.ErrEntry, "[10,3]")
		}
	})
}
