package blas

import (
	"math"

	"gonum.org/v1/gonum/blas"

	"github.com/nmf/nmf/kernels"
)

// long reports whether x has n elements that suit the kernels.
func (r *routines[T]) long(n int, x []T, inc int) bool {
	return inc == 1 && (n >= smallVector || r.eager && n > 0) && n <= len(x)
}

func (r *routines[T]) nrm2(n int, x []T, incX int) (norm T, done bool) {
	if !r.long(n, x, incX) {
		return 0, false
	}
	// Within these bounds no square overflowed, and those that underflowed do not count.
	squares := r.Dot(x[:n], x[:n])
	return T(math.Sqrt(squares)), 0x1p-900 < squares && squares <= math.MaxFloat64
}

func (r *routines[T]) gemv(tA blas.Transpose, m, n int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) bool {
	if r.small(smallGemv, m, n, 1) {
		return false
	}
	if tA != blas.NoTrans {
		m, n = n, m
	}
	matrix, okA := newOperand(tA, m, n, a, lda)
	in, okX := newVector(n, x, incX)
	out, okY := newVector(m, y, incY)
	if !okA || !okX || !okY || alpha == 0 {
		return false
	}
	spare, s := r.borrow(2, max(m, n))
	defer r.spare.Put(s)
	product := spare.Row(0)[:m]
	if row := in.gather(1, spare.Row(1)); matrix.transposed {
		r.addRows(rowOf(product), row, matrix.stored)
	} else {
		r.MulBT(rowOf(product), row, matrix.stored, kernels.Store)
	}
	if incY == 1 {
		r.scale(rowOf(y[:m]), beta)
		r.Axpy(y[:m], alpha, product)
		return true
	}
	for i, p := range product {
		if entry := &y[out.first+i*incY]; beta == 0 {
			*entry = alpha * p
		} else {
			*entry = alpha*p + beta**entry
		}
	}
	return true
}

// longRow is the number of entries from which a row is best read as a stream of its own.
const longRow = 128

// addRows sets sum to x·a. It takes a few long rows at a time, as the CPU follows only a few streams.
func (r *routines[T]) addRows(sum, x, a kernels.Mat[T]) {
	step, mode := a.Rows, kernels.Store
	if a.Cols >= longRow {
		step = 8
	}
	for lo := 0; lo < a.Rows; lo, mode = lo+step, kernels.Add {
		hi := min(lo+step, a.Rows)
		r.Mul(sum, x.ColRange(lo, hi), a.RowRange(lo, hi), mode)
	}
}

func (r *routines[T]) ger(m, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) bool {
	// The amd64 assembly of gonum 0.18 mishandles a negative increment.
	if r.small(smallGemv, m, n, 1) && incX > 0 && incY > 0 {
		return false
	}
	matrix, okA := newMatrix(m, n, a, lda)
	left, okX := newVector(m, x, incX)
	right, okY := newVector(n, y, incY)
	if !okA || !okX || !okY || alpha == 0 {
		return false
	}
	spare, s := r.borrow(2, max(m, n))
	defer r.spare.Put(s)
	down, across := left.gather(alpha, spare.Row(0)), right.gather(1, spare.Row(1))
	if n < longRow {
		r.MulAT(matrix, down, across, kernels.Add)
		return true
	}
	for i, factor := range down.Row(0) {
		r.Axpy(matrix.Row(i), factor, across.Row(0))
	}
	return true
}
