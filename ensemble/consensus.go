// Package ensemble tells how far a factorization can be trusted, by fitting
// many times: from many starts for a [Consensus], or to many resamples of the
// columns for a [Bootstrap].
//
// Components of different fits are compared by the cosine between their columns
// of W. With [nmf.Options.Sigma], each feature counts in units of its median
// uncertainty. The results do not depend on the number of threads.
package ensemble

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/components"
)

// DefaultRestarts is the number of fits in a consensus where [nmf.Options.Restarts] is 0.
const DefaultRestarts = 100

// Stability tells how well many fits agree on a component. The components of
// each are first paired one to one with the model's. Found is the share of the
// fits in which the partner has a cosine of 0.9 or more, and Cosine the median.
type Stability = components.Stability

// Agreement describes the restarts behind a consensus.
type Agreement struct {
	Restarts  int         `json:"restarts"`
	Dropped   int         `json:"dropped"`   // outlying components, of Restarts × rank
	Stability []Stability `json:"stability"` // of each component
}

// Consensus pools the components of many random restarts, drops the outlying
// ones and clusters the rest (Kotliar et al. 2019). The model has the median of
// each cluster as a column of W, and an H fitted to them. Its iterations and
// trace are those of that last fit.
//
// If ctx ends first, Consensus returns the best restart so far, no agreement,
// and the context's error.
func Consensus(ctx context.Context, v mat.Matrix, rank int, opts nmf.Options) (*nmf.Model, *Agreement, error) {
	began := time.Now()
	opts.Restarts = cmp.Or(opts.Restarts, DefaultRestarts)
	switch {
	case opts.Restarts == 1:
		return nil, nil, fmt.Errorf("%w: the number of restarts is 1, want at least 2 for a consensus", nmf.ErrOption)
	case cmp.Or(opts.W0, opts.H0, opts.FrozenW, opts.FrozenH) != nil || opts.Init != nmf.InitAuto && opts.Init != nmf.InitRandom:
		return nil, nil, fmt.Errorf("%w: a consensus starts at random, so it takes no other start and no frozen values", nmf.ErrOption)
	case opts.Structure.Kind != nmf.Plain:
		return nil, nil, fmt.Errorf("%w: the model is %v, want the plain one for a consensus", nmf.ErrOption, opts.Structure.Kind)
	}
	opts.Init = nmf.InitRandom
	pool, agreement, unfinished := components.NewPool(opts), &Agreement{}, 0
	err := nmf.FitEach(ctx, v, rank, opts, func(m *nmf.Model) error {
		if agreement.Restarts++; !m.Report.Converged {
			unfinished++
		}
		return pool.Add(m)
	})
	var model *nmf.Model
	if err == nil {
		model, err = agreement.settle(ctx, pool, v, opts)
	}
	if err != nil && err == ctx.Err() && pool.Best != nil {
		pool.Best.Report.Stop, pool.Best.Report.Converged = nmf.StopCancelled, false
		return pool.Best, nil, err
	}
	if err != nil {
		return nil, nil, err
	}
	r, best := &model.Report, &pool.Best.Report
	if unfinished > 0 && opts.Tol >= 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%d of %d restarts stopped at the iteration limit", unfinished, agreement.Restarts))
	}
	r.Init, r.ExpectedQ, r.Seconds = best.Init, best.ExpectedQ, time.Since(began).Seconds()
	return model, agreement, nil
}

// settle returns the model of the pool's medians, and fills in a.
func (a *Agreement) settle(ctx context.Context, pool *components.Pool, v mat.Matrix, opts nmf.Options) (model *nmf.Model, err error) {
	opts.Init, opts.Restarts, opts.Progress = nmf.InitAuto, 1, nil
	if opts.FrozenW, a.Dropped, err = pool.Medians(ctx); err != nil {
		return nil, err
	}
	if model, err = nmf.Fit(ctx, v, pool.Best.Rank(), opts); err != nil {
		return nil, err
	}
	components.Sort(model)
	a.Stability, err = pool.Stability(model.W)
	return model, err
}
