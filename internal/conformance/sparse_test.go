package conformance

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/fittest"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/matrix"
)

func TestStoredZeroChangesNothing(t *testing.T) {
	var entries []entry
	for e, value := range noisy(12, 9, 2).RawMatrix().Data {
		if e%4 != 0 {
			entries = append(entries, entry{e / 9, e % 9, value})
		}
	}
	without, with := sparse(t, 12, 9, entries), sparse(t, 12, 9, append(entries, entry{0, 4, 0}, entry{4, 0, 0}))
	fittest.Each(t, func(t *testing.T, c config) {
		wantClose(t, "WH", product(c.Fit(t, with, 2, iterations(8))), product(c.Fit(t, without, 2, iterations(8))), c.ByPrecision(1e-4, 1e-10))
	}, config.IsSparse, config.TakesZeros)
}

func TestUnsortedAndRepeatedIndices(t *testing.T) {
	tidy := mat.NewDense(3, 4, []float64{1, 0, 2, 0, 0, 7, 0, 5, 6, 0, 1, 8})
	fittest.Each(t, func(t *testing.T, c config) {
		ptr, index, values := []int{0, 2, 5, 8}, []int32{2, 0, 1, 3, 1, 3, 0, 2}, []float64{2, 1, 3, 5, 4, 8, 6, 1}
		before := fmt.Sprint(ptr, index, values)
		untidy := must(matrix.NewCSR(3, 4, ptr, index, values))(t)
		wantSameFit(t, "untidy indices", c.Fit(t, untidy, 2, iterations(8)), c.Fit(t, tidy, 2, iterations(8)))
		if after := fmt.Sprint(ptr, index, values); after != before {
			t.Errorf("the caller's arrays became %s, want %s", after, before)
		}
	}, config.IsSparse, config.TakesZeros)
}

func TestExactBlocks(t *testing.T) {
	v := reference.Fill(40, 30, func(i, j int) float64 { return [2][2]float64{{3, 0}, {0, 5}}[i/20][j/15] })
	fittest.Each(t, func(t *testing.T, c config) {
		report := c.Fit(t, v, 2, nmf.Options{}).Report
		wantAtMost(t, "the relative error", report.RelativeError, nearZero(c))
		if !report.Converged {
			t.Errorf("the fit stopped by %v at error %g, want it to converge", report.Stop, report.RelativeError)
		}
		for _, point := range report.Trace {
			if point.Objective < 0 {
				t.Fatalf("iteration %d has loss %g, want at least 0", point.Iteration, point.Objective)
			}
		}
	}, config.TakesZeros)
}

func TestAbsentEntries(t *testing.T) {
	v := reference.Fill(6, 6, func(i, j int) float64 { return 4 * float64(min((i+j)%3, 1)) })
	fours := reference.Fill(6, 6, func(_, _ int) float64 { return 4 })
	fittest.Each(t, func(t *testing.T, c config) {
		wantClose(t, "the predictions", product(c.Fit(t, v, 1, nmf.Options{Missing: nmf.MissingAbsent})), fours, 1e-3)
		if c.TakesZeros() {
			dense := c
			dense.Storage = fittest.Rows
			wantClose(t, "WH with absent entries as zeros", product(c.Fit(t, v, 1, nmf.Options{})), product(dense.Fit(t, v, 1, nmf.Options{})), 1e-3)
		}
	}, config.IsSparse, config.TakesWeights)
}

func TestStorageChangesOnlyRounding(t *testing.T) {
	for _, shape := range [][2]int{{70, 37}, {37, 70}} {
		v := noisy(shape[0], shape[1], 4)
		opts := iterations(3)
		opts.W0, opts.H0 = reference.Start(v, 4, 1)
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			fittest.Each(t, func(t *testing.T, c config) {
				plain := config{Solver: c.Solver, Loss: c.Loss, Precision: 64, Storage: fittest.Rows}
				wantClose(t, "WH", product(c.Fit(t, v, 4, opts)), product(plain.Fit(t, v, 4, opts)), c.ByPrecision(1e-2, 1e-6))
			}, config.IsMonotone) // the default picks its sweeps by their cost
		})
	}
}
