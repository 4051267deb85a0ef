package conformance

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/fittest"
	"github.com/nmf/nmf/internal/reference"
)

func transform(t *testing.T, c config, model *nmf.Model, v mat.Matrix, opts nmf.Options) *nmf.Model {
	t.Helper()
	opts.Solver = c.Solver
	coded := must(model.Transform(t.Context(), c.Store(v), opts))(t)
	c.Check(t, v, opts, coded)
	if !sameBits(coded.W, model.W) {
		t.Errorf("Transform changed W by %g", reference.Distance(coded.W, model.W))
	}
	return coded
}

func TestTransformOfTrainingData(t *testing.T) {
	v := noisy(30, 20, 3)
	fittest.Each(t, func(t *testing.T, c config) {
		for _, penalty := range slices.Concat(penalties, [][2]nmf.Penalty{{}}) {
			model := c.Fit(t, v, 3, nmf.Options{PenaltyW: penalty[0], PenaltyH: penalty[1]})
			coded := transform(t, c, model, v, nmf.Options{})
			wantClose(t, fmt.Sprint("WH under ", penalty), product(coded), product(model), 0.02)
			if penalty == [2]nmf.Penalty{} {
				wantAtMost(t, "the loss", coded.Report.Loss, 1.002*model.Report.Loss)
			}
		}
	})
}

func TestTransformOfUnlikeColumns(t *testing.T) {
	v, unlike := noisy(30, 20, 3), scaled(reference.Uniform(reference.Rand(5), 30, 10), 400)
	fittest.Each(t, func(t *testing.T, c config) {
		model := c.Fit(t, v, 3, iterations(50))
		coded := transform(t, c, model, unlike, nmf.Options{Tol: 1e-6})
		// H is optimal if no small move of one entry lowers the loss.
		h, step := mat.DenseCopyOf(coded.H), 0.01*mat.Max(coded.H)
		entries := h.RawMatrix().Data
		for e, x := range entries {
			for _, moved := range []float64{max(0, x-step), x + step} {
				entries[e] = moved
				if loss := reference.Loss(unlike, model.W, h, c.Loss.Beta()); loss < coded.Report.Loss*(1-1e-5) {
					t.Fatalf("moving entry %d of H from %g to %g lowers the loss from %g to %g", e, x, moved, coded.Report.Loss, loss)
				}
			}
			entries[e] = x
		}
	})
}

func TestTransformInOtherPrecision(t *testing.T) {
	v := noisy(30, 20, 3)
	fittest.Each(t, func(t *testing.T, c config) {
		other := c
		other.Precision = 32 + 64 - c.Precision
		model := c.Fit(t, v, 3, iterations(50))
		wantClose(t, "H", transform(t, other, model, v, iterations(200)).H, transform(t, c, model, v, iterations(200)).H, 1e-3)
	})
}

func TestTransformRows(t *testing.T) {
	v := noisy(30, 20, 3)
	fittest.Each(t, func(t *testing.T, c config) {
		model := c.Fit(t, v, 3, nmf.Options{MaxIter: 300})
		rows := v.Slice(4, 11, 0, 20)
		coded := must(model.TransformRows(t.Context(), c.Store(rows), nmf.Options{Solver: c.Solver}))(t)
		c.Check(t, rows, nmf.Options{}, coded)
		if !sameBits(coded.H, model.H) {
			t.Errorf("TransformRows changed H by %g", reference.Distance(coded.H, model.H))
		}
		wantClose(t, "WH", product(coded), product(model).Slice(4, 11, 0, 20), 0.01)
		_, err := model.Transform(t.Context(), c.Store(rows), nmf.Options{})
		wantError(t, err, nmf.ErrShape, "7", "30")
	})
}

func TestTransformOfEitherSparseOrder(t *testing.T) {
	fittest.Each(t, func(t *testing.T, c config) {
		for _, v := range []*mat.Dense{noisy(30, 20, 3), noisy(20, 30, 3), exact(30, 20, 3)} {
			model := c.Fit(t, v, 3, iterations(50))
			byColumns := must(model.Transform(t.Context(), c.Store(v.T()).T(), iterations(20)))(t)
			c.Check(t, v, nmf.Options{}, byColumns)
			wantClose(t, "H", byColumns.H, transform(t, c, model, v, iterations(20)).H, 0.01)
		}
	}, config.IsSparse, config.IsAuto)
}

func TestFrozenComponents(t *testing.T) {
	rng := reference.Rand(1)
	w, h := reference.Uniform(rng, 30, 3), reference.Uniform(rng, 3, 20)
	w.Apply(func(_, k int, x float64) float64 { return x * []float64{0.003, 7.7, 1}[k] }, w)
	h.Apply(func(k, _ int, x float64) float64 { return x * []float64{100, 0.1, 2}[k] }, h) // the smallest comes first
	v := reference.Product(w, h)
	fittest.Each(t, func(t *testing.T, c config) {
		knownW, knownH := w.Slice(0, 30, 0, 2), h.Slice(0, 2, 0, 20)
		model := c.Fit(t, v, 3, nmf.Options{FrozenW: knownW})
		wantAtMost(t, "the relative error with W frozen", model.Report.RelativeError, nearZero(c))
		if !sameBits(model.W.Slice(0, 30, 0, 2), knownW) {
			t.Error("the frozen columns of W changed")
		}
		model = c.Fit(t, v, 3, nmf.Options{FrozenH: knownH})
		wantAtMost(t, "the relative error with H frozen", model.Report.RelativeError, nearZero(c))
		if !sameBits(model.H.Slice(0, 2, 0, 20), knownH) {
			t.Error("the frozen rows of H changed")
		}
	})
}

func TestFrozenEntries(t *testing.T) {
	v := noisy(30, 20, 3)
	known := reference.Fill(30, 2, func(i, k int) float64 { return []float64{0, 0.3, math.NaN(), math.NaN(), math.NaN()}[(i+2*k)%5] })
	fittest.Each(t, func(t *testing.T, c config) {
		opts := iterations(30)
		opts.FrozenW = known
		model := c.Fit(t, v, 3, opts)
		wantAtMost(t, "the relative error", model.Report.RelativeError, 0.5)
		if c.IsMonotone() {
			c.CheckDescent(t, v, opts, model)
		}
		for e, want := range known.RawMatrix().Data {
			if got := model.W.At(e/2, e%2); !math.IsNaN(want) && got != want {
				t.Fatalf("W[%d,%d] is %v, want the frozen %v", e/2, e%2, got, want)
			}
		}
	})
}
