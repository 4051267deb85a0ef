package nmf

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/kernels"
)

const (
	// DefaultMaxIter is the iteration limit where [Options.MaxIter] is 0.
	DefaultMaxIter = 1000

	// DefaultTol is the tolerance where [Options.Tol] is 0.
	DefaultTol = 1e-4

	// DefaultTransformTol replaces [DefaultTol] where a whole factor is frozen
	// under the Frobenius loss, as iterations then need no pass over V. One
	// that gains under a hundredth of it also ends such a fit.
	DefaultTransformTol = 1e-6

	// NoTol, as [Options.Tol], runs every iteration up to the limit.
	NoTol = -1.0

	// MaxRank is the largest rank that [Fit] takes.
	MaxRank = 1 << 14

	// MaxRestarts is the largest [Options.Restarts].
	MaxRestarts = 1 << 20

	// MaxThreads is the largest [Options.Threads].
	MaxThreads = 1 << 12
)

// Options adjust a fit. The zero value is a good default. The matrices in it
// are only read.
type Options struct {
	Loss   Loss
	Solver Solver
	Init   Init

	// Structure selects a structured model, such as local or graph-regularized NMF.
	Structure Structure

	// W0 (m×r) and H0 (r×n) are starting factors, in place of Init. If only
	// one is given, the other starts as a fit to it. Components keep their
	// order.
	W0, H0 mat.Matrix

	// FrozenW (m×k) and FrozenH (k×n) hold known values for the first k <= r
	// components. The fit keeps each of them bit for bit, except for NaN,
	// which marks an entry as free. Components keep their order.
	FrozenW, FrozenH mat.Matrix

	// PenaltyW and PenaltyH add penalties on the factors to the loss.
	PenaltyW, PenaltyH Penalty

	// RawPenalties takes the strengths in the units of V and holds neither
	// factor's scale, as scikit-learn does.
	RawPenalties bool

	// Weights multiplies each entry's loss; a weight of 0 marks it as missing.
	// Sigma gives uncertainties instead, for weights of 1/σ². Set at most one,
	// in the shape of V.
	Weights, Sigma mat.Matrix

	Missing   Missing
	Negatives Negatives

	// MaxIter limits the iterations. 0 means [DefaultMaxIter].
	MaxIter int

	// Tol ends the fit once the last five iterations together have lowered the
	// objective by less than this share of it. 0 means [DefaultTol]; see also
	// [NoTol].
	Tol float64

	// StopOnGradient ends the fit once the norm of the projected gradient has
	// fallen to Tol times its value at the start, in place of that test. Only
	// the least-squares solvers take it.
	StopOnGradient bool

	// Seed selects the random numbers of the start.
	Seed uint64

	// Restarts is the number of fits, of which the best is returned. The first
	// starts from Init and the others at random. 0 means 1.
	Restarts int

	// Threads limits the goroutines that work at once. 0 means GOMAXPROCS.
	Threads int

	// Precision is 32 or 64, the bits that the fit computes with. 0 means 32
	// for a float32 V and 64 for any other, where a large fit may then run its
	// early iterations in float32. A V of another precision is copied.
	Precision int

	// Backend selects the kernels. The zero value is the fastest for the CPU.
	Backend kernels.Backend

	// Progress, if set, is called after each iteration, by one goroutine at a time.
	Progress func(Progress)
}

// A Penalty gives the strengths of an L1 penalty, which makes a factor sparse,
// and an L2 penalty, which keeps it small. They are dimensionless: their effect
// does not change with the size or the scale of V. Useful values lie between
// 0.001 and 1. docs/objective.md gives the exact objective.
type Penalty struct {
	L1 float64 `json:"l1"`
	L2 float64 `json:"l2"`
}

// maxBeta bounds |β|. Beyond it powers of ordinary data overflow.
const maxBeta = 8

// check reports the first option that is invalid whatever V is.
func (o *Options) check(rank int) error {
	for _, limit := range []struct {
		name          string
		value, lo, hi float64
	}{
		{"rank", float64(rank), 1, MaxRank},
		{"beta", o.Loss.Beta(), -maxBeta, maxBeta},
		{"the iteration limit", float64(o.MaxIter), 0, math.MaxInt},
		{"the tolerance", o.Tol, NoTol, 1},
		{"the number of restarts", float64(o.Restarts), 0, MaxRestarts},
		{"the number of threads", float64(o.Threads), 0, MaxThreads},
		{"the L1 penalty on W", o.PenaltyW.L1, 0, math.MaxFloat64},
		{"the L2 penalty on W", o.PenaltyW.L2, 0, math.MaxFloat64},
		{"the L1 penalty on H", o.PenaltyH.L1, 0, math.MaxFloat64},
		{"the L2 penalty on H", o.PenaltyH.L2, 0, math.MaxFloat64},
	} {
		if !(limit.value >= limit.lo && limit.value <= limit.hi) {
			return errorf(ErrOption, "%s is %.10g, want a value from %.10g to %.10g", limit.name, limit.value, limit.lo, limit.hi)
		}
	}
	given := o.W0 != nil || o.H0 != nil
	switch {
	case !solverNames.Has(o.Solver) || !initNames.Has(o.Init) || !missingNames.Has(o.Missing) || !negativesNames.Has(o.Negatives):
		return errorf(ErrOption, "solver %v, init %v, missing %v, negatives %v: want one of the named values for each", o.Solver, o.Init, o.Missing, o.Negatives)
	case o.Precision != 0 && o.Precision != 32 && o.Precision != 64:
		return errorf(ErrOption, "precision is %d, want 32 or 64", o.Precision)
	case o.Loss != Frobenius && o.Solver != Auto && o.Solver != MU:
		return errorf(ErrOption, "solver %v takes only the frobenius loss, not %v: use auto or mu", o.Solver, o.Loss)
	case o.StopOnGradient && !o.Solver.isLeastSquares():
		return errorf(ErrOption, "solver %v cannot stop on the gradient: use pg, cg, qn, as or bpp", o.Solver)
	case o.Negatives == KeepNegatives && o.multiplicative():
		return errorf(ErrOption, "negative entries cannot be kept under loss %v with solver %v: use frobenius and auto, or clip them", o.Loss, o.Solver)
	case o.Weights != nil && o.Sigma != nil:
		return errorf(ErrOption, "both weights and uncertainties are given, want one")
	case given && o.Init != InitAuto:
		return errorf(ErrOption, "both starting factors and init %v are given, want one", o.Init)
	}
	return nil
}

// multiplicative reports whether the solver multiplies the factors, and so cannot move a zero.
func (o *Options) multiplicative() bool {
	return o.Solver == MU || o.Loss != Frobenius || o.Structure.Kind.multiplies()
}
