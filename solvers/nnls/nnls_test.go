package nnls_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
	"github.com/nmf/nmf/solvers/nnls"
)

var methods = []nnls.Method{nnls.BlockPivoting, nnls.ActiveSet, nnls.ProjectedGradient, nnls.ConjugateGradient, nnls.QuasiNewton}

func eachMethod(t *testing.T, test func(*testing.T, nnls.Method)) {
	for _, method := range methods {
		t.Run(method.String(), func(t *testing.T) { test(t, method) })
	}
}

func exact(method nnls.Method) bool { return method == nnls.BlockPivoting || method == nnls.ActiveSet }

func normal(rng *rand.Rand, m, n int) *mat.Dense {
	return reference.Fill(m, n, func(_, _ int) float64 { return rng.NormFloat64() })
}

func solve(t *testing.T, a, b mat.Matrix, opts nnls.Options) *mat.Dense {
	t.Helper()
	x, err := nnls.Solve(t.Context(), a, b, opts)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

// checkOptimal checks that x >= 0, that the gradient is >= 0, and that it is 0 where x > 0.
func checkOptimal(t *testing.T, a, b mat.Matrix, x *mat.Dense, tol float64) {
	t.Helper()
	var residual mat.Dense
	residual.Sub(reference.Product(a, x), b)
	gradient := reference.Product(a.T(), &residual)
	r, n := x.Dims()
	for k := range r {
		length := floats.Norm(mat.Col(nil, k, a), 2)
		for j := range n {
			g, limit := gradient.At(k, j), tol*length*floats.Norm(mat.Col(nil, j, b), 2)
			if !(x.At(k, j) >= 0 && g >= -limit && (x.At(k, j) == 0 || g <= limit)) {
				t.Fatalf("X[%d,%d] = %g with gradient %g, where %g counts as zero", k, j, x.At(k, j), g, limit)
			}
		}
	}
}

func TestOptimality(t *testing.T) {
	shapes := [][3]int{{1, 1, 1}, {9, 2, 1}, {30, 5, 33}, {60, 20, 140}, {200, 45, 9}, {12, 3, 1100}}
	if testing.Short() {
		shapes = shapes[:3]
	}
	eachMethod(t, func(t *testing.T, method nnls.Method) {
		rng := reference.Rand(1)
		for _, s := range shapes {
			signed, positive := normal(rng, s[0], s[1]), reference.Uniform(rng, s[0], s[1])
			inside := reference.Product(positive, reference.Uniform(rng, s[1], s[2]))
			for _, p := range [][2]mat.Matrix{{signed, normal(rng, s[0], s[2])}, {positive, reference.Uniform(rng, s[0], s[2])}, {positive, inside}} {
				tol := 1e-8
				if exact(method) {
					tol = 1e-13
				}
				checkOptimal(t, p[0], p[1], solve(t, p[0], p[1], nnls.Options{Method: method}), tol)
				checkOptimal(t, p[0], p[1], solve(t, p[0], p[1], nnls.Options{Method: method, Precision: 32}), 2e-4)
			}
		}
	})
}

func TestSingular(t *testing.T) {
	trials := 10
	if testing.Short() {
		trials = 2
	}
	eachMethod(t, func(t *testing.T, method nnls.Method) {
		rng := reference.Rand(2)
		for trial := range trials {
			m, r := 2+rng.IntN(12), 4+rng.IntN(24)
			base := reference.Uniform(rng, m, r)
			for name, a := range map[string]*mat.Dense{
				"wide":     base,
				"repeated": reference.Fill(m, r, func(i, k int) float64 { return base.At(i, k%3) * float64(k%4) }),
				"low rank": reference.LowRank(rng, m, r, 2, 0),
				"zero":     mat.NewDense(m, r, nil),
			} {
				t.Run(fmt.Sprint(name, trial), func(t *testing.T) {
					rng := reference.Rand(uint64(trial))
					for _, b := range []mat.Matrix{reference.Uniform(rng, m, 7), reference.Product(a, reference.Uniform(rng, r, 7))} {
						for precision, tol := range map[int]float64{32: 1e-4, 64: 1e-9} {
							x, err := nnls.Solve(t.Context(), a, b, nnls.Options{Method: method, Precision: precision, MaxIter: 300})
							if !exact(method) && errors.Is(err, nnls.ErrNotConverged) {
								tol = 0.02
							} else if err != nil {
								t.Fatal(err)
							}
							checkOptimal(t, a, b, x, tol)
						}
					}
				})
			}
		}
	})
}

func TestScalesOfColumns(t *testing.T) {
	rng := reference.Rand(3)
	a, b := normal(rng, 20, 5), normal(rng, 20, 7)
	want := solve(t, a, b, nnls.Options{})
	scale := func(k int) float64 { return math.Pow(10, float64(50*(k%5)-100)) }
	scaledA := reference.Fill(20, 5, func(i, k int) float64 { return a.At(i, k) * scale(k) * 1e70 })
	scaledB := reference.Fill(20, 7, func(i, j int) float64 { return b.At(i, j) * scale(j) })
	eachMethod(t, func(t *testing.T, method nnls.Method) {
		x := solve(t, scaledA, scaledB, nnls.Options{Method: method})
		x.Apply(func(k, j int, v float64) float64 { return v * scale(k) * 1e70 / scale(j) }, x)
		if !mat.EqualApprox(x, want, 1e-8) {
			t.Errorf("got\n%v, want\n%v", mat.Formatted(x), mat.Formatted(want))
		}
	})
}

func TestStorageBackendsAndThreads(t *testing.T) {
	rng := reference.Rand(4)
	n := 1500
	if testing.Short() {
		n = 70
	}
	a := normal(rng, 40, 6)
	b := reference.Map(normal(rng, 40, n), func(v float64) float64 { return max(v-1, 0) })
	sparse, err := matrix.AsSparse[float64](b)
	if err != nil {
		t.Fatal(err)
	}
	want := solve(t, a, b, nnls.Options{})
	eachMethod(t, func(t *testing.T, method nnls.Method) {
		for i, stored := range []mat.Matrix{b, mat.DenseCopyOf(b.T()).T(), sparse} {
			one := solve(t, a, stored, nnls.Options{Method: method, Threads: 1})
			if !mat.EqualApprox(one, want, 1e-8) {
				t.Errorf("storage %d gives another solution", i)
			}
			if !mat.Equal(one, solve(t, a, stored, nnls.Options{Method: method, Threads: 3})) {
				t.Errorf("storage %d: the bits depend on the threads", i)
			}
		}
		for _, backend := range kernels.Available() {
			if !mat.EqualApprox(want, solve(t, a, b, nnls.Options{Method: method, Backend: backend}), 1e-8) {
				t.Errorf("back end %v gives another solution", backend)
			}
		}
	})
}

func TestLimitIsReported(t *testing.T) {
	rng := reference.Rand(5)
	a, b := reference.Uniform(rng, 30, 20), reference.Uniform(rng, 30, 4)
	x, err := nnls.Solve(t.Context(), a, b, nnls.Options{Method: nnls.ProjectedGradient, MaxIter: 2})
	if !errors.Is(err, nnls.ErrNotConverged) || x == nil || mat.Min(x) < 0 || reference.RelativeError(b, a, x) >= 1 {
		t.Errorf("got %v with error %v, want a useful X and ErrNotConverged", x, err)
	}
}

func TestErrors(t *testing.T) {
	good := mat.NewDense(2, 2, []float64{1, 0, 0, 0})
	with := func(v float64) *mat.Dense { return mat.NewDense(2, 2, []float64{1, 2, v, 4}) }
	sparseNaN, _ := matrix.AsSparse[float64](with(math.NaN()))
	for _, c := range []struct {
		a, b mat.Matrix
		opts nnls.Options
		want error
		text string
	}{
		{nil, good, nnls.Options{}, nnls.ErrShape, "nil"},
		{good, (*mat.Dense)(nil), nnls.Options{}, nnls.ErrShape, "nil"},
		{good, mat.NewDense(3, 1, nil), nnls.Options{}, nnls.ErrShape, "3 x 1"},
		{&mat.Dense{}, &mat.Dense{}, nnls.Options{}, nnls.ErrShape, "0 x 0"},
		{with(math.NaN()), good, nnls.Options{}, nnls.ErrEntry, "A[1,0]"},
		{with(math.Inf(1)), good, nnls.Options{}, nnls.ErrEntry, "A[1,0]"},
		{good, with(math.Inf(-1)), nnls.Options{}, nnls.ErrEntry, "B[1,0]"},
		{good, sparseNaN, nnls.Options{}, nnls.ErrEntry, "B[1,0]"},
		{with(1), with(1e300), nnls.Options{Precision: 32}, nnls.ErrRange, "overflows"},
		{mat.NewDense(1, 1, []float64{1e-200}), mat.NewDense(1, 1, []float64{1e200}), nnls.Options{}, nnls.ErrRange, "overflows"},
		{good, good, nnls.Options{Method: 9}, nnls.ErrOption, "method"},
		{good, good, nnls.Options{Tol: math.NaN()}, nnls.ErrOption, "tolerance"},
		{good, good, nnls.Options{Precision: 16}, nnls.ErrOption, "precision"},
	} {
		if x, err := nnls.Solve(t.Context(), c.a, c.b, c.opts); x != nil || !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("got error %v, want %v about %q", err, c.want, c.text)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := nnls.Solve(ctx, good, good, nnls.Options{}); err != context.Canceled {
		t.Errorf("got error %v after cancelling", err)
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, rank := range []int{5, 20, 60} {
		rng := reference.Rand(6)
		a := reference.Uniform(rng, 200, rank)
		sparseX := reference.Map(normal(rng, rank, 10_000), func(v float64) float64 { return max(v, 0) })
		mixtures := reference.Map(reference.Product(a, sparseX), func(v float64) float64 { return v + 0.1*rng.NormFloat64() })
		for _, method := range methods {
			b.Run(fmt.Sprintf("%v/rank=%d", method, rank), func(b *testing.B) {
				for b.Loop() {
					if _, err := nnls.Solve(b.Context(), a, mixtures, nnls.Options{Method: method}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
