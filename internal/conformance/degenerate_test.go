package conformance

import (
	"strconv"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/fittest"
	"github.com/nmf/nmf/internal/reference"
)

func TestEmptyRowAndColumn(t *testing.T) {
	v := noisy(8, 6, 2)
	v.SetRow(5, make([]float64, 6))
	v.SetCol(2, make([]float64, 8))
	fittest.Each(t, func(t *testing.T, c config) {
		for _, init := range fittest.Inits {
			model := c.Fit(t, v, 2, nmf.Options{Init: init, MaxIter: 200})
			if row, column := mat.Sum(model.W.RowView(5)), mat.Sum(model.H.ColView(2)); row != 0 || column != 0 {
				t.Errorf("start %v: the empty row has %g in W and the empty column %g in H, want 0", init, row, column)
			}
		}
	}, config.TakesZeros)
}

func TestAllZero(t *testing.T) {
	fittest.Each(t, func(t *testing.T, c config) {
		for _, init := range fittest.Inits {
			model := c.Fit(t, mat.NewDense(7, 5, nil), 2, nmf.Options{Init: init})
			if r := model.Report; mat.Sum(product(model)) != 0 || r.Loss != 0 || r.RelativeError != 0 || r.Iterations > 1 || !r.Converged {
				t.Errorf("start %v: WH sums to %g with report %+v, want zeros at once", init, mat.Sum(product(model)), r)
			}
		}
	}, config.TakesZeros)
}

func TestRankAboveSize(t *testing.T) {
	fittest.Each(t, func(t *testing.T, c config) {
		for _, v := range []mat.Matrix{noisy(10, 3, 3), noisy(3, 10, 3), noisy(1, 1, 1), noisy(1, 9, 1), noisy(9, 1, 1)} {
			wantAtMost(t, "the relative error", c.Fit(t, v, 5, nmf.Options{}).Report.RelativeError, 0.05)
		}
	})
}

func TestOuterProduct(t *testing.T) {
	v := reference.Fill(3, 4, func(i, j int) float64 { return float64((i + 1) * (j + 4)) })
	fittest.Each(t, func(t *testing.T, c config) {
		model := c.Fit(t, v, 1, nmf.Options{})
		wantClose(t, "WH", product(model), v, 100*c.Epsilon())
		if !model.Report.Converged {
			t.Errorf("the fit stopped by %v, want it to converge", model.Report.Stop)
		}
		for _, rank := range []int{0, -1} {
			_, err := c.Try(v, rank, nmf.Options{})
			wantError(t, err, nmf.ErrOption, "rank", strconv.Itoa(rank))
		}
	})
}

func TestSingularSystems(t *testing.T) {
	fourEntries := sparse(t, 200, 300, []entry{{3, 7, 1}, {50, 299, 2}, {120, 0, 3}, {199, 150, 4}})
	equalColumns := reference.Fill(12, 10, func(i, _ int) float64 { return float64(i + 1) })
	check := func(t *testing.T, c config, v mat.Matrix) {
		report := c.Fit(t, v, 6, nmf.Options{MaxIter: 200}).Report
		wantAtMost(t, "the relative error", report.RelativeError, nearZero(c))
		if len(report.Spare) == 0 {
			t.Errorf("no spare component is reported; the shares are %.3g", report.Shares)
		}
	}
	t.Run("four entries", func(t *testing.T) {
		fittest.Each(t, func(t *testing.T, c config) { check(t, c, fourEntries) }, config.TakesZeros)
	})
	t.Run("equal columns", func(t *testing.T) {
		fittest.Each(t, func(t *testing.T, c config) { check(t, c, equalColumns) })
	})
}

func TestDefaultFitsBlocksExactlyUnderKL(t *testing.T) {
	v := reference.Fill(6, 9, func(i, j int) float64 {
		if i/2 != j/3 {
			return 0
		}
		return float64((1 + i%2) * (1 + j%3))
	})
	report := must(nmf.Fit(t.Context(), v, 3, nmf.Options{Loss: nmf.KL}))(t).Report
	wantAtMost(t, "the relative error", report.RelativeError, 1e-7)
}
