// Package neighbors links each column of V to its nearest others, exactly. The
// distances come from matrix products, a tile at a time, and each pair of
// columns is visited once.
package neighbors

import (
	"context"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// A tile pairs these many queries, in the lanes of the kernels, with these many earlier columns.
const (
	denseQueries  = 128
	sparseQueries = 32 // their panel is gathered from, and so must stay in cache
	candidates    = 192
)

// A search compares each column with all earlier ones. With μ the mean column
// of a dense V, and 0 for a sparse one,
//
//	|q-c|² = |q-μ|² + 2(q-μ)·μ + |c-μ|² - 2(q-μ)·c
//
// Taking μ off one side keeps a large mean from drowning the differences.
type search[T kernels.Float] struct {
	pass.Machine[T]
	data          *pass.Data[T]
	queries       int
	mean          []T
	squares       []T // |c-μ|²
	panels, tiles *pass.Scratch[T]
	found         []*shortlists[T] // by worker
}

// Nearest returns the symmetric matrix that has a 1 where either column is
// among the count nearest of the other. Ties go to the lower index.
func Nearest[T kernels.Float](ctx context.Context, m pass.Machine[T], d *pass.Data[T], count int) (kernels.CSR[T], error) {
	features, samples := d.Len[pass.W], d.Len[pass.H]
	count = min(count, samples-1)
	s := &search[T]{Machine: m, data: d, queries: sparseQueries, squares: make([]T, samples), found: make([]*shortlists[T], m.Pool.Threads())}
	if _, _, dense := d.Dense(); dense {
		s.queries, s.mean = denseQueries, pass.RowMeans(m, d)
	}
	s.queries = min(s.queries, samples)
	s.panels, s.tiles = m.NewScratch(features, s.queries), m.NewScratch(candidates+1, s.queries)
	blocks := (samples + s.queries - 1) / s.queries
	m.Pool.Run(blocks, s.measureBlock)
	s.found[0] = newShortlists[T](samples, count)
	if count > 0 {
		m.Pool.Run(blocks, func(worker, block int) { s.compareBlock(ctx, worker, block) })
	}
	if err := ctx.Err(); err != nil {
		return kernels.CSR[T]{}, err
	}
	for _, other := range s.found[1:] {
		s.found[0].merge(other)
	}
	return s.found[0].links()
}

func (s *search[T]) span(block int) (lo, hi int) {
	return block * s.queries, min((block+1)*s.queries, len(s.squares))
}

func (s *search[T]) measureBlock(worker, block int) {
	lo, hi := s.span(block)
	if s.mean == nil {
		for j := lo; j < hi; j++ {
			_, values := s.data.Sparse(pass.H).Row(j)
			s.squares[j] = T(s.Kernels.Dot(values, values))
		}
		return
	}
	panel, squares := s.centered(worker, lo, hi), s.squares[lo:hi]
	for i := range panel.Rows {
		for j, v := range panel.Row(i)[:len(squares)] {
			squares[j] += v * v
		}
	}
}

// centered returns columns lo to hi-1 of a dense V, less the mean.
func (s *search[T]) centered(worker, lo, hi int) kernels.Mat[T] {
	panel := s.panels.Get(worker, len(s.mean), hi-lo)
	if lines, major, _ := s.data.Dense(); major == pass.H {
		s.Kernels.Transpose(panel, lines.RowRange(lo, hi))
	} else {
		panel.CopyFrom(lines.ColRange(lo, hi))
	}
	ones := pass.Fill(s.tiles.Get(worker, 1, hi-lo).Row(0), 1)
	s.Kernels.MulAT(panel, pass.RowOf(s.mean), pass.RowOf(ones), kernels.Subtract)
	return panel
}

// scatter writes columns lo to hi-1 of a sparse V, times scale, into the
// worker's panel, which is zero between blocks.
func (s *search[T]) scatter(worker, lo, hi int, scale T) kernels.Mat[T] {
	panel := s.panels.Get(worker, s.data.Len[pass.W], hi-lo)
	for j := lo; j < hi; j++ {
		index, values := s.data.Sparse(pass.H).Row(j)
		for e, i := range index {
			panel.Row(int(i))[j-lo] = scale * values[e]
		}
	}
	return panel
}

func (s *search[T]) compareBlock(ctx context.Context, worker, block int) {
	if s.found[worker] == nil {
		s.found[worker] = newShortlists[T](len(s.squares), s.found[0].count)
	}
	lo, hi := s.span(block)
	scratch := s.tiles.Get(worker, candidates+1, hi-lo)
	offsets := scratch.Row(candidates)
	copy(offsets, s.squares[lo:hi])
	var panel kernels.Mat[T]
	if s.mean == nil {
		panel = s.scatter(worker, lo, hi, 1)
		defer s.scatter(worker, lo, hi, 0)
	} else {
		panel = s.centered(worker, lo, hi)
		s.Kernels.Mul(scratch.RowRange(0, 1), pass.RowOf(s.mean), panel, kernels.Store)
		s.Kernels.Axpy(offsets, 2, scratch.Row(0))
	}
	for first := 0; first < hi && ctx.Err() == nil; first += candidates {
		end := min(first+candidates, hi)
		tile := scratch.RowRange(0, end-first)
		switch lines, major, dense := s.data.Dense(); {
		case !dense:
			s.Kernels.SparseMul(tile, s.data.Sparse(pass.H).RowRange(first, end), panel, kernels.Store)
		case major == pass.H:
			s.Kernels.Mul(tile, lines.RowRange(first, end), panel, kernels.Store)
		default:
			s.Kernels.MulAT(tile, lines.ColRange(first, end), panel, kernels.Store)
		}
		for c := first; c < end; c++ {
			later := max(0, c+1-lo)
			s.found[worker].offerRow(c, lo+later, s.squares[c], offsets[later:], tile.Row(c - first)[later:])
		}
	}
}
