package harness

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// SweepCases returns made-up cases that vary one thing at a time. A name begins
// with what varies. It ends in -kl under that loss, and in -32 for float32.
func SweepCases() []Case {
	var cases []Case
	add := func(name string, rank int, source Source, variants bool) {
		cases = append(cases, Case{name, rank, nmf.Frobenius, source})
		if variants {
			cases = append(cases, Case{name + "-32", rank, nmf.Frobenius, source.single()}, Case{name + "-kl", rank, nmf.KL, source})
		}
	}
	for _, side := range []int{20, 50, 128, 300, 1024, 3000} {
		add(fmt.Sprint("square-", side), 6, lowRank(side, side, 10), true)
	}
	add("huge-8192", 6, huge[float64](8192), false)
	add("huge-20000-32", 6, huge[float32](20000), false)
	for _, shape := range [][2]int{{500, 20}, {20000, 20}, {20000, 200}} {
		long, short := shape[0], shape[1]
		add(fmt.Sprintf("tall-%dx%d", long, short), 6, lowRank(long, short, 10), true)
		add(fmt.Sprintf("wide-%dx%d", short, long), 6, lowRank(short, long, 10), true)
	}
	for i, rank := range []int{1, 2, 3, 5, 8, 13, 17, 32, 33, 65, 127, 256} {
		add(fmt.Sprint("rank-", rank), rank, lowRank(900, 700, 2*rank), i%2 == 0)
		add(fmt.Sprint("sparse-rank-", rank), rank, counts(5000, 3000, 2*rank, 150_000), i%2 == 0)
	}
	for _, point := range []struct {
		percent float64
		side    int
	}{{0.01, 20000}, {0.1, 10000}, {1, 4000}, {10, 1500}, {50, 800}} {
		events := -math.Log1p(-point.percent/100) * float64(point.side*point.side) // some fall on the same entry
		add(fmt.Sprint("density-", point.percent), 10, counts(point.side, point.side, 15, int(events)), true)
	}
	return cases
}

// huge returns the source of a noisy square matrix of rank 10, made in place.
func huge[T kernels.Float](side int) Source {
	return func() (mat.Matrix, error) {
		set, err := kernels.For[T](kernels.Auto)
		if err != nil {
			return nil, err
		}
		rng, v := reference.Rand(1), kernels.NewMat[T](side, side)
		factor := func(rows, cols int) kernels.Mat[T] {
			lines, _ := matrix.AsDense[T](reference.Map(reference.Uniform(rng, rows, cols), func(x float64) float64 { return x * x * x })).Lines()
			return lines
		}
		set.Mul(v, factor(side, 10), factor(10, side), kernels.Store)
		for i := range v.Data {
			v.Data[i] *= T(0.7 + 0.6*rng.Float32())
		}
		return matrix.FromLines(v, false), nil
	}
}
