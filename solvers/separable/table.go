package separable

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// stored is a [table] of either precision.
type stored interface {
	moments() (sums, squares []float64)
	weights(scaling Scaling) []float64
	pickWeighted(rank int, weights ...[]float64) [][]int
	refit(columns []int) (kept []int, h kernels.Mat[float64])
	alternate(iterations int, seed uint64) [2]kernels.Mat[float64]
	measure(x [2]kernels.Mat[float64]) misfit
}

// A table is a matrix in memory, dense or sparse: V itself, or a stand-in with
// fewer rows or columns. Its methods return early once ctx has ended.
type table[T kernels.Float] struct {
	pass.Machine[T]
	ctx           context.Context
	data          *pass.Data[T]
	negligible    float64
	sums, squares []float64 // by column
	walks         []walk[T] // the latest
}

func newTable[T kernels.Float](ctx context.Context, m pass.Machine[T], d *pass.Data[T], negligible float64) *table[T] {
	t := &table[T]{Machine: m, ctx: ctx, data: d, negligible: negligible}
	t.sums, t.squares = m.ColumnMoments(d)
	return t
}

// tableOf returns the table whose lines of side major are the rows of lines.
func (j *job) tableOf(lines kernels.Mat[float64], major pass.Side) *table[float64] {
	return newTable(j.ctx, j.Machine, pass.NewDense(lines, major, kernels.Summary{}), j.negligible)
}

func (t *table[T]) moments() (sums, squares []float64) { return t.sums, t.squares }

func (t *table[T]) measure(x [2]kernels.Mat[float64]) misfit {
	if x[pass.W].Rows == 0 {
		return misfit{t.data.SumSquares, t.data.SumSquares}
	}
	loss := pass.SignedSquaredError(t.Machine, t.data, [2]kernels.Mat[T]{as[T](x[pass.W]), as[T](x[pass.H])})
	return misfit{2 * loss, t.data.SumSquares}
}

// load makes all of V available as j.whole, and reports whether the job goes
// on. A dense or sparse V stays where it is, and any other is copied.
func (j *job) load() bool {
	if j.whole != nil || j.stopped() {
		return !j.stopped()
	}
	m, n := j.len[pass.W], j.len[pass.H]
	v := j.given
	if matrix.IsOracle(v) {
		if err := memory.Check(8*float64(m)*float64(n), "method %v on a %d x %d oracle", j.opts.Method, m, n); err != nil {
			j.fail(errorf(ErrRange, "%w", err))
			return false
		}
		side := pass.W
		if j.v.Row == nil && j.v.Col != nil {
			side = pass.H
		}
		v = matrix.FromLines(j.lines(side, indices(j.len[side])), side == pass.H)
		single := j.v.Float32
		j.v = matrix.AsOracle(v)
		j.v.Float32 = single
	}
	load := loadAs[float64]
	if matrix.IsFloat32(v) {
		load = loadAs[float32]
	}
	whole, err := load(j, v)
	if j.fail(err); j.stopped() {
		return false
	}
	j.whole, j.entries = whole, int64(m)*int64(n)
	sums, squares := whole.moments()
	for column, square := range squares {
		if j.largest = max(j.largest, math.Abs(sums[column])/float64(m)); !(square <= math.MaxFloat64) {
			j.lines(pass.H, []int{column}) // names any bad entry
			j.fail(errorf(ErrRange, "the squares of column %d overflow, want entries below 1e150: scale V", column))
			break
		}
	}
	return !j.stopped()
}

func loadAs[T kernels.Float](j *job, v mat.Matrix) (stored, error) {
	m := j.As[T]()
	d, err := pass.NewUnchecked(m, v)
	if err != nil {
		return nil, err
	}
	t := newTable(j.ctx, m, d, j.negligible)
	d.Sum, d.SumSquares = j.Kernels.Summarize(t.sums).Sum, j.Kernels.Summarize(t.squares).Sum
	return t, nil
}
