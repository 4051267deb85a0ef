package nmf_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
)

// noisyMixtures returns positive columns that mix rank sparse parts, with 5% noise.
func noisyMixtures(seed uint64, rows, cols, rank int) *mat.Dense {
	random := rand.New(rand.NewPCG(seed, 1))
	draw := func(_, _ int, _ float64) float64 { return math.Pow(random.Float64(), 3) }
	w, h, v := mat.NewDense(rows, rank, nil), mat.NewDense(rank, cols, nil), new(mat.Dense)
	w.Apply(draw, w)
	h.Apply(draw, h)
	v.Mul(w, h)
	v.Apply(func(_, _ int, x float64) float64 { return x * (0.95 + 0.1*random.Float64()) }, v)
	return v
}

// feed gives v to the online fit in batches, and returns the last model.
func feed(t *testing.T, online *nmf.Online, v *mat.Dense, batch int) (model *nmf.Model) {
	t.Helper()
	rows, cols := v.Dims()
	for lo := 0; lo < cols; lo += batch {
		var err error
		if model, err = online.Update(t.Context(), v.Slice(0, rows, lo, min(lo+batch, cols))); err != nil {
			t.Fatal(err)
		}
	}
	return model
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestOnlineNearsTheBatchFit(t *testing.T) {
	v := noisyMixtures(1, 30, 1500, 3)
	holed := mat.DenseCopyOf(v)
	for j := range 1500 {
		holed.Set(j%30, j, math.NaN())
	}
	for name, c := range map[string]struct {
		v     *mat.Dense
		opts  nmf.Options
		batch int
	}{
		"frobenius":     {v, nmf.Options{}, 100},
		"small batches": {v, nmf.Options{}, 2},
		"float32":       {v, nmf.Options{Precision: 32}, 100},
		"kl":            {v, nmf.Options{Loss: nmf.KL}, 100},
		"is":            {v, nmf.Options{Loss: nmf.ItakuraSaito}, 100},
		"missing":       {holed, nmf.Options{Missing: nmf.MissingNaN}, 100},
		"penalty":       {v, nmf.Options{PenaltyH: nmf.Penalty{L1: 0.01}}, 100},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && c.batch < 100 {
				t.Skip("many batches")
			}
			whole := must(nmf.Fit(t.Context(), c.v, 3, c.opts))
			online := must(nmf.NewOnline(3, c.opts))
			feed(t, online, c.v, c.batch)
			coded := must(feed(t, online, c.v, c.batch).Transform(t.Context(), c.v, nmf.Options{}))
			if ratio := coded.Report.RelativeError / whole.Report.RelativeError; !(ratio < 1.25) {
				t.Errorf("error after two rounds is %g times the batch fit's, want below 1.25", ratio)
			}
		})
	}
}

func TestOnlineFollowsDrift(t *testing.T) {
	before, after := noisyMixtures(1, 20, 3000, 2), noisyMixtures(2, 20, 400, 2)
	errorAfter := func(halfLife float64) float64 {
		online := must(nmf.NewOnline(2, nmf.Options{}))
		online.HalfLife = halfLife
		feed(t, online, before, 200)
		return feed(t, online, after, 50).Report.RelativeError
	}
	if settled, following := errorAfter(0), errorAfter(30); following > 0.05 || settled < 2*following {
		t.Errorf("error is %g with a half-life and %g without, want about 0.03 and far more", following, settled)
	}
}

func TestOnlineSurvivesBadBatches(t *testing.T) {
	v := noisyMixtures(3, 10, 200, 2)
	online := must(nmf.NewOnline(2, nmf.Options{Loss: nmf.KL}))
	must(online.Update(t.Context(), mat.NewDense(10, 5, nil)))
	feed(t, online, v, 50)
	if _, err := online.Update(t.Context(), mat.NewDense(9, 5, nil)); !errors.Is(err, nmf.ErrShape) {
		t.Errorf("a batch of 9 rows gives %v, want ErrShape", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := online.Update(ended, v); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled batch gives %v", err)
	}
	must(online.Update(t.Context(), mat.NewDense(10, 5, nil)))
	if got := feed(t, online, v, 50).Report.RelativeError; !(got < 0.05) {
		t.Errorf("error afterwards is %g, want below 0.05", got)
	}
	if _, err := nmf.NewOnline(2, nmf.Options{Weights: v}); !errors.Is(err, nmf.ErrOption) {
		t.Errorf("weights give %v, want ErrOption", err)
	}
}

func ExampleOnline() {
	online, _ := nmf.NewOnline(2, nmf.Options{})
	var model *nmf.Model
	for range 5 { // a program would pass each new batch as it arrives
		model, _ = online.Update(context.Background(), mixtures)
	}
	fmt.Printf("relative error %.2f\n", model.Report.RelativeError)
	// Output: relative error 0.00
}
