package kernels

import "github.com/nmf/nmf/kernels/internal/abi"

// Up to this many rows and vectors in a row, one whole square takes less time than the
// calls that would cover half of it.
const squareRows, squareVectors = 16, 8

// Gram computes Q ∘= X·X'. Only the lower triangle of Q affects the result, which is
// exactly symmetric.
func (s *Set[T]) Gram(q, x Mat[T], mode Mode) {
	q.check("Gram: q", x.Rows, x.Rows)
	x.check("Gram: x", q.Rows, x.Cols)
	mode.check()
	if x.Cols == 0 {
		x.Stride = 0 // its rows need not lie in its slice
	}
	size, left := sizeOf[T](), x.Cols
	for last := q.Rows == 0; !last; mode = Mode(mode.at(1)) {
		x.Cols = evenPartOf(cacheLine/size, left, dotDepthBytes/size)
		last, left = x.Cols == left, left-x.Cols
		s.gram(&q, &x, 0, x.Rows, mode, last)
		x.Data = x.Data[x.Cols:]
	}
}

// gram computes the triangle of Q's rows and columns lo to hi-1, as two smaller ones
// and the whole tiles between them, so that no tile straddles the diagonal. After the
// last part of X, it copies those tiles above it.
func (s *Set[T]) gram(q, x *Mat[T], lo, hi int, mode Mode, last bool) {
	if hi-lo <= abi.TriangleRows {
		s.triangle(q, x, lo, hi, mode)
		return
	}
	if hi-lo <= squareRows && x.Cols <= squareVectors*s.table.Lanes {
		s.square(q, x, lo, hi, mode)
		return
	}
	mid := lo + ceilDiv((hi-lo)/2, dotCols)*dotCols
	top, bottom := Mat[T]{mid - lo, x.Cols, x.Stride, x.from(lo, 0)}, Mat[T]{hi - mid, x.Cols, x.Stride, x.from(mid, 0)}
	below := Mat[T]{hi - mid, mid - lo, q.Stride, q.from(mid, lo)}
	s.gram(q, x, lo, mid, mode, last)
	s.dotBlocks(&below, &bottom, &top, mode, nil)
	s.gram(q, x, mid, hi, mode, last)
	if last {
		s.Transpose(Mat[T]{mid - lo, hi - mid, q.Stride, q.from(lo, mid)}, below)
	}
}

// square computes a block on Q's diagonal whole, and makes it symmetric.
func (s *Set[T]) square(q, x *Mat[T], lo, hi int, mode Mode) {
	block, rows := Mat[T]{hi - lo, hi - lo, q.Stride, q.from(lo, lo)}, Mat[T]{hi - lo, x.Cols, x.Stride, x.from(lo, 0)}
	s.dotBlocks(&block, &rows, &rows, mode, nil)
	for i := range block.Rows {
		for j, below := range block.Data[i*block.Stride:][:i] {
			block.Data[j*block.Stride+i] = below
		}
	}
}

// triangle computes both halves of a small block on Q's diagonal.
func (s *Set[T]) triangle(q, x *Mat[T], lo, hi int, mode Mode) {
	var sums [abi.TriangleSums]T
	if x.Cols > 0 {
		run(s.table.Triangle, &abi.Triangle[T]{Sums: sums[:], X: x.from(lo, 0), Stride: x.Stride, Rows: hi - lo, Cols: x.Cols})
	}
	block, stride := q.from(lo, lo), q.Stride
	for i := range hi - lo {
		row := block[i*stride:][:i+1]
		for j, sum := range sums[i*(i+1)/2:][:i+1] {
			switch mode {
			case Add:
				sum = row[j] + sum
			case Subtract:
				sum = row[j] - sum
			}
			row[j], block[j*stride+i] = sum, sum
		}
	}
}
