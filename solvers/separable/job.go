package separable

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

const (
	// entryCost is the work of fetching one entry, in multiply-adds or their like.
	entryCost = 300

	// smallestScale is the size of entry below which squared errors underflow.
	smallestScale = 1e-153

	// workingCopies is the most matrices of (m+n)r entries that a method holds.
	workingCopies = 10
)

// A job is one call. Its first error stays in err, and from then on V reads as
// zeros, on which every method ends at once.
type job struct {
	pass.Machine[float64]
	ctx    context.Context
	opts   Options
	rank   int
	random *rand.Rand
	err    error

	given mat.Matrix
	v     *matrix.Oracle
	len   [2]int // m and n

	// negligible is the relative size at which a residual is rounding.
	negligible float64

	entries int64   // that were read
	largest float64 // among them

	// The error is measured on whole if V was loaded, and otherwise on sample.
	whole  stored
	sample *sample
}

// newJob checks the arguments. The caller closes the pool.
func newJob(ctx context.Context, v mat.Matrix, rank int, opts Options) (*job, error) {
	if v == nil {
		return nil, errorf(ErrOption, "the matrix is nil")
	}
	if err := opts.resolve(v, rank); err != nil {
		return nil, err
	}
	oracle := matrix.AsOracle(v)
	if oracle.Entry == nil {
		return nil, errorf(ErrOption, "the oracle has no Entry function")
	}
	m, n := v.Dims()
	bytes := 8 * workingCopies * (float64(m) + float64(n)) * float64(rank)
	if err := memory.Check(bytes, "rank %d of a %d x %d matrix", rank, m, n); err != nil {
		return nil, errorf(ErrRange, "%w", err)
	}
	machine, err := pass.NewMachine[float64](opts.Backend, opts.Threads)
	if err != nil {
		return nil, err
	}
	return &job{
		Machine: machine, ctx: ctx, opts: opts, rank: rank, random: rand.New(rand.NewPCG(opts.Seed, 0)),
		given: v, v: oracle, len: [2]int{m, n}, negligible: negligible(oracle.Float32),
	}, nil
}

func negligible(single bool) float64 {
	if single {
		return 16 * pass.Epsilon[float32]()
	}
	return 1e-12
}

func (j *job) fail(err error) {
	if j.err == nil {
		j.err = err
	}
}

// stopped reports whether the job has failed or been cancelled.
func (j *job) stopped() bool {
	j.fail(j.ctx.Err())
	return j.err != nil
}

// lines returns rows of V for side W, or columns for side H, each as a row.
func (j *job) lines(side pass.Side, at []int) kernels.Mat[float64] {
	return j.read(kernels.NewMat[float64](len(at), j.len[side.Other()]), side, at)
}

// read is lines, into the first rows of dst.
func (j *job) read(dst kernels.Mat[float64], side pass.Side, at []int) kernels.Mat[float64] {
	dst = dst.RowRange(0, len(at))
	if !j.stopped() {
		j.fetch(dst, side, at)
	}
	for k, line := range at {
		j.account(dst.Row(k), func(e int) (row, col int) {
			if side == pass.H {
				return e, line
			}
			return line, e
		})
	}
	if j.err != nil {
		dst.Clear()
	}
	return dst
}

func (j *job) fetch(dst kernels.Mat[float64], side pass.Side, at []int) {
	if whole := [2]func([]float64, int){j.v.Row, j.v.Col}[side]; whole != nil {
		j.Pool.For(len(at), 20*float64(dst.Cols), func(_, lo, hi int) {
			for k := lo; k < hi && j.ctx.Err() == nil; k++ {
				whole(dst.Row(k), at[k])
			}
		})
		return
	}
	// The lines advance together, so that they share what the oracle has in cache.
	const stretch = 64
	entry := j.v.Entry
	j.Pool.For(dst.Cols, entryCost*float64(len(at)), func(_, lo, hi int) {
		for ; lo < hi && j.ctx.Err() == nil; lo += stretch {
			for k, line := range at {
				part := dst.Row(k)[lo:min(lo+stretch, hi)]
				for e := range part {
					if side == pass.H {
						part[e] = entry(lo+e, line)
					} else {
						part[e] = entry(line, lo+e)
					}
				}
			}
		}
	})
}

// account counts and checks values that were read.
func (j *job) account(values []float64, position func(e int) (row, col int)) {
	if j.whole == nil {
		j.entries += int64(len(values))
	}
	s := j.Kernels.Summarize(values)
	if size := max(s.Max, -s.Min); !math.IsNaN(s.Sum) && !math.IsInf(size, 1) {
		j.largest = max(j.largest, size)
	} else if e := slices.IndexFunc(values, func(v float64) bool { return math.IsNaN(v - v) }); e >= 0 {
		row, col := position(e)
		j.fail(&EntryError{row, col, values[e]})
	}
}
