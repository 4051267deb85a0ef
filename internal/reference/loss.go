// Package reference holds what tests and benchmarks judge a fit by: plain
// float64 formulas that share no code with the solvers, and seeded problems.
package reference

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Divergence returns the β-divergence of the model m from the entry v.
func Divergence(v, m, beta float64) float64 {
	switch {
	case beta == 2:
		return (v - m) * (v - m) / 2
	case v == m:
		return 0
	case v == 0 && beta > 0:
		return math.Pow(m, beta) / beta
	case beta == 1:
		return v*math.Log(v/m) - v + m
	case beta == 0:
		return v/m - math.Log(v/m) - 1
	}
	return (math.Pow(v, beta) + (beta-1)*math.Pow(m, beta) - beta*v*math.Pow(m, beta-1)) / (beta * (beta - 1))
}

// Loss returns the β-divergence of WH from V. For a sparse V and a β of 1 or 2
// it takes time in proportion to the stored entries.
func Loss(v, w, h mat.Matrix, beta float64) float64 {
	sparse, ok := v.(mat.NonZeroDoer)
	if !ok || beta != 1 && beta != 2 {
		return WeightedLoss(v, w, h, nil, beta)
	}
	rows, cols := mat.DenseCopyOf(w), mat.DenseCopyOf(h.T())
	loss := lossFromZero(rows, cols, beta)
	sparse.DoNonZero(func(i, j int, x float64) {
		m := floats.Dot(rows.RawRowView(i), cols.RawRowView(j))
		loss += Divergence(x, m, beta) - Divergence(0, m, beta)
	})
	return loss
}

// lossFromZero returns the loss of w·htᵀ from a V of zeros, for a β of 1 or 2.
func lossFromZero(w, ht *mat.Dense, beta float64) float64 {
	if beta == 2 {
		var wtw, hht mat.Dense
		wtw.Mul(w.T(), w)
		hht.Mul(ht.T(), ht)
		return floats.Dot(wtw.RawMatrix().Data, hht.RawMatrix().Data) / 2
	}
	sum := 0.0
	for k := range w.RawMatrix().Cols {
		sum += mat.Sum(w.ColView(k)) * mat.Sum(ht.ColView(k))
	}
	return sum
}

// WeightedLoss returns the sum of each entry's divergence times its weight. It
// leaves out the entries that are NaN or have weight 0. Nil weights are all 1.
func WeightedLoss(v, w, h, weights mat.Matrix, beta float64) float64 {
	rows, cols := mat.DenseCopyOf(w), mat.DenseCopyOf(h.T())
	m, n := v.Dims()
	loss := 0.0
	for i := range m {
		for j := range n {
			x, weight := v.At(i, j), 1.0
			if weights != nil {
				weight = weights.At(i, j)
			}
			if weight != 0 && !math.IsNaN(x) {
				loss += weight * Divergence(x, floats.Dot(rows.RawRowView(i), cols.RawRowView(j)), beta)
			}
		}
	}
	return loss
}

// RelativeError returns ‖V − WH‖/‖V‖ over the entries that are not NaN.
func RelativeError(v, w, h mat.Matrix) float64 {
	m, n := v.Dims()
	return math.Sqrt(WeightedLoss(v, w, h, nil, 2) / WeightedLoss(v, mat.NewDense(m, 1, nil), mat.NewDense(1, n, nil), nil, 2))
}

// Mean returns the mean of all the entries of v.
func Mean(v mat.Matrix) float64 {
	m, n := v.Dims()
	sum := 0.0
	if sparse, ok := v.(mat.NonZeroDoer); ok {
		sparse.DoNonZero(func(_, _ int, x float64) { sum += x })
	} else {
		sum = mat.Sum(v)
	}
	return sum / float64(m) / float64(n)
}

// Distance returns ‖got − want‖/‖want‖, or 0 if they are equal.
func Distance(got, want mat.Matrix) float64 {
	if mat.Equal(got, want) {
		return 0
	}
	var difference mat.Dense
	difference.Sub(got, want)
	return mat.Norm(&difference, 2) / mat.Norm(mat.DenseCopyOf(want), 2)
}
