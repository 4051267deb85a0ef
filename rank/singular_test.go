package rank_test

import (
	"math"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/rank"
)

// checkRules compares both rules with a full SVD.
func checkRules(t *testing.T, name string, v mat.Matrix, deltas ...float64) {
	t.Helper()
	var svd mat.SVD
	if !svd.Factorize(v, mat.SVDNone) {
		t.Fatal("no SVD")
	}
	for method, power := range map[rank.Method]float64{rank.Energy: 2, rank.Sum: 1} {
		shares := svd.Values(nil)
		for k := range shares {
			shares[k] = math.Pow(shares[k], power)
		}
		floats.CumSum(shares, shares)
		floats.Scale(1/shares[len(shares)-1], shares)
		for _, delta := range deltas {
			want := 1 + floats.Count(func(share float64) bool { return share < 1-math.Pow(delta, power)-1e-13 }, shares)
			got := choose(t, v, rank.Options{Method: method, Delta: delta})
			if last := got.Scores[len(got.Scores)-1]; got.Rank != want || last.Rank != want || math.Abs(last.Value-shares[want-1]) > 1e-4 {
				t.Errorf("%s, %v at %g: got %+v, want rank %d with share %g", name, method, delta, last, want, shares[want-1])
			}
		}
	}
}

func TestRulesAgreeWithFullSVD(t *testing.T) {
	rng := reference.Rand(1)
	checkRules(t, "tall", reference.LowRank(rng, 90, 37, 8, 0.1), 0.3, 0.1, 0.01)
	checkRules(t, "exact", reference.LowRank(rng, 20, 70, 5, 0), 0.1, 1e-6)
	checkRules(t, "one row", reference.Uniform(rng, 1, 5), 0.1)
	checkRules(t, "identity", mat.NewDiagDense(100, floats.Span(make([]float64, 100), 1, 1)), 0.1, 0.5)
	if testing.Short() {
		return
	}
	// These are large enough for only the leading values to be found.
	sparse, err := reference.Counts(rng, 450, 500, 12, 60_000)
	if err != nil {
		t.Fatal(err)
	}
	checkRules(t, "sparse", sparse, 0.9, 0.6, 0.3, 0.2)
	checkRules(t, "large and exact", reference.LowRank(rng, 300, 320, 5, 0), 0.2, 1e-5)
	checkRules(t, "wide", reference.LowRank(rng, 110, 600, 20, 0.1), 0.15)
}

func TestRulesOnImages(t *testing.T) {
	paths, _ := filepath.Glob(dataPath(t, "images/*.png"))
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			checkRules(t, "image", read(t, path), 0.2, 0.1, 0.05)
		})
	}
	peppers := read(t, dataPath(t, "images/peppers.png"))
	for want, opts := range map[int]rank.Options{28: {Method: rank.Energy}, 71: {Method: rank.Energy, Delta: 0.05}, 159: {Method: rank.Sum}} {
		if got := choose(t, peppers, opts).Rank; got != want {
			t.Errorf("peppers, %v: rank is %d, want %d", opts.Method, got, want)
		}
	}
}

func TestEnergyRuleFollowsClippingButNotScale(t *testing.T) {
	v := reference.Map(reference.LowRank(reference.Rand(2), 30, 40, 6, 0.1), func(x float64) float64 { return x - 0.3 })
	want := choose(t, reference.Map(v, func(x float64) float64 { return max(x, 0) }), rank.Options{Method: rank.Energy}).Rank
	for _, scale := range []float64{1e-200, 1, 1e120} {
		scaled := reference.Map(v, func(x float64) float64 { return x * scale })
		if got := choose(t, scaled, rank.Options{Method: rank.Energy, Fit: nmf.Options{Negatives: nmf.ClipNegatives}}).Rank; got != want {
			t.Errorf("at scale %g the rank is %d, want %d", scale, got, want)
		}
	}
}

func TestFitErrorFindsTheSmallestRank(t *testing.T) {
	v := reference.Map(reference.Uniform(reference.Rand(3), 50, 60), func(x float64) float64 { return math.Pow(x, 8) })
	const delta = 0.3
	bound := choose(t, v, rank.Options{Method: rank.Energy, Delta: delta}).Rank
	s := choose(t, v, rank.Options{Method: rank.FitError, Delta: delta})
	if s.Scores[0].Rank != bound || s.Rank <= bound || s.Model.Rank() != s.Rank || reference.RelativeError(v, s.Model.W, s.Model.H) > delta {
		t.Fatalf("from a bound of %d, got %+v", bound, s)
	}
	for i, score := range s.Scores {
		if (score.Value <= delta) != (score.Rank >= s.Rank) || score.Rank == s.Rank && s.Scores[i-1].Rank != s.Rank-1 {
			t.Errorf("rank %d is not the smallest to pass in %+v", s.Rank, s.Scores)
		}
	}
}
