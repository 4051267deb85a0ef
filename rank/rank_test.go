package rank_test

import (
	"context"
	"errors"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/matrix"
	"github.com/nmf/nmf/rank"
)

func TestHoldoutFindsPlantedRanks(t *testing.T) {
	ranks := []int{3, 4, 5, 7, 9, 11, 13, 15, 18, 20}
	if testing.Short() {
		ranks = ranks[:2]
	}
	for _, want := range ranks {
		if s := choose(t, reference.LowRank(reference.Rand(uint64(want)), 120, 100, want, 0.15), rank.Options{}); s.Rank != want || !s.Clear {
			t.Errorf("got rank %d with doubt %q, want %d", s.Rank, s.Doubt, want)
		}
	}
}

func TestHoldoutOnOtherData(t *testing.T) {
	rng := reference.Rand(1)
	v := reference.LowRank(rng, 40, 60, 3, 0.1)
	sometimes := func(value float64) *mat.Dense {
		return reference.Fill(40, 60, func(i, j int) float64 {
			if (7*i+3*j)%11 == 0 {
				return value
			}
			return v.At(i, j)
		})
	}
	spoilt := sometimes(50)
	counts, err := reference.Counts(rng, 150, 120, 3, 5000)
	if err != nil {
		t.Fatal(err)
	}
	smooth := reference.Product(reference.Uniform(rng, 60, 3), reference.Uniform(rng, 3, 50))
	for name, c := range map[string]struct {
		v   mat.Matrix
		fit nmf.Options
	}{
		"tall":         {v.T(), nmf.Options{}},
		"float32":      {matrix.AsDense[float32](v), nmf.Options{}},
		"huge":         {reference.Map(v, func(x float64) float64 { return 1e100 * x }), nmf.Options{}},
		"exact":        {smooth, nmf.Options{}},
		"little noise": {reference.Map(smooth, func(x float64) float64 { return x + 0.002*rng.Float64() }), nmf.Options{}},
		"missing":      {sometimes(math.NaN()), nmf.Options{Missing: nmf.MissingNaN}},
		"sigma":        {spoilt, nmf.Options{Sigma: reference.Map(spoilt, func(x float64) float64 { return 0.05 + x*x/10 })}},
		"penalized":    {v, nmf.Options{PenaltyH: nmf.Penalty{L2: 0.001}}},
		"is":           {v, nmf.Options{Loss: nmf.ItakuraSaito}},
		"sparse kl":    {counts, nmf.Options{Loss: nmf.KL}},
	} {
		if s := choose(t, c.v, rank.Options{Highest: 5, Fit: c.fit}); s.Rank != 3 {
			t.Errorf("%s: got %+v, want rank 3", name, s)
		}
	}
}

func TestDoubts(t *testing.T) {
	rng := reference.Rand(2)
	v, noise := reference.LowRank(rng, 50, 40, 6, 0.1), reference.Uniform(rng, 50, 40)
	for _, c := range []struct {
		v    mat.Matrix
		opts rank.Options
		want string
	}{
		{noise, rank.Options{}, "no component after the first"},
		{v, rank.Options{Highest: 4}, "still falling at rank 4"},
		{v, rank.Options{Lowest: 7, Highest: 9}, "7, the lowest tried"},
		{noise, rank.Options{Method: rank.Consensus, Lowest: 8}, "at no rank"},
	} {
		if s := choose(t, c.v, c.opts); s.Clear || !strings.Contains(s.Doubt, c.want) {
			t.Errorf("got rank %d with doubt %q, want %q", s.Rank, s.Doubt, c.want)
		}
	}
}

// clustered returns noisy samples of which each is one of the given number of parts.
func clustered(samples, groups int) *mat.Dense {
	rng := reference.Rand(3)
	parts := reference.Map(reference.Uniform(rng, 40, groups), func(x float64) float64 { return x * x * x })
	return reference.Fill(40, samples, func(i, j int) float64 { return parts.At(i, j%groups) * math.Exp(0.3*rng.NormFloat64()) })
}

func TestConsensusFindsPlantedGroups(t *testing.T) {
	for _, samples := range []int{60, 1200} {
		s := choose(t, clustered(samples, 4), rank.Options{Method: rank.Consensus, Highest: 5, Fit: nmf.Options{Restarts: 6}})
		at := s.Scores[2]
		if s.Rank != 4 || s.Model.Rank() != 4 || at.Cophenetic < 0.999 || at.Dispersion < 0.999 || slices.Min(at.Stability) < 1 {
			t.Fatalf("%d samples: got rank %d, and %+v at rank 4", samples, s.Rank, at.Agreement)
		}
		if !slices.Equal(at.Groups[4:], at.Groups[:samples-4]) {
			t.Errorf("%d samples: groups are %v", samples, at.Groups)
		}
	}
}

func TestConsensusOnGolub(t *testing.T) {
	s := choose(t, read(t, dataPath(t, "genes/golub.npy")), rank.Options{Method: rank.Consensus})
	text, err := os.ReadFile(dataPath(t, "genes/golub_labels.txt"))
	if err != nil {
		t.Fatal(err)
	}
	counts, right := map[string]*[3]int{"ALL-B": {}, "ALL-T": {}, "AML": {}}, 0
	for j, label := range strings.Fields(string(text)) {
		counts[label][s.Scores[1].Groups[j]]++
	}
	for _, groups := range counts {
		right += slices.Max(groups[:])
	}
	if t.Logf("rank %d; %d of 38 grouped by type, as %v %v %v", s.Rank, right, counts["ALL-B"], counts["ALL-T"], counts["AML"]); s.Rank > 3 || right < 35 {
		t.Fail()
	}
}

func TestThreadsAndCancelling(t *testing.T) {
	v := clustered(30, 3)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for method := rank.Holdout; method <= rank.FitError; method++ {
		opts := rank.Options{Method: method, Fit: nmf.Options{Threads: 1, Restarts: 2}}
		one := choose(t, v, opts)
		if opts.Fit.Threads = 3; !reflect.DeepEqual(one.Scores, choose(t, v, opts).Scores) {
			t.Errorf("%v: the scores depend on the threads", method)
		}
		if _, err := rank.Choose(cancelled, v, opts); err != context.Canceled {
			t.Errorf("%v: got error %v after cancelling", method, err)
		}
	}
}

func TestErrors(t *testing.T) {
	v := reference.Uniform(reference.Rand(4), 12, 9)
	with := func(x float64) *mat.Dense {
		changed := mat.DenseCopyOf(v)
		changed.Set(10, 2, x)
		return changed
	}
	for _, c := range []struct {
		v    mat.Matrix
		opts rank.Options
		want error
		text string
	}{
		{nil, rank.Options{}, nmf.ErrShape, "nil"},
		{with(-1), rank.Options{}, nmf.ErrEntry, "V[10,2]"},
		{with(math.NaN()), rank.Options{Method: rank.Energy}, nmf.ErrEntry, "V[10,2]"},
		{with(math.NaN()), rank.Options{Method: rank.Sum, Fit: nmf.Options{Missing: nmf.MissingNaN}}, nmf.ErrOption, "missing entries"},
		{mat.NewDense(5, 5, nil), rank.Options{}, nmf.ErrEntry, "all zero"},
		{v.Slice(0, 2, 0, 9), rank.Options{}, nmf.ErrShape, "3 x 3"},
		{v, rank.Options{Lowest: 20}, nmf.ErrShape, "start at 20"},
		{v, rank.Options{Lowest: 5, Highest: 2}, nmf.ErrOption, "5 to 2"},
		{v, rank.Options{Delta: 0.1}, nmf.ErrOption, "no use"},
		{v, rank.Options{Method: rank.Energy, Delta: 10}, nmf.ErrOption, "delta is 10"},
		{v, rank.Options{Method: rank.FitError, Highest: 2}, nmf.ErrRange, "up to 2"},
		{v, rank.Options{Method: rank.Consensus, Fit: nmf.Options{Restarts: 1}}, nmf.ErrOption, "restarts"},
		{v, rank.Options{Fit: nmf.Options{FrozenW: v}}, nmf.ErrOption, "frozen"},
		{v, rank.Options{Method: 7}, nmf.ErrOption, "method is 7"},
	} {
		if _, err := rank.Choose(t.Context(), c.v, c.opts); !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("got error %v, want %v about %q", err, c.want, c.text)
		}
	}
}

func BenchmarkChoose(b *testing.B) {
	v := reference.LowRank(reference.Rand(5), 1000, 500, 8, 0.15)
	for method := rank.Holdout; method <= rank.FitError; method++ {
		b.Run(method.String(), func(b *testing.B) {
			for b.Loop() {
				opts := rank.Options{Method: method}
				if method >= rank.Energy {
					opts.Delta = 0.16
				}
				choose(b, v, opts)
			}
		})
	}
}
