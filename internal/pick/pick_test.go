package pick

import (
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/matrix"
)

func TestRowsInEveryStorage(t *testing.T) {
	v := mat.NewDense(3, 2, []float64{1, 0, 2, 3, 0, 4})
	want := mat.NewDense(4, 2, []float64{0, 4, 0, 0, 1, 0, 0, 4})
	turned := mat.DenseCopyOf(v.T())
	byRows, _ := matrix.AsSparse[float32](v)
	byColumns, _ := matrix.AsSparse[float64](turned)
	for _, stored := range []mat.Matrix{v, turned.T(), matrix.AsDense[float32](v), byRows, byColumns.T()} {
		got, err := Rows(stored, []int{2, -1, 0, 2})
		if err != nil || !mat.Equal(got, want) || matrix.IsSparse(got) != matrix.IsSparse(stored) || matrix.IsFloat32(got) != matrix.IsFloat32(stored) {
			t.Errorf("of a %T: got %v with error %v", stored, got, err)
		}
	}
}
