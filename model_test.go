package nmf_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/matrix"
)

// patchy returns a random matrix of which about a third is zero.
func patchy(rng *rand.Rand, rows, cols int) *mat.Dense {
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(_, _ int, _ float64) float64 { return max(0, rng.Float64()-0.3) }, m)
	return m
}

func patchyModel(rng *rand.Rand, rows, cols, rank int) *nmf.Model {
	return &nmf.Model{W: patchy(rng, rows, rank), H: patchy(rng, rank, cols)}
}

// everyStorage returns v in each layout and precision.
func everyStorage(t *testing.T, v *mat.Dense) map[string]mat.Matrix {
	byColumns := mat.DenseCopyOf(v.T())
	csr, err1 := matrix.AsSparse[float64](v)
	csc, err2 := matrix.AsSparse[float32](byColumns)
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	return map[string]mat.Matrix{"rows": v, "columns": byColumns.T(), "float32": matrix.AsDense[float32](v), "csr": csr, "csc": csc.T()}
}

func TestReconstructionAndMasks(t *testing.T) {
	m := patchyModel(rand.New(rand.NewPCG(1, 0)), 70, 1100, 3)
	var want, sum, separated mat.Dense
	want.Mul(m.W, m.H)
	whole, err1 := m.Reconstruct()
	part, err2 := m.Reconstruct(2, 0)
	mask, err3 := m.Mask(2, 0)
	rest, err4 := m.Mask(1)
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		t.Fatal(err)
	}
	if !mat.EqualApprox(whole, &want, 1e-14) || math.Abs(m.Predict(69, 7)-want.At(69, 7)) > 1e-14 {
		t.Error("the reconstruction is not WH")
	}
	if separated.MulElem(mask, whole); !mat.EqualApprox(&separated, part, 1e-14) {
		t.Error("the mask does not separate its components")
	}
	if sum.Add(mask, rest); mat.Min(&want) != 0 || mat.Min(&sum) < 1-1e-14 || mat.Max(&sum) > 1+1e-14 {
		t.Errorf("the masks add up to between %g and %g", mat.Min(&sum), mat.Max(&sum))
	}
	pattern := patchy(rand.New(rand.NewPCG(1, 1)), 70, 1100)
	want.Apply(func(i, j int, x float64) float64 { return x * math.Ceil(pattern.At(i, j)) }, &want)
	for name, stored := range everyStorage(t, pattern) {
		if got, err := m.PredictAt(stored); err != nil || !mat.EqualApprox(got, &want, 1e-14) {
			t.Errorf("%s: the predictions are not those of WH: %v", name, err)
		}
	}
	for _, components := range [][]int{{3}, {-1}, {1, 1}} {
		if _, err := m.Mask(components...); !errors.Is(err, nmf.ErrOption) {
			t.Errorf("components %v gave %v", components, err)
		}
	}
}

func TestSampleErrorsFollowTheFormula(t *testing.T) {
	const rows, cols = 45, 530
	rng := rand.New(rand.NewPCG(2, 0))
	m, v, weights := patchyModel(rng, rows, cols, 3), patchy(rng, rows, cols), patchy(rng, rows, cols)
	for name, stored := range everyStorage(t, v) {
		for _, m.Objective.Missing = range []nmf.Missing{nmf.MissingNaN, nmf.MissingAbsent} {
			for _, opts := range []nmf.Options{{}, {Weights: weights}, {Weights: everyStorage(t, weights)["csr"]}} {
				residuals, lengths, err := m.SampleErrors(stored, opts)
				if err != nil {
					t.Fatal(err)
				}
				for j := range cols {
					var residual, length float64
					for i := range rows {
						x, weight := v.At(i, j), 1.0
						if opts.Weights != nil {
							weight = weights.At(i, j)
						}
						if x != 0 || m.Objective.Missing != nmf.MissingAbsent || !matrix.IsSparse(stored) {
							residual, length = residual+weight*math.Pow(x-m.Predict(i, j), 2), length+weight*x*x
						}
					}
					if !floats.EqualApprox([]float64{residuals[j], lengths[j]}, []float64{math.Sqrt(residual), math.Sqrt(length)}, 1e-5) {
						t.Fatalf("%s, %v, column %d: got %g and %g, want the roots of %g and %g", name, m.Objective.Missing, j, residuals[j], lengths[j], residual, length)
					}
				}
			}
		}
	}
}

func TestMatchFindsTheBestPairing(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 0))
	for trial := range 40 {
		a, b := patchyModel(rng, 12, 1, 1+trial%5), patchyModel(rng, 12, 1, 5)
		best := 0.0
		for _, order := range combin.Permutations(5, a.Rank()) {
			sum := 0.0
			for i, j := range order {
				x, y := a.W.ColView(i), b.W.ColView(j)
				sum += mat.Dot(x, y) / mat.Norm(x, 2) / mat.Norm(y, 2)
			}
			best = max(best, sum)
		}
		for _, models := range [][2]*nmf.Model{{a, b}, {b, a}} {
			pairs, err := nmf.Match(models[0], models[1])
			sum := 0.0
			for _, p := range pairs {
				sum += p.Cosine
			}
			if err != nil || len(pairs) != a.Rank() || math.Abs(sum-best) > 1e-12 {
				t.Fatalf("trial %d: got %v, %v, want cosines that add up to %g", trial, pairs, err, best)
			}
		}
	}
	if _, err := nmf.Match(patchyModel(rng, 3, 1, 2), patchyModel(rng, 4, 1, 2)); !errors.Is(err, nmf.ErrShape) {
		t.Errorf("other features gave %v", err)
	}
}

func TestAlignmentByName(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 0))
	m, v := patchyModel(rng, 5, 5, 2), patchy(rng, 5, 3)
	m.Features = []string{"a", "twin", "b", "twin", "gone"}
	m.Samples = m.Features
	names := []string{"b", "new", "twin", "a", "twin"}
	for absent, kept := range map[nmf.Absent][]string{nmf.OmitAbsent: {"a", "b"}, nmf.ZeroAbsent: {"a", "b", "gone"}} {
		want := mat.NewDense(len(kept), 3, nil)
		want.SetRow(0, v.RawRowView(3))
		want.SetRow(1, v.RawRowView(0))
		rows, err1 := m.AlignFeatures(names, absent)
		cols, err2 := m.AlignSamples(names, absent)
		if err := errors.Join(err1, err2); err != nil {
			t.Fatal(err)
		}
		if got := slices.Concat(rows.Absent, rows.Extra, rows.Repeated); rows.Matched != 2 || !slices.Equal(got, []string{"gone", "new", "twin"}) {
			t.Errorf("%v: got %+v", absent, rows)
		}
		if !slices.Equal(rows.Model.Features, kept) || !mat.Equal(rows.Model.W.RowView(1), m.W.RowView(2)) || !mat.Equal(cols.Model.H.ColView(1), m.H.ColView(2)) {
			t.Errorf("%v: the model was not cut to %v", absent, kept)
		}
		for name, stored := range everyStorage(t, v) {
			got, err1 := rows.Apply(stored)
			gotT, err2 := cols.Apply(stored.T())
			if errors.Join(err1, err2) != nil || !mat.EqualApprox(got, want, 1e-7) || !mat.Equal(gotT.T(), got) || matrix.IsSparse(got) != matrix.IsSparse(stored) {
				t.Errorf("%v, %s: got %v, %v, %v", absent, name, got, err1, err2)
			}
		}
	}
	if a, err := m.AlignFeatures(m.Features, nmf.OmitAbsent); err != nil || a.Matched != 5 {
		t.Errorf("equal lists gave %+v, %v", a, err)
	}
	if _, err := m.AlignFeatures([]string{"A"}, nmf.ZeroAbsent); !errors.Is(err, nmf.ErrNames) {
		t.Errorf("no common name gave %v", err)
	}
}
