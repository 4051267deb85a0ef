package nmf_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/matrix"
)

// everyThird returns a sample's entries 0, 3, 6 and so on.
func everyThird(sample []float64) (index []int32, values []float64) {
	for i := 0; i < len(sample); i += 3 {
		index, values = append(index, int32(i)), append(values, sample[i])
	}
	return index, values
}

func TestCoderAgreesWithTransform(t *testing.T) {
	v := noisyMixtures(4, 40, 61, 4)
	sample := mat.Col(nil, 60, v)
	holed := append([]float64{math.NaN()}, sample[1:]...)
	index, values := everyThird(sample)
	sparse := must(matrix.NewCSC(40, 1, []int{0, len(index)}, index, values))
	for _, opts := range []nmf.Options{
		{}, {Loss: nmf.KL}, {Loss: nmf.ItakuraSaito}, {Loss: nmf.Beta(1.5)},
		{PenaltyH: nmf.Penalty{L1: 0.02, L2: 0.02}}, {Loss: nmf.KL, PenaltyH: nmf.Penalty{L1: 0.05, L2: 0.05}},
	} {
		opts.MaxIter, opts.Missing = 30, nmf.MissingNaN
		model := must(nmf.Fit(t.Context(), v.Slice(0, 40, 0, 60), 4, opts))
		h := make([]float64, 4)
		check := func(kind string, column mat.Matrix, code func(*nmf.Coder) error) {
			coder := must(model.NewCoder())
			if err := code(coder); err != nil {
				t.Fatal(err)
			}
			want := mat.Col(nil, 0, must(model.Transform(t.Context(), column, nmf.Options{Tol: 1e-12})).H)
			if !(floats.Distance(h, want, 2) <= 2e-3*floats.Norm(want, 2)) {
				t.Errorf("loss %v, penalty %v, %s: h is %v, want %v", opts.Loss, opts.PenaltyH, kind, h, want)
			}
			if allocations := testing.AllocsPerRun(50, func() { _ = code(coder) }); allocations > 0 && !raceDetector {
				t.Errorf("loss %v, %s: %g allocations, want none", opts.Loss, kind, allocations)
			}
		}
		check("dense", mat.NewDense(40, 1, sample), func(c *nmf.Coder) error { return c.Code(h, sample) })
		check("NaN", mat.NewDense(40, 1, holed), func(c *nmf.Coder) error { return c.Code(h, holed) })
		codeSparse := func(c *nmf.Coder) error { return c.CodeSparse(h, index, values) }
		if opts.Loss != nmf.ItakuraSaito {
			check("sparse", sparse, codeSparse)
		}
		model.Objective.Missing = nmf.MissingAbsent
		check("ratings", sparse, codeSparse)
	}
}

func TestCoderRefusesBadSamples(t *testing.T) {
	coder, h := must(must(nmf.Fit(t.Context(), mixtures, 2, nmf.Options{})).NewCoder()), make([]float64, 2)
	for name, c := range map[string]struct{ got, want error }{
		"short sample": {coder.Code(h, []float64{1, 2}), nmf.ErrShape},
		"short h":      {coder.Code(h[:1], []float64{1, 2, 3}), nmf.ErrShape},
		"negative":     {coder.Code(h, []float64{1, -2, 3}), nmf.ErrEntry},
		"NaN":          {coder.Code(h, []float64{1, math.NaN(), 3}), nmf.ErrEntry},
		"index":        {coder.CodeSparse(h, []int32{3}, []float64{1}), nmf.ErrShape},
		"order":        {coder.CodeSparse(h, []int32{1, 1}, []float64{1, 1}), nmf.ErrShape},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("%s: error is %v, want %v", name, c.got, c.want)
		}
	}
}

func TestTransformLeavesOutUnseenFeatures(t *testing.T) {
	v := noisyMixtures(5, 12, 30, 2)
	unseen := mat.DenseCopyOf(v)
	unseen.SetRow(3, make([]float64, 30))
	for _, loss := range []nmf.Loss{nmf.KL, nmf.Beta(0.5)} {
		model := must(nmf.Fit(t.Context(), unseen, 2, nmf.Options{Loss: loss}))
		got, want := must(model.Transform(t.Context(), v, nmf.Options{})), must(model.Transform(t.Context(), unseen, nmf.Options{}))
		if !mat.Equal(got.H, want.H) || len(got.Report.Warnings) != 1 {
			t.Errorf("loss %v: the unseen feature changes H, or the warnings are %q", loss, got.Report.Warnings)
		}
	}
}

// BenchmarkCoder gives the latency of one sample.
func BenchmarkCoder(b *testing.B) {
	for _, loss := range []nmf.Loss{nmf.Frobenius, nmf.KL} {
		for _, size := range [][2]int{{64, 10}, {1000, 10}, {10000, 25}} {
			v := noisyMixtures(6, size[0], 101, size[1])
			coder := must(must(nmf.Fit(b.Context(), v.Slice(0, size[0], 0, 100), size[1], nmf.Options{Loss: loss, MaxIter: 50})).NewCoder())
			h, sample := make([]float64, size[1]), mat.Col(nil, 100, v)
			b.Run(fmt.Sprintf("%v/features=%d/rank=%d", loss, size[0], size[1]), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := coder.Code(h, sample); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func ExampleCoder() {
	model, _ := nmf.Fit(context.Background(), mixtures, 2, nmf.Options{})
	coder, _ := model.NewCoder()
	h := make([]float64, model.Rank())
	if err := coder.Code(h, []float64{9, 12, 7}); err == nil {
		fmt.Printf("%.0f\n", h)
	}
	// Output: [15 7]
}
