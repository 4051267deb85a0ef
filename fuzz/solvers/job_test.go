package solvers

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/fittest"
	"github.com/nmf/nmf/internal/reference"
)

// A job is a small fit with awkward data and options.
type job struct {
	config fittest.Config
	v      *mat.Dense
	rank   int
	opts   nmf.Options
}

// GoString shows a failing job.
func (j job) GoString() string {
	return fmt.Sprintf("%v, rank %d, options %+v, V =\n%v", j.config, j.rank, j.opts, mat.Formatted(j.v))
}

// A chooser returns a number from 0 to n-1, for n up to 256.
type chooser func(n int) int

// fromBytes reads the choices from data, over and over.
func fromBytes(data []byte) chooser {
	next := 0
	return func(n int) int {
		if len(data) == 0 {
			return 0
		}
		next++
		return int(data[(next-1)%len(data)]) % n
	}
}

func oneOf[T any](choose chooser, values ...T) T { return values[choose(len(values))] }

// plainJob returns a valid job without weights, penalties or frozen values.
func plainJob(choose chooser) job {
	j := job{config: oneOf(choose, fittest.Configs()...), rank: 1 + choose(9)}
	j.opts = nmf.Options{Init: oneOf(choose, fittest.Inits...), Seed: uint64(choose(4)), MaxIter: 1 + choose(25), Tol: oneOf(choose, 0, nmf.NoTol), Threads: 1}
	m, n := 1+choose(20), 1+choose(20)
	scale, spread, zeros := oneOf(choose, 1, 1e-20, 1e20, 255), oneOf(choose, 0., 1, 4, 12), oneOf(choose, 0, 64, 230)
	j.v = reference.Fill(m, n, func(_, _ int) float64 {
		level := choose(256)
		if level < zeros && j.config.TakesZeros() {
			return 0
		}
		return scale * math.Exp(spread*float64(level%32-16)/16)
	})
	return j
}

// richJob returns a valid job with any of the options that change the objective.
func richJob(choose chooser) job {
	extras := choose(64) * choose(2)
	j := plainJob(choose)
	m, n := j.v.Dims()
	fill := func(m, n int, values ...float64) *mat.Dense {
		return reference.Fill(m, n, func(_, _ int) float64 { return oneOf(choose, values...) })
	}
	observedFirst := func(mask *mat.Dense) *mat.Dense { // a V with no observed entry is refused
		mask.Set(0, 0, 1)
		return mask
	}
	penalty := func() nmf.Penalty { return nmf.Penalty{L1: oneOf(choose, 0, 0.01, 1), L2: oneOf(choose, 0.01, 0, 1)} }
	if extras&1 != 0 {
		j.opts.PenaltyW = penalty()
	}
	if extras&2 != 0 {
		j.opts.PenaltyH = penalty()
	}
	if extras&4 != 0 && j.config.TakesWeights() {
		j.opts.Weights = observedFirst(fill(m, n, 1, 0, 0.01, 30))
	}
	if extras&8 != 0 && j.config.TakesWeights() {
		j.opts.Missing = nmf.MissingNaN
		j.v.MulElem(j.v, observedFirst(fill(m, n, 1, 1, 1, math.NaN())))
	}
	if extras&16 != 0 {
		j.opts.FrozenW = fill(m, 1+choose(j.rank), 1, math.NaN(), 0.125, 3)
	}
	if extras&32 != 0 {
		j.opts.Restarts = 2
	}
	return j
}

// check fails unless the job gives a valid fit, with a loss that matches its
// factors and that never rose under a textbook solver.
func (j job) check(t fittest.T) *nmf.Model {
	t.Helper()
	model := j.config.Fit(t, j.v, j.rank, j.opts)
	if j.config.IsMonotone() {
		j.config.CheckDescent(t, j.v, j.opts, model)
	}
	return model
}
