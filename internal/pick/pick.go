// Package pick copies chosen rows or columns of a matrix.
package pick

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// Rows returns a copy, stored like v, whose row i is row from[i] of v, or empty
// where that is -1. A row may be picked many times.
func Rows(v mat.Matrix, from []int) (mat.Matrix, error) {
	switch sparse, narrow := matrix.IsSparse(v), matrix.IsFloat32(v); {
	case sparse && narrow:
		return sparseRows[float32](v, from)
	case sparse:
		return sparseRows[float64](v, from)
	case narrow:
		return DenseRows(matrix.AsDense[float32](v), from), nil
	}
	return DenseRows(matrix.AsDense[float64](v), from), nil
}

// Cols is [Rows] for columns.
func Cols(v mat.Matrix, from []int) (mat.Matrix, error) {
	picked, err := Rows(v.T(), from)
	if err != nil {
		return nil, err
	}
	return picked.T(), nil
}

// Items returns items[from[0]], items[from[1]] and so on, or nil if items is.
func Items[E any](items []E, from []int) (picked []E) {
	if items != nil {
		for _, at := range from {
			picked = append(picked, items[at])
		}
	}
	return picked
}

// DenseRows is [Rows] for a dense matrix.
func DenseRows[T kernels.Float](v *matrix.Dense[T], from []int) mat.Matrix {
	lines, byColumns := v.Lines()
	if !byColumns {
		picked := kernels.NewMat[T](len(from), lines.Cols)
		for i, at := range from {
			if at >= 0 {
				copy(picked.Row(i), lines.Row(at))
			}
		}
		return matrix.FromLines(picked, false)
	}
	picked := kernels.NewMat[T](lines.Rows, len(from))
	for j := range lines.Rows {
		dst, src := picked.Row(j), lines.Row(j)
		for i, at := range from {
			if at >= 0 {
				dst[i] = src[at]
			}
		}
	}
	return matrix.FromLines(picked, true)
}

func sparseRows[T kernels.Float](v mat.Matrix, from []int) (mat.Matrix, error) {
	s, err := matrix.AsSparse[T](v)
	if err != nil {
		return nil, err
	}
	lines, byColumns := s.Lines()
	if byColumns {
		return withinColumns(lines, from)
	}
	ptr := make([]int, len(from)+1)
	for i, at := range from {
		if ptr[i+1] = ptr[i]; at >= 0 {
			ptr[i+1] += lines.Ptr[at+1] - lines.Ptr[at]
		}
	}
	index, values := memory.Make[int32](ptr[len(from)])[:0], memory.Make[T](ptr[len(from)])[:0]
	for _, at := range from {
		if at >= 0 {
			rowIndex, rowValues := lines.Row(at)
			index, values = append(index, rowIndex...), append(values, rowValues...)
		}
	}
	return matrix.NewCSR(len(from), lines.Cols, ptr, index, values)
}

// withinColumns picks the rows of a matrix that is stored by columns.
func withinColumns[T kernels.Float](columns kernels.CSR[T], from []int) (mat.Matrix, error) {
	// The copies of old row i are first[i], next[first[i]] and so on, up to -1.
	first, next, copies := slices.Repeat([]int32{-1}, columns.Cols), make([]int32, len(from)), make([]int32, columns.Cols)
	for i, at := range slices.Backward(from) {
		if at >= 0 {
			first[at], next[i] = int32(i), first[at]
			copies[at]++
		}
	}
	count := 0
	for _, at := range columns.Index {
		count += int(copies[at])
	}
	ptr, index, values := make([]int, columns.Rows+1), memory.Make[int32](count)[:0], memory.Make[T](count)[:0]
	for j := range columns.Rows {
		oldIndex, oldValues := columns.Row(j)
		for e, at := range oldIndex {
			for i := first[at]; i >= 0; i = next[i] {
				index, values = append(index, i), append(values, oldValues[e])
			}
		}
		ptr[j+1] = len(index)
	}
	return matrix.NewCSC(len(from), columns.Rows, ptr, index, values)
}
