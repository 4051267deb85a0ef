package kernels

import (
	"fmt"
	"unsafe"
)

// Float is an element type that the kernels take.
type Float interface{ float32 | float64 }

// cacheLine is the alignment, in bytes, at which no vector straddles two lines.
const cacheLine = 64

// Mat is a row-major view of a matrix: entry (i, j) is Data[i*Stride+j].
type Mat[T Float] struct {
	Rows, Cols, Stride int
	Data               []T
}

// NewMat returns a zero matrix laid out as the kernels like it best: every row
// starts on a cache line, and rows do not compete for the same cache sets.
func NewMat[T Float](rows, cols int) Mat[T] {
	if rows < 0 || cols < 0 {
		panic(fmt.Sprintf("kernels: matrix of %d x %d, want sizes >= 0", rows, cols))
	}
	size := int(unsafe.Sizeof(T(0)))
	perLine := cacheLine / size
	lines := (cols + perLine - 1) / perLine
	if lines >= 16 {
		lines |= 1
	}
	stride := lines * perLine
	data := make([]T, rows*stride+perLine)
	skip := int(-uintptr(unsafe.Pointer(&data[0]))%cacheLine) / size
	return Mat[T]{rows, cols, stride, data[skip : skip+rows*stride]}
}

// Row returns row i, sharing its storage.
func (m Mat[T]) Row(i int) []T {
	if m.Cols == 0 {
		return nil
	}
	return m.Data[i*m.Stride:][:m.Cols:m.Cols]
}

// View returns the rows x cols block whose first entry is (i, j), sharing its
// storage. It panics if the block does not lie inside m.
func (m Mat[T]) View(i, j, rows, cols int) Mat[T] {
	if i|j|rows|cols < 0 || rows > m.Rows-i || cols > m.Cols-j {
		panic(fmt.Sprintf("kernels: view of %d x %d at (%d, %d) in a matrix of %d x %d", rows, cols, i, j, m.Rows, m.Cols))
	}
	if rows == 0 || cols == 0 {
		return Mat[T]{Rows: rows, Cols: cols, Stride: m.Stride}
	}
	return Mat[T]{rows, cols, m.Stride, m.Data[i*m.Stride+j:]}
}

// RowRange returns the view of rows lo to hi-1.
func (m Mat[T]) RowRange(lo, hi int) Mat[T] { return m.View(lo, 0, hi-lo, m.Cols) }

// ColRange returns the view of columns lo to hi-1.
func (m Mat[T]) ColRange(lo, hi int) Mat[T] { return m.View(0, lo, m.Rows, hi-lo) }

// CopyFrom copies src, which must have the shape of m, into m.
func (m Mat[T]) CopyFrom(src Mat[T]) {
	if m.Rows != src.Rows || m.Cols != src.Cols {
		panic(fmt.Sprintf("kernels: copy of %d x %d into %d x %d", src.Rows, src.Cols, m.Rows, m.Cols))
	}
	for i := range m.Rows {
		copyRow(m.Row(i), src.Row(i))
	}
}

// Clone returns a copy of m in the layout of [NewMat].
func (m Mat[T]) Clone() Mat[T] {
	c := NewMat[T](m.Rows, m.Cols)
	c.CopyFrom(m)
	return c
}

// Clear sets every entry to zero.
func (m Mat[T]) Clear() {
	for i := range m.Rows {
		clearRow(m.Row(i))
	}
}

// CSR is a view of a sparse matrix in compressed rows. Row i holds the entries
// e from Ptr[i]-Ptr[0] to Ptr[i+1]-Ptr[0]-1, each with column Index[e] and
// value Values[e]. As offsets count from Ptr[0], a range of rows shares Ptr
// with its parent and can be given other Values.
//
// The kernels check each offset and index as they use it.
type CSR[T Float] struct {
	Rows, Cols int
	Ptr        []int
	Index      []int32
	Values     []T
}

// RowRange returns the view of rows lo to hi-1.
func (a CSR[T]) RowRange(lo, hi int) CSR[T] {
	first, end := a.Ptr[lo]-a.Ptr[0], a.Ptr[hi]-a.Ptr[0]
	return CSR[T]{hi - lo, a.Cols, a.Ptr[lo : hi+1], a.Index[first:end], a.Values[first:end]}
}

// Row returns the columns and values of row i, sharing their storage.
func (a CSR[T]) Row(i int) ([]int32, []T) {
	first, end := a.Ptr[i]-a.Ptr[0], a.Ptr[i+1]-a.Ptr[0]
	return a.Index[first:end], a.Values[first:end]
}
