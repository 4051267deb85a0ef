package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/apps/sources"
	"github.com/nmf/nmf/ensemble"
)

// ensembleFlags guard a result against chance starts, outliers and chance samples.
type ensembleFlags struct {
	Consensus bool `help:"Return the median components of --restarts fits (default: 100), and how stable each is."`
	Robust    bool `help:"Give less weight to entries that are off by more than 4 uncertainties."`
	Bootstrap *int `placeholder:"N" help:"Fit N resamples of the samples, such as 100, for error bars on W."`
	Block     *int `placeholder:"N" help:"Resample runs of N consecutive samples, as suits a time series."`
}

func (f *ensembleFlags) resampling() (how ensemble.Resampling, errs []error) {
	how.Resamples, how.Block = positive("--bootstrap", f.Bootstrap, &errs), positive("--block", f.Block, &errs)
	if f.Robust {
		how.Fit = sources.FitRobust
	}
	return how, errs
}

// check fails before any long work if the flags do not suit each other or in.
func (f *ensembleFlags) check(in *input) error {
	how, errs := f.resampling()
	switch _, samples := in.v.Dims(); {
	case errs != nil:
		return errs[0]
	case f.Block != nil && f.Bootstrap == nil:
		return fmt.Errorf("%w: --block needs --bootstrap", nmf.ErrOption)
	case f.Consensus && f.Robust:
		return fmt.Errorf("%w: both --consensus and --robust are given, want one", nmf.ErrOption)
	case f.Bootstrap != nil && how.Check(samples) != nil:
		return fmt.Errorf("--bootstrap: %w", how.Check(samples))
	}
	return nil
}

// choose replaces the plain fit of j, if the flags ask for another.
func (f *ensembleFlags) choose(j *job, rank int) {
	switch {
	case f.Robust:
		j.source.Flags, j.onInterrupt = append(j.source.Flags, "--robust"), ""
		j.fit = func(ctx context.Context, opts nmf.Options) (*nmf.Model, error) {
			return sources.FitRobust(ctx, j.in.v, rank, opts)
		}
	case f.Consensus:
		j.opts.Restarts = cmp.Or(j.opts.Restarts, ensemble.DefaultRestarts)
		j.source.Flags, j.onInterrupt = append(j.source.Flags, "--consensus"), ""
		j.fit = func(ctx context.Context, opts nmf.Options) (m *nmf.Model, err error) {
			m, j.findings.Consensus, err = ensemble.Consensus(ctx, j.in.v, rank, opts)
			return m, err
		}
	}
}

// resample adds the bootstrap to j, if the flags ask for it.
func (f *ensembleFlags) resample(c *console, j *job) {
	if f.Bootstrap == nil {
		return
	}
	how, _ := f.resampling()
	j.then(func(ctx context.Context, m *nmf.Model, opts nmf.Options) (err error) {
		if f.Consensus {
			opts.Restarts = 1
		}
		all := nmf.Options{MaxIter: opts.MaxIter, Restarts: how.Resamples * max(opts.Restarts, 1)}
		defer c.showProgress(&all)()
		opts.Progress = all.Progress
		j.findings.Bootstrap, err = ensemble.Bootstrap(ctx, m, j.in.v, opts, how)
		return err
	})
}
