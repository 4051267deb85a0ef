package sources

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/components"
)

const (
	// OutlierDistance is the scaled residual beyond which an entry is an outlier.
	OutlierDistance = 4

	// The weights are renewed after a round of iterations. The first round is
	// short, so that no component has yet settled on an outlier.
	firstRound, longestRound = 5, 80
)

// FitRobust is [nmf.Fit] with less weight on outliers, and needs opts.Sigma. An
// entry whose scaled residual r = (v − wh)/σ is beyond ±[OutlierDistance] has its
// weight multiplied by OutlierDistance/|r|, again and again as the fit goes on,
// which minimizes Huber's loss. The report's figures are under the last weights.
func FitRobust(ctx context.Context, v mat.Matrix, rank int, opts nmf.Options) (*nmf.Model, error) {
	began := time.Now()
	p, err := newProblem(v, opts)
	if err != nil {
		return nil, err
	}
	if opts.Structure.Kind != nmf.Plain {
		return nil, fmt.Errorf("%w: the model is %v, want the plain one for a robust fit", nmf.ErrOption, opts.Structure.Kind)
	}
	if opts.Restarts < 0 || opts.Restarts > nmf.MaxRestarts {
		return nil, fmt.Errorf("%w: the number of restarts is %d, want a value from 0 to %d", nmf.ErrOption, opts.Restarts, nmf.MaxRestarts)
	}
	var best struct {
		sync.Mutex
		*nmf.Model
		loss float64
	}
	restarts := max(opts.Restarts, 1)
	opts.Restarts = 1
	err = components.SideBySide(ctx, restarts, v, opts, func(ctx context.Context, restart int, opts nmf.Options) error {
		if restart > 0 {
			opts.Init, opts.W0, opts.H0 = nmf.InitRandom, nil, nil
		}
		m, loss, err := p.reweigh(ctx, rank, opts, began)
		best.Lock()
		defer best.Unlock()
		if m != nil && (best.Model == nil || loss < best.loss || loss == best.loss && restart < best.Report.Restart) {
			best.Model, best.loss, m.Report.Restart = m, loss, restart
		}
		return err
	})
	if best.Model == nil || err != nil && err != ctx.Err() {
		return nil, err
	}
	if cmp.Or(opts.W0, opts.H0, opts.FrozenW, opts.FrozenH) == nil {
		components.Sort(best.Model)
	}
	if best.Report.Seconds = time.Since(began).Seconds(); err != nil {
		best.Report.Stop, best.Report.Converged = nmf.StopCancelled, false
	}
	return best.Model, err
}

// reweigh runs one restart, and returns it with its Huber loss plus any penalties.
func (p *problem) reweigh(ctx context.Context, rank int, opts nmf.Options, began time.Time) (m *nmf.Model, loss float64, err error) {
	limit, tol := cmp.Or(opts.MaxIter, nmf.DefaultMaxIter), cmp.Or(opts.Tol, nmf.DefaultTol)
	var whole nmf.Report
	if progress := opts.Progress; progress != nil {
		opts.Progress = func(point nmf.Progress) {
			point.Iteration += len(whole.Trace)
			progress(point)
		}
	}
	rows, cols := p.v.Dims()
	inflated, loss := mat.NewDense(rows, cols, nil), math.Inf(1)
	for round := firstRound; ; round = min(2*round, longestRound) {
		opts.MaxIter = min(round, limit-len(whole.Trace))
		offset := time.Since(began).Seconds()
		if m, err = nmf.Fit(ctx, p.v, rank, opts); m == nil {
			return nil, 0, err
		}
		if round == firstRound {
			whole.Init = m.Report.Init
		}
		for _, point := range m.Report.Trace {
			point.Iteration, point.Seconds = len(whole.Trace)+1, point.Seconds+offset
			whole.Trace = append(whole.Trace, point)
		}
		before := loss
		loss = p.inflate(inflated, m) + m.Report.Objective - m.Report.Loss
		settled := m.Report.Stop == nmf.StopExact || m.Report.Converged && before-loss <= tol*loss
		if settled || err != nil || len(whole.Trace) >= limit {
			if !settled && err == nil {
				m.Report.Stop, m.Report.Converged = nmf.StopMaxIter, false
			}
			m.Report.Init, m.Report.Trace, m.Report.Iterations = whole.Init, whole.Trace, len(whole.Trace)
			return m, loss, err
		}
		opts.Init, opts.W0, opts.H0, opts.Sigma = nmf.InitAuto, m.W, m.H, inflated
	}
}

// inflate sets the uncertainties of the next round, and returns the Huber loss of m.
func (p *problem) inflate(inflated *mat.Dense, m *nmf.Model) (loss float64) {
	p.scaledResiduals(inflated, m)
	for i := range inflated.RawMatrix().Rows {
		row, sigma := inflated.RawRowView(i), p.sigma.RawRowView(i)
		for j, r := range row {
			row[j] = sigma[j]
			if r = math.Abs(r); r > OutlierDistance {
				row[j] *= math.Sqrt(r / OutlierDistance)
				loss += OutlierDistance * (r - OutlierDistance/2)
			} else if r > 0 {
				loss += r * r / 2
			}
		}
	}
	return loss
}
