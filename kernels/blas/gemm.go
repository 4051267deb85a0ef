package blas

import (
	"runtime"
	"sync"
	"unsafe"

	"gonum.org/v1/gonum/blas"

	"github.com/nmf/nmf/kernels"
)

// A large product copies B a block at a time to where it stays in L2, and passes
// groups of rows of A over it.
const (
	blockDepth    = 256
	blockRowBytes = 1536
	blockRows     = 1024 // of a transposed A that are copied at once
	groupRows     = 24

	// thin is the size of C up to which a copy of B costs more than it saves.
	thin = 48

	// workerLoad is the fewest multiply-adds that are worth a goroutine.
	workerLoad = 1 << 21

	// cutUnit is the multiple at which a matrix is cut: whole vectors in either precision.
	cutUnit = 16
)

func (r *routines[T]) gemm(tA, tB blas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) bool {
	if r.small(smallGemm, m, n, k) {
		return false
	}
	left, okA := newOperand(tA, m, k, a, lda)
	right, okB := newOperand(tB, k, n, b, ldb)
	out, okC := newMatrix(m, n, c, ldc)
	if !okA || !okB || !okC || alpha == 0 {
		return false
	}
	r.multiply(out, alpha, left, right, beta, workersFor(m, n, k))
	return true
}

// workersFor returns the goroutines for m·n·k multiply-adds.
func workersFor(m, n, k int) int {
	shares := float64(m) * float64(n) * float64(k) / workerLoad
	if shares < 2 {
		return 1
	}
	return int(min(shares, float64(runtime.GOMAXPROCS(0))))
}

// inParallel cuts the range from 0 to n into at most so many parts, and runs them all at once.
func inParallel(n, parts int, task func(lo, hi int)) {
	var group sync.WaitGroup
	size := ((n-1)/parts/cutUnit + 1) * cutUnit
	for lo := 0; lo < n; lo += size {
		group.Go(func() { task(lo, min(lo+size, n)) })
	}
	group.Wait()
}

// A product is C = alpha·A·B + beta·C.
type product[T kernels.Float] struct {
	c           kernels.Mat[T]
	a, b        operand[T]
	alpha, beta T
	direct      bool // copy neither A nor B. It decides the order of sums.
}

// multiply computes C = alpha·A·B + beta·C.
func (r *routines[T]) multiply(c kernels.Mat[T], alpha T, a, b operand[T], beta T, workers int) {
	p := product[T]{c: c, a: a, b: b, alpha: alpha, beta: beta}
	if alpha == 1 || alpha == -1 {
		if b.transposed { // dot products need long rows
			p.direct = !a.transposed && min(c.Rows, 4*c.Cols) <= thin && a.cols() > thin
		} else {
			p.direct = min(c.Rows, c.Cols) <= thin
		}
	}
	if workers > 1 {
		r.share(p, workers)
	} else {
		r.compute(&p)
	}
}

// share gives each worker a block of C, as near to square as their number allows.
func (r *routines[T]) share(p product[T], workers int) {
	down := 1
	for d := 2; d <= workers; d++ {
		if workers%d == 0 && p.c.Rows/d+p.c.Cols*d/workers < p.c.Rows/down+p.c.Cols*down/workers {
			down = d
		}
	}
	inParallel(p.c.Rows, down, func(top, bottom int) {
		inParallel(p.c.Cols, workers/down, func(left, right int) {
			part, rows, cols, depth := p, bottom-top, right-left, p.a.cols()
			part.c, part.a, part.b = p.c.View(top, left, rows, cols), p.a.view(top, 0, rows, depth), p.b.view(0, left, depth, cols)
			r.compute(&part)
		})
	})
}

func (r *routines[T]) compute(p *product[T]) {
	mode, alpha := kernels.Store, p.alpha
	if p.beta != 0 || p.direct && alpha == -1 {
		r.scale(p.c, p.beta)
		if mode = kernels.Add; alpha == -1 {
			mode, alpha = kernels.Subtract, 1
		}
	}
	switch {
	case !p.direct:
		r.byBlocks(p, alpha, mode)
	case p.a.transposed:
		r.MulAT(p.c, p.a.stored, p.b.stored, mode)
	case p.b.transposed:
		r.MulBT(p.c, p.a.stored, p.b.stored, mode)
	default:
		r.Mul(p.c, p.a.stored, p.b.stored, mode)
	}
}

// byBlocks computes C ∘= alpha·A·B.
func (r *routines[T]) byBlocks(p *product[T], alpha T, mode kernels.Mode) {
	m, n, depth := p.c.Rows, p.c.Cols, p.a.cols()
	width, height := blockRowBytes/int(unsafe.Sizeof(alpha)), m
	copyOfB, s := r.borrow(min(depth, blockDepth), min(n, width))
	defer r.spare.Put(s)
	var copyOfA kernels.Mat[T]
	if p.a.transposed {
		height = (m-1)/((m-1)/blockRows+1) + 1
		copyOfA, s = r.borrow(height, copyOfB.Rows)
		defer r.spare.Put(s)
	}
	for k := 0; k < depth; k += blockDepth {
		terms := min(blockDepth, depth-k)
		for i := 0; i < m; i += height {
			rows := min(height, m-i)
			a := p.a.view(i, k, rows, terms)
			if a.transposed {
				r.pack(copyOfA.View(0, 0, rows, terms), 1, a)
				a.stored = copyOfA.View(0, 0, rows, terms)
			}
			for j := 0; j < n; j += width {
				b := copyOfB.View(0, 0, terms, min(width, n-j))
				r.pack(b, alpha, p.b.view(k, j, terms, b.Cols))
				r.byGroups(p.c.View(i, j, rows, b.Cols), a.stored, b, mode)
			}
		}
		mode = continuing(mode)
	}
}

// byGroups computes C ∘= A·B for a B in cache. Each group prefetches the next one's
// rows of C, and if it has the time, those of A first.
func (r *routines[T]) byGroups(c, a, b kernels.Mat[T], mode kernels.Mode) {
	early, lateMode := 0, mode
	if b.Rows > blockDepth/2 {
		early, lateMode = b.Rows/2, continuing(mode)
	}
	for lo := 0; lo < c.Rows; lo += groupRows {
		hi, end := min(lo+groupRows, c.Rows), min(lo+2*groupRows, c.Rows)
		out, rows := c.RowRange(lo, hi), a.RowRange(lo, hi)
		if early > 0 {
			r.Prefetching(a.RowRange(hi, end)).Mul(out, rows.ColRange(0, early), b.RowRange(0, early), mode)
		}
		r.Prefetching(c.RowRange(hi, end)).Mul(out, rows.ColRange(early, b.Rows), b.RowRange(early, b.Rows), lateMode)
	}
}

// continuing returns the mode for the later terms of a sum.
func continuing(mode kernels.Mode) kernels.Mode {
	if mode == kernels.Store {
		return kernels.Add
	}
	return mode
}
