package nmf

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// SampleShares returns, in the shape of H, each component's share of the sum of
// each column of WH. A column adds up to 1, or is zero if that of WH is.
func (m *Model) SampleShares() *mat.Dense {
	return mat.DenseCopyOf(rowShares(m.H.T(), rowSums(m.W.T())).T())
}

// FeatureShares returns, in the shape of W, each component's share of the sum of
// each row of WH. A row adds up to 1, or is zero if that of WH is.
func (m *Model) FeatureShares() *mat.Dense { return rowShares(m.W, rowSums(m.H)) }

// MainComponents returns the component with the largest share of each sample,
// or -1 for a sample that holds none.
func (m *Model) MainComponents() []int {
	shares := rowShares(m.H.T(), rowSums(m.W.T()))
	main := make([]int, shares.RawMatrix().Rows)
	for j := range main {
		if main[j] = floats.MaxIdx(shares.RawRowView(j)); shares.At(j, main[j]) == 0 {
			main[j] = -1
		}
	}
	return main
}

func rowSums(a mat.Matrix) []float64 {
	lines := linesOf(a, false)
	sums := make([]float64, lines.Rows)
	for i := range sums {
		sums[i] = floats.Sum(lines.Row(i))
	}
	return sums
}

// rowShares multiplies the columns of a copy of a by sizes, and gives each row sum 1.
func rowShares(a mat.Matrix, sizes []float64) *mat.Dense {
	shares := mat.DenseCopyOf(a)
	for i := range shares.RawMatrix().Rows {
		row := shares.RawRowView(i)
		floats.Mul(row, sizes)
		if sum := floats.Sum(row); sum > 0 {
			for k := range row {
				row[k] /= sum
			}
		}
	}
	return shares
}
