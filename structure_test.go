package nmf_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/matrix"
)

func ExampleStructure() {
	// The first two features rise and fall together, and so do the last two.
	v := mat.NewDense(4, 4, []float64{
		9, 1, 9, 1,
		8, 0, 8, 0,
		1, 1, 5, 5,
		0, 0, 4, 4,
	})
	model, err := nmf.Fit(context.Background(), v, 2, nmf.Options{Structure: nmf.Structure{Kind: nmf.SparsePCA}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", mat.Formatted(model.W.T()))
	// Output:
	// ⎡0.7  0.7  0.0  0.0⎤
	// ⎣0.0  0.0  0.7  0.7⎦
}

// structures has each kind, for a V of 30 rows.
var structures = []nmf.Structure{{Kind: nmf.Local}, {Kind: nmf.Gibbs, Height: 5, Width: 6}, {Kind: nmf.Graph}, {Kind: nmf.Locality}, {Kind: nmf.SparsePCA}}

func eachStructure(t *testing.T, test func(*testing.T, nmf.Structure)) {
	for _, s := range structures {
		t.Run(s.Kind.String(), func(t *testing.T) { test(t, s) })
	}
}

func fitStructure(t testing.TB, v mat.Matrix, rank int, opts nmf.Options) *nmf.Model {
	t.Helper()
	model, err := nmf.Fit(t.Context(), v, rank, opts)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func structuredData(samples int) *mat.Dense {
	return reference.LowRank(reference.Rand(5), 30, samples, 4, 0.2)
}

func checkClose(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s is %.10g, want %.10g", what, got, want)
	}
}

// ringLinks links each sample to the next, with weights of 1 to 3.
func ringLinks(n int) *mat.Dense {
	links := mat.NewDense(n, n, nil)
	for i := range n {
		links.Set(i, (i+1)%n, float64(1+i%3))
		links.Set((i+1)%n, i, float64(1+i%3))
	}
	return links
}

func TestTextbookStructuresDescend(t *testing.T) {
	eachStructure(t, func(t *testing.T, s nmf.Structure) {
		opts := nmf.Options{Structure: s, Solver: nmf.MU, Init: nmf.InitRandom, MaxIter: 500, Tol: nmf.NoTol}
		if testing.Short() {
			opts.MaxIter = 10
		}
		if s.Kind == nmf.SparsePCA {
			opts.Solver = nmf.Auto
		}
		checkDescent(t, fitStructure(t, structuredData(40), 4, opts).Report.Trace, 1e-10)
		for _, smoothness := range []float64{1, 100} {
			for _, raw := range []bool{false, true} {
				if opts.Structure.Smoothness, opts.RawPenalties = smoothness, raw; s.Kind == nmf.Graph || s.Kind == nmf.Locality {
					checkDescent(t, fitStructure(t, structuredData(40), 4, opts).Report.Trace, 1e-10)
				}
			}
		}
	})
}

// structurePenalty works out the documented penalty of a smooth model, pair by pair.
func structurePenalty(model *nmf.Model, links mat.Matrix) (penalty float64) {
	s, raw := model.Objective.Structure, model.Objective.RawPenalties
	for k := range model.Rank() {
		x, other := model.H.RowView(k), model.W.ColView(k)
		if s.Kind == nmf.Gibbs {
			x, other = other, x
		}
		weight := mat.Dot(other, other)
		if s.Kind == nmf.Locality {
			weight = mat.Sum(other)
		}
		for i := range x.Len() {
			for j := range i {
				a, b, term := x.AtVec(i), x.AtVec(j), 0.0
				switch {
				case s.Kind == nmf.Locality && a != b:
					term = s.Smoothness * links.At(i, j) * (a - b) * math.Log(a/b)
				case s.Kind == nmf.Graph:
					term = s.Smoothness * links.At(i, j) * (a - b) * (a - b)
				case s.Kind == nmf.Gibbs && i/s.Width-j/s.Width <= 1 && math.Abs(float64(i%s.Width-j%s.Width)) <= 1:
					term = s.Smoothness * (a - b) * (a - b)
				case s.Kind == nmf.Gibbs:
					term = 2 * s.Sparsity / float64(x.Len()) * a * b
				}
				if raw {
					penalty += term / 2
				} else {
					penalty += weight / 3 * term / 2
				}
			}
		}
	}
	if s.Kind == nmf.Gibbs { // it has no links, whose largest weight is 3
		penalty *= 3
	}
	return penalty
}

func TestSmoothStructuresReportTheDocumentedObjective(t *testing.T) {
	v, links := reference.Map(structuredData(40), func(x float64) float64 { return 1e12 * x }), ringLinks(40)
	for _, opts := range []nmf.Options{
		{Structure: nmf.Structure{Kind: nmf.Gibbs, Height: 5, Width: 6, Smoothness: 0.1}},
		{Structure: nmf.Structure{Kind: nmf.Graph, Links: links}},
		{Structure: nmf.Structure{Kind: nmf.Locality, Links: links}},
		{Structure: nmf.Structure{Kind: nmf.Graph, Links: links, Smoothness: 1e9}, RawPenalties: true},
		{Structure: nmf.Structure{Kind: nmf.Locality, Links: links, Smoothness: 1e6}, RawPenalties: true},
	} {
		opts.MaxIter = 12
		model := fitStructure(t, v, 4, opts)
		name, r := fmt.Sprint(opts.Structure.Kind, " raw ", opts.RawPenalties), model.Report
		checkClose(t, name+": the penalty", r.Objective-r.Loss, structurePenalty(model, links), 1e-7)
		lowest := slices.MinFunc(r.Trace, func(a, b nmf.TracePoint) int { return cmp.Compare(a.Objective, b.Objective) })
		checkClose(t, name+": the lowest point of the trace", lowest.Objective, r.Objective, 1e-8)
	}
}

func TestStructuresIgnoreScaleStorageAndThreads(t *testing.T) {
	eachStructure(t, func(t *testing.T, s nmf.Structure) {
		v, opts := structuredData(600), nmf.Options{Structure: s, Init: nmf.InitRandom, MaxIter: 6, Threads: 1}
		if testing.Short() {
			v = structuredData(20)
		}
		want := fitStructure(t, v, 5, opts)
		checkClose(t, "the loss", want.Report.Loss, reference.Loss(v, want.W, want.H, want.Objective.Loss.Beta()), 1e-8)
		if opts.Threads = 3; !mat.Equal(fitStructure(t, v, 5, opts).H, want.H) {
			t.Error("the bits depend on the threads")
		}
		sparse, _ := matrix.AsSparse[float64](v)
		scaled := func(scale float64) mat.Matrix { return reference.Map(v, func(x float64) float64 { return scale * x }) }
		for name, same := range map[string]mat.Matrix{
			"sparse": sparse, "by columns": mat.DenseCopyOf(v.T()).T(), "tiny": scaled(1e-150), "huge": scaled(1e150),
			"float32": matrix.AsDense[float32](v), "tiny float32": matrix.AsDense[float32](scaled(1e-30)), "huge float32": matrix.AsDense[float32](scaled(1e30)),
		} {
			if distance := reference.Distance(fitStructure(t, same, 5, opts).W, want.W); !(distance < 2e-3) {
				t.Errorf("%s: W is off by %g", name, distance)
			}
		}
	})
}

func TestStructuresSurviveDegenerateData(t *testing.T) {
	eachStructure(t, func(t *testing.T, s nmf.Structure) {
		for name, v := range map[string]*mat.Dense{
			"zeros":       mat.NewDense(30, 7, nil),
			"constant":    reference.Fill(30, 7, func(int, int) float64 { return 2 }),
			"one sample":  structuredData(1),
			"one entry":   reference.Fill(30, 7, func(i, j int) float64 { return float64(max(0, 1-i-j)) }),
			"empty lines": reference.Fill(30, 7, func(i, j int) float64 { return float64(i * j % 5) }),
		} {
			for _, precision := range []int{32, 64} {
				model, err := nmf.Fit(t.Context(), v, 9, nmf.Options{Structure: s, Precision: precision, MaxIter: 40})
				if err == nil {
					_, err = model.WriteTo(new(bytes.Buffer)) // refuses negative and NaN entries
				}
				if err != nil {
					t.Errorf("%s in float%d: %v", name, precision, err)
				} else if !(model.Report.RelativeError < 1) {
					t.Errorf("%s in float%d: the relative error is %v", name, precision, model.Report.RelativeError)
				}
			}
		}
	})
}

func TestStructuresAreSavedTransformedAndContinued(t *testing.T) {
	eachStructure(t, func(t *testing.T, s nmf.Structure) {
		v := structuredData(40)
		first, stored := fitStructure(t, v, 4, nmf.Options{Structure: s, MaxIter: 30}), new(bytes.Buffer)
		if _, err := first.WriteTo(stored); err != nil {
			t.Fatal(err)
		}
		model, err := nmf.ReadModel(stored)
		if err != nil || model.Objective.Structure != first.Objective.Structure || model.Objective.Structure.Kind != s.Kind {
			t.Fatalf("loaded %+v, %v", model, err)
		}
		want := first.Report.Loss
		if s.Kind == nmf.Gibbs { // its penalty binds new samples too
			want = first.Report.Objective
		}
		coded, err := model.Transform(t.Context(), v, nmf.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := coded.Report.Objective; got > want*(1+1e-4) || s.Kind != nmf.Graph && s.Kind != nmf.Locality && got < 0.99*want {
			t.Errorf("the training data transforms to %v, want %v", got, want)
		}
		later, err := model.Continue(t.Context(), v, nmf.Options{MaxIter: 30})
		if err != nil || later.Report.Objective > first.Report.Objective*(1+1e-4) || later.Objective.Structure != first.Objective.Structure {
			t.Errorf("went on from %v to %+v (%v)", first.Report.Objective, later, err)
		}
	})
}

func TestContinueNeedsTheLinksAgain(t *testing.T) {
	v, s := structuredData(12), nmf.Structure{Kind: nmf.Graph, Links: ringLinks(12)}
	model := fitStructure(t, v, 2, nmf.Options{Structure: s, MaxIter: 3})
	for _, c := range []struct {
		given nmf.Structure
		want  error
	}{{nmf.Structure{}, nmf.ErrOption}, {nmf.Structure{Kind: nmf.Local}, nmf.ErrOption}, {s, nil}} {
		if _, err := model.Continue(t.Context(), v, nmf.Options{Structure: c.given, MaxIter: 3}); !errors.Is(err, c.want) {
			t.Errorf("with %v: error is %v, want %v", c.given.Kind, err, c.want)
		}
	}
}

func TestStructuresRefuseByName(t *testing.T) {
	v, local := structuredData(12), nmf.Structure{Kind: nmf.Local}
	lopsided, negative := ringLinks(12), reference.Map(ringLinks(12), func(x float64) float64 { return -x })
	lopsided.Set(0, 5, 1)
	for text, opts := range map[string]nmf.Options{
		"local model does not take solver hals":    {Structure: local, Solver: nmf.HALS},
		"local model does not take loss is":        {Structure: local, Loss: nmf.ItakuraSaito},
		"does not take frozen factors":             {Structure: local, FrozenW: mat.NewDense(30, 1, nil)},
		"does not take L1 or L2 penalties":         {Structure: local, PenaltyH: nmf.Penalty{L1: 1}},
		"does not take weights":                    {Structure: local, Weights: v},
		"plain model does not take neighbors":      {Structure: nmf.Structure{Neighbors: 3}},
		"graph model does not take loss kl":        {Structure: nmf.Structure{Kind: nmf.Graph}, Loss: nmf.KL},
		"sparse-pca model does not take solver mu": {Structure: nmf.Structure{Kind: nmf.SparsePCA}, Solver: nmf.MU},
		"needs the image shape":                    {Structure: nmf.Structure{Kind: nmf.Gibbs}},
		"the structure is 9":                       {Structure: nmf.Structure{Kind: 9}},
		"smoothness is NaN":                        {Structure: nmf.Structure{Kind: nmf.Graph, Smoothness: math.NaN()}},
		"neighbors is -1":                          {Structure: nmf.Structure{Kind: nmf.Graph, Neighbors: -1}},
		"links is 5 x 5":                           {Structure: nmf.Structure{Kind: nmf.Graph, Links: ringLinks(5)}},
		"want a symmetric matrix":                  {Structure: nmf.Structure{Kind: nmf.Graph, Links: lopsided}},
		"Links[0,1] is -1":                         {Structure: nmf.Structure{Kind: nmf.Graph, Links: negative}},
	} {
		if _, err := nmf.Fit(t.Context(), v, 2, opts); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("error is %v, want one with %q", err, text)
		}
	}
	v.Set(3, 4, math.NaN())
	if _, err := nmf.Fit(t.Context(), v, 2, nmf.Options{Structure: local, Missing: nmf.MissingNaN}); !errors.Is(err, nmf.ErrOption) {
		t.Errorf("with a missing entry the error is %v", err)
	}
}

func TestSparsePCAFindsPlantedSupports(t *testing.T) {
	random := reference.Rand(2)
	sources := reference.Uniform(random, 4, 2000)
	// Rows 0 to 39 follow one of four sources, and the last eight are noise. All lie on a large mean.
	v := reference.Fill(48, 2000, func(i, j int) float64 {
		if i >= 40 {
			return 1000 + 0.05*random.Float64()
		}
		return 1000 + 0.05*random.Float64() + (1+float64(i%3)/4)*sources.At(i/10, j)
	})
	for _, precision := range []int{32, 64} {
		model := fitStructure(t, v, 4, nmf.Options{Structure: nmf.Structure{Kind: nmf.SparsePCA, Sparsity: 0.3}, Precision: precision, MaxIter: 100})
		var firsts []int
		for k := range 4 {
			part := mat.Col(nil, k, model.W)
			first := slices.IndexFunc(part, func(w float64) bool { return w > 0 })
			for i, w := range part {
				if (w > 0) != (i >= first && i < first+10) {
					t.Fatalf("float%d: part %d is %.2g, want ten rows in a run", precision, k, part)
				}
			}
			firsts = append(firsts, first)
		}
		if slices.Sort(firsts); !slices.Equal(firsts, []int{0, 10, 20, 30}) {
			t.Errorf("float%d: the parts start at rows %v", precision, firsts)
		}
	}
}
