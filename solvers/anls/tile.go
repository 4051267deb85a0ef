package anls

import (
	"math"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// A tile is one worker's copy of a block. Its matrices are slices whose rows
// are padded with zeros, so that one call of a vector kernel covers a matrix.
type tile[T kernels.Float] struct {
	*Rule[T]
	rank, cols, stride int

	x, b        []T
	ones, spare []T
	buffers     []*[]T

	// solve improves x, and counts the steps and failures of all columns.
	solve func() (steps, unsolved int)
}

// padded rounds a number of columns up to whole vectors. Long rows get an odd
// number of them, or the entries of a column would compete for one cache set.
func padded(cols int) int {
	vectors := (cols + 15) / 16
	if vectors >= 8 {
		vectors |= 1
	}
	return 16 * vectors
}

func newTile[T kernels.Float](r *Rule[T]) *tile[T] {
	t := &tile[T]{Rule: r, rank: len(r.scales)}
	t.allocate(&t.x, &t.b, &t.ones, &t.spare)
	pass.Fill(t.ones, 1)
	if r.method.Exact() {
		t.solve = newPivoter(t).solve
	} else {
		t.solve = newDescent(t).solve
	}
	return t
}

// allocate makes matrices that follow the size of the tile.
func (t *tile[T]) allocate(buffers ...*[]T) {
	all := kernels.NewMat[T](len(buffers), t.rank*t.width)
	for i, buffer := range buffers {
		*buffer = all.Row(i)
	}
	t.buffers = append(t.buffers, buffers...)
}

// resize sets the number of columns, and clears x and b.
func (t *tile[T]) resize(cols int) {
	t.cols, t.stride = cols, padded(cols)
	for _, buffer := range t.buffers {
		*buffer = (*buffer)[:t.rank*t.stride]
	}
	clear(t.x)
	clear(t.b)
}

// mat returns the matrix that a buffer holds, without its padding.
func (t *tile[T]) mat(buffer []T) kernels.Mat[T] {
	return kernels.Mat[T]{Rows: t.rank, Cols: t.cols, Stride: t.stride, Data: buffer}
}

// timesQ computes dst ∘= Q·src.
func (t *tile[T]) timesQ(dst, src []T, mode kernels.Mode) {
	to, from := t.mat(dst), t.mat(src)
	to.Cols, from.Cols = t.stride, t.stride
	t.Kernels.Mul(to, t.q, from, mode)
}

// downhill sets dst to the negative gradient at x, which is B - QX.
func (t *tile[T]) downhill(dst, x []T) {
	copy(dst, t.b)
	t.timesQ(dst, x, kernels.Subtract)
}

// clamp sets x = max(x, 0).
func (t *tile[T]) clamp(x []T) { t.Kernels.MulAtLeast(x, t.ones[:len(x)], 0) }

// keepWhere zeroes x wherever by, which is not negative, is zero.
func (t *tile[T]) keepWhere(x, by []T) { t.Kernels.MulRatio(x, by, by, pass.Tiny[T]()) }

// product computes dst ∘= a*b, entry by entry.
func (t *tile[T]) product(dst, a, b []T, mode kernels.Mode) {
	t.Kernels.DotColumns(dst, pass.RowOf(a), pass.RowOf(b), mode)
}

// removeFrozen moves the known entries' part of QX into B. It then sets them to
// zero, where a negative entry of B holds them, given that Q >= 0.
func (t *tile[T]) removeFrozen(frozen *solvers.Frozen[T], lo int) {
	count := frozen.Known.Rows
	x, b, known := t.mat(t.x), t.mat(t.b), t.mat(t.spare).RowRange(0, count)
	known.Clear()
	for k := range count {
		for j := range t.cols {
			if frozen.Has(k, lo+j) {
				known.Row(k)[j], x.Row(k)[j] = x.Row(k)[j], 0
			}
		}
	}
	t.Kernels.Mul(b, t.q.ColRange(0, count), known, kernels.Subtract)
	negative := T(-math.Sqrt(float64(pass.Tiny[T]())))
	for k := range count {
		for j := range t.cols {
			if frozen.Has(k, lo+j) {
				b.Row(k)[j] = negative
			}
		}
	}
}
