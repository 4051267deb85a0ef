package kernels

import (
	"unsafe"

	"github.com/nmf/nmf/kernels/internal/abi"
)

const (
	// cachedBytes is the size up to which a matrix is taken to be in L3.
	cachedBytes = 12 << 20

	// mostLines bounds abi.Prefetch.Lines, and with it the time of a piece.
	mostLines = 48
)

// A Prefetcher has the dense products of a [Set]. While one of them computes, it
// brings another matrix into the cache. The results are the same, bit for bit.
type Prefetcher[T Float] struct {
	set  *Set[T]
	next Mat[T]
}

// Prefetching returns the products that fetch next, which may be empty. A program
// that takes a large matrix block by block gives each product on one block its
// share of the next, and so does not wait for memory.
func (s *Set[T]) Prefetching(next Mat[T]) Prefetcher[T] {
	next.check("Prefetching: next", next.Rows, next.Cols)
	return Prefetcher[T]{s, next}
}

// Mul is [Set.Mul].
func (p Prefetcher[T]) Mul(c, a, b Mat[T], mode Mode) { p.set.mul(&c, &a, &b, mode, &p.next) }

// MulAT is [Set.MulAT].
func (p Prefetcher[T]) MulAT(c, a, b Mat[T], mode Mode) { p.set.mulAT(&c, &a, &b, mode, &p.next) }

// MulBT is [Set.MulBT].
func (p Prefetcher[T]) MulBT(c, a, b Mat[T], mode Mode) { p.set.mulBT(&c, &a, &b, mode, &p.next) }

// Quotient is [Set.Quotient].
func (p Prefetcher[T]) Quotient(c, v, a, b Mat[T], floor T) {
	p.set.quotient(&c, &v, &a, &b, floor, &p.next)
}

// prefetchOver returns the hint that spreads m over tiles of so many steps each.
func (m *Mat[T]) prefetchOver(tiles, steps int) abi.Prefetch {
	if m.Rows == 0 || m.Cols == 0 {
		return abi.Prefetch{}
	}
	rows, rowBytes, stride := m.Rows, m.Cols*sizeOf[T](), m.Stride*sizeOf[T]()
	span := (rows-1)*stride + rowBytes
	if stride-rowBytes < 2*cacheLine {
		rows, rowBytes = 1, span
	}
	first := uintptr(unsafe.Pointer(&m.Data[0]))
	lines, turns := rows*(ceilDiv(rowBytes, cacheLine)+1), tiles*ceilDiv(steps, abi.PrefetchSteps)
	return abi.Prefetch{
		Next: first &^ (cacheLine - 1), RowEnd: first + uintptr(rowBytes), End: first + uintptr(span),
		RowBytes: rowBytes, Stride: stride, Lines: min(ceilDiv(lines, max(turns, 1)), mostLines),
	}
}

// Cold reports whether m is too large to stay in cache. If it is not, the CPU's own
// prefetching is faster than a [Prefetcher].
func (m Mat[T]) Cold() bool { return m.Rows*m.Cols > cachedBytes/sizeOf[T]() }

// block returns what lies inside m of the rows x cols block at (i, j).
func (m *Mat[T]) block(i, j, rows, cols int) Mat[T] {
	return m.View(i, j, min(rows, m.Rows-i), min(cols, m.Cols-j))
}
