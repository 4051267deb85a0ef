package separable_test

import (
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/solvers/separable"
)

func largest(a mat.Matrix) float64 { return max(mat.Max(a), -mat.Min(a)) }

func submatrix(a mat.Matrix, rows, cols []int) *mat.Dense {
	return reference.Fill(len(rows), len(cols), func(i, j int) float64 { return a.At(rows[i], cols[j]) })
}

func TestMaxvol(t *testing.T) {
	rng := reference.Rand(1)
	for _, m := range []int{5, 6, 3000} {
		// The columns differ in size, and are close to parallel.
		a := reference.Fill(m, 5, func(i, j int) float64 {
			return math.Pow(1e3, float64(j)) * (math.Sin(float64(i)) + 1e-6*rng.NormFloat64())
		})
		rows, b, err := separable.Maxvol(t.Context(), a, options{})
		if err != nil {
			t.Fatal(err)
		}
		rebuilt := reference.Product(b, submatrix(a, rows, []int{0, 1, 2, 3, 4}))
		if largest(b) > 1.01 || !mat.EqualApprox(rebuilt, a, 1e-7) {
			t.Errorf("%d rows: the largest coefficient is %g, or B·A[rows,:] is not A", m, largest(b))
		}
	}
	if _, _, err := separable.Maxvol(t.Context(), mat.NewDense(3, 2, []float64{1, 2, 2, 4, 3, 6}), options{}); !errors.Is(err, separable.ErrSingular) {
		t.Errorf("dependent columns give the error %v", err)
	}
	if _, _, err := separable.Maxvol(t.Context(), mat.NewDense(2, 3, nil), options{}); !errors.Is(err, separable.ErrOption) {
		t.Errorf("a wide matrix gives the error %v", err)
	}
}

func TestCrossMeetsItsErrorBound(t *testing.T) {
	rng := reference.Rand(2)
	normal := func(_, _ int) float64 { return rng.NormFloat64() }
	signed := reference.Product(reference.Fill(50, 6, normal), reference.Fill(6, 70, normal))
	for name, v := range map[string]*mat.Dense{
		"Hilbert":  reference.Fill(60, 80, func(i, j int) float64 { return 1 / float64(i+j+1) }),
		"Gaussian": reference.Fill(60, 60, func(i, j int) float64 { return math.Exp(-float64((i-j)*(i-j)) / 400) }),
		"noisy":    reference.LowRank(rng, 70, 50, 6, 1e-3),
		"signed":   reference.Map(signed, func(x float64) float64 { return x + 1e-6*rng.NormFloat64() }),
	} {
		var svd mat.SVD
		svd.Factorize(v, mat.SVDNone)
		for seed, rank := range []int{1, 3, 6, 6, 6, 9} {
			c, err := separable.Cross(t.Context(), v, rank, options{Seed: uint64(seed)})
			if err != nil {
				t.Fatal(err)
			}
			residual := reference.Product(c.U, c.Z)
			residual.Sub(residual, v)
			if bound := float64(rank+1) * svd.Values(nil)[rank]; largest(residual) > bound {
				t.Errorf("%s, rank %d: an entry is off by %g, and the bound is %g", name, rank, largest(residual), bound)
			}
			for k := range rank {
				if e := max(largest(residual.RowView(c.Rows[k])), largest(residual.ColView(c.Cols[k]))); e > 1e-13*largest(v) {
					t.Errorf("%s, rank %d: row %d or column %d is off by %g", name, rank, c.Rows[k], c.Cols[k], e)
				}
			}
		}
	}
}

func TestCrossStopsAtTheRank(t *testing.T) {
	// Nine columns in ten are zero.
	base := reference.LowRank(reference.Rand(3), 60, 200, 3, 0)
	v := reference.Fill(60, 200, func(i, j int) float64 { return base.At(i, j) * float64(j%10/9) })
	c, err := separable.Cross(t.Context(), v, 8, options{})
	if err != nil {
		t.Fatal(err)
	}
	if len(c.Rows) != 3 || len(c.Cols) != 3 || !mat.EqualApprox(reference.Product(c.U, c.Z), v, 1e-13) {
		t.Errorf("rows %v and columns %v, want three of each that give V", c.Rows, c.Cols)
	}
}
