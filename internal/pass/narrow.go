package pass

import (
	"math"

	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/kernels"
)

// Narrowed returns scale times a complete V, in float32, for [Products] and
// [Divergence]. A dense V is not copied: each tile is converted as it is read.
// For a sparse V, which may be one-way, this takes the room of its transpose.
func Narrowed(m Machine[float32], d *Data[float64], scale float64) *Data[float32] {
	n := &Data[float32]{Len: d.Len, Totals: d.Totals, major: d.major, isSparse: d.isSparse}
	n.Sum, n.SumSquares, n.Min, n.Max = d.Sum*scale, d.SumSquares*scale*scale, d.Min*scale, d.Max*scale
	if !d.isSparse {
		n.wide, n.wideScale = d.dense, scale
		return n
	}
	a := d.sparse[d.major]
	values := memory.Make[float32](len(a.Values))
	m.Pool.For(len(values), 8, func(_, lo, hi int) { m.Kernels.Convert(values[lo:hi], a.Values[lo:hi], scale) })
	n.sparse = bothWays(m.Pool, kernels.CSR[float32]{Rows: a.Rows, Cols: a.Cols, Ptr: a.Ptr, Index: a.Index, Values: values}, d.major)
	return n
}

// faint is the share of the largest entry below which float32 has too little
// range left to fit a line of V.
const faint = 0x1p-50

// HasFaintLine reports whether a [Narrowed] V has a line that is not empty, but
// is too small beside the others. Only a line on which the fitted factors x are
// next to zero can be one, so the others are not read.
func (d *Data[T]) HasFaintLine(m Machine[T], x [2]kernels.Mat[T]) bool {
	ones := RowOf(Fill(make([]T, x[W].Rows), 1))
	for _, side := range Sides {
		sums := make([]T, d.Len[side])
		m.Kernels.Mul(RowOf(sums), ones, x[side], kernels.Store)
		suspect := T(0x1p10 * faint * m.Kernels.Summarize(sums).Max)
		for line, sum := range sums {
			if sum <= suspect && d.isFaint(side, line) {
				return true
			}
		}
	}
	return false
}

func (d *Data[T]) isFaint(side Side, line int) bool {
	if d.isSparse {
		_, values := d.sparse[side].Row(line)
		summary := Fastest[T]().Summarize(values)
		return len(values) > 0 && max(summary.Max, -summary.Min) < faint*d.Max
	}
	at, step, largest := line*d.wide.Stride, 1, 0.0
	if side != d.major {
		at, step = line, d.wide.Stride
	}
	for i := range d.Len[side.Other()] {
		largest = max(largest, math.Abs(d.wide.Data[at+i*step]))
	}
	return largest > 0 && largest*d.wideScale < faint*d.Max
}
