package kmeans

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

func machine(t *testing.T, threads int) pass.Machine[float64] {
	set, err := kernels.For[float64](kernels.Auto)
	if err != nil {
		t.Fatal(err)
	}
	pool := parallel.NewPool(threads)
	t.Cleanup(pool.Close)
	return pass.Machine[float64]{Kernels: set, Pool: pool}
}

func onLine(x ...float64) kernels.Mat[float64] {
	return kernels.Mat[float64]{Rows: len(x), Cols: 1, Stride: 1, Data: x}
}

func TestClusterReachesTheOptimum(t *testing.T) {
	const n, k = 7, 3
	random := rand.New(rand.NewPCG(1, 2))
	for range 5 {
		points := kernels.NewMat[float64](n, 2)
		for i := range points.Data {
			points.Data[i] = random.NormFloat64()
		}
		m, least := machine(t, 1), math.Inf(1)
		for code := range int(math.Pow(k, n)) {
			s := state{Set: m.Kernels, points: points, labels: make([]int, n)}
			for i := range s.labels {
				s.labels[i], code = code%k, code/k
			}
			least = min(least, s.result().Inertia)
		}
		for _, threads := range []int{1, 3} {
			if got, err := Cluster(t.Context(), machine(t, threads), points, k, 50, 0); err != nil || got.Inertia != least {
				t.Errorf("%d threads: inertia %g, error %v; want %g", threads, got.Inertia, err, least)
			}
		}
	}
}

func TestEqualPointsStayTogether(t *testing.T) {
	got, _ := Cluster(t.Context(), machine(t, 1), onLine(5, 1, 5, 1), 3, 4, 0)
	if want := []int{0, 1, 0, 1}; !slices.Equal(got.Labels, want) || got.Centres.Rows != 2 || got.Inertia != 0 {
		t.Errorf("got %+v, want labels %v", got, want)
	}
}

func TestSilhouettes(t *testing.T) {
	got := Silhouettes(machine(t, 1), onLine(0, 1, 5), []int{0, 0, 1})
	if want := []float64{0.8, 0.75, 0}; !floats.EqualApprox(got, want, 1e-15) {
		t.Errorf("got %v, want %v", got, want)
	}
}
