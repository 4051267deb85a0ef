package conformance

import (
	"fmt"
	"math"
	"testing"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/fittest"
	"github.com/nmf/nmf/internal/reference"
)

func TestMissingEntriesAreRecovered(t *testing.T) {
	whole := exact(30, 20, 2)
	v := reference.Fill(30, 20, func(i, j int) float64 {
		if (3*i+j)%10 == 0 {
			return math.NaN()
		}
		return whole.At(i, j)
	})
	fittest.Each(t, func(t *testing.T, c config) {
		_, err := c.Try(v, 2, nmf.Options{})
		wantError(t, err, nmf.ErrEntry, "NaN", "[0,0]")
		model := c.Fit(t, v, 2, nmf.Options{Missing: nmf.MissingNaN})
		wantClose(t, "WH", product(model), whole, 2*nearZero(c))
		if model.Report.MissingEntries != 60 {
			t.Errorf("%d entries are reported missing, want 60", model.Report.MissingEntries)
		}
	}, config.TakesWeights)
}

func TestWeightsAreRefusedWhereUnsupported(t *testing.T) {
	v := noisy(8, 6, 2)
	fittest.Each(t, func(t *testing.T, c config) {
		_, err := c.Try(v, 2, nmf.Options{Weights: v})
		wantError(t, err, nmf.ErrOption, "weights", c.Solver.String())
	}, func(c config) bool { return !c.TakesWeights() })
}

func TestEveryStart(t *testing.T) {
	v := reference.Uniform(reference.Rand(1), 5, 3)
	fittest.Each(t, func(t *testing.T, c config) {
		for _, init := range fittest.Inits {
			model := c.Fit(t, v, 2, nmf.Options{Init: init, MaxIter: 50})
			wantAtMost(t, fmt.Sprint("the relative error from start ", init), model.Report.RelativeError, 0.5)
		}
	})
}

func TestSVDStartOnSparseCounts(t *testing.T) {
	rng := reference.Rand(1)
	v := reference.Fill(60, 60, func(_, _ int) float64 {
		if rng.Float64() < 0.95 {
			return 0
		}
		return float64(1 + rng.IntN(5))
	})
	fittest.Each(t, func(t *testing.T, c config) {
		for _, init := range []nmf.Init{nmf.InitAuto, nmf.InitNNDSVD, nmf.InitSVDAbs} {
			opts := nmf.Options{Init: init, MaxIter: 30}
			model := c.Fit(t, v, 5, opts)
			if first := model.Report.Trace[0].Objective; !(model.Report.Loss < first) {
				t.Errorf("start %v: the loss went from %g to %g, want it to fall", init, first, model.Report.Loss)
			}
			if c.IsMonotone() {
				c.CheckDescent(t, v, opts, model)
			}
		}
	}, config.TakesZeros)
}

func TestZerosInStartAreNotLocked(t *testing.T) {
	v := noisy(30, 20, 3)
	w, h := reference.Start(v, 3, 1)
	holes := reference.Fill(30, 3, func(i, k int) float64 { return w.At(i, k) * float64(min(1, (i+2*k)%5/2)) })
	fittest.Each(t, func(t *testing.T, c config) {
		good := 1.1 * c.Fit(t, v, 3, nmf.Options{Init: nmf.InitRandom}).Report.Loss
		wantAtMost(t, "the loss from the default start", c.Fit(t, v, 3, nmf.Options{}).Report.Loss, good)
		if model := c.Fit(t, v, 3, nmf.Options{W0: holes, H0: h}); !warns(model, "zero") {
			wantAtMost(t, "the loss from a start with zeros, without a warning,", model.Report.Loss, good)
		}
	}, config.Multiplies)
}

func TestSilenceUnderItakuraSaito(t *testing.T) {
	v := noisy(33, 40, 3)
	for j := 10; j < 15; j++ {
		v.SetCol(j, make([]float64, 33))
	}
	fittest.Each(t, func(t *testing.T, c config) {
		_, err := c.Try(v, 3, nmf.Options{})
		wantError(t, err, nmf.ErrEntry, "zero")
	}, func(c config) bool { return !c.TakesZeros() })
}

func TestReportDescribesReturnedFactors(t *testing.T) {
	v := reference.Uniform(reference.Rand(1), 25, 60)
	fittest.Each(t, func(t *testing.T, c config) {
		model := c.Fit(t, v, 6, iterations(10))
		report := model.Report
		wantAtMost(t, "the relative error", report.RelativeError, 0.6)
		if report.Iterations != 10 || report.Stop != nmf.StopMaxIter || report.Converged || report.Solver != c.Solver || report.Precision != c.Precision {
			t.Errorf("the report is %+v, want 10 iterations of %v, ended by the limit", report, c)
		}
		if c.IsMonotone() {
			c.CheckDescent(t, v, iterations(10), model)
		}
		// A shorter run returns factors at least as good as its row of the trace.
		for _, point := range report.Trace {
			short := c.Fit(t, v, 6, iterations(point.Iteration))
			wantAtMost(t, fmt.Sprint("the loss after iteration ", point.Iteration), short.Report.Loss, point.Objective*(1+c.ByPrecision(1e-4, 1e-9)))
		}
	})
}

func TestStructuredReportsDescribeReturnedFactors(t *testing.T) {
	v := reference.Uniform(reference.Rand(1), 25, 60)
	for _, kind := range fittest.Structures {
		t.Run(kind.String(), func(t *testing.T) {
			opts := iterations(10)
			if opts.Structure.Kind = kind; kind == nmf.Gibbs {
				opts.Structure.Height, opts.Structure.Width = 5, 5
			}
			model := must(nmf.Fit(t.Context(), v, 6, opts))(t)
			config{Loss: model.Objective.Loss, Precision: 64, Storage: fittest.Rows}.Check(t, v, opts, model)
			wantAtMost(t, "the relative error", model.Report.RelativeError, 0.99)
		})
	}
}

// TestUncertainties follows Paatero and Tapper (1994): a fifth of the entries
// are fifty times noisier than the rest.
func TestUncertainties(t *testing.T) {
	const m, n, rank = 64, 50, 4
	rng := reference.Rand(1)
	truth := reference.Product(reference.Uniform(rng, m, rank), reference.Uniform(rng, rank, n))
	sigma := reference.Fill(m, n, func(_, _ int) float64 { return []float64{0.5, 0.01, 0.01, 0.01, 0.01}[rng.IntN(5)] })
	v := reference.Fill(m, n, func(i, j int) float64 { return max(0, truth.At(i, j)+sigma.At(i, j)*rng.NormFloat64()) })
	fittest.Each(t, func(t *testing.T, c config) {
		model := c.Fit(t, v, rank, nmf.Options{Sigma: sigma})
		wantClose(t, "WH from the truth", product(model), truth, 0.005)
		if plain := reference.Distance(product(c.Fit(t, v, rank, nmf.Options{})), truth); plain < 0.05 {
			t.Errorf("the unweighted error is %g, want this data to need its weights", plain)
		}
		if r := model.Report; r.ExpectedQ != m*n-rank*(m+n) || math.Abs(r.Q/r.ExpectedQ-1) > 0.1 || math.Abs(r.Q/(2*r.Loss)-1) > 1e-4 {
			t.Errorf("Q is %g and its expected value %g, want twice the loss %g, near %d", r.Q, r.ExpectedQ, r.Loss, m*n-rank*(m+n))
		}
	}, config.TakesWeights, func(c config) bool { return !c.Multiplies() })
}

func TestWeights(t *testing.T) {
	v := noisy(21, 17, 3)
	rng := reference.Rand(2)
	weights := reference.Fill(21, 17, func(_, _ int) float64 { return float64(rng.IntN(5)) })
	fittest.Each(t, func(t *testing.T, c config) {
		opts := iterations(10)
		opts.Weights = weights
		model := c.Fit(t, v, 3, opts)
		if c.IsMonotone() {
			c.CheckDescent(t, v, opts, model)
		}
		spoilt := reference.Fill(21, 17, func(i, j int) float64 { return v.At(i, j) + 1e6*(1-min(1, weights.At(i, j))) })
		wantClose(t, "WH when entries of weight 0 change", product(c.Fit(t, spoilt, 3, opts)), product(model), 1e-3)
		opts.Weights = scaled(weights, 0x1p-40)
		wantClose(t, "WH under smaller weights", product(c.Fit(t, v, 3, opts)), product(model), 1e-3)
	}, config.TakesWeights)
}
