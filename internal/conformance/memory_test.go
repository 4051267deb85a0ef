package conformance

import (
	"math"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/fittest"
	"github.com/nmf/nmf/internal/reference"
)

// wantLittleMemory fails if a fit allocates more than a few copies of the
// factors for each restart, a sparse V's transpose and a constant.
func wantLittleMemory(t *testing.T, c config, v mat.Matrix, rank int, opts nmf.Options) float64 {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a large matrix")
	}
	stored := c.Store(v)
	opts.Threads = 2
	bytes := reference.Allocated(func() { must(nmf.Fit(t.Context(), stored, rank, c.Options(opts)))(t) })
	m, n := v.Dims()
	allowed := 20*8*(m+n)*rank*max(1, opts.Restarts) + 8<<20
	if sparse, ok := stored.(interface{ NNZ() int }); ok {
		allowed += 16 * sparse.NNZ()
	}
	wantAtMost(t, "the number of bytes allocated", bytes, float64(allowed))
	return bytes
}

func frobeniusOrKL(c config) bool { return c.IsFrobenius() || c.Loss == nmf.KL }

func TestMemoryOnHugeSparse(t *testing.T) {
	v := must(reference.Counts(reference.Rand(1), 100_000, 50_000, 5, 300_000))(t)
	fittest.EachAlone(t, func(t *testing.T, c config) {
		opts := nmf.Options{MaxIter: 1}
		if !c.IsAuto() {
			opts.Init = nmf.InitRandom // the SVD start is the same for all solvers
		}
		wantLittleMemory(t, c, v, 5, opts)
	}, config.IsSparse, frobeniusOrKL, func(c config) bool { return c.Precision == 64 })
}

func TestMemoryAtHighRank(t *testing.T) {
	rng := reference.Rand(1)
	v := reference.Fill(2000, 2000, func(_, _ int) float64 { return float64(rng.IntN(4) / 3) })
	fittest.EachAlone(t, func(t *testing.T, c config) {
		wantLittleMemory(t, c, v, 200, nmf.Options{Init: nmf.InitRandom, MaxIter: 1})
	}, config.IsSparse, func(c config) bool { return c.Loss == nmf.KL && c.Precision == 32 })
}

func TestMemoryOnLongSides(t *testing.T) {
	v := reference.Uniform(reference.Rand(1), 20, 100_000)
	fittest.EachAlone(t, func(t *testing.T, c config) {
		opts := nmf.Options{Restarts: 3, MaxIter: 1}
		wide, tall := wantLittleMemory(t, c, v, 3, opts), wantLittleMemory(t, c, v.T(), 3, opts)
		wantAtMost(t, "the ratio of the two shapes' memory", max(wide/tall, tall/wide), 2)
	}, config.IsAuto, frobeniusOrKL, func(c config) bool { return c.Storage == fittest.Rows && c.Precision == 64 })
}

func TestDenseInputIsNotCopied(t *testing.T) {
	v := reference.Uniform(reference.Rand(1), 1000, 900)
	fittest.EachAlone(t, func(t *testing.T, c config) {
		bytes := wantLittleMemory(t, c, v, 2, nmf.Options{MaxIter: 1})
		wantAtMost(t, "the number of bytes allocated", bytes, 0.5*1000*900*float64(c.Precision/8))
	}, config.IsAuto, config.IsDense)
}

func TestIterationsAllocateNothing(t *testing.T) {
	v := noisy(150, 70, 5)
	fittest.EachAlone(t, func(t *testing.T, c config) {
		for name, opts := range map[string]nmf.Options{
			"plain":     {},
			"penalized": {PenaltyH: nmf.Penalty{L1: 0.01}},
			"weighted":  {Weights: v},
		} {
			if opts.Weights != nil && !c.TakesWeights() {
				continue
			}
			// The runtime allocates now and then, so one clean stretch is enough.
			const stretch, stretches = 2, 5
			var stats runtime.MemStats
			var last uint64
			least := uint64(math.MaxUint64)
			opts.MaxIter, opts.Tol, opts.Init = stretch*(stretches+1), nmf.NoTol, nmf.InitRandom
			opts.Progress = func(p nmf.Progress) {
				if p.Iteration%stretch == 0 && least > 0 {
					runtime.ReadMemStats(&stats)
					if p.Iteration > 2*stretch {
						least = min(least, stats.Mallocs-last)
					}
					last = stats.Mallocs
				}
			}
			must(c.Try(v, 5, opts))(t)
			if least > 0 {
				t.Errorf("%s: %d iterations made %d allocations, want none", name, stretch, least)
			}
		}
	})
}
