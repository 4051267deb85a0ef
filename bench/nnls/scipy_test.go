package main

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/solvers/nnls"
)

// conditioned returns a random matrix whose singular values fall evenly, on a
// logarithmic scale, from 1 to 1/condition.
func conditioned(rng *rand.Rand, m, r int, condition float64) *mat.Dense {
	var svd mat.SVD
	var u, v mat.Dense
	svd.Factorize(reference.Uniform(rng, m, r), mat.SVDThin)
	svd.UTo(&u)
	svd.VTo(&v)
	u.Apply(func(_, k int, x float64) float64 { return x * math.Pow(condition, -float64(k)/float64(r-1)) }, &u)
	return reference.Product(&u, v.T())
}

func TestAgreesWithSciPy(t *testing.T) {
	if os.Getenv("NMF_PEERS") == "" {
		t.Skip("NMF_PEERS is not set")
	}
	python, err := harness.Peers{Dir: os.Getenv("NMF_PEERS")}.StartPython(script)
	if err != nil {
		t.Fatal(err)
	}
	defer python.Close()
	rng := reference.Rand(1)
	for _, condition := range []float64{1, 10, 100, 1e4} {
		for _, rank := range []int{4, 20} {
			a := conditioned(rng, 60, rank, condition)
			// In turn: noise, exact mixtures of all the columns, and of half of them.
			inside := reference.Product(a, reference.Fill(rank, 30, func(k, j int) float64 { return rng.Float64() * float64(min(1, j%3%2+k%2)) }))
			b := reference.Fill(60, 30, func(i, j int) float64 {
				if j%3 == 0 {
					return rng.NormFloat64()
				}
				return inside.At(i, j)
			})
			var want solution
			if err := python.Call("scipy_nnls", harness.Args{"a": a, "b": b}, &want); err != nil {
				t.Fatal(err)
			}
			for method := nnls.BlockPivoting; method <= nnls.QuasiNewton; method++ {
				x, err := nnls.Solve(t.Context(), a, b, nnls.Options{Method: method})
				if errors.Is(err, nnls.ErrNotConverged) && method > nnls.ActiveSet && condition > 10 {
					t.Logf("condition %g, rank %d, %v: not converged", condition, rank, method)
					continue
				}
				if err != nil {
					t.Fatalf("condition %g, rank %d: %v", condition, rank, err)
				}
				off := distance(x, want.X.Matrix)
				t.Logf("condition %g, rank %d, %v: off by %.1e", condition, rank, method, off)
				if !(off <= 1e-7) {
					t.Fail()
				}
			}
		}
	}
}
