package pass

import "github.com/nmf/nmf/kernels"

// BandEntries is the size of a band that is read from disk, unless H is so large
// that adding up its sums would cost more than the band's products. Tests lower it.
var BandEntries float64 = 1 << 21

// Bands is a V of which this process sees one band of rows at a time. A pass
// over it is the ordinary pass over each band, with the sums for H added up.
type Bands[T kernels.Float] struct {
	Rows, Cols int // of all of V
	OwnRows    int
	Sparse     bool
	Stored     float64 // entries in all of V

	// Streamed is set if each pass reads the bands anew. A sparse one then needs
	// no transpose. Otherwise there is one band, which stays in memory.
	Streamed bool

	// Each visits this process's bands in order, with the first row of each
	// counted from the process's own first.
	Each func(visit func(lo int, band *Data[T]))
}

// NewBanded returns the complete V with the given totals over all processes.
// It takes [Products], [Divergence] and [Residual], with no factor frozen.
func NewBanded[T kernels.Float](b *Bands[T], totals Totals) *Data[T] {
	return &Data[T]{Len: [2]int{b.OwnRows, b.Cols}, Totals: totals, isSparse: b.Sparse, bands: b}
}

// Lines returns the number of lines of a side, over all processes.
func (d *Data[T]) Lines(side Side) int {
	if d.bands != nil && side == W {
		return d.bands.Rows
	}
	return d.Len[side]
}

// Streamed reports whether each pass reads V anew. An iteration then takes a
// single pass only if H's update follows W's with no other change to W.
func (d *Data[T]) Streamed() bool { return d.bands != nil && d.bands.Streamed }

// alone returns m for work that involves no other process.
func (m Machine[T]) alone() Machine[T] {
	m.Share = nil
	return m
}

// band returns the factors of the rows from lo on, which share the storage of f.
func (f *Factors[T]) band(lo, rows int, plans [2]plan) *Factors[T] {
	b := &Factors[T]{Machine: f.alone(), Rank: f.Rank, X: f.X, byLine: f.byLine, plans: plans}
	if b.X[W] = f.X[W].ColRange(lo, lo+rows); f.byLine[W].Data != nil {
		b.byLine[W] = f.byLine[W].RowRange(lo, lo+rows)
	}
	b.runTask, b.sums = b.runChunk, make([]float64, max(plans[W].chunks(), plans[H].chunks()))
	return b
}

// shifted returns a band's block as one of the whole factor.
func (b Block[T]) shifted(lo int) Block[T] {
	b.Lo += lo
	return b
}

// eachBand visits the passes over each band.
func (p *Products[T]) eachBand(visit func(lo int, band *Products[T])) {
	p.data.bands.Each(func(lo int, d *Data[T]) {
		if p.band == nil || p.data.Streamed() {
			plans, streams := d.productPlans(p.Rank)
			p.band = productsOn(p.Factors.band(lo, d.Len[W], plans), d, streams)
		}
		p.band.edits = p.edits
		visit(lo, p.band)
	})
}

// visitBands is Step on W if editing is set, and else View.
func (p *Products[T]) visitBands(visit func(Block[T], kernels.Mat[T]), editing bool) {
	cross, absorbing := 0.0, editing && p.data.Streamed()
	p.eachBand(func(lo int, band *Products[T]) {
		shifted := func(block Block[T], b kernels.Mat[T]) {
			if visit != nil {
				visit(block.shifted(lo), b)
			}
		}
		if editing {
			band.Step(W, shifted)
		} else {
			band.View(W, shifted)
		}
		if cross += band.cross; absorbing {
			p.absorbBand(lo, band)
		}
	})
	if editing {
		p.Edit(W, nil)
	}
	if absorbing {
		p.completeB()
	}
	p.cross, p.crossEdit = p.TotalAcross(W, cross), p.edits
}

// absorbBand adds a band's share to H's B.
func (p *Products[T]) absorbBand(lo int, band *Products[T]) {
	if p.scatter != nil {
		p.scatter.add(band.data.sparse[W], band.byLine[W], nil)
		return
	}
	band.View(H, func(block Block[T], b kernels.Mat[T]) { p.accumulate(block.Of(p.parts[0]), b, lo == 0) })
}

func (p *Products[T]) completeB() {
	if p.scatter != nil {
		p.scatter.drain(p.parts[0])
	}
	p.sumMatAcross(W, p.parts[0])
	p.partsEdit = p.edits[W]
}

func (m Machine[T]) accumulate(sum, a kernels.Mat[T], first bool) {
	if first {
		sum.CopyFrom(a)
	} else {
		m.AddTo(sum, a)
	}
}

// eachBand visits the passes over each band, and returns the sum of the results over all of V.
func (v *Divergence[T]) eachBand(visit func(lo int, band *Divergence[T]) float64) (total float64) {
	v.data.bands.Each(func(lo int, d *Data[T]) {
		if v.band == nil || v.data.Streamed() {
			plans, _ := d.divergencePlans(v.Rank, v.beta)
			v.band = divergenceOn(v.Factors.band(lo, d.Len[W], plans), d, v.beta)
			v.band.floor = v.floor
		}
		v.band.edits = v.edits
		total += visit(lo, v.band)
	})
	return v.TotalAcross(W, total)
}

// passBands is [Divergence.pass] on each band.
func (v *Divergence[T]) passBands(side Side, products, measure bool) float64 {
	loss := v.eachBand(func(lo int, band *Divergence[T]) float64 {
		if side == H && products {
			return v.absorbBand(lo, band, measure)
		}
		return band.pass(side, products, measure)
	})
	if side == H && products {
		v.completeParts()
	}
	return loss
}

// absorbBand adds a band's share to H's numerator and denominator.
func (v *Divergence[T]) absorbBand(lo int, band *Divergence[T], measure bool) float64 {
	v.side, v.products = H, true
	num, den := v.partsFor(1)
	if v.scatter != nil {
		band.side, band.measure = H, measure
		return band.wholeLoss(v.scatter.add(band.data.sparse[W], band.byLine[W], func(dst []T, run kernels.CSR[T], w kernels.Mat[T]) float64 {
			return band.quotients(dst, run, w, band.byLine[H])
		}))
	}
	loss := band.Prepare(H, measure)
	band.Each(H, func(block Block[T]) float64 {
		v.accumulate(block.Of(num[0]), band.summed(band.num[H], band.nums, block), lo == 0)
		if den != nil {
			v.accumulate(block.Of(den[0]), band.summed(band.den[H], band.dens, block), lo == 0)
		}
		return 0
	})
	return loss
}

func (v *Divergence[T]) completeParts() {
	if v.scatter != nil {
		v.scatter.drain(v.num[H][0])
	}
	if v.sumMatAcross(W, v.num[H][0]); v.plainKL {
		v.moments.Of(W) // which Step will need
	} else {
		v.sumMatAcross(W, v.den[H][0])
	}
}

// StepAndPrepare is Prepare and Step on W, and then Prepare on H with the loss,
// in one pass over a V that is [Data.Streamed]. Such a V takes no other step on W.
func (v *Divergence[T]) StepAndPrepare(update func(block Block[T], num, den kernels.Mat[T])) float64 {
	loss := v.eachBand(func(lo int, band *Divergence[T]) float64 {
		band.Prepare(W, false)
		band.Step(W, func(block Block[T], num, den kernels.Mat[T]) { update(block.shifted(lo), num, den) })
		return v.absorbBand(lo, band, true)
	})
	v.Edit(W, nil)
	v.completeParts()
	return loss
}

// squaredErrorOfBands is [SquaredError] on each band.
func squaredErrorOfBands[T kernels.Float](m Machine[T], d *Data[T], x [2]kernels.Mat[T]) (total float64) {
	d.bands.Each(func(lo int, band *Data[T]) {
		total += SquaredError(m.alone(), band, [2]kernels.Mat[T]{x[W].ColRange(lo, lo+band.Len[W]), x[H]})
	})
	return m.TotalAcross(W, total)
}
