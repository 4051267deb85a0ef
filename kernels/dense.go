package kernels

import (
	"fmt"

	"github.com/nmf/nmf/kernels/internal/abi"
)

// Mode says what a product P does to the matrix C that receives it.
type Mode uint8

// The modes.
const (
	Store    Mode = abi.Store    // C = P, whatever C held
	Add      Mode = abi.Add      // C += P
	Subtract Mode = abi.Subtract // C -= P
)

func (m Mode) check() {
	if m > Subtract {
		panic(fmt.Sprintf("kernels: mode is %d, want Store, Add or Subtract", m))
	}
}

// at returns the mode for the part of a sum that starts at term k.
func (m Mode) at(k int) int {
	if m == Store && k > 0 {
		return abi.Add
	}
	return int(m)
}

// Block sizes. They fix the order of sums, so they do not follow the CPU's caches.
const (
	mulDepth      = 128       // rows of B in a block of Mul
	blockBytes    = 192 << 10 // a block of B, which every strip of A reads again from L2
	dotDepthBytes = 4 << 10   // a row of a block of MulBT: those of one tile stay in L1
	panelBytes    = 256       // a multiple of the width of every back end's tile
	dotCols       = 4         // rows of B in a tile of MulBT
	mostDotRows   = 21        // rows of A in a piece of MulBT
	transposeSide = 64
)

// Mul computes C ∘= A·B.
func (s *Set[T]) Mul(c, a, b Mat[T], mode Mode) { s.mul(&c, &a, &b, mode, nil) }

func (s *Set[T]) mul(c, a, b *Mat[T], mode Mode, next *Mat[T]) {
	c.check("Mul: c", a.Rows, b.Cols)
	a.check("Mul: a", c.Rows, b.Rows)
	b.check("Mul: b", a.Cols, c.Cols)
	if !trivial(c, b.Rows, mode) {
		s.mulBlocks(&abi.Product[T]{A: a.Data, AStride: a.Stride, AStep: 1, Mode: int(mode)}, c, b, mulDepth, next)
	}
}

// MulAT computes C ∘= A'·B.
func (s *Set[T]) MulAT(c, a, b Mat[T], mode Mode) { s.mulAT(&c, &a, &b, mode, nil) }

func (s *Set[T]) mulAT(c, a, b *Mat[T], mode Mode, next *Mat[T]) {
	c.check("MulAT: c", a.Cols, b.Cols)
	a.check("MulAT: a", b.Rows, c.Rows)
	b.check("MulAT: b", a.Rows, c.Cols)
	if !trivial(c, b.Rows, mode) {
		s.mulBlocks(&abi.Product[T]{A: a.Data, AStride: 1, AStep: a.Stride, Mode: int(mode)}, c, b, mulDepth, next)
	}
}

// trivial checks mode, and completes a product that has no entries or no terms.
func trivial[T Float](c *Mat[T], depth int, mode Mode) bool {
	mode.check()
	if c.Rows == 0 || c.Cols == 0 {
		return true
	}
	if depth == 0 && mode == Store {
		c.Clear()
	}
	return depth == 0
}

// mulBlocks covers C with strips, for each block of B of at most depth rows. On
// entry p has the mode, A and, to divide, V. Without a next matrix to prefetch, a
// large B is prefetched itself, a block ahead.
func (s *Set[T]) mulBlocks(p *abi.Product[T], c, b *Mat[T], depth int, next *Mat[T]) {
	a, v, mode := p.A, p.V, Mode(p.Mode)
	p.CStride, p.BStride = c.Stride, b.Stride
	tiles := func(cols int) int { return ceilDiv(c.Rows, s.table.MulRows) * ceilDiv(cols, max(s.table.MulCols, 1)) }
	if next != nil {
		p.Prefetch = next.prefetchOver(tiles(c.Cols), b.Rows)
	}
	for k := 0; k < b.Rows; k += p.K {
		p.K, p.Mode = evenPart(b.Rows-k, depth), mode.at(k)
		width := blockBytes / sizeOf[T]() / max(p.K, 16)
		for j := 0; j < c.Cols; j += p.N {
			p.N, p.B = evenPartOf(panelBytes/sizeOf[T](), c.Cols-j, width), b.from(k, j)
			if next == nil && b.Cold() {
				ahead := b.block(k, j+p.N, p.K, p.N)
				if ahead.Cols == 0 {
					ahead = b.block(k+p.K, 0, p.K, width)
				}
				p.Prefetch = ahead.prefetchOver(tiles(p.N), p.K)
			}
			for i := 0; i < c.Rows; i += p.M {
				p.M = evenPart(c.Rows-i, s.table.MulRows)
				p.C, p.A = c.from(i, j), a[i*p.AStride+k*p.AStep:]
				if v != nil {
					p.V = v[i*p.VStride+j:]
				}
				run(s.table.Mul, p)
			}
		}
	}
}

// Quotient computes C = V / max(A'·B, floor), entry by entry. The product is
// divided in registers and never stored.
func (s *Set[T]) Quotient(c, v, a, b Mat[T], floor T) { s.quotient(&c, &v, &a, &b, floor, nil) }

func (s *Set[T]) quotient(c, v, a, b *Mat[T], floor T, next *Mat[T]) {
	c.check("Quotient: c", a.Cols, b.Cols)
	v.check("Quotient: v", c.Rows, c.Cols)
	a.check("Quotient: a", b.Rows, c.Rows)
	b.check("Quotient: b", a.Rows, c.Cols)
	switch {
	case c.Rows == 0 || c.Cols == 0:
	case b.Rows == 0 || b.Rows > 4*mulDepth:
		s.mulAT(c, a, b, Store, next)
		for i := range c.Rows {
			s.divide(c.Row(i), v.Row(i), floor)
		}
	default:
		p := abi.Product[T]{A: a.Data, AStride: 1, AStep: a.Stride, V: v.Data, VStride: v.Stride, Mode: abi.Divide, Floor: float64(floor)}
		s.mulBlocks(&p, c, b, b.Rows, next)
	}
}

// MulBT computes C ∘= A·B'.
func (s *Set[T]) MulBT(c, a, b Mat[T], mode Mode) { s.mulBT(&c, &a, &b, mode, nil) }

func (s *Set[T]) mulBT(c, a, b *Mat[T], mode Mode, next *Mat[T]) {
	c.check("MulBT: c", a.Rows, b.Rows)
	a.check("MulBT: a", c.Rows, b.Cols)
	b.check("MulBT: b", c.Cols, a.Cols)
	s.dotBlocks(c, a, b, mode, next)
}

// dotBlocks computes C ∘= A·B'. It prefetches as mulBlocks does.
func (s *Set[T]) dotBlocks(c, a, b *Mat[T], mode Mode, next *Mat[T]) {
	if trivial(c, a.Cols, mode) {
		return
	}
	size := sizeOf[T]()
	p := abi.Product[T]{CStride: c.Stride, AStride: a.Stride, BStride: b.Stride}
	tiles := func(cols int) int { return ceilDiv(c.Rows, s.table.MulBTRows) * ceilDiv(cols, dotCols) }
	steps := func(depth int) int { return (depth - 1) / s.table.Lanes }
	if next != nil {
		p.Prefetch = next.prefetchOver(tiles(c.Cols), steps(a.Cols))
	}
	for k := 0; k < a.Cols; k += p.K {
		p.K, p.Mode = evenPartOf(cacheLine/size, a.Cols-k, dotDepthBytes/size), mode.at(k)
		height := min(max(s.table.MulBTBytes/(p.K*size), s.table.MulBTRows), mostDotRows)
		for j, width := 0, 0; j < c.Cols; j += width {
			width = evenPartOf(dotCols, c.Cols-j, blockBytes/max(p.K*size, cacheLine))
			p.B = b.from(j, k)
			if next == nil && b.Cold() {
				ahead := b.block(j+width, k, width, p.K)
				if ahead.Rows == 0 {
					ahead = b.block(0, k+p.K, width, p.K)
				}
				p.Prefetch = ahead.prefetchOver(tiles(width), steps(p.K))
			}
			for i := 0; i < c.Rows; i += p.M {
				p.M, p.N = evenPart(c.Rows-i, height), width
				p.C, p.A = c.from(i, j), a.from(i, k)
				run(s.table.MulBT, &p)
			}
		}
	}
}

// Transpose sets dst to the transpose of src.
func (s *Set[T]) Transpose(dst, src Mat[T]) {
	dst.check("Transpose: dst", src.Cols, src.Rows)
	src.check("Transpose: src", dst.Cols, dst.Rows)
	thin := min(src.Rows, src.Cols, transposeSide)
	if thin == 0 {
		return
	}
	side := transposeSide * transposeSide / thin
	t := abi.Transpose[T]{DstStride: dst.Stride, SrcStride: src.Stride}
	for i := 0; i < src.Rows; i += t.Rows {
		t.Rows = evenPartOf(16, src.Rows-i, side)
		for j := 0; j < src.Cols; j += t.Cols {
			t.Cols = evenPartOf(16, src.Cols-j, side)
			t.Dst, t.Src = dst.from(j, i), src.from(i, j)
			if min(t.Rows, t.Cols) < s.table.TransposeMin {
				transposeGo(&t)
			} else {
				run(s.table.Transpose, &t)
			}
		}
	}
}
