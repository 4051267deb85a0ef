package pass

import (
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/kernels"
)

// bothWays returns lines at index major, and its transpose at the other.
func bothWays[T kernels.Float](pool *parallel.Pool, lines kernels.CSR[T], major Side) (both [2]kernels.CSR[T]) {
	both[major], both[major.Other()] = lines, transpose(pool, lines)
	return both
}

// transpose is a counting sort by column. Each worker counts and then places a
// range of rows; the result is the same for any number of ranges.
func transpose[T kernels.Float](pool *parallel.Pool, a kernels.CSR[T]) kernels.CSR[T] {
	stored := len(a.Index)
	parts := max(1, min(pool.Threads(), stored/(a.Cols+1), stored/20_000))
	bounds := parallel.Balanced(a.Rows, parts, 1, func(i int) float64 { return float64(a.Ptr[i] - a.Ptr[0]) })
	t := kernels.CSR[T]{Rows: a.Cols, Cols: a.Rows, Ptr: make([]int, a.Cols+1)}
	next := make([][]int, parts)
	pool.Run(parts, func(_, part int) {
		// Clearing new memory takes as long as counting, so workers share that too.
		if part == 0 {
			t.Values = memory.Make[T](stored)
		}
		if part == parts-1 {
			t.Index = memory.Make[int32](stored)
		}
		counts := make([]int, a.Cols)
		for _, j := range a.RowRange(bounds[part], bounds[part+1]).Index {
			counts[j]++
		}
		next[part] = counts
	})
	// A range of rows starts, within each column, where the earlier ones end.
	pool.For(a.Cols, 16*float64(parts), func(_, lo, hi int) {
		for _, counts := range next {
			for j := lo; j < hi; j++ {
				counts[j], t.Ptr[j+1] = t.Ptr[j+1], t.Ptr[j+1]+counts[j]
			}
		}
	})
	for j := range a.Cols {
		t.Ptr[j+1] += t.Ptr[j]
	}
	pool.Run(parts, func(_, part int) {
		for j := range a.Cols {
			next[part][j] += t.Ptr[j]
		}
		for i := bounds[part]; i < bounds[part+1]; i++ {
			index, values := a.Row(i)
			appendRow(t.Index, t.Values, next[part], int32(i), index, values)
		}
	})
	return t
}

// appendRow appends the entries of one row to their columns.
func appendRow[T kernels.Float](outIndex []int32, outValues []T, next []int, row int32, index []int32, values []T) {
	outValues, values = outValues[:len(outIndex)], values[:len(index)]
	for e, j := range index {
		at := next[j]
		next[j]++
		outIndex[at], outValues[at] = row, values[e]
	}
}
