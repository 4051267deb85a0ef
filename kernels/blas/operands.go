package blas

import (
	"gonum.org/v1/gonum/blas"

	"github.com/nmf/nmf/kernels"
)

// An operand is a stored matrix, or its transpose.
type operand[T kernels.Float] struct {
	stored     kernels.Mat[T]
	transposed bool
}

// newOperand returns the operand that is rows x cols once t is applied, and
// whether the arguments are right and give it any entry.
func newOperand[T kernels.Float](t blas.Transpose, rows, cols int, data []T, stride int) (operand[T], bool) {
	transposed := t == blas.Trans || t == blas.ConjTrans
	if transposed {
		rows, cols = cols, rows
	}
	m, ok := newMatrix(rows, cols, data, stride)
	return operand[T]{m, transposed}, ok && (transposed || t == blas.NoTrans)
}

// newMatrix is newOperand for a matrix as it is stored. The kernels refuse sizes that overflow.
func newMatrix[T kernels.Float](rows, cols int, data []T, stride int) (kernels.Mat[T], bool) {
	return kernels.Mat[T]{Rows: rows, Cols: cols, Stride: stride, Data: data},
		rows > 0 && cols > 0 && stride >= cols && len(data) >= (rows-1)*stride+cols
}

func (o operand[T]) transpose() operand[T] { return operand[T]{o.stored, !o.transposed} }

func (o operand[T]) cols() int {
	if o.transposed {
		return o.stored.Rows
	}
	return o.stored.Cols
}

func (o operand[T]) view(i, j, rows, cols int) operand[T] {
	if o.transposed {
		return operand[T]{o.stored.View(j, i, cols, rows), true}
	}
	return operand[T]{o.stored.View(i, j, rows, cols), false}
}

// pack sets dst = alpha·src.
func (r *routines[T]) pack(dst kernels.Mat[T], alpha T, src operand[T]) {
	if src.transposed {
		r.Transpose(dst, src.stored)
	} else {
		dst.CopyFrom(src.stored)
	}
	r.scale(dst, alpha)
}

// scale computes m *= beta. As BLAS has it, a beta of 0 clears even a NaN.
func (r *routines[T]) scale(m kernels.Mat[T], beta T) {
	switch beta {
	case 1:
	case 0:
		m.Clear()
	default:
		for i := range m.Rows {
			r.Scale(m.Row(i), beta)
		}
	}
}

// A vector has n elements, of which element i is data[first+i*step].
type vector[T kernels.Float] struct {
	data           []T
	n, first, step int
}

// newVector is newOperand for a vector.
func newVector[T kernels.Float](n int, data []T, step int) (vector[T], bool) {
	last := (n - 1) * step
	return vector[T]{data, n, max(0, -last), step}, n > 0 && step != 0 && max(last, -last) < len(data)
}

// gather returns alpha·v as a row, which is v itself or else spare.
func (v vector[T]) gather(alpha T, spare []T) kernels.Mat[T] {
	if v.step == 1 && alpha == 1 {
		return rowOf(v.data[:v.n])
	}
	for i := range v.n {
		spare[i] = alpha * v.data[v.first+i*v.step]
	}
	return rowOf(spare[:v.n])
}

func rowOf[T kernels.Float](x []T) kernels.Mat[T] {
	return kernels.Mat[T]{Rows: 1, Cols: len(x), Stride: len(x), Data: x}
}
