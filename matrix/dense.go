package matrix

import (
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/kernels"
)

// Dense is a matrix that stores every entry, by rows or by columns.
type Dense[T kernels.Float] struct {
	lines     kernels.Mat[T]
	byColumns bool
}

// RowMajor returns the matrix whose entry (i, j) is data[i*cols+j].
func RowMajor[T kernels.Float](rows, cols int, data []T) (*Dense[T], error) {
	return newDense(rows, cols, data, false)
}

// ColMajor returns the matrix whose entry (i, j) is data[j*rows+i].
func ColMajor[T kernels.Float](rows, cols int, data []T) (*Dense[T], error) {
	return newDense(rows, cols, data, true)
}

func newDense[T kernels.Float](rows, cols int, data []T, byColumns bool) (*Dense[T], error) {
	if rows < 0 || cols < 0 || (cols > 0 && rows > len(data)/cols) || rows*cols != len(data) {
		return nil, invalid("%d values for %d x %d entries", len(data), rows, cols)
	}
	lines, length := swapIf(byColumns, rows, cols)
	return FromLines(kernels.Mat[T]{Rows: lines, Cols: length, Stride: length, Data: data}, byColumns), nil
}

// FromLines returns the matrix whose rows, or columns if byColumns is set, are
// the rows of lines.
func FromLines[T kernels.Float](lines kernels.Mat[T], byColumns bool) *Dense[T] {
	return &Dense[T]{lines, byColumns}
}

// Lines returns the storage of d: its rows, or its columns if byColumns is set.
func (d *Dense[T]) Lines() (lines kernels.Mat[T], byColumns bool) { return d.lines, d.byColumns }

// Dims returns the numbers of rows and columns.
func (d *Dense[T]) Dims() (rows, cols int) { return swapIf(d.byColumns, d.lines.Rows, d.lines.Cols) }

// At returns entry (i, j).
func (d *Dense[T]) At(i, j int) float64 {
	checkIndex(d, i, j)
	i, j = swapIf(d.byColumns, i, j)
	return float64(d.lines.Data[i*d.lines.Stride+j])
}

// T returns the transpose, a *Dense that shares the storage of d.
func (d *Dense[T]) T() mat.Matrix { return &Dense[T]{d.lines, !d.byColumns} }
