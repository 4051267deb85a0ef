package mu

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

func TestMomentumSettlesUnderPenalties(t *testing.T) {
	const rows, cols, rank = 30, 40, 3
	r := rand.New(rand.NewPCG(1, 2))
	random := func(rows, cols int, spread float64) kernels.Mat[float64] {
		a := kernels.NewMat[float64](rows, cols)
		for i := range rows {
			level := math.Exp(spread * r.NormFloat64())
			for j := range cols {
				a.Row(i)[j] = level * (0.1 + r.ExpFloat64())
			}
		}
		return a
	}
	m := pass.Machine[float64]{Kernels: pass.Fastest[float64](), Pool: parallel.NewPool(1)}
	defer m.Pool.Close()
	v, w, h := random(rows, cols, 2), random(rank, rows, 0), random(rank, cols, 0)
	rates := func(l1, l2 float64) []solvers.Rate { return slices.Repeat([]solvers.Rate{{L1: l1, L2: l2}}, rank) }
	for name, penalty := range map[string]solvers.Penalty{
		"L2 on both": {Rates: [2][]solvers.Rate{rates(0, 10), rates(0, 10)}},
		"L2 and L1":  {Rates: [2][]solvers.Rate{rates(0, 1), rates(1, 0)}},
		"L1 on W":    {Rates: [2][]solvers.Rate{rates(1, 0), nil}, Hold: 1},
	} {
		problem := func() *solvers.Problem[float64] {
			x := [2]kernels.Mat[float64]{w.Clone(), h.Clone()}
			return &solvers.Problem[float64]{Machine: m, Data: pass.NewDense(v, pass.W, m.SummarizeMat(v)), X: x, Penalty: penalty}
		}
		for _, beta := range []float64{0, 0.5, 1, 1.5} {
			limits := solvers.Limits{MaxIter: 500, Tol: 1e-4}
			want, got := solvers.Run(t.Context(), New(problem(), beta), limits), solvers.Run(t.Context(), NewMomentum(problem(), beta), limits)
			if !got.Stop.Converged() || !(got.Objective < 1.03*want.Objective) {
				t.Errorf("%s, beta %v: %v at %g, want convergence near %g", name, beta, got.Stop, got.Objective, want.Objective)
			}
		}
	}
}

func TestZeroModelAboveBetaTwo(t *testing.T) {
	m := pass.Machine[float64]{Kernels: pass.Fastest[float64](), Pool: parallel.NewPool(1)}
	defer m.Pool.Close()
	v := pass.RowOf([]float64{30, 20})
	x := [2]kernels.Mat[float64]{pass.RowOf([]float64{1}), pass.RowOf([]float64{30, 0})}
	got := New(&solvers.Problem[float64]{Machine: m, Data: pass.NewDense(v, pass.W, m.SummarizeMat(v)), X: x}, 3).Step()
	if want := 20.0 * 20 * 20 / 6; !(math.Abs(got-want) < 1e-9*want) {
		t.Errorf("the loss is %g, want %g", got, want)
	}
}
