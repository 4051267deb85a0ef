package nmf

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// pickRows returns a copy, stored like v, whose row i is row from[i] of v, or
// empty where that is -1. No row is picked twice.
func pickRows(v mat.Matrix, from []int) (mat.Matrix, error) {
	switch sparse, narrow := matrix.IsSparse(v), matrix.IsFloat32(v); {
	case sparse && narrow:
		return pickSparse[float32](v, from)
	case sparse:
		return pickSparse[float64](v, from)
	case narrow:
		return pickDense(matrix.AsDense[float32](v), from), nil
	}
	return pickDense(matrix.AsDense[float64](v), from), nil
}

func pickDense[T kernels.Float](v *matrix.Dense[T], from []int) mat.Matrix {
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

func pickSparse[T kernels.Float](v mat.Matrix, from []int) (mat.Matrix, error) {
	s, err := matrix.AsSparse[T](v)
	if err != nil {
		return nil, err
	}
	rows, cols := s.Dims()
	to := slices.Repeat([]int32{-1}, rows)
	for i, at := range from {
		if at >= 0 {
			to[at] = int32(i)
		}
	}
	row, col, values := make([]int32, 0, s.NNZ()), make([]int32, 0, s.NNZ()), make([]T, 0, s.NNZ())
	s.DoNonZero(func(i, j int, x float64) {
		if to[i] >= 0 {
			row, col, values = append(row, to[i]), append(col, int32(j)), append(values, T(x))
		}
	})
	return matrix.NewCOO(len(from), cols, row, col, values)
}
