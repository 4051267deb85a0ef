package kmeans

import (
	"math"
	"slices"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// Silhouettes tells how well each point sits in its group, from -1 to 1
// (Rousseeuw 1987): (b-a)/max(a, b), where a is its mean distance to the rest
// of its group and b the least mean distance to another. It is 0 for a point
// that is alone, and if there is only one group.
func Silhouettes(m pass.Machine[float64], points kernels.Mat[float64], labels []int) []float64 {
	sizes := make([]float64, slices.Max(labels)+1)
	for _, group := range labels {
		sizes[group]++
	}
	scores := make([]float64, len(labels))
	m.Pool.For(len(labels), float64(points.Rows)*float64(points.Cols+50), func(_, lo, hi int) {
		sums := make([]float64, len(sizes))
		for i := lo; i < hi; i++ {
			clear(sums)
			for j, group := range labels {
				sums[group] += math.Sqrt(m.Kernels.SquaredDistance(points.Row(i), points.Row(j)))
			}
			own, other := labels[i], math.Inf(1)
			for group, size := range sizes {
				if group != own && size > 0 {
					other = min(other, sums[group]/size)
				}
			}
			if sizes[own] > 1 && other > 0 && !math.IsInf(other, 1) {
				within := sums[own] / (sizes[own] - 1)
				scores[i] = (other - within) / max(other, within)
			}
		}
	})
	return scores
}
