package pass

import (
	"github.com/nmf/nmf/kernels"
)

// Products gives Frobenius methods what they need from a complete V: for each
// side, the other factor's Gram matrix Q and the product B, which is HV' for W
// and W'V for H. The side's share of the loss is then <X,QX>/2 - <B,X>.
//
// A dense V is read once per iteration where that pays: while a block of the
// longer side is still in cache, its new factor adds to the other side's B.
type Products[T kernels.Float] struct {
	*Factors[T]
	data *Data[T]

	// parts are partial sums of side summed's B, and hold for the other factor
	// as it was after partsEdit edits. Without them each block forms its own.
	parts     []kernels.Mat[T]
	summed    Side
	partsEdit int

	products, byLineProducts *Scratch[T]

	// cross is <B,X> = <V,WH>, as of the given numbers of edits.
	cross     float64
	crossEdit [2]int

	update                         func(Block[T], kernels.Mat[T])
	stepTask, viewTask, absorbTask func(Block[T]) float64
}

// NewProducts returns the passes over d for the factors x, which it keeps.
func NewProducts[T kernels.Float](m Machine[T], d *Data[T], x [2]kernels.Mat[T]) *Products[T] {
	return newProducts(m, d, x, d.isSparse)
}

func newProducts[T kernels.Float](m Machine[T], d *Data[T], x [2]kernels.Mat[T], byLine bool) *Products[T] {
	rank := x[W].Rows
	plans, streams := d.streamPlans(rank)
	if !streams {
		plans = d.ownedPlans(rank, 6*float64(rank*(rank+4)))
	}
	p := &Products[T]{Factors: newFactors(m, x, plans, true, byLine), data: d, summed: d.Longer().Other()}
	if streams {
		p.parts = newMats[T](plans[d.Longer()].chunks(), rank, d.Len[p.summed])
	}
	p.products = m.NewScratch(rank, p.BlockLines())
	if d.isSparse {
		p.byLineProducts = m.NewScratch(p.BlockLines(), p.padded())
	}
	p.stepTask, p.viewTask, p.absorbTask = p.stepBlock, p.viewBlock, p.absorb
	return p
}

// Step calls update on each block of a factor, to change it, with its columns
// of B, which it may only read. Q is Gram[side.Other()].
func (p *Products[T]) Step(side Side, update func(block Block[T], b kernels.Mat[T])) {
	p.prepare(side)
	p.update = update
	p.cross = p.Edit(side, p.stepTask)
	p.crossEdit = p.edits
	if p.streams(side) {
		p.partsEdit = p.edits[side]
	}
}

// View is [Products.Step] for a visit that leaves the factor alone. It may be nil.
func (p *Products[T]) View(side Side, visit func(block Block[T], b kernels.Mat[T])) {
	p.prepare(side)
	p.update = visit
	p.cross = p.Each(side, p.viewTask)
	p.crossEdit = p.edits
}

// Hold computes a side's B once for all later steps, which suits a fit in
// which the other factor is frozen.
func (p *Products[T]) Hold(side Side) {
	if p.parts != nil && p.summed == side {
		return
	}
	held := kernels.NewMat[T](p.Rank, p.data.Len[side])
	p.View(side, func(block Block[T], b kernels.Mat[T]) { block.Of(held).CopyFrom(b) })
	p.parts, p.summed, p.partsEdit = []kernels.Mat[T]{held}, side, p.edits[side.Other()]
	p.absorbTask = nil
}

// streams reports whether a step on side also sums the other side's B.
func (p *Products[T]) streams(side Side) bool { return p.parts != nil && side != p.summed }

// prepare brings the partial sums up to date, if side needs them.
func (p *Products[T]) prepare(side Side) {
	if other := side.Other(); p.streams(other) && p.partsEdit != p.edits[other] {
		p.Each(other, p.absorbTask)
		p.partsEdit = p.edits[other]
	}
}

func (p *Products[T]) viewBlock(block Block[T]) float64 {
	b := p.product(block)
	if p.update != nil {
		p.update(block, b)
	}
	return p.Inner(b, block.X)
}

func (p *Products[T]) stepBlock(block Block[T]) float64 {
	cross := p.viewBlock(block)
	if p.streams(block.Side) {
		p.absorb(block)
	}
	return cross
}

// product returns the block's columns of B.
func (p *Products[T]) product(block Block[T]) kernels.Mat[T] {
	side, lo, lines := block.Side, block.Lo, block.X.Cols
	b := p.products.Get(block.Worker, p.Rank, lines)
	switch d := p.data; {
	case p.streams(side.Other()) && len(p.parts) == 1:
		return block.Of(p.parts[0])
	case p.streams(side.Other()):
		p.SumInto(b, p.parts, 0, lo)
	case d.isSparse:
		byLine := p.byLineProducts.Get(block.Worker, lines, p.padded())
		p.SparseMul(byLine, d.sparse[side].RowRange(lo, lo+lines), p.byLine[side.Other()], kernels.Store)
		p.Transpose(b, byLine.ColRange(0, p.Rank))
	default:
		p.mulLines(b, p.X[side.Other()], d.linesOf(side, lo, lo+lines), side == d.major, kernels.Store)
	}
	return b
}

// absorb adds the block's share to the other side's B.
func (p *Products[T]) absorb(block Block[T]) float64 {
	lines := p.data.linesOf(block.Side, block.Lo, block.Lo+block.X.Cols)
	p.mulLines(p.parts[block.Chunk], block.X, lines, block.Side != p.data.major, storeIf(block.First))
	return 0
}

// linesOf returns lines lo to hi-1 of a dense V, as they are stored.
func (d *Data[T]) linesOf(side Side, lo, hi int) kernels.Mat[T] {
	if side == d.major {
		return d.dense.RowRange(lo, hi)
	}
	return d.dense.ColRange(lo, hi)
}

// mulLines multiplies a factor y by v, to give a column of c for each row of v
// if byRows is set, and else for each column.
func (m Machine[T]) mulLines(c, y, v kernels.Mat[T], byRows bool, mode kernels.Mode) {
	if byRows {
		m.MulBT(c, y, v, mode)
	} else {
		m.Mul(c, y, v, mode)
	}
}

// Loss returns ½‖V − WH‖² from the sums that the last step left, and the error
// that cancellation may have put in it. [Residual] has less.
func (p *Products[T]) Loss() (loss, noise float64) {
	if p.crossEdit != p.edits {
		side := p.data.Longer()
		if p.parts != nil {
			side = p.summed
		}
		p.View(side, nil)
	}
	squares := p.data.SumSquares
	return max(0, squares-2*p.cross+p.Inner(p.Gram[W], p.Gram[H])) / 2, Epsilon[T]() * squares / 2
}
