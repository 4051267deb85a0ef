package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sort"
	"time"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/reference"
)

const (
	maxIterations = 200   // of either side
	slack         = 1.001 // the target over the peer's last loss
)

// rules say how a table of the race is run.
type rules struct {
	peerIterations func(*problem) int // those that set the target
	retimeBelow    float64            // seconds; a shorter run of the peer is timed again, as a plain call
	ours           nmf.Options
}

// toTarget prints the race itself: each side's time to the target, from the same starts.
func (r *race) toTarget() error {
	table := newTargetTable(r, "Time to the same loss")
	all, err := r.runHeats(table, r.cases, rules{peerIterations: func(*problem) int { return maxIterations }, retimeBelow: 1})
	if err != nil {
		return err
	}
	all.summarize(table)
	r.explain(`Figures are medians over up to %d shared starts, of |normal|·√(mean(V)/rank). scikit-learn (`+"`cd`"+` for Frobenius, else `+"`mu`"+`) runs
%d iterations, and the target is %g times its loss. Each side is timed for just the iterations that it needs
to reach the target; a start from which we miss it in %[2]d has speed-up 0. Above a second, scikit-learn's time
is read off that one run, without its final evaluation of the loss.`, r.starts, maxIterations, slack)
	if r.chart == "" {
		return nil
	}
	return drawChart(r.chart, all)
}

func newTargetTable(r *race, title string) *harness.Table {
	return harness.NewTable(r.out, title, "Case", "Shape", "Rank", "Target loss", "Our loss", "Starts reached",
		"scikit-learn's iterations", "Our iterations", "scikit-learn", "Ours", "Speed-up")
}

// runHeats prints a row for each case.
func (r *race) runHeats(table *harness.Table, cases []harness.Case, rules rules) (all results, err error) {
	err = r.each(cases, func(p *problem) error {
		var peers, ours []outcome
		var speedups []float64
		reached, began := 0, time.Now()
		for start := range r.starts {
			if start > 0 && r.patience > 0 && time.Since(began) > r.patience {
				break
			}
			opts := rules.ours
			opts.Loss, opts.Tol = p.Loss, nmf.NoTol
			opts.W0, opts.H0 = reference.Start(p.v, p.Rank, uint64(start))
			peer, err := r.peerToTarget(p, opts, rules)
			if err != nil {
				return fmt.Errorf("start %d: %w", start, err)
			}
			our, err := r.oursToTarget(p, opts, peer.loss)
			if err != nil {
				return fmt.Errorf("start %d: %w", start, err)
			}
			peers, ours, speedups = append(peers, peer), append(ours, our), append(speedups, 0)
			if our.loss <= peer.loss {
				speedups[start] = peer.seconds / our.seconds
				reached++
			}
		}
		peer, our := medians(peers), medians(ours)
		table.Row(p.Name, harness.Describe(p.v), p.Rank, fmt.Sprintf("%.6g", peer.loss), fmt.Sprintf("%.6g", our.loss), fmt.Sprintf("%d of %d", reached, len(ours)),
			peer.iterations, our.iterations, harness.Seconds(peer.seconds), harness.Seconds(our.seconds), all.add(p, harness.Median(speedups)))
		return nil
	})
	return all, err
}

// medians returns the median of each figure.
func medians(outcomes []outcome) outcome {
	var seconds, iterations, losses []float64
	for _, o := range outcomes {
		seconds, iterations, losses = append(seconds, o.seconds), append(iterations, float64(o.iterations)), append(losses, o.loss)
	}
	return outcome{harness.Median(seconds), int(harness.Median(iterations)), harness.Median(losses)}
}

// peerToTarget runs the peer once from the start in opts, and returns the
// target with the iterations and time in which the peer reached it.
func (r *race) peerToTarget(p *problem, opts nmf.Options, rules rules) (outcome, error) {
	seconds, err := r.scikit.Trace(p.v, opts.W0, opts.H0, p.Loss, nmf.Auto, rules.peerIterations(p))
	if err != nil {
		return outcome{}, err
	}
	lossAfter := func(iterations int) float64 {
		state, failure := r.scikit.State(iterations)
		if err = errors.Join(err, failure); err != nil {
			return math.NaN()
		}
		loss := p.loss(state.W.Matrix, state.H.Matrix)
		if !(loss < math.Inf(1)) { // anything would reach such a target
			err = fmt.Errorf("the peer's loss after %d iterations is %g, want a finite value", iterations, loss)
		}
		return loss
	}
	last := len(seconds) - 1
	peer := outcome{loss: slack * lossAfter(last)}
	// The peer's solvers never rise.
	peer.iterations = 1 + sort.Search(last-1, func(i int) bool { return lossAfter(i+1) <= peer.loss })
	if peer.seconds = seconds[peer.iterations]; err == nil && peer.seconds < rules.retimeBelow {
		peer.seconds, err = harness.Repeat(func() (float64, error) {
			fit, err := r.scikit.Iterate(p.v, opts.W0, opts.H0, p.Loss, nmf.Auto, peer.iterations)
			return fit.Seconds, err
		})
	}
	harness.Settle()
	return peer, err
}

// oursToTarget times the fewest of our iterations that reach the loss, or
// maxIterations of them if none do.
func (r *race) oursToTarget(p *problem, opts nmf.Options, loss float64) (outcome, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	opts.MaxIter = maxIterations
	search := opts
	search.Progress = func(p nmf.Progress) {
		if p.Objective <= loss {
			opts.MaxIter = min(opts.MaxIter, p.Iteration)
			cancel()
		}
	}
	if _, err := nmf.Fit(ctx, p.v, p.Rank, search); err != nil && !errors.Is(err, context.Canceled) {
		return outcome{}, err
	}
	// The trace only suggests where to stop. The recomputed loss decides.
	for ; ; opts.MaxIter++ {
		ours, err := r.timeFit(p, opts)
		if err != nil || ours.loss <= loss || opts.MaxIter == maxIterations {
			return ours, err
		}
	}
}
