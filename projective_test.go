package nmf_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/matrix"
)

func ExampleFitProjective() {
	// In each image the top two rows are alike, and so are the bottom two.
	set := []mat.Matrix{
		mat.NewDense(4, 3, []float64{1, 0, 2, 1, 0, 2, 0, 3, 0, 0, 3, 0}),
		mat.NewDense(4, 3, []float64{0, 4, 0, 0, 4, 0, 2, 0, 1, 2, 0, 1}),
	}
	model, err := nmf.FitProjective(context.Background(), set, 2, nmf.Options{})
	if err != nil {
		log.Fatal(err)
	}
	rows, cols := model.H[0].Dims()
	fmt.Printf("features of %d x %d, error %.2f\n", rows, cols, model.Report.RelativeError)
	// Output: features of 2 x 3, error 0.00
}

// uniformSet returns count matrices with entries below scale.
func uniformSet(count, rows, cols int, scale float64) []mat.Matrix {
	set, random := make([]mat.Matrix, count), rand.New(rand.NewPCG(1, 2))
	for k := range set {
		a := mat.NewDense(rows, cols, nil)
		a.Apply(func(int, int, float64) float64 { return scale * random.Float64() }, a)
		set[k] = a
	}
	return set
}

// setLoss returns half the squared distance of set from the matrices that model gives.
func setLoss(set []mat.Matrix, model func(product *mat.Dense, k int)) (loss float64) {
	for k, a := range set {
		var residual mat.Dense
		model(&residual, k)
		residual.Sub(&residual, a)
		loss += math.Pow(mat.Norm(&residual, 2), 2) / 2
	}
	return loss
}

// checkDescent fails if the trace rises by more than slack times its size.
func checkDescent(t *testing.T, trace []nmf.TracePoint, slack float64) {
	t.Helper()
	for i := 1; i < len(trace); i++ {
		if before, after := trace[i-1].Objective, trace[i].Objective; !(after <= before+slack*math.Abs(before)) {
			t.Fatalf("iteration %d raised the objective from %v to %v", i+1, before, after)
		}
	}
	if len(trace) < 2 || !(trace[len(trace)-1].Objective < trace[0].Objective) {
		t.Fatalf("the objective did not fall in %d iterations", len(trace))
	}
}

func TestProjectiveDescendsAndReportsItsFactors(t *testing.T) {
	set := uniformSet(9, 21, 13, 1)
	model, err := nmf.FitProjective(t.Context(), set, 4, nmf.Options{MaxIter: 200})
	if err != nil {
		t.Fatal(err)
	}
	checkDescent(t, model.Report.Trace, 1e-12)
	if loss := setLoss(set, func(p *mat.Dense, k int) { p.Mul(model.W, model.H[k]) }); math.Abs(model.Report.Loss/loss-1) > 1e-9 {
		t.Errorf("loss is %v, want %v", model.Report.Loss, loss)
	}
	sparse, _ := matrix.AsSparse[float64](set[0])
	features, err := model.Transform(t.Context(), []mat.Matrix{sparse, mat.DenseCopyOf(set[1].T()).T()}, nmf.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for k, h := range features.H {
		var want mat.Dense
		if err := want.Solve(model.W, set[k]); err != nil || !mat.EqualApprox(h, &want, 1e-8) || !mat.Equal(h, model.H[k]) {
			t.Errorf("the features of matrix %d are not its least-squares fit (%v)", k, err)
		}
	}
}

// setFits has the two models of a set, each as a function that gives its first factor.
var setFits = map[string]func(context.Context, []mat.Matrix, nmf.Options) (*mat.Dense, nmf.Report, error){
	"projective": func(ctx context.Context, set []mat.Matrix, opts nmf.Options) (*mat.Dense, nmf.Report, error) {
		model, err := nmf.FitProjective(ctx, set, 3, opts)
		if model == nil {
			return nil, nmf.Report{}, err
		}
		return model.W, model.Report, err
	},
	"bilinear": func(ctx context.Context, set []mat.Matrix, opts nmf.Options) (*mat.Dense, nmf.Report, error) {
		model, err := nmf.FitBilinear(ctx, set, 3, 2, opts)
		if model == nil {
			return nil, nmf.Report{}, err
		}
		return model.L, model.Report, err
	},
}

func TestSetFitsIgnoreScaleAndThreads(t *testing.T) {
	for name, fit := range setFits {
		first, want, err := fit(t.Context(), uniformSet(70, 18, 11, 1), nmf.Options{MaxIter: 8, Threads: 1})
		again, _, errAgain := fit(t.Context(), uniformSet(70, 18, 11, 1), nmf.Options{MaxIter: 8, Threads: 3})
		if err != nil || errAgain != nil || !mat.Equal(first, again) {
			t.Fatalf("%s: the bits depend on the threads (%v, %v)", name, err, errAgain)
		}
		for scale, precision := range map[float64]int{1e-150: 64, 1e150: 64, 1e-60: 32, 1e-5: 32, 1e5: 32, 1e30: 32} {
			_, got, err := fit(t.Context(), uniformSet(70, 18, 11, scale), nmf.Options{MaxIter: 8, Precision: precision})
			if err != nil || !(math.Abs(got.Loss/scale/scale/want.Loss-1) < 2e-3) || got.Precision != precision {
				t.Errorf("%s at scale %g: relative error %v, want %v (%v)", name, scale, got.RelativeError, want.RelativeError, err)
			}
		}
		if _, zero, err := fit(t.Context(), uniformSet(3, 4, 5, 0), nmf.Options{}); err != nil || zero.Loss != 0 || zero.RelativeError != 0 || !zero.Converged {
			t.Errorf("%s of zeros: %+v, %v", name, zero, err)
		}
	}
}

func TestSetFitsRefuseByName(t *testing.T) {
	good := uniformSet(2, 4, 4, 1)
	holed := mat.DenseCopyOf(good[0])
	holed.Set(1, 2, math.NaN())
	for _, c := range []struct {
		set  []mat.Matrix
		opts nmf.Options
		kind error
		text string
	}{
		{nil, nmf.Options{}, nmf.ErrShape, "no matrices"},
		{[]mat.Matrix{good[0], nil}, nmf.Options{}, nmf.ErrShape, "matrix 1 is nil"},
		{[]mat.Matrix{good[0], mat.NewDense(4, 3, nil)}, nmf.Options{}, nmf.ErrShape, "matrix 1 is 4 x 3"},
		{[]mat.Matrix{good[0], holed}, nmf.Options{}, nmf.ErrEntry, "[1,2] of matrix 1 is NaN"},
		{uniformSet(2, 4, 4, -1), nmf.Options{}, nmf.ErrEntry, "[0,0] of matrix 0"},
		{uniformSet(2, 4, 4, 1e300), nmf.Options{}, nmf.ErrRange, "overflows"},
		{uniformSet(2, 2, 4, 1), nmf.Options{}, nmf.ErrOption, "rank is 3"},
		{good, nmf.Options{Loss: nmf.KL}, nmf.ErrOption, "loss kl"},
		{good, nmf.Options{Sigma: good[0]}, nmf.ErrOption, "uncertainties"},
		{good, nmf.Options{Structure: nmf.Structure{Kind: nmf.Local}}, nmf.ErrOption, "structure local"},
	} {
		for name, fit := range setFits {
			if _, _, err := fit(t.Context(), c.set, c.opts); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.text) {
				t.Errorf("%s: error is %v, want one with %q", name, err, c.text)
			}
		}
	}
}

func TestCancelledSetFitsReturnTheirFactors(t *testing.T) {
	for name, fit := range setFits {
		ctx, cancel := context.WithCancel(t.Context())
		factor, report, err := fit(ctx, uniformSet(5, 8, 8, 1), nmf.Options{Restarts: 3, Progress: func(nmf.Progress) { cancel() }})
		if !errors.Is(err, context.Canceled) || factor == nil || report.Stop != nmf.StopCancelled || report.Iterations != 1 {
			t.Errorf("%s: report %+v, error %v", name, report, err)
		}
	}
}
