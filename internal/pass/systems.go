package pass

import (
	"math"

	"github.com/nmf/nmf/kernels"
)

// gatherLines is the number of a line's entries that are gathered at once.
const gatherLines = 128

// Systems gives Frobenius methods what they need from a V with weights or
// missing entries. Each line then has a least-squares system of its own,
//
//	Q = Σ ω y y',  b = Σ ω v y
//
// over its observed entries, where y is the other factor's column. If only a
// few entries are missing, their part is taken off the full Gram matrix.
type Systems[T kernels.Float] struct {
	*Factors[T]
	data     *Data[T]
	products *Products[T] // of the filled V, if there are holes

	// least bounds the diagonal of Q on a line of mean weight: see [Systems.setLeast].
	least   []T
	moments *Moments[T]

	gathered, weighted, systems *Scratch[T]
	oneEach                     []int // offsets of a matrix with one entry to a row
	ones                        []T

	update     func(Block[T])
	stepTask   func(Block[T]) float64
	filledTask func(Block[T], kernels.Mat[T])
	filledB    []kernels.Mat[T] // by worker
}

// NewSystems returns the passes over d for the factors x, which it keeps.
func NewSystems[T kernels.Float](m Machine[T], d *Data[T], x [2]kernels.Mat[T]) *Systems[T] {
	s := &Systems[T]{data: d, oneEach: make([]int, gatherLines+1), ones: Fill(make([]T, gatherLines), 1)}
	for i := range s.oneEach {
		s.oneEach[i] = i
	}
	if rank := x[W].Rows; d.hasHoles() {
		s.products = newProducts(m, d.filled, x, true)
		s.Factors, s.filledB = s.products.Factors, make([]kernels.Mat[T], m.Pool.Threads())
	} else {
		s.Factors = newFactors(m, x, d.ownedPlans(rank, 400*float64(rank+4)), false, true)
		s.moments = NewMoments(s.Factors, d.LineWeights)
	}
	s.least = make([]T, s.Rank)
	s.gathered, s.weighted = m.NewScratch(gatherLines, s.padded()), m.NewScratch(gatherLines, s.padded())
	s.systems = m.NewScratch(s.Rank+2, s.Rank)
	s.stepTask = func(block Block[T]) float64 { s.update(block); return 0 }
	s.filledTask = func(block Block[T], b kernels.Mat[T]) { s.filledB[block.Worker] = b; s.update(block) }
	return s
}

// Step calls update on each block of a factor, to change it.
func (s *Systems[T]) Step(side Side, update func(Block[T])) {
	s.setLeast(side.Other())
	if s.update = update; s.products != nil {
		s.products.Step(side, s.filledTask)
	} else {
		s.Edit(side, s.stepTask)
	}
}

// setLeast guards against a component that a line hardly observes. Its exact step
// there can be vast, and after holes are taken off, few of its digits are right. A
// larger diagonal shortens that step, and moves no minimum.
func (s *Systems[T]) setLeast(other Side) {
	if s.products != nil {
		for k := range s.least {
			s.least[k] = T(math.Sqrt(Epsilon[T]())) * s.Gram[other].Row(k)[k]
		}
		return
	}
	_, squares := s.moments.Of(other)
	for k, sum := range squares {
		s.least[k] = T(Epsilon[T]() * sum * s.data.Weight / float64(s.data.Len[W]) / float64(s.data.Len[H]))
	}
}

// System returns, within a Step, line i of a block as x, with its Q and its
// gradient g = Qx - b. All three are the worker's scratch.
func (s *Systems[T]) System(block Block[T], i int) (x, g []T, q kernels.Mat[T]) {
	side, line, rank := block.Side, block.Lo+i, s.Rank
	all := s.systems.Get(block.Worker, rank+2, rank)
	q, x, g = all.RowRange(0, rank), all.Row(rank), all.Row(rank+1)
	if s.products != nil {
		s.subtractHoles(block, line, q)
	} else {
		s.sumObserved(block, line, q, g)
	}
	for k := range x {
		if x[k] = block.X.Row(k)[i]; s.products != nil {
			g[k] = -s.filledB[block.Worker].Row(k)[i]
		}
		// No entry speaks for this component here, so the least value is best.
		if q.Row(k)[k] == 0 && s.data.LineWeights[side][line] == 0 {
			x[k] = 0
		}
	}
	s.Kernels.Mul(RowOf(g), RowOf(x), q, kernels.Add)
	if weight := s.data.LineWeights[side][line]; weight > 0 {
		s.raiseDiagonal(q, weight)
	}
	return x, g, q
}

// raiseDiagonal applies the bounds of [Systems.setLeast] to the Q of a line of the given weight.
func (s *Systems[T]) raiseDiagonal(q kernels.Mat[T], weight T) {
	if s.products != nil { // the rounding is that of the whole Gram matrix
		weight = 1
	}
	vanishing := s.data.Vanishing()
	for k, least := range s.least {
		q.Row(k)[k] = max(q.Row(k)[k], least*weight, vanishing)
	}
}

// sumObserved sets q to the line's Q and g to -b.
func (s *Systems[T]) sumObserved(block Block[T], line int, q kernels.Mat[T], g []T) {
	index, values := s.data.sparse[block.Side].Row(line)
	weights := s.data.weightsOf(block.Side, line, line+1)
	if clear(g); len(index) == 0 {
		q.Clear()
	}
	for lo := 0; lo < len(index); lo += gatherLines {
		hi := min(lo+gatherLines, len(index))
		y := s.gather(s.gathered, block, index[lo:hi], s.ones)
		weighted := y
		if weights != nil {
			weighted = s.gather(s.weighted, block, index[lo:hi], weights[lo:])
		}
		s.Kernels.MulAT(q, weighted, y, storeIf(lo == 0))
		s.Kernels.Mul(RowOf(g), RowOf(values[lo:hi]), weighted, kernels.Subtract)
	}
}

// subtractHoles sets q to the line's Q.
func (s *Systems[T]) subtractHoles(block Block[T], line int, q kernels.Mat[T]) {
	q.CopyFrom(s.Gram[block.Side.Other()])
	index, _ := s.data.holes[block.Side].Row(line)
	for lo := 0; lo < len(index); lo += gatherLines {
		y := s.gather(s.gathered, block, index[lo:min(lo+gatherLines, len(index))], s.ones)
		s.Kernels.MulAT(q, y, y, kernels.Subtract)
	}
	if s.data.LineWeights[block.Side][line] == 0 {
		q.Clear()
	}
}

// gather returns the other factor's columns at index as rows, each times its scale.
func (s *Systems[T]) gather(into *Scratch[T], block Block[T], index []int32, scales []T) kernels.Mat[T] {
	n, from := len(index), s.byLine[block.Side.Other()]
	rows := into.Get(block.Worker, n, from.Cols)
	picks := kernels.CSR[T]{Rows: n, Cols: from.Rows, Ptr: s.oneEach[:n+1], Index: index, Values: scales[:n]}
	s.Kernels.SparseMul(rows, picks, from, kernels.Store)
	return rows.ColRange(0, s.Rank)
}
