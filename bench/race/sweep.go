package main

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// A condition is a state of the machine that part of the sweep is repeated under.
type condition struct {
	title   string
	threads int // of both sides; 0 for all
	backend kernels.Backend
	busy    bool
}

var conditions = []condition{
	{title: "Sweep"},
	{title: "On one thread", threads: 1},
	{title: "On AVX2, against the peer at its best", backend: kernels.AVX2},
	{title: "Beside a busy process", busy: true},
}

// repeated are the cases that run under every condition.
var repeated = []string{"square-128", "square-1024", "square-1024-32", "square-1024-kl", "wide-200x20000", "rank-33", "density-1", "density-1-kl"}

// sweep prints a shortened race under each condition.
func (r *race) sweep() error {
	cases := r.cases
	for _, c := range conditions {
		if len(cases) > 0 && (c.backend == kernels.Auto || slices.Contains(kernels.Available(), c.backend)) {
			if err := r.sweepUnder(c, cases); err != nil {
				return err
			}
		}
		cases = slices.DeleteFunc(slices.Clone(cases), func(c harness.Case) bool { return !slices.Contains(repeated, c.Name) })
	}
	r.explain(`The target is %g times scikit-learn's loss after %d to %d iterations from a shared start: fewer for a large
case. Each side is timed for just the iterations that it needs to reach it, and a miss has speed-up 0.`, slack, fewestIterations, maxIterations)
	return nil
}

func (r *race) sweepUnder(c condition, cases []harness.Case) (err error) {
	if err := r.scikit.Limit(cmp.Or(c.threads, runtime.GOMAXPROCS(0))); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.scikit.Limit(runtime.GOMAXPROCS(0))) }()
	if c.busy {
		// The loop ends by itself if this program is killed.
		spinner := exec.Command("sh", "-c", `while kill -0 "$PPID"; do :; done`)
		if err := spinner.Start(); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, spinner.Process.Kill()) }()
	}
	table := newTargetTable(r, c.title)
	all, err := r.runHeats(table, cases, rules{sweepIterations, 0.1, nmf.Options{Threads: c.threads, Backend: c.backend}})
	if err != nil {
		return err
	}
	slices.SortFunc(all, func(a, b result) int { return cmp.Compare(a.speedup, b.speedup) })
	table.Summary("Median", harness.Speedup(all[len(all)/2].speedup))
	table.Summary(fmt.Sprintf("Least (%s)", all[0].Name), harness.Speedup(all[0].speedup))
	return nil
}

const (
	sweepWork        = 5e9 // multiply-adds, about half a second of the peer's time
	fewestIterations = 10
)

// sweepIterations returns the number of the peer's iterations that set the target.
func sweepIterations(p *problem) int {
	m, n := p.v.Dims()
	work := float64(harness.Stored(p.v)) * float64(p.Rank+8)
	if matrix.IsSparse(p.v) {
		work *= 10
	}
	if p.Loss != nmf.Frobenius {
		work *= 6
	}
	work += 20 * float64(m+n) * float64(p.Rank*p.Rank)
	return min(max(int(sweepWork/work), fewestIterations), maxIterations)
}
