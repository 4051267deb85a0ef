package matrix_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/matrix"
)

func TestAsOracleGivesTheSameEntries(t *testing.T) {
	base := mat.NewDense(2, 3, []float64{1, 0, 3, 0, 5, 6})
	sparse, err := matrix.AsSparse[float32](base)
	if err != nil {
		t.Fatal(err)
	}
	for name, m := range map[string]mat.Matrix{
		"gonum": base, "slice": base.Slice(0, 2, 1, 3), "float32": matrix.AsDense[float32](base), "sparse": sparse,
		"diagonal": mat.NewDiagDense(2, []float64{1, 2}), "oracle": &matrix.Oracle{Rows: 2, Cols: 3, Entry: base.At},
	} {
		for _, m := range []mat.Matrix{m, m.T(), mat.Transpose{Matrix: m}} {
			o := matrix.AsOracle(m)
			if !mat.Equal(o, m) || !mat.Equal(o.T(), m.T()) || matrix.IsFloat32(o) != matrix.IsFloat32(m) {
				t.Errorf("%s: the oracle is %v, want %v", name, mat.Formatted(o), mat.Formatted(m))
			}
			if matrix.IsOracle(m) != (name == "oracle") {
				t.Errorf("%s: IsOracle is %v", name, matrix.IsOracle(m))
			}
			checkRows(t, name, o)
			checkRows(t, name, matrix.AsOracle(o.T()))
		}
	}
}

func checkRows(t *testing.T, name string, o *matrix.Oracle) {
	for i := 0; o.Row != nil && i < o.Rows; i++ {
		row := slices.Repeat([]float64{-1}, o.Cols)
		if o.Row(row, i); !slices.Equal(row, mat.Row(nil, i, o)) {
			t.Errorf("%s: row %d is %v, want %v", name, i, row, mat.Row(nil, i, o))
		}
	}
}
