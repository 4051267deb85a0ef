package components

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
)

// Twenty fits hold three parts, shuffled and noisy. In the last four, one part
// has given way to a stray.
func TestPoolFindsThePartsAndDropsStrays(t *testing.T) {
	for _, rows := range []int{60, 900} { // whole, and sketched
		rng := reference.Rand(1)
		parts := reference.Fill(rows, 3, func(i, k int) float64 {
			if i%3 == k {
				return 1 + rng.Float64()
			}
			return 0
		})
		pool := NewPool(nmf.Options{Restarts: 20})
		for fit := range 20 {
			order := rng.Perm(3)
			w := reference.Fill(rows, 3, func(i, k int) float64 {
				if fit >= 16 && order[k] == 2 {
					return float64(1 - min(1, i^fit))
				}
				return parts.At(i, order[k]) * (1 + 0.1*rng.NormFloat64())
			})
			if err := pool.Add(&nmf.Model{W: w, H: mat.NewDense(3, 1, nil), Report: nmf.Report{Objective: float64(fit)}}); err != nil {
				t.Fatal(err)
			}
		}
		medians, dropped, err := pool.Medians(t.Context())
		if err != nil || dropped != 4 {
			t.Fatalf("%d rows: dropped %d with error %v, want 4", rows, dropped, err)
		}
		if angle := reference.MeanAngle(medians, parts); angle > 2.5 { // a single fit is off by 5.7
			t.Errorf("%d rows: the medians are off by %.2f degrees", rows, angle)
		}
		stability, err := pool.Stability(parts)
		if err != nil || stability[0].Found != 1 || stability[2].Found != 0.8 || stability[2].Cosine < 0.99 {
			t.Errorf("%d rows: stability is %v with error %v", rows, stability, err)
		}
	}
}

func TestMetricSeesSmallFeatures(t *testing.T) {
	a, b := mat.NewDense(3, 1, []float64{100, 1, 0}), mat.NewDense(3, 1, []float64{100, 0, 1})
	pairs, err := MetricFor(nmf.Options{Sigma: mat.NewDense(3, 1, []float64{100, 1, 1})}).Match(a, b)
	if err != nil || pairs[0].Cosine < 0.499 || pairs[0].Cosine > 0.501 {
		t.Errorf("pairs are %v with error %v, want a cosine of 0.5", pairs, err)
	}
}

func TestSortKeepsTheProduct(t *testing.T) {
	rng := reference.Rand(2)
	m := &nmf.Model{W: reference.Uniform(rng, 5, 3), H: reference.Uniform(rng, 3, 4), Report: nmf.Report{Shares: []float64{0, 0.7, 0.3}, Spare: []int{0}}}
	product, largest := reference.Product(m.W, m.H), m.W.At(0, 1)
	Sort(m)
	if !mat.EqualApprox(product, reference.Product(m.W, m.H), 1e-14) || m.W.At(0, 0) != largest ||
		!slices.Equal(m.Report.Shares, []float64{0.7, 0.3, 0}) || m.Report.Spare[0] != 2 {
		t.Errorf("sorted model is %+v", m)
	}
}
