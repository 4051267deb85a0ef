package matrix

import (
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/kernels"
)

// untransposed strips gonum's transposing wrappers from m.
func untransposed(m mat.Matrix) (inner mat.Matrix, transposed bool) {
	for {
		wrapper, ok := m.(mat.Untransposer)
		if !ok {
			return m, transposed
		}
		m, transposed = wrapper.Untranspose(), !transposed
	}
}

// IsSparse reports whether m can list its non-zero entries without being a
// full array, as a [Sparse] and gonum's band matrices can.
func IsSparse(m mat.Matrix) bool {
	m, _ = untransposed(m)
	_, lists := m.(mat.NonZeroDoer)
	_, triangular := m.(mat.RawTriangular)
	return lists && !triangular
}

// IsFloat32 reports whether m stores its entries as float32.
func IsFloat32(m mat.Matrix) bool {
	m, _ = untransposed(m)
	switch m := m.(type) {
	case *Dense[float32], *Sparse[float32]:
		return true
	case *Oracle:
		return m.Float32
	}
	return false
}

// AsDense returns m as a [Dense] of T. It shares the storage of a Dense of T
// and, for float64, of a gonum dense matrix or its transpose. Any other matrix
// is copied.
func AsDense[T kernels.Float](m mat.Matrix) *Dense[T] {
	m, transposed := untransposed(m)
	switch m := m.(type) {
	case *Dense[float32]:
		return FromLines(convertLines[T](m.lines), m.byColumns != transposed)
	case *Dense[float64]:
		return FromLines(convertLines[T](m.lines), m.byColumns != transposed)
	case mat.RawMatrixer:
		raw := m.RawMatrix()
		lines := kernels.Mat[float64]{Rows: raw.Rows, Cols: raw.Cols, Stride: raw.Stride, Data: raw.Data}
		return FromLines(convertLines[T](lines), transposed)
	}
	lines := packed[T](m.Dims())
	if IsSparse(m) {
		m.(mat.NonZeroDoer).DoNonZero(func(i, j int, v float64) { lines.Row(i)[j] += T(v) })
	} else {
		for i := range lines.Rows {
			for j := range lines.Cols {
				lines.Row(i)[j] = T(m.At(i, j))
			}
		}
	}
	return FromLines(lines, transposed)
}

// AsSparse returns m as a [Sparse] of T. It shares the storage of a Sparse of
// T; of any other matrix it copies the entries that are not zero.
func AsSparse[T kernels.Float](m mat.Matrix) (*Sparse[T], error) {
	m, transposed := untransposed(m)
	switch m := m.(type) {
	case *Sparse[float32]:
		return convertSparse[T](m, transposed), nil
	case *Sparse[float64]:
		return convertSparse[T](m, transposed), nil
	}
	var row, col []int32
	var values []T
	add := func(i, j int, v float64) {
		row, col, values = append(row, int32(i)), append(col, int32(j)), append(values, T(v))
	}
	rows, cols := m.Dims()
	if IsSparse(m) {
		m.(mat.NonZeroDoer).DoNonZero(add)
	} else {
		for i := range rows {
			for j := range cols {
				if v := m.At(i, j); v != 0 {
					add(i, j, v)
				}
			}
		}
	}
	rows, cols = swapIf(transposed, rows, cols)
	row, col = swapIf(transposed, row, col)
	return NewCOO(rows, cols, row, col, values)
}

func packed[T kernels.Float](rows, cols int) kernels.Mat[T] {
	return kernels.Mat[T]{Rows: rows, Cols: cols, Stride: cols, Data: make([]T, rows*cols)}
}

func convertLines[T, S kernels.Float](lines kernels.Mat[S]) kernels.Mat[T] {
	if same, ok := any(lines).(kernels.Mat[T]); ok {
		return same
	}
	out := packed[T](lines.Rows, lines.Cols)
	for i := range lines.Rows {
		convert(out.Row(i), lines.Row(i))
	}
	return out
}

func convertSparse[T, S kernels.Float](s *Sparse[S], transposed bool) *Sparse[T] {
	a := s.lines
	values, ok := any(a.Values).([]T)
	if !ok {
		values = make([]T, len(a.Values))
		convert(values, a.Values)
	}
	lines := kernels.CSR[T]{Rows: a.Rows, Cols: a.Cols, Ptr: a.Ptr, Index: a.Index, Values: values}
	return &Sparse[T]{lines, s.byColumns != transposed}
}

func convert[T, S kernels.Float](dst []T, src []S) {
	for i, v := range src {
		dst[i] = T(v)
	}
}
