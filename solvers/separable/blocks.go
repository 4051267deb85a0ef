package separable

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// blockCols is the width at which r rows of a factor stay in cache.
const blockCols = 1024

// eachBlock calls visit on all cores for ranges that cover the columns of a.
// Range number i starts at i·blockCols.
func (j *job) eachBlock(a kernels.Mat[float64], visit func(worker, lo, hi int)) {
	j.Pool.For((a.Cols+blockCols-1)/blockCols, 16*blockCols*float64(a.Rows+4), func(worker, first, end int) {
		for lo := first * blockCols; lo < min(end*blockCols, a.Cols); lo += blockCols {
			visit(worker, lo, min(lo+blockCols, a.Cols))
		}
	})
}

// A peak is the entry of a matrix that is largest in magnitude.
type peak struct {
	row, col int
	size     float64
}

// peakAfter calls update, if it is not nil, on each block of columns of a, and
// finds the peak while the block is in cache. Without one, size is 0.
func (j *job) peakAfter(a kernels.Mat[float64], update func(worker, lo, hi int)) (top peak) {
	peaks := make([]peak, (a.Cols+blockCols-1)/blockCols)
	j.eachBlock(a, func(worker, lo, hi int) {
		if update != nil {
			update(worker, lo, hi)
		}
		var best peak
		for k := range a.Rows {
			if s := j.Kernels.Summarize(a.Row(k)[lo:hi]); max(s.Max, -s.Min) > best.size {
				best = peak{k, lo, max(s.Max, -s.Min)}
			}
		}
		peaks[lo/blockCols] = best
	})
	for _, p := range peaks {
		if p.size > top.size {
			top = p
		}
	}
	if top.size > 0 {
		top.col += slices.IndexFunc(a.Row(top.row)[top.col:], func(v float64) bool { return math.Abs(v) == top.size })
	}
	return top
}

// mul sets c to ab, for a small a and a long b.
func (j *job) mul(c, a, b kernels.Mat[float64]) kernels.Mat[float64] {
	j.eachBlock(b, func(_, lo, hi int) { j.Kernels.Mul(c.ColRange(lo, hi), a, b.ColRange(lo, hi), kernels.Store) })
	return c
}

// dense returns a factor, with zero rows added up to rank, or its transpose.
// The result may share the storage of x.
func (j *job) dense(x kernels.Mat[float64], rank int, transpose bool) *mat.Dense {
	if transpose {
		out := packed[float64](x.Cols, rank)
		j.eachBlock(x, func(_, lo, hi int) { j.Kernels.Transpose(out.View(lo, 0, hi-lo, x.Rows), x.ColRange(lo, hi)) })
		return mat.NewDense(out.Rows, out.Cols, out.Data)
	}
	if x.Stride != x.Cols || len(x.Data) != rank*x.Cols || x.Rows != rank {
		out := packed[float64](rank, x.Cols)
		out.RowRange(0, x.Rows).CopyFrom(x)
		x = out
	}
	return mat.NewDense(x.Rows, x.Cols, x.Data)
}

// packed returns a zero matrix with no gaps between its rows, as gonum has them.
func packed[T kernels.Float](rows, cols int) kernels.Mat[T] {
	return kernels.Mat[T]{Rows: rows, Cols: cols, Stride: cols, Data: make([]T, rows*cols)}
}

// rowsOf returns a copy of a.
func rowsOf(a mat.Matrix) kernels.Mat[float64] {
	lines, _ := matrix.AsDense[float64](mat.DenseCopyOf(a)).Lines()
	return lines
}

// as returns x with elements of type T, and copies it only if they are not.
func as[T, S kernels.Float](x kernels.Mat[S]) kernels.Mat[T] {
	lines, _ := matrix.AsDense[T](matrix.FromLines(x, false)).Lines()
	return lines
}

// gather returns the given columns of a.
func gather(a kernels.Mat[float64], columns []int) kernels.Mat[float64] {
	out := packed[float64](a.Rows, len(columns))
	for k := range a.Rows {
		for l, column := range columns {
			out.Row(k)[l] = a.Row(k)[column]
		}
	}
	return out
}
