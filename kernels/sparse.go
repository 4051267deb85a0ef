package kernels

import (
	"fmt"

	"github.com/nmf/nmf/kernels/internal/abi"
)

// sparseWork is the number of vectors that one piece gathers, each of which may
// miss the cache.
const sparseWork = 1 << 14

// SparseMul computes C ∘= A·B, gathering rows of B. It is fastest when those
// are whole, aligned vectors.
func (s *Set[T]) SparseMul(c Mat[T], a CSR[T], b Mat[T], mode Mode) {
	entries := a.check("SparseMul: a", true)
	c.check("SparseMul: c", a.Rows, b.Cols)
	b.check("SparseMul: b", a.Cols, c.Cols)
	if !trivial(&c, entries, mode) {
		s.sparsePieces(s.table.SparseMul, &a, &c, &b, mode)
	}
}

// SparseMulAT computes C ∘= A'·B, scattering to rows of C. If it is needed many
// times, [Set.SparseMul] on a transposed copy of A is faster.
func (s *Set[T]) SparseMulAT(c Mat[T], a CSR[T], b Mat[T], mode Mode) {
	entries := a.check("SparseMulAT: a", true)
	c.check("SparseMulAT: c", a.Cols, b.Cols)
	b.check("SparseMulAT: b", a.Rows, c.Cols)
	if trivial(&c, entries, mode) {
		return
	}
	if mode == Store {
		c.Clear()
		mode = Add
	}
	s.sparsePieces(s.table.SparseMulAT, &a, &b, &c, mode)
}

// sparsePieces runs a product in which x has a row for each row of a, and y for each column.
func (s *Set[T]) sparsePieces(kernel func(*abi.Sparse[T]), a *CSR[T], x, y *Mat[T], mode Mode) {
	p := abi.Sparse[T]{XStride: x.Stride, YStride: y.Stride, Cols: a.columnLimit()}
	var whole [2]int
	for j := 0; j < x.Cols; j += p.Width {
		p.Width = evenPartOf(s.table.Lanes, x.Cols-j, s.table.SparseMulCols)
		p.Y = y.Data[j:]
		for at := (sparsePiece{}); a.advance(&at, sparseWork/ceilDiv(p.Width, s.table.Lanes)); {
			p.Ptr, p.Index, p.Values = at.offsets(a.Ptr, &whole), a.Index[at.first:at.end], a.Values[at.first:at.end]
			p.X, p.Mode = x.from(at.row, j), mode.at(at.first-a.offset(at.row))
			if run(kernel, &p); p.Failed {
				panic(a.fault())
			}
		}
	}
}

// SampledMul sets dst[e] to the dot product of row i of x and row j of y, for
// each stored entry e = (i, j) of a. It does not use a.Values.
func (s *Set[T]) SampledMul(dst []T, a CSR[T], x, y Mat[T]) {
	s.sample(dst, &a, &x, &y, false, 0)
}

// SampledQuotient sets dst[e] = a.Values[e] / max(p, floor), where p is what
// [Set.SampledMul] gives.
func (s *Set[T]) SampledQuotient(dst []T, a CSR[T], x, y Mat[T], floor T) {
	s.sample(dst, &a, &x, &y, true, floor)
}

func (s *Set[T]) sample(dst []T, a *CSR[T], x, y *Mat[T], divide bool, floor T) {
	entries := a.check("sampled product: a", divide)
	x.check("sampled product: x", a.Rows, y.Cols)
	y.check("sampled product: y", a.Cols, x.Cols)
	if len(dst) < entries {
		checkLen("sampled product: dst", len(dst), entries)
	}
	if entries == 0 {
		return
	}
	p := abi.Sparse[T]{Y: y.Data, XStride: x.Stride, YStride: y.Stride, Cols: a.columnLimit(), Width: x.Cols}
	if divide && s.table.SampledDivides && 0 < x.Cols && x.Cols <= pieceWork {
		p.Mode, p.Floor = abi.Divide, float64(floor)
	}
	var whole [2]int
	for at := (sparsePiece{}); a.advance(&at, max(1, sparseWork/(1+x.Cols/s.table.Lanes))); {
		p.Ptr, p.Index, p.Values = at.offsets(a.Ptr, &whole), a.Index[at.first:at.end], dst[at.first:at.end]
		if p.V = p.Values; divide {
			p.V = a.Values[at.first:at.end]
		}
		switch {
		case x.Cols == 0:
			clear(p.Values)
		case x.Cols > pieceWork: // one entry is too long for code that cannot be preempted
			p.X = x.from(at.row, 0)
			sampledMulGo(&p)
		default:
			p.X = x.from(at.row, 0)
			run(s.table.SampledMul, &p)
		}
		if p.Failed {
			panic(a.fault())
		}
		if divide && p.Mode != abi.Divide {
			s.divide(p.Values, p.V, floor)
		}
	}
}

// A sparsePiece is the entries first to end-1. They make up the rows from row
// to endRow-1, or part of one long row.
type sparsePiece struct{ row, endRow, first, end int }

// advance moves p to the next piece of at most limit entries, if there is one.
func (a *CSR[T]) advance(p *sparsePiece, limit int) bool {
	p.first = p.end
	if p.end == a.offset(p.endRow) {
		if p.endRow == a.Rows {
			return false
		}
		rows := min(a.Rows-p.endRow, limit)
		for rows > 1 && a.offset(p.endRow+rows)-p.first > limit {
			rows /= 2
		}
		p.row, p.endRow = p.endRow, p.endRow+rows
	}
	end := a.offset(p.endRow)
	if end < p.first || end > a.offset(a.Rows) {
		panic(a.fault())
	}
	p.end = p.first + min(end-p.first, limit)
	return true
}

// offsets returns the row offsets of p, using whole if p is within one row.
func (p *sparsePiece) offsets(ptr []int, whole *[2]int) []int {
	if p.endRow-p.row > 1 {
		return ptr[p.row : p.endRow+1]
	}
	whole[1] = p.end - p.first
	return whole[:]
}

func (a *CSR[T]) offset(row int) int { return a.Ptr[row] - a.Ptr[0] }

// columnLimit bounds the indices so that a negative one, read as unsigned, fails.
func (a *CSR[T]) columnLimit() int { return int(min(uint(a.Cols), 1<<31)) }

// check panics unless the slices of a are long enough, and returns its number
// of entries.
func (a *CSR[T]) check(name string, values bool) int {
	if a.Rows|a.Cols < 0 {
		panic(fmt.Sprintf("kernels: %s is %d x %d, want sizes >= 0", name, a.Rows, a.Cols))
	}
	if a.Rows == 0 {
		return 0
	}
	if len(a.Ptr) <= a.Rows {
		panic(fmt.Sprintf("kernels: %s has %d offsets, want one more than its %d rows", name, len(a.Ptr), a.Rows))
	}
	entries := a.offset(a.Rows)
	if entries < 0 || entries > len(a.Index) || values && entries > len(a.Values) {
		panic(fmt.Sprintf("kernels: %s has %d indices and %d values, want %d", name, len(a.Index), len(a.Values), entries))
	}
	if entries > 0 && a.Cols == 0 {
		panic(a.fault())
	}
	return entries
}

// fault describes the first bad offset or index of a.
func (a *CSR[T]) fault() string {
	for i := range a.Rows {
		first, end := a.offset(i), a.offset(i+1)
		if end < first || end > a.offset(a.Rows) {
			return fmt.Sprintf("kernels: sparse Ptr[%d] is %d, want %d to %d", i+1, a.Ptr[i+1], a.Ptr[i], a.Ptr[a.Rows])
		}
		for _, j := range a.Index[first:end] {
			if j < 0 || int(j) >= a.Cols {
				return fmt.Sprintf("kernels: sparse row %d has column %d, want 0 to %d", i, j, a.Cols-1)
			}
		}
	}
	return "kernels: a sparse matrix changed while in use"
}
