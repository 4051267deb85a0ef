package pass

import (
	"math"

	"github.com/nmf/nmf/kernels"
)

// NewWeighted is [NewDense] with a weight for each entry, laid out as V is.
func NewWeighted[T kernels.Float](lines, weights kernels.Mat[T], major Side) *Data[T] {
	d := &Data[T]{major: major, dense: lines, denseWeights: weights}
	d.setTotals(lines.Rows, lines.Cols, kernels.Summary{Sum: math.NaN()})
	return d
}

// NewObserved returns the V of which only the stored entries of lines were
// observed. None is NaN. Their weights are positive, or nil for all 1.
func NewObserved[T kernels.Float](m Machine[T], lines kernels.CSR[T], weights []T, major Side) *Data[T] {
	d := &Data[T]{major: major, isSparse: true, absentMissing: true, sparse: bothWays(m.Pool, lines, major)}
	if weights != nil {
		weighted := lines
		weighted.Values = weights
		for side, both := range bothWays(m.Pool, weighted, major) {
			d.sparseWeights[side] = both.Values
		}
	}
	d.setTotals(lines.Rows, lines.Cols, kernels.Summary{Sum: math.NaN()})
	return d
}

// eachStored calls visit for each stored entry, at position j of line i of side major.
func (d *Data[T]) eachStored(visit func(i, j int, v, weight T)) {
	for i := range d.Len[d.major] {
		var index []int32
		var values, weights []T
		if d.isSparse {
			index, values = d.sparse[d.major].Row(i)
			weights = d.weightsOf(d.major, i, i+1)
		} else if values = d.dense.Row(i); d.denseWeights.Data != nil {
			weights = d.denseWeights.Row(i)
		}
		for e, v := range values {
			j, weight := e, T(1)
			if d.isSparse {
				j = int(index[e])
			}
			if weights != nil {
				weight = weights[e]
			}
			visit(i, j, v, weight)
		}
	}
}

// weightsOf returns the weights of the stored entries of lines lo to hi-1, or nil for all 1.
func (d *Data[T]) weightsOf(side Side, lo, hi int) []T {
	if d.sparseWeights[side] == nil {
		return nil
	}
	ptr := d.sparse[side].Ptr
	return d.sparseWeights[side][ptr[lo]-ptr[0] : ptr[hi]-ptr[0]]
}

// tally sets the totals and line weights of a V that is not complete.
func (d *Data[T]) tally() {
	major, minor := make([]float64, d.Len[d.major]), make([]float64, d.Len[d.major.Other()])
	var t Totals
	var total, squares compensated // losses are small differences from these
	absent := int64(0)             // the weight of an entry that is not stored
	if d.isSparse && !d.absentMissing {
		absent, t.Count = 1, int64(len(major))*int64(len(minor))
		Fill(major, float64(len(minor)))
		Fill(minor, float64(len(major)))
	}
	d.eachStored(func(i, j int, value, weight T) {
		v, w := float64(value), float64(weight)
		if math.IsNaN(v) || w == 0 {
			v, w = 0, 0
		} else {
			t.Count++
		}
		t.Count -= absent
		major[i] += w - float64(absent)
		minor[j] += w - float64(absent)
		total, squares, t.Max = total.plus(w*v), squares.plus(w*v*v), max(t.Max, math.Abs(v))
	})
	t.Weight, t.Sum, t.SumSquares = sum(major), total.value(), squares.value()
	d.Totals = t
	for side, weights := range map[Side][]float64{d.major: major, d.major.Other(): minor} {
		d.LineWeights[side] = make([]T, len(weights))
		for i, w := range weights {
			if w > 0 {
				d.LineWeights[side][i] = T(w / t.Weight * float64(len(weights)))
			}
		}
	}
}

// A compensated sum keeps what its additions round away, so its error does not grow
// with the number of terms.
type compensated struct{ sum, lost float64 }

func (c compensated) plus(x float64) compensated {
	sum := c.sum + x
	added := sum - c.sum
	return compensated{sum, c.lost + ((c.sum - (sum - added)) + (x - added))}
}

func (c compensated) value() float64 {
	if math.IsNaN(c.lost) { // the sum has overflowed
		return c.sum
	}
	return c.sum + c.lost
}

// list returns the count entries for which pick holds, with the values that it gives them.
func (d *Data[T]) list(count int64, pick func(v, weight T) (T, bool)) kernels.CSR[T] {
	a := kernels.CSR[T]{Rows: d.Len[d.major], Cols: d.Len[d.major.Other()], Ptr: make([]int, d.Len[d.major]+1),
		Index: make([]int32, 0, count), Values: make([]T, 0, count)}
	d.eachStored(func(i, j int, v, weight T) {
		if value, ok := pick(v, weight); ok {
			a.Index, a.Values = append(a.Index, int32(j)), append(a.Values, value)
			a.Ptr[i+1]++
		}
	})
	for i := range a.Rows {
		a.Ptr[i+1] += a.Ptr[i]
	}
	return a
}

// Missing returns the number of entries that were not observed.
func (d *Data[T]) Missing() int64 { return int64(d.Lines(W))*int64(d.Len[H]) - d.Count }

// Arranged returns d in the form that makes passes cheapest, for [Systems] if
// perLine is set and else for [Divergence]. Those take no other form.
func (d *Data[T]) Arranged(m Machine[T], perLine bool) *Data[T] {
	weighted := d.denseWeights.Data != nil
	switch {
	case d.Complete() || d.absentMissing:
		return d
	case !d.isSparse && (d.Missing() > 3*d.Count || perLine && (weighted || d.Missing() > d.Count)):
		observed := func(v, weight T) bool { return weight > 0 && !math.IsNaN(float64(v)) }
		var weights []T
		if weighted {
			weights = d.list(d.Count, func(v, weight T) (T, bool) { return weight, observed(v, weight) }).Values
		}
		return NewObserved(m, d.list(d.Count, func(v, weight T) (T, bool) { return v, observed(v, weight) }), weights, d.major)
	case d.isSparse || perLine:
		indexed := *d
		holes := d.list(d.Missing(), func(v, _ T) (T, bool) { return 1, math.IsNaN(float64(v)) })
		indexed.holes, indexed.filled = bothWays(m.Pool, holes, d.major), d.Filled(m)
		return &indexed
	}
	return d
}

// Filled returns the complete V that has zeros where d has missing entries.
func (d *Data[T]) Filled(m Machine[T]) *Data[T] {
	if d.Complete() {
		return d
	}
	if d.filled != nil {
		return d.filled
	}
	fill := func(x []T) {
		for i, v := range x {
			if math.IsNaN(float64(v)) {
				x[i] = 0
			}
		}
	}
	if !d.isSparse {
		lines := d.dense.Clone()
		fill(lines.Data)
		return NewDense(lines, d.major, m.SummarizeMat(lines))
	}
	filled := &Data[T]{major: d.major, isSparse: true, sparse: d.sparse}
	for side := range filled.sparse {
		filled.sparse[side].Values = append([]T(nil), d.sparse[side].Values...)
		fill(filled.sparse[side].Values)
	}
	filled.setTotals(d.Len[d.major], d.Len[d.major.Other()], m.SummarizeMat(RowOf(filled.sparse[W].Values)))
	return filled
}

// hasHoles reports whether the missing entries are indexed.
func (d *Data[T]) hasHoles() bool { return d.filled != nil }
