package neighbors

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

func newMachine[T kernels.Float](t testing.TB, threads int) pass.Machine[T] {
	m := pass.Machine[T]{Kernels: pass.Fastest[T](), Pool: parallel.NewPool(threads)}
	t.Cleanup(m.Pool.Close)
	return m
}

func dense[T kernels.Float](m pass.Machine[T], lines mat.Matrix, major pass.Side) *pass.Data[T] {
	rows, _ := matrix.AsDense[T](mat.DenseCopyOf(lines)).Lines()
	return pass.NewDense(rows, major, m.SummarizeMat(rows))
}

// bySorting returns the links that sorting all distances between the rows of points gives.
func bySorting(points *mat.Dense, count int) *mat.Dense {
	n, _ := points.Dims()
	links := mat.NewDense(n, n, nil)
	for i := range n {
		var others []int
		distances := make([]float64, n)
		for j := range n {
			if distances[j] = floats.Distance(points.RawRowView(i), points.RawRowView(j), 2); j != i {
				others = append(others, j)
			}
		}
		slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(distances[a], distances[b]) })
		for _, j := range others[:min(count, n-1)] {
			links.Set(i, j, 1)
			links.Set(j, i, 1)
		}
	}
	return links
}

func check[T kernels.Float](t *testing.T, name string, m pass.Machine[T], d *pass.Data[T], count int, want *mat.Dense) {
	t.Helper()
	a, err := Nearest(t.Context(), m, d, count)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := matrix.NewCSR(a.Rows, a.Cols, a.Ptr, a.Index, a.Values); err != nil || !mat.Equal(got, want) {
		t.Errorf("%s, %d samples: the links are not those of the %d nearest (%v)", name, a.Rows, count, err)
	}
}

func TestNearestMatchesSorting(t *testing.T) {
	m, narrow := newMachine[float64](t, 3), newMachine[float32](t, 2)
	for _, n := range []int{1, 2, 7, 230} {
		random := reference.Rand(uint64(n))
		points := reference.Fill(n, 21, func(int, int) float64 { return float64(float32(1000 + 30*random.Float64())) })
		want := bySorting(points, 5)
		check(t, "by columns", m, dense(m, points, pass.H), 5, want)
		check(t, "by rows", m, dense(m, points.T(), pass.W), 5, want)
		check(t, "float32 on a large mean", narrow, dense(narrow, points, pass.H), 5, want)

		counts := reference.Fill(n, 21, func(int, int) float64 { return float64(max(0, random.IntN(9)-6)) })
		sparse, _ := matrix.AsSparse[float64](counts)
		lines, _ := sparse.Lines()
		check(t, "sparse, with ties", m, pass.NewSparse(m, lines, pass.H, m.Kernels.Summarize(lines.Values)), 3, bySorting(counts, 3))
	}
}

func BenchmarkNearest(b *testing.B) {
	m := newMachine[float64](b, 0)
	for _, features := range []int{20, 400} {
		d := dense(m, reference.Uniform(reference.Rand(1), 4000, features), pass.H)
		b.Run(fmt.Sprint(features, "x4000"), func(b *testing.B) {
			for b.Loop() {
				if _, err := Nearest(b.Context(), m, d, 5); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
