package pass

import (
	"math"

	"github.com/nmf/nmf/kernels"
)

// Divergence gives multiplicative methods the two parts of the gradient of a
// weighted β-divergence. With M = WH, those for H are
//
//	numerator W'(Ω∘V∘M^(β-2)) and denominator W'(Ω∘M^(β-1))
//
// M exists only a tile, or a few hundred stored entries, at a time.
type Divergence[T kernels.Float] struct {
	*Factors[T]
	data  *Data[T]
	beta  float64
	floor T // keeps M from zero

	band    *Divergence[T] // over the last of any [Bands]
	scatter *scatter[T]

	// With plainKL the denominator is the other factor's row sums, less what
	// falls in any holes, and needs no pass.
	plainKL bool
	moments *Moments[T]

	// A pass sets num and den to partial sums, of which a short side has several.
	num, den [2][]kernels.Mat[T]
	source   interface{ run() float64 }

	// The pass in progress.
	side              Side
	products, measure bool

	nums, dens *Scratch[T]
	update     func(Block[T], kernels.Mat[T], kernels.Mat[T])
	stepTask   func(Block[T]) float64
}

// NewDivergence returns the passes over d for the factors x, which it keeps.
// A sparse V costs in proportion to its stored entries under KL, or if the
// others are missing. Otherwise every zero has a term of its own.
func NewDivergence[T kernels.Float](m Machine[T], d *Data[T], x [2]kernels.Mat[T], beta float64) *Divergence[T] {
	plans, stored := d.divergencePlans(x[W].Rows, beta)
	return divergenceOn(newFactors(m, x, plans, false, stored), d, beta)
}

// divergencePlans also reports whether the passes visit only stored entries.
func (d *Data[T]) divergencePlans(rank int, beta float64) (plans [2]plan, stored bool) {
	if stored = d.absentMissing || d.isSparse && beta == 1; stored || d.bands != nil {
		return d.ownedPlans(rank, 40*float64(rank)), stored
	}
	return [2]plan{elementPlan(d.Len[W], rank), elementPlan(d.Len[H], rank)}, false
}

func divergenceOn[T kernels.Float](f *Factors[T], d *Data[T], beta float64) *Divergence[T] {
	v := newDivergence(f, d, beta)
	v.nums, v.dens = f.NewScratch(f.Rank, v.BlockLines()), f.NewScratch(f.Rank, v.BlockLines())
	if v.stepTask = v.stepBlock; d.bands != nil && v.plainKL {
		v.scatter = newScatter(f, d.bands)
	}
	return v
}

func newDivergence[T kernels.Float](f *Factors[T], d *Data[T], beta float64) *Divergence[T] {
	v := &Divergence[T]{Factors: f, data: d, beta: beta, floor: Tiny[T]()}
	if beta != 2 { // the least M at which neither V/M nor V∘M^(β-2) overflows
		v.floor = max(v.floor, T(math.Pow(d.Max*256*float64(Tiny[T]()), 1/max(2-beta, 1))))
	}
	v.plainKL = beta == 1 && (d.Complete() || d.isSparse && d.hasHoles())
	v.moments = NewMoments(f, [2][]T{})
	if d.bands != nil {
		return v
	}
	if d.absentMissing || d.isSparse && v.plainKL {
		v.source = newStoredTerms(v)
	} else {
		v.source = newTiledTerms(v)
	}
	return v
}

// Moments returns the unweighted moments of the factors.
func (v *Divergence[T]) Moments() *Moments[T] { return v.moments }

// Prepare forms the numerator and denominator for a side. If measure is set it
// returns the loss of the factors as they are.
func (v *Divergence[T]) Prepare(side Side, measure bool) float64 { return v.pass(side, true, measure) }

// Loss returns the loss, and leaves what was prepared alone.
func (v *Divergence[T]) Loss() float64 { return v.pass(v.data.major, false, true) }

func (v *Divergence[T]) pass(side Side, products, measure bool) float64 {
	if v.data.bands != nil {
		return v.passBands(side, products, measure)
	}
	v.side, v.products, v.measure = side, products, measure
	return v.wholeLoss(v.source.run())
}

// wholeLoss completes the sum that the pass in progress has made.
func (v *Divergence[T]) wholeLoss(loss float64) float64 {
	if v.plainKL {
		other, _ := v.moments.Of(v.side.Other())
		if v.measure { // the pass gave Σ v ln(v/m) - Σ m over the holes
			own, _ := v.moments.Of(v.side)
			loss -= v.data.Sum
			for k := range own {
				loss += own[k] * other[k]
			}
		}
	}
	return max(loss, 0)
}

// partsFor returns where the pass in progress puts its count partial sums.
func (v *Divergence[T]) partsFor(count int) (num, den []kernels.Mat[T]) {
	if side := v.side; v.products && v.num[side] == nil {
		v.num[side] = newMats[T](count, v.Rank, v.data.Len[side])
		if !v.plainKL || v.data.hasHoles() {
			v.den[side] = newMats[T](count, v.Rank, v.data.Len[side])
		}
	}
	return v.num[v.side], v.den[v.side]
}

// Step calls update on each block of the side that was last prepared, to change
// it, with its columns of the numerator and denominator, which it may overwrite.
func (v *Divergence[T]) Step(side Side, update func(block Block[T], num, den kernels.Mat[T])) {
	if v.data.bands != nil && side == W {
		v.band.Step(W, update)
		v.Edit(W, nil)
		return
	}
	v.update = update
	v.Edit(side, v.stepTask)
}

func (v *Divergence[T]) stepBlock(block Block[T]) float64 {
	num, den := v.summed(v.num[block.Side], v.nums, block), v.summed(v.den[block.Side], v.dens, block)
	if v.plainKL {
		sums, _ := v.moments.Of(block.Side.Other())
		for k, total := range sums {
			if row := den.Row(k); v.data.hasHoles() {
				for i, inHoles := range row {
					row[i] = max(T(total)-inHoles, T(total*Epsilon[T]()))
				}
			} else {
				Fill(row, T(total))
			}
		}
	}
	v.update(block, num, den)
	return 0
}

// summed returns the block's columns of the sum of parts; with none, just scratch.
func (v *Divergence[T]) summed(parts []kernels.Mat[T], scratch *Scratch[T], block Block[T]) kernels.Mat[T] {
	if len(parts) == 1 {
		return block.Of(parts[0])
	}
	total := scratch.Get(block.Worker, v.Rank, block.X.Cols)
	if parts != nil {
		v.SumInto(total, parts, 0, block.Lo)
	}
	return total
}
