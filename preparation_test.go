package nmf_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/pick"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/prepare"
)

func TestPreparationIsSavedAndReplayed(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	raw, err := reference.Counts(reference.Rand(1), 60, 40, 3, 4000)
	must(err)
	names, backwards := make([]string, 60), make([]int, 60)
	for i := range names {
		names[i], backwards[i] = fmt.Sprint("word", i), 59-i
	}
	for _, scale := range []prepare.Scale{prepare.None, prepare.TFIDF, prepare.UnitVariance, prepare.SampleSum} {
		recipe, err := prepare.Learn(raw, names, prepare.Options{Scale: scale, TopVariable: 25})
		must(err)
		v, err := recipe.Apply(raw)
		must(err)
		fitted, err := nmf.Fit(t.Context(), v, 3, nmf.Options{})
		must(err)
		want, err := fitted.Transform(t.Context(), v, nmf.Options{})
		must(err)
		fitted.Preparation, fitted.Features = recipe, recipe.SelectNames(names)
		dir := t.TempDir()
		must(fitted.Save(dir))
		m, err := nmf.Load(dir)
		must(err)

		got, err := m.Transform(t.Context(), raw, nmf.Options{})
		if must(err); !mat.Equal(got.H, want.H) {
			t.Errorf("%v: raw data gives another H", scale)
		}
		for _, order := range [][]int{slices.Sorted(slices.Values(backwards)), backwards, recipe.Kept} {
			a, err := m.AlignFeatures(pick.Items(names, order), nmf.OmitAbsent)
			must(err)
			data, err := pick.Rows(raw, order)
			must(err)
			data, err = a.Apply(data)
			must(err)
			got, err := a.Model.Transform(t.Context(), data, nmf.Options{})
			if must(err); len(a.Extra) > 0 || reference.Distance(got.H, want.H) > 1e-9 {
				t.Errorf("%v: aligned data gives another H, or the extra names %q", scale, a.Extra)
			}
		}
		fewer, err := m.AlignFeatures(m.Features[1:], nmf.OmitAbsent)
		must(err)
		must(fewer.Model.Preparation.Check(24))
		more, err := m.Continue(t.Context(), raw, nmf.Options{})
		if must(err); math.Abs(more.Report.Loss/m.Report.Loss-1) > 0.01 {
			t.Errorf("%v: the loss goes on from %g to %g", scale, m.Report.Loss, more.Report.Loss)
		}
		if _, err := m.Transform(t.Context(), v, nmf.Options{}); !errors.Is(err, nmf.ErrShape) {
			t.Errorf("%v: prepared data gives the error %v", scale, err)
		}
	}
}

func TestTopFeaturesAndShares(t *testing.T) {
	m := &nmf.Model{
		W: mat.NewDense(4, 2, []float64{6, 12, 3, 0, 1, 2, 0, 6}), // the first row leads both
		H: mat.NewDense(2, 3, []float64{3, 1, 0, 1, 1, 0}),
	}
	if a, b := m.TopFeatures(0, 3), m.TopFeatures(1, 3); !slices.Equal(a, []int{1}) || !slices.Equal(b, []int{3}) {
		t.Errorf("top features are %v and %v, want [1] and [3]", a, b)
	}
	if got := m.SampleShares(); !mat.EqualApprox(got, mat.NewDense(2, 3, []float64{0.6, 1.0 / 3, 0, 0.4, 2.0 / 3, 0}), 1e-15) {
		t.Errorf("sample shares are %v", got)
	}
	if got := m.FeatureShares(); !mat.Equal(got, mat.NewDense(4, 2, []float64{0.5, 0.5, 1, 0, 0.5, 0.5, 0, 1})) {
		t.Errorf("feature shares are %v", got)
	}
	if got := m.MainComponents(); !slices.Equal(got, []int{0, 1, -1}) {
		t.Errorf("main components are %v", got)
	}
	single := &nmf.Model{W: mat.NewDense(3, 1, []float64{1, 7, 3}), H: mat.NewDense(1, 1, []float64{0.3})}
	if got := single.TopFeatures(0, 2); !slices.Equal(got, []int{1, 2}) {
		t.Errorf("top features at rank 1 are %v", got)
	}
}

func TestStoredPreparation(t *testing.T) {
	m, err := nmf.Load("testdata/model-v1-prepared")
	if err != nil {
		t.Fatal(err)
	}
	r := m.Preparation
	if r.Scale != prepare.TFIDF || !slices.Equal(r.SelectNames(r.Names), m.Features) || r.Factors[0] != 1+math.Log(5.0/3) {
		t.Errorf("the recipe is %+v", r)
	}
}
