package blas

import "gonum.org/v1/gonum/blas"

func (i *implementation) Sdot(n int, x []float32, incX int, y []float32, incY int) float32 {
	if i.single.long(n, x, incX) && i.single.long(n, y, incY) {
		return float32(i.single.Dot(x[:n], y[:n]))
	}
	return i.Implementation.Sdot(n, x, incX, y, incY)
}

func (i *implementation) Saxpy(n int, alpha float32, x []float32, incX int, y []float32, incY int) {
	if alpha != 0 && i.single.long(n, x, incX) && i.single.long(n, y, incY) {
		i.single.Axpy(y[:n], alpha, x[:n])
	} else {
		i.Implementation.Saxpy(n, alpha, x, incX, y, incY)
	}
}

func (i *implementation) Sscal(n int, alpha float32, x []float32, incX int) {
	if i.single.long(n, x, incX) {
		i.single.scale(rowOf(x[:n]), alpha)
	} else {
		i.Implementation.Sscal(n, alpha, x, incX)
	}
}

func (i *implementation) Snrm2(n int, x []float32, incX int) float32 {
	if norm, done := i.single.nrm2(n, x, incX); done {
		return norm
	}
	return i.Implementation.Snrm2(n, x, incX)
}

func (i *implementation) Sgemv(tA blas.Transpose, m, n int, alpha float32, a []float32, lda int, x []float32, incX int, beta float32, y []float32, incY int) {
	if !i.single.gemv(tA, m, n, alpha, a, lda, x, incX, beta, y, incY) {
		i.Implementation.Sgemv(tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

func (i *implementation) Sger(m, n int, alpha float32, x []float32, incX int, y []float32, incY int, a []float32, lda int) {
	if !i.single.ger(m, n, alpha, x, incX, y, incY, a, lda) {
		i.Implementation.Sger(m, n, alpha, x, incX, y, incY, a, lda)
	}
}

func (i *implementation) Sgemm(tA, tB blas.Transpose, m, n, k int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	if !i.single.gemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc) {
		i.Implementation.Sgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

func (i *implementation) Ssyrk(ul blas.Uplo, tA blas.Transpose, n, k int, alpha float32, a []float32, lda int, beta float32, c []float32, ldc int) {
	if !i.single.syrk(ul, tA, n, k, alpha, a, lda, beta, c, ldc) {
		i.Implementation.Ssyrk(ul, tA, n, k, alpha, a, lda, beta, c, ldc)
	}
}

func (i *implementation) Strsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float32, a []float32, lda int, b []float32, ldb int) {
	if !i.single.trsm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb) {
		i.Implementation.Strsm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}
