package nmf_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/matrix"
	"github.com/nmf/nmf/solvers/separable"
)

func TestFitSeparableGivesAUsableModel(t *testing.T) {
	s := reference.NewSeparable(reference.Rand(1), 40, 90, 3, 1)
	model, err := nmf.FitSeparable(t.Context(), s.Dense(), 4, separable.Options{})
	if err != nil {
		t.Fatal(err)
	}
	columns := slices.Sorted(slices.Values(model.Details["columns"].([]int)))
	if r := model.Report; !slices.Equal(columns, s.Pure) || !slices.Equal(r.Spare, []int{3}) || len(r.Warnings) != 1 || r.RelativeError > 1e-14 {
		t.Errorf("columns %v, want %v; report %+v", columns, s.Pure, r)
	}
	coded, err := model.Transform(t.Context(), s.Dense(), nmf.Options{})
	if err != nil || coded.Report.RelativeError > 1e-4 {
		t.Errorf("transform: %v", err)
	}
	if _, err := nmf.FitSeparable(t.Context(), s.Dense(), 41, separable.Options{}); !errors.Is(err, nmf.ErrOption) {
		t.Errorf("rank 41: error %v, want ErrOption", err)
	}
}

func TestSPAStart(t *testing.T) {
	dense := reference.NewSeparable(reference.Rand(2), 12, 90, 5, 1).Dense()
	sparse, err := matrix.AsSparse[float32](dense)
	if err != nil {
		t.Fatal(err)
	}
	holed := mat.DenseCopyOf(dense)
	holed.Set(3, 4, math.NaN())
	for _, c := range []struct {
		v     mat.Matrix
		rank  int
		opts  nmf.Options
		limit float64
	}{
		{dense, 5, nmf.Options{MaxIter: 1}, 1e-12},
		{sparse, 5, nmf.Options{MaxIter: 1}, 1e-3},
		{dense, 15, nmf.Options{MaxIter: 5}, 1e-3},
		{dense, 5, nmf.Options{MaxIter: 5, Solver: nmf.MU}, 1e-2},
		{dense, 5, nmf.Options{MaxIter: 5, Loss: nmf.KL}, 1e-2},
		{holed, 5, nmf.Options{MaxIter: 200, Missing: nmf.MissingNaN}, 5e-2},
	} {
		c.opts.Init = nmf.InitSPA
		model, err := nmf.Fit(t.Context(), c.v, c.rank, c.opts)
		if err != nil {
			t.Fatal(err)
		}
		if r := model.Report; r.Init != nmf.InitSPA || !(r.RelativeError <= c.limit) {
			t.Errorf("%T, rank %d, %v, %v: start %v and error %g, want at most %g", c.v, c.rank, c.opts.Solver, c.opts.Loss, r.Init, r.RelativeError, c.limit)
		}
	}
}
