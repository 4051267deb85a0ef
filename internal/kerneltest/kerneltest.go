// Package kerneltest compares every kernel, on every back end that the CPU has,
// with a plain reference. The tests of package kernels and the fuzz targets
// share it.
//
// Operands get random strides and alignments. They are surrounded by NaNs, which
// spoil a result if read and are checked afterwards, or they touch an unreadable
// page.
package kerneltest

import (
	"fmt"
	"os"
	"testing"

	"github.com/nmf/nmf/kernels"
)

// A Case says what operands a kernel gets.
type Case struct {
	// The output has M rows and N columns, and each entry sums K terms. A kernel
	// ignores the sizes that it has no use for.
	M, N, K int
	Seed    uint64 // picks the values, strides, alignments and modes
	Place   Place

	// Extreme mixes in zeros, subnormals, huge numbers, infinities, NaN and Special.
	Extreme bool
	Special float64
}

// A Family is a group of kernels that take the same kind of shape.
type Family int

// The families.
const (
	Dense Family = iota
	Sparse
	Sweeps
	Vectors
	Divergences
)

// A Kernel is a method of [kernels.Set] with its reference.
type Kernel struct {
	Name   string
	Family Family
	single func(*trial[float32])
	double func(*trial[float64])
}

// Kernels lists every method of [kernels.Set] that computes.
var Kernels = []Kernel{
	{"Mul", Dense, mul[float32], mul[float64]},
	{"MulAT", Dense, mulAT[float32], mulAT[float64]},
	{"MulBT", Dense, mulBT[float32], mulBT[float64]},
	{"DotColumns", Dense, dotColumns[float32], dotColumns[float64]},
	{"Gram", Dense, gram[float32], gram[float64]},
	{"Quotient", Dense, quotient[float32], quotient[float64]},
	{"Transpose", Dense, transpose[float32], transpose[float64]},
	{"SparseMul", Sparse, sparseMul[float32], sparseMul[float64]},
	{"SparseMulAT", Sparse, sparseMulAT[float32], sparseMulAT[float64]},
	{"SampledMul", Sparse, sampledMul[float32], sampledMul[float64]},
	{"SampledQuotient", Sparse, sampledQuotient[float32], sampledQuotient[float64]},
	{"Sweep", Sweeps, sweep[float32], sweep[float64]},
	{"SweepOne", Sweeps, sweepOne[float32], sweepOne[float64]},
	{"MulRatio", Vectors, mulRatio[float32], mulRatio[float64]},
	{"MulAtLeast", Vectors, mulAtLeast[float32], mulAtLeast[float64]},
	{"Extrapolate", Vectors, extrapolate[float32], extrapolate[float64]},
	{"MomentumStep", Vectors, momentumStep[float32], momentumStep[float64]},
	{"Axpy", Vectors, axpy[float32], axpy[float64]},
	{"Scale", Vectors, scale[float32], scale[float64]},
	{"Convert", Vectors, convert[float32], convert[float64]},
	{"Pow", Vectors, pow[float32], pow[float64]},
	{"Dot", Vectors, dot[float32], dot[float64]},
	{"SquaredDistance", Vectors, squaredDistance[float32], squaredDistance[float64]},
	{"Summarize", Vectors, summarize[float32], summarize[float64]},
	{"LogDot", Divergences, logDot[float32], logDot[float64]},
	{"BetaTerms", Divergences, betaTerms[float32], betaTerms[float64]},
}

// Check runs one case on every back end, in both precisions. It ends the test if
// a result is out of bounds, or if the kernel panics or touches other memory.
func (k Kernel) Check(tb testing.TB, c Case) {
	tb.Helper()
	k.onEachBackend(tb, c, false)
}

// Misuse is [Kernel.Check] with some sizes, strides, lengths, offsets or indices
// made wrong. The kernel may panic or give any result, but must stay inside its
// slices.
func (k Kernel) Misuse(tb testing.TB, c Case) {
	tb.Helper()
	k.onEachBackend(tb, c, true)
}

// Backends returns those to test: the one that NMF_BACKEND names, which fails its tests
// if the CPU lacks it, or else all that the CPU has.
func Backends() []kernels.Backend {
	var named kernels.Backend
	if named.UnmarshalText([]byte(os.Getenv("NMF_BACKEND"))) != nil || named == kernels.Auto {
		return kernels.Available()
	}
	return []kernels.Backend{named}
}

func (k Kernel) onEachBackend(tb testing.TB, c Case, misuse bool) {
	tb.Helper()
	for _, backend := range Backends() {
		if err := attempt(backend, c, misuse, k.single); err != nil {
			tb.Fatal(describe(k, backend, "float32", c, err))
		}
		if err := attempt(backend, c, misuse, k.double); err != nil {
			tb.Fatal(describe(k, backend, "float64", c, err))
		}
	}
}

func describe(k Kernel, backend kernels.Backend, precision string, c Case, err error) string {
	return fmt.Sprintf("%s on %v in %s, case %+v: %v", k.Name, backend, precision, c, err)
}
