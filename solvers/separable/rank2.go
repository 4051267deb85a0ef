package separable

import (
	"cmp"
	"math"
	"slices"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
	"github.com/nmf/nmf/solvers/start"
)

// rank2 uses that columns of rank 2, divided by their sums, lie on a segment.
// Its ends are W, and the places along it give H.
func (j *job) rank2() *fit {
	j.opts.Scaling = ScaleBySums
	c, _ := j.exactOrDominantCross()
	z := c.x[pass.H]
	if z.Rows < 2 {
		return j.reduced(c)
	}
	// The place is the second entry of Z[:,J]⁻¹z, up to a factor, over the sum.
	first := gather(z, c.at[pass.H][:1]).Data
	length := math.Hypot(first[0], first[1])
	across := pass.RowOf([]float64{-first[1] / length, first[0] / length})
	sums, places := j.columnSums(c), j.mul(packed[float64](1, z.Cols), across, z).Data
	for i, sum := range sums {
		if places[i] /= sum; !(sum > 0) {
			places[i] = math.NaN()
		}
	}
	var ends []int
	if j.opts.Method == Rank2SPA {
		ends = j.reduce(c).pick(2, ScaleBySums)
	} else if s := j.Kernels.Summarize(places); s.Min < s.Max {
		ends = []int{slices.Index(places, s.Min), slices.Index(places, s.Max)}
	}
	f := &fit{scaling: ScaleBySums}
	if len(ends) < 2 { // negative entries have left no segment
		f.x[pass.H] = packed[float64](0, z.Cols)
		return j.withColumns(f)
	}
	h := packed[float64](2, z.Cols)
	origin, perPlace := places[ends[0]], 1/(places[ends[1]]-places[ends[0]])
	perFirst, perSecond := 1/sums[ends[0]], 1/sums[ends[1]]
	for i, sum := range sums {
		if sum > 0 {
			t := min(max((places[i]-origin)*perPlace, 0), 1)
			h.Data[i], h.Data[h.Stride+i] = (1-t)*sum*perFirst, t*sum*perSecond
		}
	}
	f.columns, f.x[pass.H] = ends, h
	return j.withColumns(f)
}

// alternate is the baseline for rank 2.
func (j *job) alternate() *fit {
	if !j.load() {
		return nil
	}
	return j.finish(&fit{x: j.whole.alternate(cmp.Or(j.opts.MaxIter, DefaultMaxIter), j.opts.Seed), scaling: ScaleNone})
}

func (t *table[T]) alternate(iterations int, seed uint64) [2]kernels.Mat[float64] {
	p := &solvers.Problem[T]{Machine: t.Machine, Data: t.data, X: start.Random(t.Machine, t.data, 2, start.Key{Seed: seed})}
	a := solvers.Alternate(p, func(*pass.Factors[T]) solvers.Rule[T] { return new(pairRule[T]) })
	for ; iterations > 0 && t.ctx.Err() == nil; iterations-- {
		a.Half(pass.W)
		a.Half(pass.H)
	}
	return [2]kernels.Mat[float64]{as[float64](p.X[pass.W]), as[float64](p.X[pass.H])}
}

// pairRule solves each 2×2 system, scaled to a unit diagonal. If the solution
// has a negative entry, it keeps the one component that fits better alone.
type pairRule[T kernels.Float] struct {
	scales [2]float64
	cosine float64
}

func (r *pairRule[T]) Prepare(_ pass.Side, q kernels.Mat[T], _ []T) {
	for k := range r.scales {
		if r.scales[k] = 0; q.Row(k)[k] > 0 {
			r.scales[k] = 1 / math.Sqrt(float64(q.Row(k)[k]))
		}
	}
	r.cosine = float64(q.Row(0)[1]) * r.scales[0] * r.scales[1]
}

func (r *pairRule[T]) Improve(block pass.Block[T], b kernels.Mat[T]) {
	determinant := 1 - r.cosine*r.cosine
	singular := determinant <= 4*pass.Epsilon[T]()
	first, second := block.X.Row(0), block.X.Row(1)
	for i := range first {
		b0, b1 := float64(b.Row(0)[i])*r.scales[0], float64(b.Row(1)[i])*r.scales[1]
		x0, x1 := (b0-r.cosine*b1)/determinant, (b1-r.cosine*b0)/determinant
		if singular || x0 < 0 || x1 < 0 {
			if x0, x1 = max(b0, 0), 0; b1 > b0 {
				x0, x1 = 0, max(b1, 0)
			}
		}
		first[i], second[i] = T(x0*r.scales[0]), T(x1*r.scales[1])
	}
}
