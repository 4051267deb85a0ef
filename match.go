package nmf

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// A Pair joins component A of one model to component B of another.
type Pair struct {
	A int `json:"a"`
	B int `json:"b"`
	// Cosine is that of the angle between their columns of W: 1 for the same
	// part at any scale, and 0 if they share no feature or one is zero.
	Cosine float64 `json:"cosine"`
}

// Match pairs the components of a and b one to one, so that the sum of the
// cosines is greatest. It returns as many pairs as the smaller rank, in the
// order of a. If both models name their features, it compares them on those
// that [Model.AlignFeatures] matches; otherwise they need the same number.
func Match(a, b *Model) ([]Pair, error) {
	var wa, wb mat.Matrix = a.W, b.W
	if a.Features != nil && b.Features != nil {
		alignment, err := a.AlignFeatures(b.Features, OmitAbsent)
		if err != nil {
			return nil, err
		}
		if wb, err = alignment.Apply(wb); err != nil {
			return nil, err
		}
		wa = alignment.Model.W
	}
	partsA, partsB := unitColumns(wa), unitColumns(wb)
	if partsA.Cols != partsB.Cols {
		return nil, errorf(ErrShape, "the models have %d and %d features, want the same number or names in both", partsA.Cols, partsB.Cols)
	}
	// Padding with zeros makes the problem square.
	side := max(a.Rank(), b.Rank())
	cosines := kernels.NewMat[float64](side, side)
	pass.Fastest[float64]().MulBT(cosines.View(0, 0, a.Rank(), b.Rank()), partsA, partsB, kernels.Store)
	if floats.HasNaN(cosines.Data) {
		return nil, errorf(ErrEntry, "W holds NaN or infinity, want finite values")
	}
	var pairs []Pair
	for j, i := range assign(cosines) {
		if i < a.Rank() && j < b.Rank() {
			pairs = append(pairs, Pair{i, j, min(cosines.Row(i)[j], 1)})
		}
	}
	slices.SortFunc(pairs, func(x, y Pair) int { return x.A - y.A })
	return pairs, nil
}

// unitColumns returns the columns of w as rows of length 1, or 0.
func unitColumns(w mat.Matrix) kernels.Mat[float64] {
	features, rank := w.Dims()
	parts := kernels.NewMat[float64](rank, features)
	for k := range rank {
		part := mat.Col(parts.Row(k), k, w)
		if length := floats.Norm(part, 2); length != 0 {
			for i := range part {
				part[i] /= length
			}
		}
	}
	return parts
}

// assign returns the row of each column in the one-to-one assignment with the
// greatest total gain. It is the Hungarian method, O(n³): each row in turn
// enters along the cheapest path to a free column, under prices that keep the
// cost rowPrice + colPrice - gain at least 0, and 0 on assigned entries.
func assign(gain kernels.Mat[float64]) []int {
	n := gain.Rows
	rowOf := slices.Repeat([]int{-1}, n+1) // column n is where a path starts
	rowPrice, colPrice := make([]float64, n), make([]float64, n+1)
	before := make([]int, n)
	for entering := range n {
		distance, reached := slices.Repeat([]float64{math.Inf(1)}, n+1), make([]bool, n+1)
		at := n
		rowOf[at], distance[at] = entering, 0
		for rowOf[at] >= 0 {
			reached[at] = true
			row, nearest := rowOf[at], -1
			for j, g := range gain.Row(row) {
				if reached[j] {
					continue
				}
				if d := distance[at] + rowPrice[row] + colPrice[j] - g; d < distance[j] {
					distance[j], before[j] = d, at
				}
				if nearest < 0 || distance[j] < distance[nearest] {
					nearest = j
				}
			}
			at = nearest
		}
		for j, in := range reached {
			if in {
				rowPrice[rowOf[j]] -= distance[at] - distance[j]
				colPrice[j] += distance[at] - distance[j]
			}
		}
		for ; at != n; at = before[at] {
			rowOf[at] = rowOf[before[at]]
		}
	}
	return rowOf[:n]
}
