package pass

import (
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// NewUnchecked returns v, dense or sparse, without a look at its values. Its
// sums are left at zero.
func NewUnchecked[T kernels.Float](m Machine[T], v mat.Matrix) (*Data[T], error) {
	major := map[bool]Side{false: W, true: H}
	if !matrix.IsSparse(v) {
		lines, byColumns := matrix.AsDense[T](v).Lines()
		return NewDense(lines, major[byColumns], kernels.Summary{}), nil
	}
	sparse, err := matrix.AsSparse[T](v)
	if err != nil {
		return nil, err
	}
	lines, byColumns := sparse.Lines()
	return NewSparse(m, lines, major[byColumns], kernels.Summary{}), nil
}
