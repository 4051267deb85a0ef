package pass

import (
	"slices"

	"github.com/nmf/nmf/kernels"
)

// A Share is one process's place in a fit that several run together. Each has
// some rows of V and of W, and all of H. They run the same steps in the same
// order, and every sum over the rows of V is completed by an all-reduce.
type Share struct {
	First        int // of this process's rows
	Index, Count int // of processes

	// Sum replaces x by its sum over the processes, with the same bits on each.
	Sum func(x []float64)

	one  [1]float64
	wide []float64
}

// FirstLine returns the place in all of V of this process's first line.
func (m Machine[T]) FirstLine(side Side) int {
	if m.Share == nil || side != W {
		return 0
	}
	return m.Share.First
}

// SumAcross completes sums over the lines of a side with those of the other processes.
func (m Machine[T]) SumAcross(side Side, x []float64) {
	if m.Share != nil && side == W && len(x) > 0 {
		m.Share.Sum(x)
	}
}

// TotalAcross is [Machine.SumAcross] for one sum.
func (m Machine[T]) TotalAcross(side Side, x float64) float64 {
	if m.Share == nil {
		return x
	}
	m.Share.one[0] = x
	m.SumAcross(side, m.Share.one[:])
	return m.Share.one[0]
}

// Gather returns the x of every process, in their order.
func (m Machine[T]) Gather(x float64) []float64 {
	if m.Share == nil {
		return []float64{x}
	}
	all := make([]float64, m.Share.Count)
	all[m.Share.Index] = x
	m.Share.Sum(all)
	return all
}

// sumMatAcross is [Machine.SumAcross] for a matrix of whole rows.
func (m Machine[T]) sumMatAcross(side Side, a kernels.Mat[T]) {
	if m.Share == nil || side != W {
		return
	}
	x := a.Data[:(a.Rows-1)*a.Stride+a.Cols]
	if same, ok := any(x).([]float64); ok {
		m.Share.Sum(same)
		return
	}
	wide := slices.Grow(m.Share.wide[:0], len(x))[:len(x)]
	for i, v := range x {
		wide[i] = float64(v)
	}
	m.Share.Sum(wide)
	m.Kernels.Convert(x, wide, 1)
	m.Share.wide = wide
}
