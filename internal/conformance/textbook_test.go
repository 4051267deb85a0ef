package conformance

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/fittest"
	"github.com/nmf/nmf/internal/reference"
)

// multiply returns the textbook multiplicative update of W.
func multiply(v, w, h mat.Matrix, beta float64) mat.Matrix {
	fitted := reference.Product(w, h)
	m, n := v.Dims()
	num := reference.Product(reference.Fill(m, n, func(i, j int) float64 { return v.At(i, j) * math.Pow(fitted.At(i, j), beta-2) }), h.T())
	den := reference.Product(reference.Map(fitted, func(x float64) float64 { return math.Pow(x, beta-1) }), h.T())
	exponent := 1 / max(1, 2-beta, beta-1)
	num.Apply(func(i, k int, x float64) float64 { return w.At(i, k) * math.Pow(x/den.At(i, k), exponent) }, num)
	return num
}

// sweep returns W after one sweep of HALS.
func sweep(v, w, h mat.Matrix, _ float64) mat.Matrix {
	x, q, b := mat.DenseCopyOf(w), reference.Product(h, h.T()), reference.Product(v, h.T())
	m, rank := x.Dims()
	for i := range m {
		for k := range rank {
			x.Set(i, k, max(0, x.At(i, k)+(b.At(i, k)-mat.Dot(x.RowView(i), q.RowView(k)))/q.At(k, k)))
		}
	}
	return x
}

func TestTextbookSolversFollowTheirFormulas(t *testing.T) {
	updates := map[nmf.Solver]func(v, w, h mat.Matrix, beta float64) mat.Matrix{nmf.MU: multiply, nmf.HALS: sweep}
	fittest.Each(t, func(t *testing.T, c config) {
		for _, v := range []mat.Matrix{noisy(45, 19, 5), noisy(19, 45, 5)} {
			opts := iterations(6)
			opts.W0, opts.H0 = reference.Start(v, 5, 1)
			w, h, update := opts.W0, opts.H0, updates[c.Solver]
			for range opts.MaxIter {
				w = update(v, w, h, c.Loss.Beta())
				h = update(v.T(), h.T(), w.T(), c.Loss.Beta()).T()
			}
			wantClose(t, "WH", product(c.Fit(t, v, 5, opts)), reference.Product(w, h), c.ByPrecision(1e-4, 1e-11))
		}
	}, func(c config) bool { return updates[c.Solver] != nil })
}
