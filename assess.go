package nmf

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// report works out the figures of the factors of p, whose penalty is given.
func (j *job[T]) report(p *solvers.Problem[T], result solvers.Result, components []component, penalty float64) Report {
	figure := result.Objective - penalty
	if figure < 1e-4*penalty { // the difference has lost too many digits
		figure = math.NaN()
	}
	loss, squaredError := j.measure(p, figure)
	for i := range result.Trace {
		result.Trace[i].Objective = j.units.loss(result.Trace[i].Objective)
	}
	r := Report{
		Iterations: len(result.Trace), Stop: result.Stop, Converged: result.Stop.Converged(),
		Loss: j.units.loss(loss), Objective: j.units.loss(loss + penalty),
		MissingEntries: j.data.Missing(), Shares: shares(components), Warnings: slices.Clone(j.warnings),
		Solver: j.Solver, Precision: 8 * pass.Size[T](), Backend: p.Kernels.Backend(), Trace: result.Trace,
	}
	if j.data.SumSquares > 0 {
		r.RelativeError = math.Sqrt(2 * squaredError / j.data.SumSquares)
	}
	if j.Weights != nil || j.Sigma != nil {
		r.Q, r.ExpectedQ = j.units.squares(2*squaredError), float64(j.data.Count-j.freeEntries())
	}
	if !j.oneSided() {
		r.Spare = spare(p, components)
	}
	if warning := j.penaltyWarning(components); warning != "" {
		r.Warnings = append(r.Warnings, warning)
	}
	r.Seconds = time.Since(j.began).Seconds()
	return r
}

// measure returns the loss and half the squared error, given the solver's figure
// for the loss, which is NaN if it took no step.
func (j *job[T]) measure(p *solvers.Problem[T], figure float64) (loss, squaredError float64) {
	if j.data.SumSquares == 0 && (j.FrozenW == nil || j.FrozenH == nil) { // V and WH are zero
		return 0, 0
	}
	if j.Loss != Frobenius {
		if !(figure > 0) || j.penalty.Any() {
			figure = pass.NewDivergence(p.Machine, j.data, p.X, j.Loss.Beta()).Loss()
		}
		return figure, pass.SquaredError(p.Machine, j.data, p.X)
	}
	// The solver's figure is a difference of sums about as large as ‖V‖².
	accuracy := max(1e-10, 100*pass.Epsilon[T]())
	if !(figure*accuracy > pass.Epsilon[T]()*j.data.SumSquares/2) {
		figure = pass.SquaredError(p.Machine, j.data, p.X)
	}
	return figure, figure
}

// freeEntries returns the number of entries of W and H that the fit may change.
func (j *job[T]) freeEntries() int64 {
	free := int64(j.rank) * int64(j.data.Len[pass.W]+j.data.Len[pass.H])
	for _, frozen := range j.frozen {
		known, _ := find(frozen.Known, denseLocator(false), isFinite)
		free -= known
	}
	return free
}

// spare lists the components that are zero to rounding, or parallel on either
// side to an earlier one.
func spare[T kernels.Float](p *solvers.Problem[T], components []component) (list []int) {
	grams := pass.Grams(p.Machine, p.Data, p.X)
	slack := math.Sqrt(pass.Epsilon[T]()) / 100
	parallel := func(a, b int) bool {
		return slices.ContainsFunc(grams[:], func(g kernels.Mat[T]) bool {
			lengths := math.Sqrt(float64(g.Row(a)[a])) * math.Sqrt(float64(g.Row(b)[b]))
			return lengths > 0 && float64(g.Row(a)[b]) >= (1-slack)*lengths
		})
	}
	for k, share := range shares(components) {
		repeats := func(earlier component) bool { return earlier.size > 0 && parallel(earlier.index, components[k].index) }
		if share <= slack || slices.ContainsFunc(components[:k], repeats) {
			list = append(list, k)
		}
	}
	return list
}

// penaltyWarning says if the penalty has wiped out components.
func (j *job[T]) penaltyWarning(components []component) string {
	wiped := 0
	for _, c := range components {
		if c.size <= 1e-6*j.data.Mean()*float64(j.data.Lines(pass.W))*float64(j.data.Len[pass.H]) {
			wiped++
		}
	}
	if !j.penalty.Any() || wiped == 0 || j.rates != nil && wiped < j.rank {
		return ""
	}
	return fmt.Sprintf("%d of %d components are zero under the penalty (L1 %g and L2 %g on W, L1 %g and L2 %g on H): lower it to keep them",
		wiped, j.rank, j.PenaltyW.L1, j.PenaltyW.L2, j.PenaltyH.L1, j.PenaltyH.L2)
}
