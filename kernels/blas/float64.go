package blas

import "gonum.org/v1/gonum/blas"

func (i *implementation) Ddot(n int, x []float64, incX int, y []float64, incY int) float64 {
	if i.double.long(n, x, incX) && i.double.long(n, y, incY) {
		return i.double.Dot(x[:n], y[:n])
	}
	return i.Implementation.Ddot(n, x, incX, y, incY)
}

func (i *implementation) Daxpy(n int, alpha float64, x []float64, incX int, y []float64, incY int) {
	if alpha != 0 && i.double.long(n, x, incX) && i.double.long(n, y, incY) {
		i.double.Axpy(y[:n], alpha, x[:n])
	} else {
		i.Implementation.Daxpy(n, alpha, x, incX, y, incY)
	}
}

func (i *implementation) Dscal(n int, alpha float64, x []float64, incX int) {
	if i.double.long(n, x, incX) {
		i.double.scale(rowOf(x[:n]), alpha)
	} else {
		i.Implementation.Dscal(n, alpha, x, incX)
	}
}

func (i *implementation) Dnrm2(n int, x []float64, incX int) float64 {
	if norm, done := i.double.nrm2(n, x, incX); done {
		return norm
	}
	return i.Implementation.Dnrm2(n, x, incX)
}

func (i *implementation) Dgemv(tA blas.Transpose, m, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	if !i.double.gemv(tA, m, n, alpha, a, lda, x, incX, beta, y, incY) {
		i.Implementation.Dgemv(tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

func (i *implementation) Dger(m, n int, alpha float64, x []float64, incX int, y []float64, incY int, a []float64, lda int) {
	if !i.double.ger(m, n, alpha, x, incX, y, incY, a, lda) {
		i.Implementation.Dger(m, n, alpha, x, incX, y, incY, a, lda)
	}
}

func (i *implementation) Dgemm(tA, tB blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if !i.double.gemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc) {
		i.Implementation.Dgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

func (i *implementation) Dsyrk(ul blas.Uplo, tA blas.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int) {
	if !i.double.syrk(ul, tA, n, k, alpha, a, lda, beta, c, ldc) {
		i.Implementation.Dsyrk(ul, tA, n, k, alpha, a, lda, beta, c, ldc)
	}
}

func (i *implementation) Dtrsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	if !i.double.trsm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb) {
		i.Implementation.Dtrsm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}
