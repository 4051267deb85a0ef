package nmf_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
)

var leastSquaresSolvers = []nmf.Solver{nmf.ProjectedGradient, nmf.ConjugateGradient, nmf.QuasiNewton, nmf.ActiveSet, nmf.BlockPivoting}

func eachLeastSquaresSolver(t *testing.T, test func(t *testing.T, fit func(mat.Matrix, int, nmf.Options) *nmf.Model)) {
	for _, solver := range leastSquaresSolvers {
		t.Run(solver.String(), func(t *testing.T) {
			test(t, func(v mat.Matrix, rank int, opts nmf.Options) *nmf.Model {
				t.Helper()
				opts.Solver = solver
				model, err := nmf.Fit(t.Context(), v, rank, opts)
				if err != nil {
					t.Fatal(err)
				}
				return model
			})
		})
	}
}

func TestLeastSquaresSolversDescend(t *testing.T) {
	rng := reference.Rand(1)
	dense := reference.LowRank(rng, 70, 45, 4, 0.2)
	sparse, err := reference.Counts(rng, 60, 90, 4, 900)
	if err != nil {
		t.Fatal(err)
	}
	eachLeastSquaresSolver(t, func(t *testing.T, fit func(mat.Matrix, int, nmf.Options) *nmf.Model) {
		for name, c := range map[string]struct {
			v     mat.Matrix
			opts  nmf.Options
			slack float64
		}{
			"dense":     {dense, nmf.Options{}, 1e-12},
			"sparse":    {sparse, nmf.Options{}, 1e-12},
			"float32":   {dense, nmf.Options{Precision: 32}, 1e-4},
			"penalized": {dense, nmf.Options{RawPenalties: true, PenaltyW: nmf.Penalty{L1: 0.01, L2: 0.1}, PenaltyH: nmf.Penalty{L1: 0.05}}, 1e-12},
			"frozen":    {dense, nmf.Options{FrozenW: dense.Slice(0, 70, 0, 2)}, 1e-12},
			"singular":  {dense.Slice(0, 70, 0, 4), nmf.Options{}, 1e-12},
		} {
			c.opts.Init, c.opts.MaxIter, c.opts.Tol = nmf.InitRandom, 25, nmf.NoTol
			model := fit(c.v, 6, c.opts)
			trace := model.Report.Trace
			for i := 1; i < len(trace); i++ {
				if trace[i].Objective > trace[i-1].Objective+c.slack*trace[0].Objective {
					t.Errorf("%s: iteration %d rose from %g to %g", name, i+1, trace[i-1].Objective, trace[i].Objective)
				}
			}
			first, last := trace[0].Objective, trace[len(trace)-1].Objective
			if loss := reference.Loss(c.v, model.W, model.H, 2); last > 0.99*first+1e-12 || math.Abs(loss-model.Report.Loss) > 1e-4*first+1e-12 {
				t.Errorf("%s: went from %g to %g, and reports a loss of %g for %g", name, first, last, model.Report.Loss, loss)
			}
		}
	})
}

func TestStopOnGradient(t *testing.T) {
	v := reference.LowRank(reference.Rand(2), 40, 30, 3, 0.3)
	best, err := nmf.Fit(t.Context(), v, 3, nmf.Options{Tol: 1e-12})
	if err != nil {
		t.Fatal(err)
	}
	eachLeastSquaresSolver(t, func(t *testing.T, fit func(mat.Matrix, int, nmf.Options) *nmf.Model) {
		loose := fit(v, 3, nmf.Options{StopOnGradient: true, Tol: 1e-2}).Report
		tight := fit(v, 3, nmf.Options{StopOnGradient: true, Tol: 1e-7}).Report
		if !tight.Converged || tight.Iterations <= loose.Iterations || math.Abs(tight.Loss/best.Report.Loss-1) > 1e-9 {
			t.Errorf("stopped by %v after %d iterations (%d at a loose tolerance) with loss %g, want %g",
				tight.Stop, tight.Iterations, loose.Iterations, tight.Loss, best.Report.Loss)
		}
	})
}

func TestLeastSquaresSolversRefuseByName(t *testing.T) {
	v := reference.Uniform(reference.Rand(3), 5, 4)
	for _, opts := range []nmf.Options{
		{Solver: nmf.BlockPivoting, Loss: nmf.KL}, {Solver: nmf.QuasiNewton, Weights: v}, {Solver: nmf.HALS, StopOnGradient: true},
	} {
		if _, err := nmf.Fit(t.Context(), v, 2, opts); !errors.Is(err, nmf.ErrOption) || !strings.Contains(err.Error(), "solver "+opts.Solver.String()) {
			t.Errorf("solver %v: got error %v", opts.Solver, err)
		}
	}
}

func BenchmarkLeastSquaresSolvers(b *testing.B) {
	v := reference.LowRank(reference.Rand(4), 2000, 1000, 30, 0.2)
	for _, solver := range leastSquaresSolvers {
		for _, rank := range []int{5, 20} {
			b.Run(fmt.Sprintf("%v/rank=%d", solver, rank), func(b *testing.B) {
				for b.Loop() {
					if _, err := nmf.Fit(b.Context(), v, rank, nmf.Options{Solver: solver, Init: nmf.InitRandom, MaxIter: 30, Tol: nmf.NoTol}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
