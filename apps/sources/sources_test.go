package sources

import (
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
)

func TestUncertainties(t *testing.T) {
	v := mat.NewDense(2, 3, []float64{40, 6, -1, 40, 0, math.NaN()})
	sigma, err := Uncertainties(v, []Limit{{6, 0.1}, {6, 0}})
	if err == nil {
		sigma, err = Weaken(sigma, 1, 1)
	}
	if err != nil || !mat.Equal(sigma, mat.NewDense(2, 3, []float64{5, 5, 5, 9, 15, 15})) {
		t.Errorf("got %v with error %v", sigma, err)
	}
	for _, limit := range []Limit{{0, 0.1}, {1, 10}, {math.NaN(), 0.1}, {0.01, 0.1}} { // under the last, -1 is no reading
		if _, err := Uncertainties(v, []Limit{limit, {1, 0}}); !errors.Is(err, nmf.ErrEntry) {
			t.Errorf("%v gives the error %v", limit, err)
		}
	}
}

func simulate(t testing.TB) (reference.Air, nmf.Options) {
	air := reference.NewAir(reference.Rand(7), 365)
	var limits []Limit
	for _, detection := range air.DetectionLimits {
		limits = append(limits, Limit{detection, reference.AirErrorFraction})
	}
	sigma, err := Uncertainties(air.Readings, limits)
	if err != nil {
		t.Fatal(err)
	}
	return air, nmf.Options{Sigma: sigma, Missing: nmf.MissingNaN, Negatives: nmf.KeepNegatives, Restarts: 3}
}

func BenchmarkFitRobust(b *testing.B) {
	air, opts := simulate(b)
	for opts.Threads = 1; b.Loop(); {
		if _, err := FitRobust(b.Context(), air.Readings, 5, opts); err != nil {
			b.Fatal(err)
		}
	}
}

func TestFiveSourcesAreRecovered(t *testing.T) {
	air, opts := simulate(t)
	total := len(reference.AirSpecies) - 1
	m, err := FitRobust(t.Context(), air.Readings, 5, opts)
	if err != nil {
		t.Fatal(err)
	}
	a, err := Apportion(m, air.Readings, opts, total)
	if err != nil {
		t.Fatal(err)
	}
	measured := func(w *mat.Dense) *nmf.Model { return &nmf.Model{W: w.Slice(0, total, 0, 5).(*mat.Dense)} }
	pairs, _ := nmf.Match(measured(air.Profiles), measured(a.Profiles))
	for _, pair := range pairs {
		got, want := mat.Sum(a.Contributions.RowView(pair.B)), mat.Sum(air.Contributions.RowView(pair.A))
		if pair.Cosine < 0.98 || math.Abs(got/want-1) > 0.25 {
			t.Errorf("source %d has a cosine of %.3f, and adds %.0f for %.0f", pair.A, pair.Cosine, got, want)
		}
	}
	if len(pairs) != 5 || !m.Report.Converged || math.Abs(m.Report.Q/a.RobustQ-1) > 0.01 || a.RobustQ >= a.Q {
		t.Errorf("the fit stopped for %v at a Q of %g; the robust Q is %g and the full one %g", m.Report.Stop, m.Report.Q, a.RobustQ, a.Q)
	}
}

func TestRobustFitResistsOutliers(t *testing.T) {
	rng := reference.Rand(2)
	truth := reference.LowRank(rng, 15, 60, 2, 0)
	size := reference.Mean(truth)
	v := reference.Map(truth, func(x float64) float64 {
		if rng.Float64() < 0.02 {
			return x + 2*size
		}
		return math.Abs(x + 0.01*size*rng.NormFloat64())
	})
	opts := nmf.Options{Sigma: reference.Map(truth, func(float64) float64 { return 0.01 * size }), Restarts: 3}
	plain, err := nmf.Fit(t.Context(), v, 2, opts)
	robust, robustErr := FitRobust(t.Context(), v, 2, opts)
	opts.Threads = 1
	again, againErr := FitRobust(t.Context(), v, 2, opts)
	if err := errors.Join(err, robustErr, againErr); err != nil {
		t.Fatal(err)
	}
	if before, after := reference.RelativeError(truth, plain.W, plain.H), reference.RelativeError(truth, robust.W, robust.H); after > before/5 {
		t.Errorf("the error against the truth is %.4f, and %.4f without the robust mode", after, before)
	}
	if !mat.Equal(again.H, robust.H) {
		t.Error("one thread gives another result")
	}
}

func TestApportionByHand(t *testing.T) {
	m := &nmf.Model{W: mat.NewDense(2, 1, []float64{1, 4}), H: mat.NewDense(1, 2, []float64{1, 3}), Report: nmf.Report{ExpectedQ: 3}}
	v, opts := mat.NewDense(2, 2, []float64{2, 13, 2, math.NaN()}), nmf.Options{Sigma: mat.NewDense(2, 2, []float64{1, 2, 1, 1})}
	a, err := Apportion(m, v, opts, 1)
	if err != nil {
		t.Fatal(err)
	}
	if a.Q != 30 || a.RobustQ != 25 || a.Species[0] != (Species{2, 1, 13, 10.5, 3.25}) || a.Species[1] != (Species{1, 0, 4, 4, 1}) ||
		a.Profiles.At(1, 0) != 8 || a.Contributions.At(0, 1) != 12 || a.Residuals.At(1, 0) != -2 {
		t.Errorf("got %+v", a)
	}
	if a, err := Apportion(m, v, opts, NoTotal); err != nil || a.Contributions.At(0, 1) != 1.5 {
		t.Errorf("without a total: got %+v with error %v", a, err)
	}
}
