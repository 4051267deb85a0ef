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

	band    *Products[T] // over the last of any [Bands]
	scatter *scatter[T]

	// parts are partial sums of side summed's B, and hold for the other factor
	// as it was after partsEdit edits. Without them each block forms its own.
	parts     []kernels.Mat[T]
	summed    Side
	partsEdit int

	onePass                           bool
	tileSize                          [2]int
	entries, products, byLineProducts *Scratch[T]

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
	plans, streams := d.productPlans(x[W].Rows)
	return productsOn(newFactors(m, x, plans, true, byLine), d, streams)
}

func (d *Data[T]) productPlans(rank int) (plans [2]plan, streams bool) {
	if plans, streams = d.streamPlans(rank); !streams {
		plans = d.ownedPlans(rank, 6*float64(rank*(rank+4)))
	}
	return plans, streams
}

func productsOn[T kernels.Float](f *Factors[T], d *Data[T], streams bool) *Products[T] {
	m, rank, plans := f.Machine, f.Rank, f.plans
	p := &Products[T]{Factors: f, data: d, summed: d.Longer().Other(), onePass: streams}
	p.tileSize[d.major], p.tileSize[d.major.Other()] = 64, 512
	if streams {
		p.tileSize[d.Longer()], p.tileSize[p.summed] = plans[d.Longer()].block, d.Len[p.summed]
		p.parts = newMats[T](plans[d.Longer()].chunks(), rank, d.Len[p.summed])
	}
	if d.bands != nil {
		p.parts, p.summed, p.scatter = newMats[T](1, rank, d.Len[H]), H, newScatter(f, d.bands)
	}
	p.products = m.NewScratch(rank, p.BlockLines())
	if d.isSparse {
		p.byLineProducts = m.NewScratch(p.BlockLines(), p.padded())
	} else {
		p.entries = d.newTileScratch(m, p.tileSize)
	}
	p.stepTask, p.viewTask, p.absorbTask = p.stepBlock, p.viewBlock, p.absorbBlock
	return p
}

// Step calls update on each block of a factor, to change it, with its columns
// of B, which it may only read. Q is Gram[side.Other()].
func (p *Products[T]) Step(side Side, update func(block Block[T], b kernels.Mat[T])) {
	if p.data.bands != nil && side == W {
		p.visitBands(update, true)
		return
	}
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
	if p.data.bands != nil && side == W {
		p.visitBands(visit, false)
		return
	}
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
		if p.data.bands != nil {
			p.eachBand(p.absorbBand)
			p.completeB()
			return
		}
		p.Each(other, p.absorbTask)
		p.partsEdit = p.edits[other]
	}
}

func (p *Products[T]) viewBlock(block Block[T]) float64 {
	b, _ := p.product(block)
	return p.visitBlock(block, b)
}

func (p *Products[T]) stepBlock(block Block[T]) float64 {
	b, lines := p.product(block)
	cross := p.visitBlock(block, b)
	if p.streams(block.Side) {
		p.absorb(block, lines)
	}
	return cross
}

func (p *Products[T]) visitBlock(block Block[T], b kernels.Mat[T]) float64 {
	if p.update != nil {
		p.update(block, b)
	}
	return p.Inner(b, block.X)
}

// product returns the block's columns of B and, on a streamed side, its lines of V.
func (p *Products[T]) product(block Block[T]) (b, lines kernels.Mat[T]) {
	d, side, at := p.data, block.Side, p.tileOf(block, 0)
	b = p.products.Get(block.Worker, p.Rank, block.X.Cols)
	switch {
	case p.streams(side.Other()) && len(p.parts) == 1:
		b = block.Of(p.parts[0])
	case p.streams(side.Other()):
		p.SumInto(b, p.parts, 0, block.Lo)
	case d.isSparse:
		byLine := p.byLineProducts.Get(block.Worker, b.Cols, p.padded())
		p.Kernels.SparseMul(byLine, d.sparse[side].RowRange(at[side].lo, at[side].hi), p.byLine[side.Other()], kernels.Store)
		p.Kernels.Transpose(b, byLine.ColRange(0, p.Rank))
	case p.onePass && side == d.Longer():
		lines = d.read(p.Machine, p.entries, block.Worker, at)
		mulLines(d.fetching(p.Machine, p.tileOf(block, 1), firstHalf), b, p.X[side.Other()], lines, side == d.major, kernels.Store)
	case p.thin():
		p.mulThin(b, p.X[side.Other()], d.read(p.Machine, nil, 0, at), side == d.major, kernels.Store)
	default:
		p.productByTiles(block, b)
	}
	return b, lines
}

// thin reports whether a product with V has too little arithmetic to hide a prefetch behind.
func (p *Products[T]) thin() bool { return p.entries == nil && p.Rank <= 4 }

// mulThin is [mulLines] for such a product. It takes long rows of v a few at a time,
// as streams that the CPU follows by itself.
func (p *Products[T]) mulThin(c, y, v kernels.Mat[T], byRows bool, mode kernels.Mode) {
	with, step := p.Kernels.Prefetching(kernels.Mat[T]{}), v.Rows
	if v.Cols >= longRow {
		if step = 8; byRows {
			step = 4
		}
	}
	for lo := 0; lo < v.Rows; lo += step {
		hi := min(lo+step, v.Rows)
		if byRows {
			with.MulBT(c.ColRange(lo, hi), y, v.RowRange(lo, hi), mode)
		} else {
			with.Mul(c, y.ColRange(lo, hi), v.RowRange(lo, hi), mode)
			mode = kernels.Add
		}
	}
}

// tileOf returns the block's lines of V, or if ahead is 1, as many that follow them.
func (p *Products[T]) tileOf(block Block[T], ahead int) (at tile) {
	lo := block.Lo + ahead*block.X.Cols
	at[block.Side], at[block.Side.Other()] = span{lo, lo + block.X.Cols}, span{0, p.data.Len[block.Side.Other()]}
	return at
}

// productByTiles forms the block's columns of B a tile at a time, while the next is fetched.
func (p *Products[T]) productByTiles(block Block[T], b kernels.Mat[T]) {
	d, side := p.data, block.Side
	tiles := d.tiling(p.tileOf(block, 0), p.tileSize)
	for i := range tiles.count {
		at := tiles.at(i)
		own, other := at[side], at[side.Other()]
		mulLines(d.fetching(p.Machine, tiles.at(i+1), whole), b.ColRange(own.lo-block.Lo, own.hi-block.Lo), p.X[side.Other()].ColRange(other.lo, other.hi),
			d.read(p.Machine, p.entries, block.Worker, at), side == d.major, storeIf(other.lo == 0))
	}
}

// absorb adds the share of the block, whose lines of V are given, to the other side's B.
func (p *Products[T]) absorb(block Block[T], lines kernels.Mat[T]) {
	ahead := p.data.fetching(p.Machine, p.tileOf(block, 1), secondHalf)
	mulLines(ahead, p.parts[block.Chunk], block.X, lines, block.Side != p.data.major, storeIf(block.First))
}

// absorbBlock is absorb without a step before it. V then comes from memory, a tile ahead.
func (p *Products[T]) absorbBlock(block Block[T]) float64 {
	d, side := p.data, block.Side
	// With AVX-512, prefetching is the faster even for a thin product.
	if p.thin() && p.Kernels.Backend() != kernels.AVX512 {
		p.mulThin(p.parts[block.Chunk], block.X, d.read(p.Machine, nil, 0, p.tileOf(block, 0)), side != d.major, storeIf(block.First))
		return 0
	}
	var size [2]int
	size[d.major], size[d.major.Other()] = min(p.tileSize[d.major], 16), min(p.tileSize[d.major.Other()], 1024)
	tiles, following := d.tiling(p.tileOf(block, 0), size), d.tiling(p.tileOf(block, 1), size)
	for i := range tiles.count {
		at, next := tiles.at(i), tiles.at(i+1)
		if i+1 == tiles.count {
			next = following.at(0)
		}
		own, other := at[side], at[side.Other()]
		mulLines(d.fetching(p.Machine, next, whole), p.parts[block.Chunk].ColRange(other.lo, other.hi), p.X[side].ColRange(own.lo, own.hi),
			d.read(p.Machine, p.entries, block.Worker, at), side != d.major, storeIf(block.First && own.lo == block.Lo))
	}
	return 0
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
