package pass

import (
	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/kernels"
)

// lineUnit is the multiple at which chunks and blocks start: a whole number of
// vectors and cache lines in either precision.
const lineUnit = 16

// A Block is a range of lines of one factor, which one worker has to itself.
type Block[T kernels.Float] struct {
	Side              Side
	Worker, Chunk, Lo int
	First             bool           // block of its chunk
	X                 kernels.Mat[T] // the factor's columns from Lo on
}

// Of returns the block's columns of a matrix in the shape of its factor.
func (b Block[T]) Of(a kernels.Mat[T]) kernels.Mat[T] { return a.ColRange(b.Lo, b.Lo+b.X.Cols) }

// A plan cuts the lines of one side into chunks, and those into blocks.
type plan struct {
	bounds []int // chunk c has lines bounds[c] to bounds[c+1]-1; none is empty
	block  int   // the most lines in a block
}

func (p plan) chunks() int { return len(p.bounds) - 1 }

// newPlan balances at most the given number of chunks by cost.
func newPlan(lines, chunks, block int, costBefore func(i int) float64) plan {
	bounds := parallel.Balanced(lines, max(chunks, 1), lineUnit, costBefore)
	p := plan{bounds[:1], 0}
	for _, end := range bounds[1:] {
		if size := end - p.bounds[p.chunks()]; size > 0 {
			p.bounds, p.block = append(p.bounds, end), max(p.block, min(block, roundUp(size, lineUnit)))
		}
	}
	return p
}

func evenCost(i int) float64 { return float64(i) }

// Factors holds W' and H, with whatever the passes derive from them.
type Factors[T kernels.Float] struct {
	Machine[T]
	Rank int

	// X holds W' and H. Change them only inside [Factors.Edit] or a Step, or
	// call [Factors.Refresh] afterwards.
	X [2]kernels.Mat[T]

	// Gram holds W'W and HH', if the pass keeps them.
	Gram [2]kernels.Mat[T]

	// byLine, for a sparse V, holds the transposes of X, which kernels gather
	// from. Rows are padded with zeros to whole vectors.
	byLine [2]kernels.Mat[T]

	edits     [2]int // counts changes, so that other derived values can tell their age
	plans     [2]plan
	gramParts []kernels.Mat[T]
	sums      []float64 // by chunk

	// The pass in progress, and its tasks, which are bound once.
	side             Side
	editing          bool
	visit            func(Block[T]) float64
	runTask, sumTask func(worker, chunk int)
}

func newFactors[T kernels.Float](m Machine[T], x [2]kernels.Mat[T], plans [2]plan, gram, byLine bool) *Factors[T] {
	f := &Factors[T]{Machine: m, Rank: x[W].Rows, X: x, plans: plans}
	f.runTask, f.sumTask = f.runChunk, f.sumGram
	chunks := max(plans[W].chunks(), plans[H].chunks())
	f.sums = make([]float64, chunks)
	if gram {
		mats := newMats[T](chunks+2, f.Rank, f.Rank)
		f.Gram, f.gramParts = [2]kernels.Mat[T](mats), mats[2:]
	}
	for _, side := range Sides {
		if byLine {
			f.byLine[side] = m.NewByLine(x[side].Cols, f.Rank)
		}
		f.Refresh(side)
	}
	return f
}

// NewFactors returns the factors x, for entrywise work.
func NewFactors[T kernels.Float](m Machine[T], x [2]kernels.Mat[T]) *Factors[T] {
	rank := x[W].Rows
	return newFactors(m, x, [2]plan{elementPlan(x[W].Cols, rank), elementPlan(x[H].Cols, rank)}, false, false)
}

// Grams returns W'W and HH'.
func Grams[T kernels.Float](m Machine[T], d *Data[T], x [2]kernels.Mat[T]) [2]kernels.Mat[T] {
	return newFactors(m, x, d.ownedPlans(x[W].Rows, 0), true, false).Gram
}

// A Grammer forms the Gram matrix of a function of a factor, block by block.
type Grammer[T kernels.Float] struct {
	factors *Factors[T]
	parts   []kernels.Mat[T]
	task    func(Block[T]) float64
}

// NewGrammer returns the Grammer of what of makes of each block of f.
func NewGrammer[T kernels.Float](f *Factors[T], of func(Block[T]) kernels.Mat[T]) *Grammer[T] {
	g := &Grammer[T]{factors: f, parts: newMats[T](len(f.sums), f.Rank, f.Rank)}
	g.task = func(block Block[T]) float64 {
		f.Kernels.Gram(g.parts[block.Chunk], of(block), storeIf(block.First))
		return 0
	}
	return g
}

// Into sets q to the Gram matrix for a side.
func (g *Grammer[T]) Into(q kernels.Mat[T], side Side) {
	g.factors.Each(side, g.task)
	g.factors.SumInto(q, g.parts[:g.factors.plans[side].chunks()], 0, 0)
	g.factors.sumMatAcross(side, q)
}

// padded returns the width of a row of byLine.
func (f *Factors[T]) padded() int { return f.gatherWidth(f.Rank) }

// BlockLines returns the most lines that a block can have.
func (f *Factors[T]) BlockLines() int { return max(f.plans[W].block, f.plans[H].block) }

// Each calls visit on every block of a factor, which it may only read, and
// returns the sum of the results. A hot loop should make visit once.
func (f *Factors[T]) Each(side Side, visit func(Block[T]) float64) float64 {
	return f.run(side, visit, false)
}

// Edit is [Factors.Each] for a visit that changes its block.
func (f *Factors[T]) Edit(side Side, visit func(Block[T]) float64) float64 {
	total := f.run(side, visit, true)
	f.edits[side]++
	if f.gramParts != nil {
		f.Pool.Run(f.gramChunks(), f.sumTask)
		f.sumMatAcross(side, f.Gram[side])
	}
	return total
}

// Refresh takes note that a factor was changed from outside.
func (f *Factors[T]) Refresh(side Side) {
	if f.edits[side]++; f.gramParts != nil || f.byLine[side].Data != nil {
		f.Edit(side, nil)
	}
}

func (f *Factors[T]) run(side Side, visit func(Block[T]) float64, editing bool) float64 {
	f.side, f.visit, f.editing = side, visit, editing
	chunks := f.plans[side].chunks()
	f.Pool.Run(chunks, f.runTask)
	return sum(f.sums[:chunks])
}

func (f *Factors[T]) runChunk(worker, chunk int) {
	p := f.plans[f.side]
	first, lines := p.bounds[chunk], p.bounds[chunk+1]-p.bounds[chunk]
	total := 0.0
	for i, blocks := 0, (lines+p.block-1)/p.block; i < blocks; i++ {
		lo, hi := parallel.Span(lines, blocks, i, lineUnit)
		b := Block[T]{f.side, worker, chunk, first + lo, i == 0, f.X[f.side].ColRange(first+lo, first+hi)}
		if f.visit != nil {
			total += f.visit(b)
		}
		if f.editing && f.gramParts != nil {
			f.Kernels.Gram(f.gramParts[chunk], b.X, storeIf(b.First))
		}
		if f.editing && f.byLine[f.side].Data != nil {
			f.Kernels.Transpose(f.byLine[f.side].View(b.Lo, 0, hi-lo, f.Rank), b.X)
		}
	}
	f.sums[chunk] = total
}

func (f *Factors[T]) gramChunks() int {
	return parallel.Chunks(16*float64(f.plans[f.side].chunks()*f.Rank)*float64(f.Rank), f.Rank)
}

func (f *Factors[T]) sumGram(_, chunk int) {
	lo, hi := parallel.Span(f.Rank, f.gramChunks(), chunk, 1)
	f.SumInto(f.Gram[f.side].RowRange(lo, hi), f.gramParts[:f.plans[f.side].chunks()], lo, 0)
}
