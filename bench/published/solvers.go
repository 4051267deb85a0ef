package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
	"github.com/nmf/nmf/solvers"
	"github.com/nmf/nmf/solvers/anls"
	"github.com/nmf/nmf/solvers/nnls"
)

func init() {
	experiments["solvers"] = experiment{"the five alternating least-squares solvers on random matrices (Cheng and Li 2012)", compareSolvers}
}

// A solverRun holds the means over the shared starts.
type solverRun struct{ residual, outer, inner, seconds float64 }

// solverRuns is indexed by anls.Method.
type solverRuns [anls.QuasiNewton + 1]solverRun

var solverFindings = []struct {
	text  string
	holds func(r solverRuns) bool
}{
	{"The errors are equal (to 0.1%)", func(r solverRuns) bool {
		lo, hi := math.Inf(1), 0.0
		for _, run := range r {
			lo, hi = min(lo, run.residual), max(hi, run.residual)
		}
		return hi <= 1.001*lo
	}},
	{"The exact methods take equally many iterations", func(r solverRuns) bool { return r[anls.ActiveSet].outer == r[anls.BlockPivoting].outer }},
	{"Pivoting is faster than the active set", func(r solverRuns) bool { return r[anls.BlockPivoting].seconds < r[anls.ActiveSet].seconds }},
	{"NMFCG takes fewer iterations than projected gradient", func(r solverRuns) bool {
		return r[anls.ConjugateGradient].outer < r[anls.ProjectedGradient].outer
	}},
	{"NMFCG takes fewer inner steps than projected gradient", func(r solverRuns) bool {
		return r[anls.ConjugateGradient].inner < r[anls.ProjectedGradient].inner
	}},
	{"NMFCG is faster than projected gradient and the exact methods", func(r solverRuns) bool {
		return r[anls.ConjugateGradient].seconds < min(r[anls.ProjectedGradient].seconds, r[anls.ActiveSet].seconds, r[anls.BlockPivoting].seconds)
	}},
}

func compareSolvers(out io.Writer) error {
	sizes := [][3]int{{300, 200, 5}, {300, 200, 10}, {300, 200, 15}, {500, 300, 10}, {1000, 500, 10}}
	table := harness.NewTable(out, "Solvers, to a projected gradient of 1e-5 of the start's: means over 10 starts",
		"Size and rank", "Solver", "‖V − WH‖", "Iterations", "Inner steps", "Time")
	agreed := make([]int, len(solverFindings))
	for _, size := range sizes {
		runs, err := runSolvers(size[0], size[1], size[2])
		if err != nil {
			return err
		}
		for method, run := range runs {
			table.Row(fmt.Sprintf("%d x %d, %d", size[0], size[1], size[2]), nnls.Method(method), fmt.Sprintf("%.2f", run.residual),
				fmt.Sprintf("%.0f", run.outer), fmt.Sprintf("%.0f", run.inner), harness.Seconds(run.seconds))
		}
		for i, finding := range solverFindings {
			if finding.holds(runs) {
				agreed[i]++
			}
		}
	}
	table = harness.NewTable(out, "The published findings", "Finding", "Sizes at which ours agree")
	for i, finding := range solverFindings {
		table.Row(finding.text, fmt.Sprintf("%d of %d", agreed[i], len(sizes)))
	}
	return nil
}

// runSolvers works below package nmf, which does not report inner steps.
func runSolvers(m, n, rank int) (runs solverRuns, err error) {
	const starts = 10
	machine, err := pass.NewMachine[float64](kernels.Auto, 0)
	if err != nil {
		return runs, err
	}
	defer machine.Pool.Close()
	rng := reference.Rand(1)
	halfNormal := func(rows, cols int) kernels.Mat[float64] {
		lines, _ := matrix.AsDense[float64](reference.Fill(rows, cols, func(_, _ int) float64 { return math.Abs(rng.NormFloat64()) })).Lines()
		return lines
	}
	v := halfNormal(m, n)
	data := pass.NewDense(v, pass.W, machine.SummarizeMat(v))
	for range starts {
		w, h := halfNormal(rank, m), halfNormal(rank, n)
		for method := range runs {
			began := time.Now()
			p := &solvers.Problem[float64]{Machine: machine, Data: data, X: [2]kernels.Mat[float64]{w.Clone(), h.Clone()}, Accuracy: 1e-6}
			solver := anls.New(context.Background(), p, anls.Method(method))
			result := solvers.Run(context.Background(), solver.UntilStationary(), solvers.Limits{MaxIter: 5000, Tol: 1e-5})
			run := &runs[method]
			run.seconds += time.Since(began).Seconds() / starts
			run.residual += math.Sqrt(2*result.Objective) / starts
			run.outer += float64(len(result.Trace)) / starts
			run.inner += solver.InnerSteps() / starts
		}
	}
	return runs, nil
}
