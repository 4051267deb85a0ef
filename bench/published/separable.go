package main

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/solvers/separable"
)

func init() {
	experiments["separable"] = experiment{"the time of the separable methods by size: general, symmetric and rank 2", separableCurves}
	experiments["separable-oracle"] = experiment{"time, reads and memory on oracles of up to a million rows and columns", separableOracles}
	experiments["separable-bandwidth"] = experiment{"SPA against the speed of memory", spaBandwidth}
}

// timeSeparable also returns the result of the last run.
func timeSeparable(v mat.Matrix, rank int, opts separable.Options) (result *separable.Result, seconds float64, err error) {
	seconds, err = harness.Time(func() (err error) {
		result, err = separable.Factorize(context.Background(), v, rank, opts)
		return err
	})
	return result, seconds, err
}

// A curve is a timing experiment on n×n matrices. Its first method was published
// as taking linear time, and its last as taking quadratic time.
type curve struct {
	title     string
	rank      int
	symmetric bool
	sizes     []int
	methods   []separable.Method
}

func separableCurves(out io.Writer) error {
	for _, c := range []curve{
		{"General", 10, false, []int{100, 1000, 2500, 10_000}, []separable.Method{separable.Reduced, separable.Shortlist, separable.SPA}},
		{"Symmetric", 3, true, []int{100, 625, 2500}, []separable.Method{separable.Reduced, separable.IREVA}},
		{"Two parts", 2, false, []int{100, 625, 2500}, []separable.Method{separable.Rank2Ratio, separable.Rank2SPA, separable.Rank2Alternating}},
	} {
		if err := c.run(out); err != nil {
			return err
		}
	}
	return nil
}

func (c curve) run(out io.Writer) error {
	columns := []string{"n"}
	for _, method := range c.methods {
		columns = append(columns, method.String())
	}
	table := harness.NewTable(out, fmt.Sprintf("%s, rank %d: time (relative error)", c.title, c.rank), append(columns, "Last over first")...)
	var before, times []float64
	for _, n := range c.sizes {
		problem := reference.NewSeparable(reference.Rand(1), n, n, c.rank, 0)
		if c.symmetric {
			problem = reference.NewSymmetricSeparable(reference.Rand(1), n, c.rank)
		}
		v, row := problem.Dense(), []any{n}
		before, times = times, nil
		for _, method := range c.methods {
			result, seconds, err := timeSeparable(v, c.rank, separable.Options{Method: method, Symmetric: c.symmetric})
			if err != nil {
				return err
			}
			times, row = append(times, seconds), append(row, fmt.Sprintf("%v (%.0e)", harness.Seconds(seconds), result.RelativeError))
		}
		table.Row(append(row, harness.Speedup(times[len(times)-1]/times[0]))...)
	}
	ours, published := []any{"Growth for 4n"}, []any{"Published"}
	for m := range times {
		ours, published = append(ours, harness.Speedup(times[m]/before[m])), append(published, "linear, 4×")
	}
	published[len(times)] = "quadratic, 16×"
	table.Row(append(ours, "")...)
	table.Row(append(published, "")...)
	return nil
}

func separableOracles(out io.Writer) error {
	const rank = 10
	table := harness.NewTable(out, "Oracles of rank 10, default method", "n", "Time", "Entries read over (m+n)r", "Relative error", "Right columns", "Memory of the process")
	for _, n := range []int{10_000, 100_000, 1_000_000} {
		problem := reference.NewSeparable(reference.Rand(1), n, n, rank, 1)
		result, seconds, err := timeSeparable(problem.Oracle(), rank, separable.Options{})
		if err != nil {
			return err
		}
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		table.Row(n, harness.Seconds(seconds), fmt.Sprintf("%.1f", float64(result.EntriesRead)/float64(2*n*rank)), fmt.Sprintf("%.0e", result.RelativeError),
			slices.Equal(slices.Sorted(slices.Values(result.Columns)), problem.Pure), fmt.Sprintf("%d MB", memory.Sys/1e6))
	}
	return nil
}

func spaBandwidth(out io.Writer) error {
	const n, rank = 10_000, 10
	m := pass.Machine[float64]{Kernels: pass.Fastest[float64](), Pool: parallel.NewPool(0)}
	defer m.Pool.Close()
	problem := reference.NewSeparable(reference.Rand(1), n, n, rank, 0)
	table := harness.NewTable(out, "SPA on 10,000 × 10,000 at rank 10", "V stored by", "Work", "Passes", "Time", "GB/s", "A plain read, GB/s", "Share")
	for order, factors := range [][2]*mat.Dense{{problem.W, problem.HT}, {problem.HT, problem.W}} {
		stored := reference.Product(factors[0], factors[1].T())
		v := []mat.Matrix{stored, stored.T()}[order]
		data, err := pass.NewUnchecked(m, v)
		if err != nil {
			return err
		}
		for _, work := range []struct {
			name   string
			passes float64
			run    func() error
		}{
			{"choosing the columns", rank, func() error { separable.Pick(m, data, rank); return nil }},
			{"with H and the error", rank + 2, func() error {
				_, err := separable.Factorize(context.Background(), v, rank, separable.Options{Method: separable.SPA})
				return err
			}},
		} {
			var times, readings, shares []float64
			for range 7 { // in turn, since the speed of a shared machine's memory drifts
				reading := readingTime(m, stored.RawMatrix().Data)
				seconds, err := harness.Time(work.run)
				if err != nil {
					return err
				}
				times, readings, shares = append(times, seconds), append(readings, reading), append(shares, work.passes*reading/seconds)
			}
			rate := func(seconds float64) string { return fmt.Sprintf("%.1f", 8*n*n/seconds/1e9) }
			table.Row([]string{"rows", "columns"}[order], work.name, int(work.passes), harness.Seconds(harness.Median(times)),
				rate(harness.Median(times)/work.passes), rate(harness.Median(readings)), fmt.Sprintf("%.0f%%", 100*harness.Median(shares)))
		}
	}
	return nil
}

// readingTime returns the time in which all cores take the dot product of the two halves of data.
func readingTime(m pass.Machine[float64], data []float64) float64 {
	seconds, _ := harness.Time(func() error {
		m.Pool.Run(m.Pool.Threads(), func(_, chunk int) {
			lo, hi := parallel.Span(len(data)/2, m.Pool.Threads(), chunk, 16)
			m.Kernels.Dot(data[lo:hi], data[len(data)/2:][lo:hi])
		})
		return nil
	})
	return seconds
}
