package prepare

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/matrix"
)

var (
	names  = []string{"the", "Goal", "vote", "never"}
	counts = mat.NewDense(4, 3, []float64{2, 2, 2, 6, 0, 0, 0, 1, 2, 0, 0, 0})
)

func storages(v *mat.Dense) []mat.Matrix {
	turned := mat.DenseCopyOf(v.T())
	byRows, _ := matrix.AsSparse[float32](v)
	byColumns, _ := matrix.AsSparse[float64](turned)
	return []mat.Matrix{v, turned.T(), matrix.AsDense[float32](v), byRows, byColumns.T()}
}

func prepared(t *testing.T, v mat.Matrix, opts Options) (*Recipe, mat.Matrix) {
	t.Helper()
	r, err := Learn(v, names, opts)
	if err != nil {
		t.Fatal(err)
	}
	result, err := r.Apply(v)
	if err != nil {
		t.Fatal(err)
	}
	return r, result
}

func TestScalesInEveryStorage(t *testing.T) {
	goal, vote := 6*(1+math.Log(2)), 1+math.Log(4.0/3)
	a, b, c := math.Hypot(2, goal), math.Hypot(2, vote), math.Hypot(2, 2*vote)
	for scale, want := range map[Scale][]float64{
		None:         counts.RawMatrix().Data,
		TFIDF:        {2 / a, 2 / b, 2 / c, goal / a, 0, 0, 0, vote / b, 2 * vote / c, 0, 0, 0},
		UnitVariance: {1, 1, 1, math.Sqrt(3), 0, 0, 0, 1, 2, 0, 0, 0},
		SampleSum:    {0.25, 2.0 / 3, 0.5, 0.75, 0, 0, 0, 1.0 / 3, 0.5, 0, 0, 0},
	} {
		for _, v := range storages(counts) {
			_, got := prepared(t, v, Options{Scale: scale})
			if !mat.EqualApprox(got, mat.NewDense(4, 3, want), 1e-7) || matrix.IsSparse(got) != matrix.IsSparse(v) || matrix.IsFloat32(got) != matrix.IsFloat32(v) {
				t.Errorf("%v of a %T is the %T\n%v", scale, v, got, mat.Formatted(got))
			}
			if !mat.Equal(v, counts) {
				t.Fatalf("%v changed its %T", scale, v)
			}
		}
	}
}

func TestSelection(t *testing.T) {
	for _, c := range []struct {
		opts Options
		want []string
	}{
		{Options{Drop: []string{" THE", "other"}}, []string{"Goal", "vote", "never"}},
		{Options{Keep: []string{"vote", "goal", "the"}, Drop: []string{"the"}}, []string{"Goal", "vote"}},
		{Options{MinSamples: 2}, []string{"the", "vote"}},
		{Options{TopVariable: 2}, []string{"Goal", "vote"}},
		{Options{TopVariable: 1, MinSamples: 2}, []string{"vote"}},
		{Options{TopVariable: 9, Drop: []string{"the"}}, []string{"Goal", "vote"}},
	} {
		for _, v := range storages(counts) {
			r, got := prepared(t, v, c.opts)
			if kept := r.SelectNames(names); !slices.Equal(kept, c.want) || got.At(0, 0) != counts.At(r.Kept[0], 0) {
				t.Errorf("%+v keeps %q of a %T, want %q", c.opts, kept, v, c.want)
			}
		}
	}
}

func TestNewSamplesGetTheLearnedFactors(t *testing.T) {
	for _, scale := range []Scale{TFIDF, UnitVariance, SampleSum} {
		r, whole := prepared(t, counts, Options{Scale: scale, MinSamples: 1})
		if one, err := r.Apply(counts.ColView(1)); err != nil || !slices.Equal(mat.Col(nil, 0, one), mat.Col(nil, 1, whole)) {
			t.Errorf("%v of one sample is %v with error %v", scale, one, err)
		}
	}
}

func TestGapsStayAndDoNotCount(t *testing.T) {
	v := mat.NewDense(4, 4, nil)
	v.SetRow(0, []float64{0, 2, math.NaN(), 4})
	if _, got := prepared(t, v, Options{Scale: UnitVariance}); got.At(0, 3) != 2 || !math.IsNaN(got.At(0, 2)) {
		t.Errorf("got\n%v", mat.Formatted(got))
	}
}

func TestRefusals(t *testing.T) {
	learn := func(v mat.Matrix, names []string, opts Options) error { _, err := Learn(v, names, opts); return err }
	apply := func(r Recipe) error { _, err := r.Apply(counts); return err }
	for want, err := range map[string]error{
		"have no names":      learn(counts, nil, Options{Drop: names}),
		"features to keep":   learn(counts, names, Options{Keep: []string{}}),
		"features to drop":   learn(counts, names, Options{Drop: []string{"x"}}),
		"leave none":         learn(counts, names, Options{Drop: names}),
		"in 4 of its 3":      learn(counts, nil, Options{MinSamples: 4}),
		"below 0":            learn(counts, nil, Options{TopVariable: -1}),
		"the scale is":       learn(counts, nil, Options{Scale: 9}),
		"near 1e+200":        learn(mat.NewDense(1, 1, []float64{1e200}), nil, Options{Scale: UnitVariance}),
		"want the 5":         apply(Recipe{Rows: 5}),
		"keeps row 4":        apply(Recipe{Rows: 4, Kept: []int{4}}),
		"0 factors, want 4":  apply(Recipe{Rows: 4, Scale: TFIDF}),
		"has the factor -1,": apply(Recipe{Rows: 4, Kept: []int{0}, Scale: TFIDF, Factors: []float64{-1}}),
	} {
		if !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("error is %v, want one with %q", err, want)
		}
	}
}
