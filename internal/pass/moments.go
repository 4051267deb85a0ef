package pass

import (
	"github.com/nmf/nmf/kernels"
)

// Moments gives the sum and the sum of squares of each component of a factor,
// with the lines weighted. It works them out again only after an edit.
type Moments[T kernels.Float] struct {
	factors       *Factors[T]
	weights       [2][]T
	sums, squares [2][]float64
	edits         [2]int
	parts         kernels.Mat[float64] // by chunk: sums, then squares
	task          func(Block[T]) float64
}

// NewMoments returns the moments of f under the given line weights, nil for all 1.
func NewMoments[T kernels.Float](f *Factors[T], weights [2][]T) *Moments[T] {
	m := &Moments[T]{factors: f, weights: weights, parts: kernels.NewMat[float64](len(f.sums), 2*f.Rank)}
	for _, side := range Sides {
		m.sums[side], m.squares[side] = make([]float64, f.Rank), make([]float64, f.Rank)
	}
	m.task = m.addBlock
	return m
}

// Of returns the moments of a side, in slices that it goes on using. Inside a
// pass it may be called only for moments that are up to date.
func (m *Moments[T]) Of(side Side) (sums, squares []float64) {
	f, sums, squares := m.factors, m.sums[side], m.squares[side]
	if m.edits[side] != f.edits[side] {
		f.Each(side, m.task)
		clear(sums)
		clear(squares)
		for chunk := range f.plans[side].chunks() {
			part := m.parts.Row(chunk)
			for k := range sums {
				sums[k], squares[k] = sums[k]+part[k], squares[k]+part[f.Rank+k]
			}
		}
		f.SumAcross(side, sums)
		f.SumAcross(side, squares)
		m.edits[side] = f.edits[side]
	}
	return sums, squares
}

func (m *Moments[T]) addBlock(block Block[T]) float64 {
	part := m.parts.Row(block.Chunk)
	if block.First {
		clear(part)
	}
	for k := range block.X.Rows {
		var s kernels.Summary
		if weights := m.weights[block.Side]; weights == nil {
			s = m.factors.Kernels.Summarize(block.X.Row(k))
		} else {
			for i, x := range block.X.Row(k) {
				weighted := float64(weights[block.Lo+i]) * float64(x)
				s.Sum, s.SumSquares = s.Sum+weighted, s.SumSquares+weighted*float64(x)
			}
		}
		part[k], part[block.X.Rows+k] = part[k]+s.Sum, part[block.X.Rows+k]+s.SumSquares
	}
	return 0
}
