package mu

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

func TestPlainIsTheTextbookMethod(t *testing.T) {
	const rows, cols, rank, iterations = 13, 21, 3, 20
	r := rand.New(rand.NewPCG(1, 2))
	random := func(rows, cols int) kernels.Mat[float64] {
		a := kernels.NewMat[float64](rows, cols)
		for e := range rows * cols {
			a.Row(e / cols)[e%cols] = 0.1 + r.Float64()
		}
		return a
	}
	m := pass.Machine[float64]{Kernels: pass.Fastest[float64](), Pool: parallel.NewPool(1)}
	defer m.Pool.Close()
	v, want := random(rows, cols), [2]kernels.Mat[float64]{random(rank, rows), random(rank, cols)}
	got := [2]kernels.Mat[float64]{want[0].Clone(), want[1].Clone()}
	NewPlain(m.Kernels, rows, cols, rank).Run(v, got, iterations)
	method := New(&solvers.Problem[float64]{Machine: m, Data: pass.NewDense(v, pass.W, m.SummarizeMat(v)), X: want}, 2)
	for range iterations {
		method.Step()
	}
	for side := range got {
		for k := range rank {
			if gap := math.Sqrt(m.Kernels.SquaredDistance(got[side].Row(k), want[side].Row(k))); !(gap < 1e-12) {
				t.Errorf("component %d of %v differs by %g", k, pass.Side(side), gap)
			}
		}
	}
}
