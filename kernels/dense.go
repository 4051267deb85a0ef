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
	dotDepthBytes = 4 << 10   // a row of a block of MulBT: a strip of A stays in L1
	panelBytes    = 256       // a multiple of the width of every back end's tile
	dotCols       = 4         // rows of B in a tile of MulBT
	transposeSide = 64
)

// Mul computes C ∘= A·B.
func (s *Set[T]) Mul(c, a, b Mat[T], mode Mode) {
	c.check("Mul: c", a.Rows, b.Cols)
	a.check("Mul: a", c.Rows, b.Rows)
	b.check("Mul: b", a.Cols, c.Cols)
	s.mul(&c, a.Data, a.Stride, 1, &b, mode)
}

// MulAT computes C ∘= A'·B.
func (s *Set[T]) MulAT(c, a, b Mat[T], mode Mode) {
	c.check("MulAT: c", a.Cols, b.Cols)
	a.check("MulAT: a", b.Rows, c.Rows)
	b.check("MulAT: b", a.Rows, c.Cols)
	s.mul(&c, a.Data, 1, a.Stride, &b, mode)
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

// mul computes C ∘= A·B, where A[i,k] is a[i*aStride+k*aStep].
func (s *Set[T]) mul(c *Mat[T], a []T, aStride, aStep int, b *Mat[T], mode Mode) {
	if trivial(c, b.Rows, mode) {
		return
	}
	p := abi.Product[T]{CStride: c.Stride, AStride: aStride, AStep: aStep, BStride: b.Stride}
	for k := 0; k < b.Rows; k += p.K {
		p.K, p.Mode = evenPart(b.Rows-k, mulDepth), mode.at(k)
		s.mulBlocks(&p, c, a[k*aStep:], b.from(k, 0), nil)
	}
}

// mulBlocks covers C with strips of depth p.K. Only Divide has a v.
func (s *Set[T]) mulBlocks(p *abi.Product[T], c *Mat[T], a, b, v []T) {
	strip := *p
	width := blockBytes / sizeOf[T]() / max(p.K, 16)
	for j := 0; j < c.Cols; j += strip.N {
		strip.N, strip.B = evenPartOf(panelBytes/sizeOf[T](), c.Cols-j, width), b[j:]
		for i := 0; i < c.Rows; i += strip.M {
			strip.M = evenPart(c.Rows-i, s.table.MulRows)
			strip.C, strip.A = c.from(i, j), a[i*p.AStride:]
			if v != nil {
				strip.V = v[i*p.VStride+j:]
			}
			run(s.table.Mul, &strip)
		}
	}
}

// Quotient computes C = V / max(A'·B, floor), entry by entry. The product is
// divided in registers and never stored.
func (s *Set[T]) Quotient(c, v, a, b Mat[T], floor T) {
	c.check("Quotient: c", a.Cols, b.Cols)
	v.check("Quotient: v", c.Rows, c.Cols)
	a.check("Quotient: a", b.Rows, c.Rows)
	b.check("Quotient: b", a.Rows, c.Cols)
	switch {
	case c.Rows == 0 || c.Cols == 0:
	case b.Rows == 0 || b.Rows > 4*mulDepth:
		s.mul(&c, a.Data, 1, a.Stride, &b, Store)
		for i := range c.Rows {
			s.divide(c.Row(i), v.Row(i), floor)
		}
	default:
		p := abi.Product[T]{
			CStride: c.Stride, AStride: 1, AStep: a.Stride, BStride: b.Stride, VStride: v.Stride,
			K: b.Rows, Mode: abi.Divide, Floor: float64(floor),
		}
		s.mulBlocks(&p, &c, a.Data, b.Data, v.Data)
	}
}

// MulBT computes C ∘= A·B'.
func (s *Set[T]) MulBT(c, a, b Mat[T], mode Mode) {
	c.check("MulBT: c", a.Rows, b.Rows)
	a.check("MulBT: a", c.Rows, b.Cols)
	b.check("MulBT: b", c.Cols, a.Cols)
	s.mulBT(&c, &a, &b, mode, false)
}

// Gram computes Q ∘= X·X'. It reads only the lower triangle of Q, and leaves Q
// exactly symmetric.
func (s *Set[T]) Gram(q, x Mat[T], mode Mode) {
	q.check("Gram: q", x.Rows, x.Rows)
	x.check("Gram: x", q.Rows, x.Cols)
	s.mulBT(&q, &x, &x, mode, true)
	for i := range q.Rows {
		for j, below := range q.Row(i)[:i] {
			q.Data[j*q.Stride+i] = below
		}
	}
}

// mulBT computes C ∘= A·B', or if lower is set, at least its lower triangle.
func (s *Set[T]) mulBT(c, a, b *Mat[T], mode Mode, lower bool) {
	if trivial(c, a.Cols, mode) {
		return
	}
	size := sizeOf[T]()
	p := abi.Product[T]{CStride: c.Stride, AStride: a.Stride, BStride: b.Stride}
	for k := 0; k < a.Cols; k += p.K {
		p.K, p.Mode = evenPartOf(cacheLine/size, a.Cols-k, dotDepthBytes/size), mode.at(k)
		for j, width := 0, 0; j < c.Cols; j += width {
			width = evenPartOf(dotCols, c.Cols-j, blockBytes/max(p.K*size, cacheLine))
			p.B = b.from(j, k)
			for i := 0; i < c.Rows; i += p.M {
				p.M, p.N = evenPart(c.Rows-i, s.table.MulBTRows), width
				if lower {
					p.N = min(width, i+p.M-j)
				}
				if p.N > 0 {
					p.C, p.A = c.from(i, j), a.from(i, k)
					run(s.table.MulBT, &p)
				}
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
