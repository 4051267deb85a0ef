package blas

import (
	"gonum.org/v1/gonum/blas"

	"github.com/nmf/nmf/kernels"
)

const (
	// smallTriangle is the order up to which syrk forms the whole square.
	smallTriangle = 64

	// solveCols is the number of right-hand sides that trsm solves at once.
	solveCols = 192
)

// half returns where to cut n > 1 rows or columns in two.
func half(n int) int {
	if n < 2*cutUnit {
		return n / 2
	}
	return (n/2 + cutUnit/2) / cutUnit * cutUnit
}

func (r *routines[T]) syrk(ul blas.Uplo, tA blas.Transpose, n, k int, alpha T, a []T, lda int, beta T, c []T, ldc int) bool {
	if r.small(smallSyrk, n, n, k) {
		return false
	}
	factor, okA := newOperand(tA, n, k, a, lda)
	out, okC := newMatrix(n, n, c, ldc)
	if !okA || !okC || ul != blas.Upper && ul != blas.Lower || alpha == 0 {
		return false
	}
	r.updateTriangle(out, ul == blas.Lower, alpha, factor, beta)
	return true
}

// updateTriangle computes one triangle of C = alpha·A·A' + beta·C, as two smaller
// triangles and the block between them.
func (r *routines[T]) updateTriangle(c kernels.Mat[T], lower bool, alpha T, a operand[T], beta T) {
	n, k := c.Rows, a.cols()
	if n <= smallTriangle {
		r.updateSmallTriangle(c, lower, alpha, a, beta)
		return
	}
	h := half(n)
	top, bottom, workers := a.view(0, 0, h, k), a.view(h, 0, n-h, k), workersFor(h, n-h, k)
	r.updateTriangle(c.View(0, 0, h, h), lower, alpha, top, beta)
	if lower {
		r.multiply(c.View(h, 0, n-h, h), alpha, bottom, top.transpose(), beta, workers)
	} else {
		r.multiply(c.View(0, h, h, n-h), alpha, top, bottom.transpose(), beta, workers)
	}
	r.updateTriangle(c.View(h, h, n-h, n-h), lower, alpha, bottom, beta)
}

func (r *routines[T]) updateSmallTriangle(c kernels.Mat[T], lower bool, alpha T, a operand[T], beta T) {
	square, s := r.borrow(c.Rows, c.Rows)
	defer r.spare.Put(s)
	if a.transposed {
		r.MulAT(square, a.stored, a.stored, kernels.Store)
	} else {
		r.Gram(square, a.stored, kernels.Store)
	}
	for i := range c.Rows {
		lo, hi := i, c.Cols
		if lower {
			lo, hi = 0, i+1
		}
		row := c.Row(i)[lo:hi]
		r.scale(rowOf(row), beta)
		r.Axpy(row, alpha, square.Row(i)[lo:hi])
	}
}

// A triangle is the lower or upper part of an operand, perhaps with ones for its diagonal.
type triangle[T kernels.Float] struct {
	operand[T]
	lower, unit bool
}

func (t triangle[T]) part(first, order int) triangle[T] {
	t.operand = t.view(first, first, order, order)
	return t
}

func (r *routines[T]) trsm(side blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha T, a []T, lda int, b []T, ldb int) bool {
	// X·A = B is A'·X' = B', so the side only decides whether B is transposed.
	order, count, right := m, n, side == blas.Right
	if right {
		order, count = n, m
	}
	if r.small(smallTrsm, order, order, count) {
		return false
	}
	matrix, okA := newOperand(tA, order, order, a, lda)
	stored, okB := newMatrix(m, n, b, ldb)
	known := (right || side == blas.Left) && (ul == blas.Upper || ul == blas.Lower) && (d == blas.Unit || d == blas.NonUnit)
	if !okA || !okB || !known || alpha == 0 {
		return false
	}
	matrix.transposed = matrix.transposed != right
	t := triangle[T]{matrix, (ul == blas.Lower) != matrix.transposed, d == blas.Unit}
	solve := func(lo, hi int) {
		for j := lo; j < hi; j += solveCols {
			r.solveCopy(t, alpha, operand[T]{stored, right}.view(0, j, order, min(solveCols, hi-j)))
		}
	}
	if workers := workersFor(order, order/2, count); workers > 1 {
		inParallel(count, workers, solve)
	} else {
		solve(0, count)
	}
	return true
}

// solveCopy sets B to the solution of T·X = alpha·B, which it finds in a compact copy.
func (r *routines[T]) solveCopy(t triangle[T], alpha T, b operand[T]) {
	x, s := r.borrow(t.cols(), b.cols())
	defer r.spare.Put(s)
	r.pack(x, alpha, b)
	r.substitute(t, x)
	r.pack(b.stored, 1, operand[T]{x, b.transposed})
}

// substitute solves T·X = B in place. It finds the half of X that stands alone, takes
// its share from the rest of B, and finds the other half.
func (r *routines[T]) substitute(t triangle[T], x kernels.Mat[T]) {
	if x.Rows == 1 {
		if !t.unit {
			r.Scale(x.Row(0), 1/t.stored.Data[0])
		}
		return
	}
	h := half(x.Rows)
	first, firstRows, second, secondRows := 0, h, h, x.Rows-h
	if !t.lower {
		first, firstRows, second, secondRows = second, secondRows, first, firstRows
	}
	found, rest := x.RowRange(first, first+firstRows), x.RowRange(second, second+secondRows)
	r.substitute(t.part(first, firstRows), found)
	if between := t.view(second, first, secondRows, firstRows); between.transposed {
		r.MulAT(rest, between.stored, found, kernels.Subtract)
	} else {
		r.Mul(rest, between.stored, found, kernels.Subtract)
	}
	r.substitute(t.part(second, secondRows), rest)
}
