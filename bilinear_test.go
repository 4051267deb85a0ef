package nmf_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
)

func ExampleFitBilinear() {
	// Each picture has four quarters of one shade.
	var set []mat.Matrix
	for _, shades := range [][4]float64{{1, 0, 0, 1}, {0, 2, 3, 0}, {5, 1, 0, 2}} {
		picture := mat.NewDense(8, 8, nil)
		picture.Apply(func(i, j int, _ float64) float64 { return shades[i/4*2+j/4] }, picture)
		set = append(set, picture)
	}
	model, err := nmf.FitBilinear(context.Background(), set, 2, 2, nmf.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("error %.3f, compression ratio %.1f\n", model.Report.RelativeError, model.CompressionRatio())
	// Output: error 0.000, compression ratio 4.4
}

func bilinearLoss(set []mat.Matrix, model *nmf.Bilinear) float64 {
	return setLoss(set, func(product *mat.Dense, k int) { product.CloneFrom(model.Reconstruct(k)) })
}

func TestBilinearDescendsAndReportsItsFactors(t *testing.T) {
	for _, count := range []int{1, 5, 19, 150} {
		if testing.Short() && count > 20 {
			continue
		}
		set := uniformSet(count, 13, 10, 300)
		for _, solver := range []nmf.Solver{nmf.Auto, nmf.MU, nmf.HALS} {
			for _, init := range []nmf.Init{nmf.InitRandom, nmf.InitNNDSVD} {
				model, err := nmf.FitBilinear(t.Context(), set, 4, 3, nmf.Options{Solver: solver, Init: init, MaxIter: 25, Tol: nmf.NoTol})
				if err != nil {
					t.Fatal(err)
				}
				r, name := model.Report, fmt.Sprintf("%d matrices, %v, %v", count, solver, init)
				if solver != nmf.Auto {
					checkDescent(t, r.Trace, 1e-10)
				}
				checkClose(t, name+": the loss", r.Loss, bilinearLoss(set, model), 1e-9)
				lowest := r.Trace[0].Objective
				for _, point := range r.Trace {
					lowest = min(lowest, point.Objective)
				}
				checkClose(t, name+": the lowest point of the trace", lowest, r.Loss, 1e-9)
				if min(mat.Min(model.L), mat.Min(model.R), mat.Min(model.D[count-1])) < 0 {
					t.Errorf("%s: a factor is negative", name)
				}
			}
		}
	}
}

func TestBilinearCodesNewMatrices(t *testing.T) {
	random := reference.Rand(3)
	truth := &nmf.Bilinear{L: reference.Uniform(random, 12, 3), R: reference.Uniform(random, 2, 9)}
	var set []mat.Matrix
	for k := range 11 {
		truth.D = append(truth.D, reference.Uniform(random, 3, 2))
		set = append(set, truth.Reconstruct(k))
	}
	for _, precision := range []int{32, 64} {
		coded, err := truth.Transform(t.Context(), set, nmf.Options{Precision: precision})
		if err != nil || coded.L != truth.L || coded.R != truth.R {
			t.Fatalf("the outer factors changed (%v)", err)
		}
		for k, d := range coded.D {
			if !mat.EqualApprox(d, truth.D[k], 1e-3) {
				t.Errorf("float%d: D[%d] is %v, want %v", precision, k, d, truth.D[k])
			}
		}
	}
	if _, err := truth.Transform(t.Context(), uniformSet(2, 9, 12, 1), nmf.Options{}); err == nil {
		t.Error("matrices of another shape were taken")
	}
}
