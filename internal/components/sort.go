package components

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
)

// Sort puts the components of m largest first. A fit from given factors does not.
func Sort(m *nmf.Model) {
	order := make([]int, m.Rank())
	for k := range order {
		order[k] = k
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(m.Report.Shares[b], m.Report.Shares[a]) })
	for i := range m.W.RawMatrix().Rows {
		reorder(m.W.RawRowView(i), order)
	}
	h := mat.DenseCopyOf(m.H)
	for k, from := range order {
		m.H.SetRow(k, h.RawRowView(from))
	}
	reorder(m.Report.Shares, order)
	reorder(m.Objective.RatesW, order)
	reorder(m.Objective.RatesH, order)
	for i, k := range m.Report.Spare {
		m.Report.Spare[i] = slices.Index(order, k)
	}
	slices.Sort(m.Report.Spare)
}

func reorder[E any](values []E, order []int) {
	old := slices.Clone(values)
	for k := range values {
		values[k] = old[order[k]]
	}
}
