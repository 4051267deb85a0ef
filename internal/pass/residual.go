package pass

import (
	"github.com/nmf/nmf/kernels"
)

// Residual returns a function that gives the weighted ½‖V − WH‖² of the factors
// f as accurately as can be had: entry by entry, or for a sparse V whose zeros
// are too many to visit, from sums in float64.
func Residual[T kernels.Float](f *Factors[T], d *Data[T]) func() float64 {
	if d.bands != nil {
		return func() float64 { return squaredErrorOfBands(f.Machine, d, f.X) }
	}
	if d.isSparse && !d.absentMissing {
		return newSparseResidual(f, d).loss
	}
	return newDivergence(f, d, 2).Loss
}

// SquaredError works out the [Residual] of the factors x once.
func SquaredError[T kernels.Float](m Machine[T], d *Data[T], x [2]kernels.Mat[T]) float64 {
	return Residual(newFactors(m, x, d.ownedPlans(x[W].Rows, 0), false, d.isSparse), d)()
}

// ResidualNoise returns the loss below which [Residual] cannot tell a fit from an exact one.
func (d *Data[T]) ResidualNoise() float64 {
	rounding := 16 * Epsilon[T]() * Epsilon[T]() * d.SumSquares
	if d.isSparse && !d.absentMissing {
		rounding += 4 * Epsilon[float64]() * d.SumSquares
	}
	return rounding
}

// sparseResidual sums ‖V‖² - 2<V,WH> + ‖WH‖², less the squares of WH in the
// holes, on factors in float64.
type sparseResidual[T kernels.Float] struct {
	narrow    *Factors[T]
	wide      *Factors[float64]
	data      *Data[T]
	entries   *Scratch[float64]
	ptr       [][2]int // by worker
	widenTask func(Block[float64]) float64
	crossTask func(Block[float64]) float64
}

func newSparseResidual[T kernels.Float](f *Factors[T], d *Data[T]) *sparseResidual[T] {
	m := f.As[float64]()
	r := &sparseResidual[T]{narrow: f, data: d, entries: m.NewScratch(1, runEntries), ptr: make([][2]int, 8*m.Pool.Threads())}
	x := [2]kernels.Mat[float64]{kernels.NewMat[float64](f.Rank, d.Len[W]), kernels.NewMat[float64](f.Rank, d.Len[H])}
	r.wide = newFactors(m, x, d.ownedPlans(f.Rank, float64(f.Rank*f.Rank)), true, true)
	r.widenTask, r.crossTask = r.widen, r.cross
	return r
}

func (r *sparseResidual[T]) loss() float64 {
	r.wide.Edit(W, r.widenTask)
	r.wide.Edit(H, r.widenTask)
	side := r.data.Longer()
	if r.data.sparse[side].Rows == 0 { // see NewOneWay
		side = r.data.major
	}
	cross := r.wide.Each(side, r.crossTask)
	return max(0, r.data.SumSquares-cross+r.wide.Inner(r.wide.Gram[W], r.wide.Gram[H])) / 2
}

func (r *sparseResidual[T]) widen(block Block[float64]) float64 {
	for k := range block.X.Rows {
		from := r.narrow.X[block.Side].Row(k)[block.Lo:]
		for i, row := 0, block.X.Row(k); i < len(row); i++ {
			row[i] = float64(from[i])
		}
	}
	return 0
}

// cross returns the block's sum of 2vm over the observed entries and m² over the holes.
func (r *sparseResidual[T]) cross(block Block[float64]) (total float64) {
	own, other, ptr := r.wide.byLine[block.Side], r.wide.byLine[block.Side.Other()], &r.ptr[8*block.Worker]
	for line := block.Lo; line < block.Lo+block.X.Cols; line++ {
		index, values := r.data.sparse[block.Side].Row(line)
		for lo := 0; lo < len(index); lo += runEntries {
			part := 0.0 // short sums keep the rounding small
			ptr[1] = min(runEntries, len(index)-lo)
			fitted := r.entries.Get(block.Worker, 1, ptr[1]).Row(0)
			run := kernels.CSR[float64]{Rows: 1, Cols: other.Rows, Ptr: ptr[:], Index: index[lo : lo+ptr[1]], Values: fitted}
			r.wide.Kernels.SampledMul(fitted, run, own.RowRange(line, line+1), other)
			for e, m := range fitted {
				if v := float64(values[lo+e]); v == v {
					part += 2 * v * m
				} else {
					part += m * m
				}
			}
			total += part
		}
	}
	return total
}
