package separable_test

import (
	"fmt"
	"testing"

	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/solvers/separable"
)

func BenchmarkFactorize(b *testing.B) {
	for rank, methods := range map[int][]separable.Method{
		2:  {separable.Rank2Ratio, separable.Rank2SPA, separable.Rank2Alternating},
		10: {separable.SPA, separable.Shortlist, separable.Reduced, separable.IREVA},
	} {
		for _, noise := range []float64{0, 1e-3} {
			random := reference.Rand(1)
			v := reference.Map(reference.NewSymmetricSeparable(random, 2000, rank).Dense(), func(x float64) float64 { return x + noise*random.Float64() })
			for _, method := range methods {
				b.Run(fmt.Sprintf("%v/noise=%g", method, noise), func(b *testing.B) {
					for b.Loop() {
						if _, err := separable.Factorize(b.Context(), v, rank, options{Method: method}); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	}
}
