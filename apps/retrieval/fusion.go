package retrieval

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// leastRange is the spread below which a feature counts as constant.
const leastRange = 1e-6

// A fusion puts colour and texture on one scale. Each texture feature spans
// [0, 1] over the collection, and each of the two blocks has total variance 1.
type fusion struct {
	layout
	low, high, weight []float64 // of each feature; nil for plain pixels
}

func newFusion(l layout, entries []entry) *fusion {
	f := &fusion{layout: l}
	if l.colourCols == 0 {
		return f
	}
	f.low, f.high, f.weight = make([]float64, l.size()), make([]float64, l.size()), make([]float64, l.size())
	means, squares := make([]float64, l.size()), make([]float64, l.size())
	for k, e := range entries {
		for i, value := range e.features {
			x := float64(value)
			if k == 0 || x < f.low[i] {
				f.low[i] = x
			}
			if k == 0 || x > f.high[i] {
				f.high[i] = x
			}
			step := x - means[i]
			means[i] += step / float64(k+1)
			squares[i] += step * (x - means[i])
		}
	}
	block := func(i int) int { return min(i%l.cols/l.colourCols, 1) }
	var variance [2]float64
	for i := range f.weight {
		if block(i) == 0 {
			f.low[i], f.high[i] = 0, 1
		}
		if spread := f.high[i] - f.low[i]; spread > leastRange {
			f.weight[i] = 1 / spread
		}
		variance[block(i)] += f.weight[i] * f.weight[i] * squares[i] / float64(len(entries))
	}
	for i := range f.weight {
		if deviation := math.Sqrt(variance[block(i)]); deviation > leastRange {
			f.weight[i] /= deviation
		}
	}
	return f
}

// apply returns the matrix of a picture. A feature beyond the collection's range
// is taken at its edge.
func (f *fusion) apply(features []float32) *mat.Dense {
	values := make([]float64, len(features))
	for i, value := range features {
		if f.weight == nil {
			values[i] = float64(value) / 255
		} else {
			values[i] = (min(max(float64(value), f.low[i]), f.high[i]) - f.low[i]) * f.weight[i]
		}
	}
	return mat.NewDense(f.rows, f.cols, values)
}

func (f *fusion) applyAll(entries []entry) []mat.Matrix {
	set := make([]mat.Matrix, len(entries))
	for k, e := range entries {
		set[k] = f.apply(e.features)
	}
	return set
}

// Features returns the non-negative matrix of each picture, scaled over the
// collection but not projected. For [Photos] it is a row of 216 colours and 8
// measures of texture. For [Fused] its columns are red, green, blue, energy,
// contrast, correlation and entropy. For [Faces] it has grey levels from 0 to 1.
func (x *Index) Features() []mat.Matrix {
	return newFusion(layouts[x.method], x.entries).applyAll(x.entries)
}
