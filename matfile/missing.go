package matfile

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// markMissing turns the entries that equal code into NaN, if code is a number.
func (f *File) markMissing(code string) error {
	value, err := strconv.ParseFloat(strings.Replace(code, ",", ".", 1), 64)
	if err != nil {
		return nil // a text, which the table reader has seen to
	}
	mark := withMissing[float64]
	if matrix.IsFloat32(f.Matrix) {
		mark = withMissing[float32]
	}
	// Absent entries of a sparse matrix are zero too, and a mapping cannot change.
	if f.Format == "npy" || value == 0 && matrix.IsSparse(f.Matrix) {
		rows, cols := f.Matrix.Dims()
		if err := memory.Check(8*float64(rows)*float64(cols), "marking the missing values of a %d x %d matrix", rows, cols); err != nil {
			return err
		}
	}
	var marked int
	f.Matrix, marked = mark(f.Matrix, value, f.Format == "npy")
	f.note("%d entries equal to %s read as missing", marked, code)
	return nil
}

func withMissing[T kernels.Float](m mat.Matrix, code float64, shared bool) (mat.Matrix, int) {
	marked := 0
	mark := func(values []T) {
		for i, v := range values {
			if v == T(code) || v == T(float32(code)) { // the file may hold float32
				values[i] = T(math.NaN())
				marked++
			}
		}
	}
	if sparse, ok := m.(*matrix.Sparse[T]); ok && code != 0 {
		lines, _ := sparse.Lines()
		mark(lines.Values)
		return m, marked
	}
	lines, byColumns := matrix.AsDense[T](m).Lines()
	if shared {
		lines = lines.Clone()
	}
	for i := range lines.Rows {
		mark(lines.Row(i))
	}
	return matrix.FromLines(lines, byColumns), marked
}
