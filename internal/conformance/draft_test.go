package conformance

import (
	"context"
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
)

// These tests are large enough for a fit to begin in float32.

const draftRank = 12

type draftCase struct {
	name string
	v    mat.Matrix
	loss nmf.Loss
}

func draftCases(t *testing.T) []draftCase {
	if testing.Short() {
		t.Skip("large matrices")
	}
	dense := reference.LowRank(reference.Rand(1), 1100, 610, 20, 0.5)
	long := reference.LowRank(reference.Rand(2), 1500, 1400, 3, 1)
	sparse, err := reference.Counts(reference.Rand(3), 3000, 2000, draftRank, 400_000)
	if err != nil {
		t.Fatal(err)
	}
	return []draftCase{
		{"rows", dense, nmf.Frobenius}, {"columns", dense.T(), nmf.Frobenius}, {"wide", mat.DenseCopyOf(dense.T()), nmf.Frobenius},
		{"long lines", long, nmf.Frobenius}, {"long columns", long.T(), nmf.Frobenius},
		{"kl", dense, nmf.KL}, {"is", reference.Map(dense, func(x float64) float64 { return x + 0.1 }), nmf.ItakuraSaito},
		{"sparse", sparse, nmf.Frobenius}, {"sparse columns", sparse.T(), nmf.Frobenius}, {"sparse kl", sparse, nmf.KL},
	}
}

func fitDraft(t *testing.T, v mat.Matrix, rank int, opts nmf.Options) *nmf.Model {
	t.Helper()
	model, err := nmf.Fit(t.Context(), v, rank, opts)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestDraftFollowsTheFloat64Fit(t *testing.T) {
	for _, c := range draftCases(t) {
		t.Run(c.name, func(t *testing.T) {
			rank := draftRank
			if rows, _ := c.v.Dims(); rows >= 1400 && rows <= 1500 {
				rank = 100 // too high for one pass
			}
			opts := nmf.Options{Loss: c.loss, Init: nmf.InitRandom, MaxIter: 5, Tol: nmf.NoTol, PenaltyH: nmf.Penalty{L1: 0.001}, Threads: 3}
			got := fitDraft(t, c.v, rank, opts)
			opts.Threads = 1
			if alone := fitDraft(t, c.v, rank, opts); !mat.Equal(alone.W, got.W) || !mat.Equal(alone.H, got.H) {
				t.Error("the factors depend on the number of threads")
			}
			opts.Precision = 64
			want := fitDraft(t, c.v, rank, opts).Report
			for i, point := range got.Report.Trace[:4] {
				if wanted := want.Trace[i].Objective; point.Objective == wanted || math.Abs(point.Objective/wanted-1) > 1e-4 {
					t.Errorf("objective %d is %.10g, want %.10g but for float32's rounding", i+1, point.Objective, wanted)
				}
			}
			wantAtMost(t, "the objective", got.Report.Objective, 1.0001*want.Objective)
			if loss := reference.Loss(c.v, got.W, got.H, c.loss.Beta()); math.Abs(got.Report.Loss/loss-1) > 1e-9 {
				t.Errorf("the reported loss is %.12g, want the factors' %.12g", got.Report.Loss, loss)
			}
		})
	}
}

func TestDraftGoesOnInFloat64(t *testing.T) {
	cases := draftCases(t)
	blocks := reference.Fill(1100, 610, func(i, j int) float64 {
		return 1e100 * float64(i%7+1) / float64(j%5+3) * math.Max(0, 1-math.Abs(float64(i%draftRank-j%draftRank)))
	})
	exact := fitDraft(t, blocks, draftRank, nmf.Options{})
	wantAtMost(t, "the error of an exact fit", exact.Report.RelativeError, 1e-12)
	again := fitDraft(t, blocks, draftRank, nmf.Options{W0: exact.W, H0: exact.H, MaxIter: 1})
	wantAtMost(t, "the error one iteration later", again.Report.RelativeError, 1e-12)

	tight := fitDraft(t, cases[7].v, draftRank, nmf.Options{Tol: 1e-11}).Report
	last := tight.Trace[tight.Iterations-1]
	if earlier := tight.Trace[tight.Iterations-6]; !tight.Converged || last.Iteration != tight.Iterations || math.Abs(earlier.Objective/last.Objective-1) > 1e-11 {
		t.Errorf("stop %q at %+v after %+v, want the tolerance met", tight.Stop, last, earlier)
	}
}

func TestDraftKeepsFaintLines(t *testing.T) {
	v := mat.DenseCopyOf(draftCases(t)[0].v)
	for i := range 1100 {
		v.Set(i, 1, 1e-60*v.At(i, 0))
	}
	h := fitDraft(t, v, draftRank, iterations(40)).H
	if ratio := mat.Sum(h.ColView(1)) / mat.Sum(h.ColView(0)); math.Abs(ratio/1e-60-1) > 0.01 {
		t.Errorf("a sample 1e-60 times another has %g times its coefficients", ratio)
	}
}

func TestCancelledDraftReturnsItsFactors(t *testing.T) {
	v := draftCases(t)[7].v
	ctx, cancel := context.WithCancel(t.Context())
	model, err := nmf.Fit(ctx, v, draftRank, nmf.Options{Progress: func(nmf.Progress) { cancel() }})
	if !errors.Is(err, context.Canceled) || model.Report.Iterations != 1 {
		t.Fatalf("error is %v, want it cancelled after one iteration", err)
	}
	if loss := reference.Loss(v, model.W, model.H, 2); math.Abs(model.Report.Loss/loss-1) > 1e-9 {
		t.Errorf("the reported loss is %.12g, want the factors' %.12g", model.Report.Loss, loss)
	}
}
