package coherency_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/apps/coherency"
	"github.com/nmf/nmf/internal/swing"
)

func find(t *testing.T, speeds mat.Matrix, opts coherency.Options) *coherency.Result {
	t.Helper()
	r, err := coherency.Find(t.Context(), speeds, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

var threeAreas = [][]int{{0, 3, 6}, {1, 4, 7}, {2, 5}}

// swings returns per-unit speeds in which each of threeAreas has its own frequency.
func swings() *mat.Dense {
	return changed(mat.NewDense(100, 8, nil), func(i, j int, _ float64) float64 {
		return 1 + 0.002*(1+0.02*float64(j))*math.Sin(0.1*float64(i*(1+j%3)))
	})
}

func changed(speeds *mat.Dense, change func(i, j int, speed float64) float64) *mat.Dense {
	var result mat.Dense
	result.Apply(change, speeds)
	return &result
}

var units = map[string]func(i, j int, speed float64) float64{
	"per unit":  func(_, _ int, w float64) float64 { return w },
	"rad/s":     func(_, _ int, w float64) float64 { return 120 * math.Pi * w },
	"deviation": func(_, _ int, w float64) float64 { return 60 * (w - 1) },
	"rpm":       func(_, j int, w float64) float64 { return 3600 / float64(1+j%2) * w },
}

func TestGroupsDependOnNeitherUnitNorSeed(t *testing.T) {
	want := find(t, swings(), coherency.Options{})
	seed := uint64(0)
	for unit, convert := range units {
		seed++
		r := find(t, changed(swings(), convert), coherency.Options{Seed: seed})
		if !reflect.DeepEqual(r.Groups, threeAreas) || !reflect.DeepEqual(r.PCA.Groups, threeAreas) ||
			math.Abs(r.J/want.J-1) > 0.01 || r.PerUnit != (unit == "rpm") {
			t.Errorf("%s: got %+v, want %v with J = %v", unit, r, threeAreas, want.J)
		}
	}
}

func TestJIsTheSpreadOfTheCurves(t *testing.T) {
	// Two curves lie 0.05 from their mean at one instant of four, in a range of 1.
	speeds := mat.NewDense(4, 3, []float64{0, 0, 1, 1, 0.9, 0, 0, 0, 1, 1, 1, 0})
	r := find(t, speeds, coherency.Options{Groups: 2})
	if want := 0.025; math.Abs(r.J-want) > 1e-3 || math.Abs(r.PCA.J-want) > 1e-3 {
		t.Errorf("J is %v, and %v by PCA, want %v", r.J, r.PCA.J, want)
	}
}

func TestEqualCurvesStayTogether(t *testing.T) {
	speeds := changed(swings(), func(i, j int, _ float64) float64 { return math.Sin(0.1 * float64(i*(1+j%3))) })
	for _, groups := range []int{0, 3, 5} {
		if r := find(t, speeds, coherency.Options{Groups: groups}); !reflect.DeepEqual(r.Groups, threeAreas) {
			t.Errorf("%d groups: got %v, want %v", groups, r.Groups, threeAreas)
		}
	}
}

func TestBadInputIsRefused(t *testing.T) {
	for _, c := range []struct {
		speeds mat.Matrix
		opts   coherency.Options
		err    error
		text   string
	}{
		{nil, coherency.Options{}, nmf.ErrShape, "nil"},
		{mat.NewDense(5, 1, nil), coherency.Options{}, nmf.ErrShape, "of 1 generators"},
		{mat.NewDense(5, 3, nil), coherency.Options{}, nmf.ErrEntry, "every speed is 0"},
		{mat.NewDense(2, 2, []float64{1, 1, math.NaN(), 2}), coherency.Options{}, nmf.ErrEntry, "speeds[1,0] is NaN"},
		{swings(), coherency.Options{Groups: 9}, nmf.ErrOption, "9 groups"},
		{swings(), coherency.Options{Rank: 9}, nmf.ErrOption, "rank is 9"},
	} {
		if _, err := coherency.Find(t.Context(), c.speeds, c.opts); !errors.Is(err, c.err) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("error is %v, want %v with %q", err, c.err, c.text)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := coherency.Find(ctx, swings(), coherency.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling, the error is %v", err)
	}
}

func TestFaultsInThe39BusSystem(t *testing.T) {
	if os.Getenv("NMF_DATA") == "" {
		t.Skip("needs NMF_DATA")
	}
	system, err := swing.ReadNewEngland(filepath.Join(os.Getenv("NMF_DATA"), "power"))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		bus  int
		opts coherency.Options
		want string
	}{
		{9, coherency.Options{Groups: 5}, "{30,37} {31,32} {33,35,36} {34,38} {39}"},
		{9, coherency.Options{Groups: 5, Rank: 3, ScaleComponents: true}, "{30,37} {31,32} {33,35,36} {34,38} {39}"},
		{28, coherency.Options{Groups: 6, Rank: 3}, "{30,37} {31,32} {33,35,36} {34} {38} {39}"},
		{28, coherency.Options{Groups: 6}, "{30} {31,32,33,35,36} {34} {37} {38} {39}"},
	} {
		speeds, err := system.Fault(c.bus)
		if err != nil {
			t.Fatal(err)
		}
		for unit, convert := range units {
			for range 2 {
				c.opts.Seed++
				if got := system.Spell(find(t, changed(speeds, convert), c.opts).Groups); got != c.want {
					t.Errorf("bus %d in %s, %+v: got %s, want %s", c.bus, unit, c.opts, got, c.want)
				}
			}
		}
	}
}
