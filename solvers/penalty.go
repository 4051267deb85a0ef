package solvers

import (
	"math"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// A Rate is the penalty L1·x + L2·x²/2 on an entry x of a factor, for each unit
// of weight on its line of V.
type Rate struct{ L1, L2 float64 }

// A Penalty is what is added to the loss. The zero value adds nothing.
type Penalty struct {
	// Rates has a rate for each component of a side, or is nil.
	Rates [2][]Rate

	// Hold, if positive, stops the one penalized factor from shrinking while
	// the other grows. Each component is then charged as if the other factor's
	// had been scaled to this root mean square, so that no scaling changes
	// the objective.
	Hold float64
}

// Any reports whether there is a penalty.
func (p Penalty) Any() bool { return p.Rates[pass.W] != nil || p.Rates[pass.H] != nil }

// Charges works out a [Penalty] on the current factors.
type Charges[T kernels.Float] struct {
	Penalty
	data    *pass.Data[T]
	moments *pass.Moments[T]
	rates   []Rate
	spread  [2]float64 // the most that a component's root mean square can be, over its mean

	// L1 and L2 are the coefficients of each component on a line of mean weight,
	// for the side that was last prepared.
	L1, L2 []T
}

// NewCharges returns the penalty of p on the factors f.
func NewCharges[T kernels.Float](p *Problem[T], f *pass.Factors[T]) *Charges[T] {
	c := &Charges[T]{Penalty: p.Penalty, data: p.Data, L1: make([]T, f.Rank), L2: make([]T, f.Rank)}
	if c.Any() {
		c.moments, c.rates = pass.NewMoments(f, p.Data.LineWeights), make([]Rate, f.Rank)
		for side, weights := range p.Data.LineWeights {
			least := 1.0
			for _, weight := range weights {
				if weight > 0 {
					least = min(least, float64(weight))
				}
			}
			c.spread[side] = math.Sqrt(float64(p.Data.Len[side]) / least)
		}
	}
	return c
}

// means returns the weighted mean and mean square of component k.
func (c *Charges[T]) means(side pass.Side, k int) (mean, meanSquare float64) {
	sums, squares := c.moments.Of(side)
	lines := float64(c.data.Lines(side))
	return sums[k] / lines, squares[k] / lines
}

// RatesOn returns the rates that stand for the penalty while only this side
// changes. On a held factor they bound it from above, by |w| <= (|w|²/|w0| + |w0|)/2.
// Where w0 is zero, the bound is by the sum of the entries of w instead.
// The next call overwrites the result, which is nil if there is no penalty.
func (c *Charges[T]) RatesOn(side pass.Side) []Rate {
	if c.Hold == 0 {
		return c.Rates[side]
	}
	for k := range c.rates {
		if c.Rates[side] != nil {
			_, meanSquare := c.means(side.Other(), k)
			rate, size := c.Rates[side][k], math.Sqrt(meanSquare)/c.Hold
			c.rates[k] = Rate{rate.L1 * size, rate.L2 * size * size}
			continue
		}
		rate := c.Rates[side.Other()][k]
		mean, meanSquare := c.means(side.Other(), k)
		c.rates[k] = Rate{L2: rate.L2 * meanSquare / c.Hold / c.Hold}
		if _, own := c.means(side, k); own > 0 {
			c.rates[k].L2 += rate.L1 * mean / c.Hold / math.Sqrt(own)
		} else {
			c.rates[k].L1 = rate.L1 * mean / c.Hold * c.spread[side]
		}
	}
	return c.rates
}

// Prepare sets L1 and L2 for a side.
func (c *Charges[T]) Prepare(side pass.Side) {
	clear(c.L1)
	clear(c.L2)
	weight := c.data.Weight / float64(c.data.Lines(side))
	huge := 1 / float64(pass.Tiny[T]())
	for k, rate := range c.RatesOn(side) {
		// A larger coefficient could overflow, and does no more once it dwarfs the
		// component's entry of the Gram matrix.
		largest := huge / (1 << 30)
		if max(rate.L1, rate.L2)*weight > largest {
			_, meanSquare := c.means(side.Other(), k)
			largest = min(max(largest, 0x1p24*meanSquare*float64(c.data.Lines(side.Other()))), huge/64)
		}
		c.L1[k], c.L2[k] = T(min(rate.L1*weight, largest)), T(min(rate.L2*weight, largest))
	}
}

// Value returns the penalty.
func (c *Charges[T]) Value() float64 {
	total := 0.0
	for _, side := range pass.Sides {
		if c.Rates[side] == nil {
			continue
		}
		for k, rate := range c.RatesOn(side) {
			if mean, meanSquare := c.means(side, k); mean > 0 {
				total += rate.L1*mean + rate.L2*meanSquare/2
			}
		}
	}
	return total * c.data.Weight
}
