package rank

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/kernels"
)

func TestDispersionAndDistancesMatchTheConsensusMatrix(t *testing.T) {
	const samples, restarts = 30, 7
	rng, g := reference.Rand(1), groupings{groups: 4}
	for range restarts {
		labels := make([]uint16, samples)
		for j := range labels {
			labels[j] = uint16(j%3 + rng.IntN(2))
		}
		g.labels = append(g.labels, labels)
	}
	distances, want := g.distances(0), 0.0
	for i := range samples {
		for j := range samples {
			together := 0.0
			for _, labels := range g.labels {
				if labels[i] == labels[j] {
					together++
				}
			}
			if want += math.Pow(2*together/restarts-1, 2) / samples / samples; distances.Row(i)[j] != restarts-together {
				t.Fatalf("distance [%d,%d] is %g, want %g", i, j, distances.Row(i)[j], restarts-together)
			}
		}
	}
	if got := g.dispersion(); math.Abs(got-want) > 1e-12 {
		t.Errorf("dispersion is %g, want %g", got, want)
	}
}

func TestCopheneticMatchesItsDefinition(t *testing.T) {
	const n = 25
	rng, d := reference.Rand(2), kernels.NewMat[float64](n, n)
	var clusters [][]int
	for i := range n {
		for j := range i {
			d.Row(i)[j] = rng.Float64() + math.Abs(float64(i%3-j%3))/2
			d.Row(j)[i] = d.Row(i)[j]
		}
		clusters = append(clusters, []int{i})
	}
	between := func(a, b []int) (distances []float64) {
		for _, i := range a {
			for _, j := range b {
				distances = append(distances, d.Row(i)[j])
			}
		}
		return distances
	}
	var distances, heights []float64
	for len(clusters) > 1 {
		a, b, height := 0, 0, math.Inf(1)
		for i := range clusters {
			for j := range i {
				if mean := stat.Mean(between(clusters[i], clusters[j]), nil); mean < height {
					a, b, height = i, j, mean
				}
			}
		}
		for _, distance := range between(clusters[a], clusters[b]) {
			distances, heights = append(distances, distance), append(heights, height)
		}
		clusters[b] = append(clusters[b], clusters[a]...)
		clusters = slices.Delete(clusters, a, a+1)
	}
	if got, want := cophenetic(d), stat.Correlation(distances, heights, nil); math.Abs(got-want) > 1e-12 {
		t.Errorf("cophenetic correlation is %g, want %g", got, want)
	}
}
