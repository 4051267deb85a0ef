package pass

import "github.com/nmf/nmf/kernels"

// Dense returns a dense V, with a row for each line of side major.
func (d *Data[T]) Dense() (lines kernels.Mat[T], major Side, ok bool) {
	return d.dense, d.major, !d.isSparse
}

// Sparse returns a sparse V, with a row for each line of side.
func (d *Data[T]) Sparse(side Side) kernels.CSR[T] { return d.sparse[side] }

// RowMeans returns the mean of each row of V.
func RowMeans[T kernels.Float](m Machine[T], d *Data[T]) []T {
	x := [2]kernels.Mat[T]{kernels.NewMat[T](1, d.Len[W]), kernels.NewMat[T](1, d.Len[H])}
	Fill(x[H].Row(0), 1/T(d.Len[H]))
	NewProducts(m, d, x).Step(W, func(block Block[T], b kernels.Mat[T]) { block.X.CopyFrom(b) })
	return x[W].Row(0)
}
