// Package components compares, pools and orders the components of many fits.
package components

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/matrix"
)

// Same is the least cosine at which two components count as the same one.
const Same = 0.9

// A Metric gives the weight of each feature when components are compared. Nil
// weighs all alike.
type Metric []float64

// MetricFor counts each feature in units of its median uncertainty, if opts has
// dense ones. Otherwise the feature with the largest values would decide alone.
func MetricFor(opts nmf.Options) Metric {
	if opts.Sigma == nil || matrix.IsSparse(opts.Sigma) {
		return nil
	}
	rows, cols := opts.Sigma.Dims()
	metric, row := make(Metric, rows), make([]float64, cols)
	for i := range metric {
		given := slices.DeleteFunc(mat.Row(row, i, opts.Sigma), func(sigma float64) bool { return !(sigma > 0) || sigma-sigma != 0 })
		if len(given) > 0 {
			metric[i] = 1 / Median(given)
		}
	}
	return metric
}

func (m Metric) weigh(w *mat.Dense) *mat.Dense {
	if m == nil {
		return w
	}
	var weighed mat.Dense
	weighed.Apply(func(i, _ int, x float64) float64 { return m[i] * x }, w)
	return &weighed
}

// Match is [nmf.Match] for the columns of a and b, under the metric.
func (m Metric) Match(a, b *mat.Dense) ([]nmf.Pair, error) {
	return nmf.Match(&nmf.Model{W: m.weigh(a)}, &nmf.Model{W: m.weigh(b)})
}

// Median sorts values, of which there must be some, and returns their median.
func Median(values []float64) float64 {
	slices.Sort(values)
	return Quantile(values, 0.5)
}

// Quantile interpolates between sorted values, which stand at 0 and 1 and evenly between.
func Quantile(sorted []float64, p float64) float64 {
	at := p * float64(len(sorted)-1)
	lo := int(at)
	return sorted[lo] + (at-float64(lo))*(sorted[min(lo+1, len(sorted)-1)]-sorted[lo])
}
