package conformance

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/fittest"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/matrix"
)

type config = fittest.Config

// noisy returns a positive matrix near the given rank.
func noisy(m, n, rank int) *mat.Dense { return reference.LowRank(reference.Rand(1), m, n, rank, 0.1) }

// exact returns a positive matrix of the given rank.
func exact(m, n, rank int) *mat.Dense { return reference.LowRank(reference.Rand(2), m, n, rank, 0) }

func scaled(v mat.Matrix, by float64) *mat.Dense {
	return reference.Map(v, func(x float64) float64 { return x * by })
}

// iterations returns the options that run exactly n iterations.
func iterations(n int) nmf.Options { return nmf.Options{MaxIter: n, Tol: nmf.NoTol} }

func product(model *nmf.Model) *mat.Dense { return reference.Product(model.W, model.H) }

// nearZero returns the relative error that counts as an exact fit. The
// multiplicative updates approach one slowly.
func nearZero(c config) float64 {
	if c.Multiplies() {
		return 1e-2
	}
	return 1e-3
}

// must returns a function that unwraps the result of a call that has to succeed.
func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// An entry is a position and a value.
type entry struct {
	i, j  int
	value float64
}

// sparse returns the matrix that stores exactly the given entries.
func sparse(t *testing.T, m, n int, entries []entry) *matrix.Sparse[float64] {
	t.Helper()
	var rows, cols []int32
	var values []float64
	for _, e := range entries {
		rows, cols, values = append(rows, int32(e.i)), append(cols, int32(e.j)), append(values, e.value)
	}
	return must(matrix.NewCOO(m, n, rows, cols, values))(t)
}

// wantError fails unless err wraps kind and holds each of the words.
func wantError(t *testing.T, err, kind error, words ...string) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("the error is %v, want %v", err, kind)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("the error is %q, want %q in it", err, word)
		}
	}
}

func warns(model *nmf.Model, word string) bool {
	return slices.ContainsFunc(model.Report.Warnings, func(warning string) bool { return strings.Contains(warning, word) })
}

func wantAtMost(t *testing.T, what string, got, limit float64) {
	t.Helper()
	if !(got <= limit) {
		t.Errorf("%s is %.6g, want at most %.6g", what, got, limit)
	}
}

func wantClose(t *testing.T, what string, got, want mat.Matrix, tolerance float64) {
	t.Helper()
	wantAtMost(t, "the relative difference in "+what, reference.Distance(got, want), tolerance)
}

// sameBits reports whether a and b hold the same numbers, NaN included.
func sameBits(a, b mat.Matrix) bool {
	return slices.EqualFunc(mat.DenseCopyOf(a).RawMatrix().Data, mat.DenseCopyOf(b).RawMatrix().Data,
		func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) })
}

func wantSameFit(t *testing.T, what string, got, want *nmf.Model) {
	t.Helper()
	if !sameBits(got.W, want.W) || !sameBits(got.H, want.H) || got.Report.Loss != want.Report.Loss {
		t.Errorf("%s: the bits differ; W by %.3g, H by %.3g, and the loss is %v, want %v", what,
			reference.Distance(got.W, want.W), reference.Distance(got.H, want.H), got.Report.Loss, want.Report.Loss)
	}
}
