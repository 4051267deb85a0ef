package conformance

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/fittest"
	"github.com/nmf/nmf/internal/reference"
)

func TestOverwhelmingPenaltyIsNotSilent(t *testing.T) {
	v := noisy(20, 30, 3)
	fittest.Each(t, func(t *testing.T, c config) {
		huge := nmf.Penalty{L1: 1e12}
		for _, opts := range []nmf.Options{{PenaltyH: huge}, {PenaltyW: huge, PenaltyH: huge}} {
			opts.MaxIter = 50
			model, err := c.Try(v, 3, opts)
			if err != nil && !strings.Contains(err.Error(), "penalt") || err == nil && !warns(model, "penalt") {
				t.Errorf("penalties %v and %v: the error is %v, want it or a warning to name the penalty", opts.PenaltyW, opts.PenaltyH, err)
			}
		}
	}, config.TakesZeros) // Itakura-Saito is infinite at WH = 0
}

func TestLossIsReportedBesideAFarLargerPenalty(t *testing.T) {
	v, known := scaled(noisy(20, 30, 3), 1e-15), noisy(20, 1, 1)
	fittest.Each(t, func(t *testing.T, c config) {
		penalty := nmf.Penalty{L2: 1}
		report := c.Fit(t, v, 3, nmf.Options{FrozenW: known, PenaltyW: penalty, PenaltyH: penalty, MaxIter: 5}).Report
		wantAtMost(t, "the loss's share of the objective", report.Loss/report.Objective, 1e-6)
	}, config.IsFrobenius, func(c config) bool { return c.Precision == 64 })
}

var penalties = [][2]nmf.Penalty{
	{{L1: 0.05, L2: 0.02}, {L1: 0.03, L2: 0.04}},
	{{}, {L1: 0.1}},
	{{L2: 0.1}, {}},
}

func TestPenaltiesIgnoreSizeAndScale(t *testing.T) {
	v := noisy(20, 30, 3)
	w, h := reference.Start(v, 3, 1)
	fourTimes := func(x mat.Matrix) mat.Matrix {
		rows, _ := x.Dims()
		return reference.Fill(rows, 120, func(i, j int) float64 { return x.At(i, j%30) })
	}
	fittest.Each(t, func(t *testing.T, c config) {
		for _, penalty := range penalties {
			opts := nmf.Options{PenaltyW: penalty[0], PenaltyH: penalty[1], W0: w, H0: h, MaxIter: 300, Tol: 1e-7}
			once := c.Fit(t, v, 3, opts)
			if c.IsMonotone() {
				c.CheckDescent(t, v, opts, once)
			}
			if !(once.Report.Objective > once.Report.Loss) {
				t.Errorf("penalties %v: the objective is %g, want more than the loss", penalty, once.Report.Objective)
			}
			opts.H0 = fourTimes(h)
			wantClose(t, fmt.Sprint("W for repeated columns under ", penalty), c.Fit(t, fourTimes(v), 3, opts).W, once.W, 0.01)
			opts.W0, opts.H0 = scaled(w, 1e3), scaled(h, 1e3)
			wantClose(t, fmt.Sprint("WH for a scaled V under ", penalty), product(c.Fit(t, scaled(v, 1e6), 3, opts)), scaled(product(once), 1e6), 0.01)
		}
	})
}

func TestOnePenaltyCannotBeEvaded(t *testing.T) {
	v := noisy(10, 1000, 3)
	fittest.Each(t, func(t *testing.T, c config) {
		opts := nmf.Options{PenaltyH: nmf.Penalty{L1: 0.1}, MaxIter: 200, Tol: nmf.NoTol}
		early := c.Fit(t, v, 3, opts)
		if opts.MaxIter = 2000; testing.Short() {
			opts.MaxIter = 400
		}
		late := c.Fit(t, v, 3, opts)
		for what, ratio := range map[string]float64{
			"W": mat.Norm(late.W, 2) / mat.Norm(early.W, 2), "H": mat.Sum(late.H) / mat.Sum(early.H),
			"the penalty": (late.Report.Objective - late.Report.Loss) / (early.Report.Objective - early.Report.Loss),
		} {
			if !(math.Abs(ratio-1) < 0.05) {
				t.Errorf("later iterations multiplied %s by %g, want it to have settled", what, ratio)
			}
		}
	}, func(c config) bool { return c.Storage == fittest.Rows })
}

func TestL1MakesSparse(t *testing.T) {
	v := noisy(20, 60, 4)
	small := func(h *mat.Dense) float64 {
		limit := 1e-3 * mat.Max(h)
		return mat.Sum(reference.Map(h, func(x float64) float64 { return math.Floor(min(1, limit/x)) }))
	}
	fittest.Each(t, func(t *testing.T, c config) {
		plain, penalized := c.Fit(t, v, 4, nmf.Options{}), c.Fit(t, v, 4, nmf.Options{PenaltyH: nmf.Penalty{L1: 0.3}})
		if before, after := small(plain.H), small(penalized.H); after <= before {
			t.Errorf("H has %g entries near zero with the penalty, want more than the %g without", after, before)
		}
	}, config.IsFrobenius)
}
