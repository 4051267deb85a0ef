package conformance

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/fittest"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/matrix"
)

func TestSameSeedSameBits(t *testing.T) {
	v := noisy(40, 30, 4)
	fittest.Each(t, func(t *testing.T, c config) { // beside the other configurations' fits
		for _, init := range fittest.Inits {
			opts := nmf.Options{Init: init, Seed: 7, MaxIter: 4}
			wantSameFit(t, fmt.Sprint("start ", init), c.Fit(t, v, 4, opts), c.Fit(t, v, 4, opts))
		}
		opts := nmf.Options{Init: nmf.InitRandom, MaxIter: 4}
		first := c.Fit(t, v, 4, opts)
		if opts.Seed++; sameBits(c.Fit(t, v, 4, opts).W, first.W) {
			t.Error("another seed gave the same W")
		}
	})
}

func TestSameBitsAtAnyThreadCount(t *testing.T) {
	long := 1500
	if testing.Short() {
		long = 300
	}
	v, weights := noisy(long, 110, 9), reference.Uniform(reference.Rand(1), long, 110)
	fittest.Each(t, func(t *testing.T, c config) {
		stored := c.Store(v)
		for name, opts := range map[string]nmf.Options{
			"plain":     {MaxIter: 5},
			"restarts":  {MaxIter: 1, Restarts: 3},
			"penalized": {MaxIter: 2, Init: nmf.InitRandom, PenaltyH: nmf.Penalty{L1: 0.1}},
			"weighted":  {MaxIter: 1, Init: nmf.InitRandom, Weights: weights},
		} {
			if opts.Weights != nil && !c.TakesWeights() {
				continue
			}
			fit := func(threads int) *nmf.Model {
				opts.Threads = threads
				return must(nmf.Fit(t.Context(), stored, 9, c.Options(opts)))(t)
			}
			wantSameFit(t, name+" on 7 threads", fit(7), fit(1))
		}
	}, func(c config) bool {
		return c.Precision == 32 && (c.IsAuto() || c.Storage != fittest.Columns) || c.IsAuto() && c.IsFrobenius()
	})
}

func TestInputsAreOnlyRead(t *testing.T) {
	v := scaled(noisy(20, 15, 3), 1e9)
	v.Set(2, 3, -1)
	v.Set(4, 5, math.NaN())
	w, h := reference.Start(noisy(20, 15, 3), 3, 1)
	fittest.Each(t, func(t *testing.T, c config) {
		dense := c
		if c.IsSparse() {
			dense.Storage = fittest.Rows
		}
		originals := []mat.Matrix{v, w, h, noisy(20, 15, 1), noisy(20, 1, 1)}
		store := func() []mat.Matrix {
			stored := []mat.Matrix{c.Store(v)}
			for _, original := range originals[1:] {
				stored = append(stored, dense.Store(original))
			}
			return stored
		}
		given := store()
		must(nmf.Fit(t.Context(), given[0], 3, c.Options(nmf.Options{
			W0: given[1], H0: given[2], Weights: given[3], FrozenW: given[4], Missing: nmf.MissingNaN, Negatives: nmf.ClipNegatives, MaxIter: 5,
		})))(t)
		for i, want := range store() {
			if !sameBits(given[i], want) {
				t.Errorf("the fit changed %s", []string{"V", "W0", "H0", "Weights", "FrozenW"}[i])
			}
		}
	}, config.TakesZeros, config.TakesWeights)
}

func TestPrecisionFollowsInput(t *testing.T) {
	v := matrix.AsDense[float32](noisy(20, 15, 3))
	fittest.Each(t, func(t *testing.T, c config) {
		other := c
		other.Precision = 32 + 64 - c.Precision
		chosen := must(other.Try(v, 3, nmf.Options{Precision: c.Precision, MaxIter: 5}))(t)
		if chosen.Report.Precision != c.Precision {
			t.Errorf("the precision is %d, want the chosen %d", chosen.Report.Precision, c.Precision)
		}
		wantSameFit(t, "a chosen precision", chosen, c.Fit(t, v, 3, nmf.Options{MaxIter: 5}))
	})
}
