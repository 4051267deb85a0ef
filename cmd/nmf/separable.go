package main

import (
	"context"
	"fmt"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/report"
	"github.com/nmf/nmf/solvers/separable"
)

type separableCommand struct {
	Input     string            `arg:"" help:"A matrix file. Of a large .npy, only the entries that are needed are read."`
	Rank      int               `short:"r" required:"" placeholder:"R" help:"The number of columns to choose."`
	Method    separable.Method  `placeholder:"NAME" help:"One of ${separableMethods}. Default: auto, which stays right under noise."`
	Scaling   separable.Scaling `placeholder:"auto|sums|none" help:"Whether to divide the columns by their sums before comparing them."`
	Symmetric bool              `help:"Find V = WW'."`
	seedFlag
	threadsFlag
	backendFlag

	outputFlags `group:"Output"`
	inputFlags  `group:"Input"`
}

func (*separableCommand) Help() string {
	return `Finds R columns of V of which all others are non-negative mixtures, such as the pure pixels of a spectral image. W holds those columns, and report.json lists them. The error is always reported; of a large matrix it is estimated from sampled entries.

Examples:

  nmf separable scene.npy --rank 3 --out materials
  nmf separable similarities.npy --rank 5 --symmetric --out groups`
}

func (s *separableCommand) Run(c *console) error {
	if err := s.prepare(); err != nil {
		return err
	}
	s.lazy = !s.Method.ReadsAll()
	in, err := s.read(c, s.Input)
	if err != nil {
		return err
	}
	defer in.close()
	opts := nmf.Options{Threads: int(s.Threads), Backend: s.Backend}
	return s.produce(c, job{
		in: in, opts: opts, source: newSource("separable", in, &opts), summarize: summarizeSeparable,
		fit: func(ctx context.Context, _ nmf.Options) (*nmf.Model, error) {
			return nmf.FitSeparable(ctx, in.v, s.Rank, separable.Options{
				Method: s.Method, Scaling: s.Scaling, Symmetric: s.Symmetric, Seed: s.Seed, Threads: int(s.Threads), Backend: s.Backend,
			})
		},
	})
}

func summarizeSeparable(c *console, m *nmf.Model) {
	r := &m.Report
	rows, cols := m.Dims()
	read := m.Details["entries_read"].(int64)
	c.say("Method %s took %.3g s, and read %s (%s of V).", m.Details["method"], r.Seconds,
		report.Count(read, "value"), report.Percent(float64(read)/float64(rows)/float64(cols)))
	basis, verdict := "on all of V", "not exact"
	if sampled := m.Details["sampled_entries"].(int); sampled > 0 {
		basis = "estimated from " + report.Count(sampled, "sampled value")
	}
	if m.Details["exact"].(bool) {
		verdict = "exact to rounding"
	}
	c.say("Relative error %s, %s: %s.", report.Percent(r.RelativeError), basis, verdict)
	if columns := m.Details["columns"].([]int); len(columns) > 0 {
		c.say("")
		c.say("%-5s %7s  column, from 0", "", "share")
		for k, column := range columns {
			name := ""
			if m.Samples != nil {
				name = fmt.Sprintf("  %s", shortened(m.Samples[column]))
			}
			c.say("%-5s %7s  %d%s", report.ComponentName(k), report.Percent(r.Shares[k]), column, name)
		}
		c.say("")
	}
	for _, warning := range r.Warnings {
		c.warn("%s", warning)
	}
}
