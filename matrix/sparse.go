package matrix

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/kernels"
)

// MaxSparseSide is the most rows, and the most columns, of a sparse matrix.
const MaxSparseSide = math.MaxInt32

// Sparse is a matrix that stores some of its entries, compressed by rows or by
// columns. The others are zero.
type Sparse[T kernels.Float] struct {
	lines     kernels.CSR[T] // indices rise strictly along each line
	byColumns bool
}

// NewCSR returns the matrix whose row i has values[e] in column index[e], for
// e from ptr[i] to ptr[i+1]-1. Entries may come in any order and repeats are
// summed; only then are the slices copied.
func NewCSR[T kernels.Float](rows, cols int, ptr []int, index []int32, values []T) (*Sparse[T], error) {
	return newCompressed(rows, cols, ptr, index, values, false)
}

// NewCSC is [NewCSR] with rows and columns exchanged: ptr delimits columns.
func NewCSC[T kernels.Float](rows, cols int, ptr []int, index []int32, values []T) (*Sparse[T], error) {
	return newCompressed(rows, cols, ptr, index, values, true)
}

// NewCOO returns the matrix with values[e] at (row[e], col[e]). Entries may
// come in any order, and repeats are summed.
func NewCOO[T kernels.Float](rows, cols int, row, col []int32, values []T) (*Sparse[T], error) {
	if err := checkSides(rows, cols); err != nil {
		return nil, err
	}
	if len(row) != len(values) || len(col) != len(values) {
		return nil, invalid("%d rows and %d columns for %d values", len(row), len(col), len(values))
	}
	byRows := slices.IsSorted(row)
	byColumns := !byRows && slices.IsSorted(col)
	line, index := swapIf(byColumns, row, col)
	lines, _ := swapIf(byColumns, rows, cols)
	ptr, sorted := make([]int, lines+1), byRows || byColumns
	for e := 0; e < len(line); {
		i, run := line[e], 1
		if i < 0 || int(i) >= lines {
			return nil, invalid("entry (%d, %d) lies outside %d x %d", row[e], col[e], rows, cols)
		}
		for sorted && e+2*run <= len(line) && line[e+2*run-1] == i {
			run *= 2
		}
		ptr[i+1], e = ptr[i+1]+run, e+run
	}
	for i := range lines {
		ptr[i+1] += ptr[i]
	}
	if !sorted {
		next, grouped, moved := slices.Clone(ptr), make([]int32, len(index)), make([]T, len(values))
		for e, i := range line {
			grouped[next[i]], moved[next[i]] = index[e], values[e]
			next[i]++
		}
		index, values = grouped, moved
	}
	return newCompressed(rows, cols, ptr, index, values, byColumns)
}

func checkSides(rows, cols int) error {
	if rows < 0 || cols < 0 || rows > MaxSparseSide || cols > MaxSparseSide {
		return invalid("size is %d x %d, want sides from 0 to %d", rows, cols, MaxSparseSide)
	}
	return nil
}

func newCompressed[T kernels.Float](rows, cols int, ptr []int, index []int32, values []T, byColumns bool) (*Sparse[T], error) {
	if err := checkSides(rows, cols); err != nil {
		return nil, err
	}
	lines, length := swapIf(byColumns, rows, cols)
	switch {
	case len(ptr)-1 != lines:
		return nil, invalid("%d offsets, want one more than %d", len(ptr), lines)
	case len(index) != len(values):
		return nil, invalid("%d indices for %d values", len(index), len(values))
	case ptr[0] != 0 || ptr[lines] != len(values) || !slices.IsSorted(ptr):
		return nil, invalid("offsets go from %d to %d, want them never to fall on the way from 0 to %d", ptr[0], ptr[lines], len(values))
	}
	stored := kernels.CSR[T]{Rows: lines, Cols: length, Ptr: ptr, Index: index, Values: values}
	ordered := true
	for i := range lines {
		last := int32(-1)
		for _, j := range index[ptr[i]:ptr[i+1]] {
			if uint32(j) >= uint32(length) {
				row, col := swapIf(byColumns, i, int(j))
				return nil, invalid("entry (%d, %d) lies outside %d x %d", row, col, rows, cols)
			}
			if j <= last {
				ordered = false
			}
			last = j
		}
	}
	if !ordered {
		stored = sortAndSum(stored)
	}
	return &Sparse[T]{stored, byColumns}, nil
}

// sortAndSum returns a copy of a with each row in order and free of repeats.
// Repeats are added in order of value, so their order in a changes no bit.
func sortAndSum[T kernels.Float](a kernels.CSR[T]) kernels.CSR[T] {
	type entry struct {
		index int32
		value T
	}
	out := kernels.CSR[T]{Rows: a.Rows, Cols: a.Cols, Ptr: make([]int, a.Rows+1),
		Index: make([]int32, 0, len(a.Index)), Values: make([]T, 0, len(a.Index))}
	var row []entry
	for i := range a.Rows {
		index, values := a.Row(i)
		row = row[:0]
		for e, j := range index {
			row = append(row, entry{j, values[e]})
		}
		slices.SortFunc(row, func(x, y entry) int {
			if x.index != y.index {
				return cmp.Compare(x.index, y.index)
			}
			return cmp.Compare(x.value, y.value)
		})
		for e, x := range row {
			if e > 0 && x.index == row[e-1].index {
				out.Values[len(out.Values)-1] += x.value
				continue
			}
			out.Index, out.Values = append(out.Index, x.index), append(out.Values, x.value)
		}
		out.Ptr[i+1] = len(out.Index)
	}
	return out
}

// Lines returns the storage of s: its rows, or its columns if byColumns is
// set. Indices rise strictly along each line.
func (s *Sparse[T]) Lines() (lines kernels.CSR[T], byColumns bool) { return s.lines, s.byColumns }

// Dims returns the numbers of rows and columns.
func (s *Sparse[T]) Dims() (rows, cols int) { return swapIf(s.byColumns, s.lines.Rows, s.lines.Cols) }

// NNZ returns the number of stored entries.
func (s *Sparse[T]) NNZ() int { return len(s.lines.Values) }

// At returns entry (i, j).
func (s *Sparse[T]) At(i, j int) float64 {
	checkIndex(s, i, j)
	i, j = swapIf(s.byColumns, i, j)
	index, values := s.lines.Row(i)
	if e, found := slices.BinarySearch(index, int32(j)); found {
		return float64(values[e])
	}
	return 0
}

// T returns the transpose, a *Sparse that shares the storage of s.
func (s *Sparse[T]) T() mat.Matrix { return &Sparse[T]{s.lines, !s.byColumns} }

// DoNonZero calls fn for each stored entry, stored zeros included.
func (s *Sparse[T]) DoNonZero(fn func(i, j int, v float64)) {
	for line := range s.lines.Rows {
		index, values := s.lines.Row(line)
		for e, at := range index {
			i, j := swapIf(s.byColumns, line, int(at))
			fn(i, j, float64(values[e]))
		}
	}
}
