package harness

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// Batches cuts v into copies of at most size columns. Each is stored by
// columns, so that a sample is in one piece, and is as sparse and precise as v.
func Batches(v mat.Matrix, size int) ([]mat.Matrix, error) {
	if matrix.IsFloat32(v) {
		return batches[float32](v, size)
	}
	return batches[float64](v, size)
}

func batches[T kernels.Float](v mat.Matrix, size int) (all []mat.Matrix, err error) {
	m, n := v.Dims()
	sparse, isSparse := v.(mat.NonZeroDoer)
	if !isSparse {
		columns, _ := matrix.AsDense[T](mat.DenseCopyOf(v.T())).Lines()
		for lo := 0; lo < n; lo += size {
			all = append(all, matrix.FromLines(columns.RowRange(lo, min(lo+size, n)), true))
		}
		return all, nil
	}
	rows, values := make([][]int32, n), make([][]T, n)
	sparse.DoNonZero(func(i, j int, x float64) { rows[j], values[j] = append(rows[j], int32(i)), append(values[j], T(x)) })
	for lo := 0; lo < n; lo += size {
		hi, ptr := min(lo+size, n), []int{0}
		for j, column := range rows[lo:hi] {
			ptr = append(ptr, ptr[j]+len(column))
		}
		batch, err := matrix.NewCSC(m, hi-lo, ptr, slices.Concat(rows[lo:hi]...), slices.Concat(values[lo:hi]...))
		if err != nil {
			return nil, err
		}
		all = append(all, batch)
	}
	return all, nil
}
