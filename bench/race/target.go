package main

import (
	"context"
	"errors"
	"fmt"
	"sort"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/matrix"
)

const (
	maxIterations = 200   // of either side
	slack         = 1.001 // the target over the peer's loss at maxIterations
	stretch       = 10    // iterations between the peer's saved states
	sweepWork     = 1e10  // multiply-adds, about a second of the peer's time
)

// A heat is a problem with one of its starts.
type heat struct {
	*problem
	start  int
	w0, h0 mat.Matrix
}

func (p *problem) heat(start int) heat {
	w0, h0 := reference.Start(p.v, p.Rank, uint64(start))
	return heat{p, start, w0, h0}
}

// options returns the options that run exactly that many iterations from the start.
func (h heat) options(solver nmf.Solver, iterations int) nmf.Options {
	return nmf.Options{Loss: h.Loss, Solver: solver, W0: h.w0, H0: h.h0, MaxIter: iterations, Tol: nmf.NoTol}
}

// timeIterations times that many of the peer's iterations from the start. Under
// reuse, a run that was never timed is estimated from the longest that was.
func (r *race) timeIterations(h heat, solver nmf.Solver, iterations int) (outcome, error) {
	if h.Loss != nmf.Frobenius {
		solver = nmf.MU
	}
	peer, err := r.timePeer(h.problem, fmt.Sprintf("start %d %v %d", h.start, solver, iterations), func() (harness.PeerFit, error) {
		return r.scikit.Iterate(h.v, h.w0, h.h0, h.Loss, solver, iterations)
	})
	longestKey := r.timeKey(h.problem, "longest "+solver.String())
	longest, cached := harness.Recall[outcome](longestKey)
	switch {
	case errors.Is(err, errNotCached) && cached:
		r.estimated = true
		return outcome{Seconds: longest.Seconds * float64(iterations) / float64(longest.Iterations), Iterations: iterations}, nil
	case err == nil && !r.reuse && iterations >= longest.Iterations:
		return peer, harness.Remember(longestKey, peer)
	}
	return peer, err
}

// peerIterations returns the number of the peer's iterations that set the
// target: maxIterations, or fewer for a large point of the sweep.
func (r *race) peerIterations(p *problem) int {
	if !r.sweep {
		return maxIterations
	}
	m, n := p.v.Dims()
	work := float64(harness.Stored(p.v)) * float64(p.Rank+8)
	if matrix.IsSparse(p.v) || p.Loss != nmf.Frobenius {
		work *= 20
	}
	work += 20 * float64(m+n) * float64(p.Rank*p.Rank)
	return stretch * min(max(int(sweepWork/work/stretch), 1), maxIterations/stretch)
}

// A target is the loss to reach, and the iterations in which the peer does.
type target struct {
	Loss       float64
	Iterations int
}

// target returns the heat's target, from the cache if it is there. The peer's
// solvers never rise and keep no state but the factors, so one run in stretches
// and a search among them find the first iteration that reaches it.
func (r *race) target(h heat) (target, error) {
	key := fmt.Sprint(h.key, "|target ", h.start)
	if cached, ok := harness.Recall[target](key); ok {
		return cached, nil
	}
	if r.reuse {
		return target{}, errNotCached
	}
	type state struct{ w, h mat.Matrix }
	advance := func(s state, iterations int) (state, error) {
		fit, err := r.scikit.Iterate(h.v, s.w, s.h, h.Loss, nmf.Auto, iterations)
		return state{fit.W.Matrix, fit.H.Matrix}, err
	}
	states := []state{{h.w0, h.h0}}
	for i := range r.peerIterations(h.problem) / stretch {
		next, err := advance(states[i], stretch)
		if err != nil {
			return target{}, err
		}
		states = append(states, next)
	}
	last := states[len(states)-1]
	goal := target{Loss: slack * h.loss(last.w, last.h)}
	reached := func(s state) bool { return h.loss(s.w, s.h) <= goal.Loss }
	before := sort.Search(len(states)-1, func(i int) bool { return reached(states[i+1]) })
	goal.Iterations = before * stretch
	for s := states[before]; goal.Iterations < (before+1)*stretch && !reached(s); goal.Iterations++ {
		var err error
		if s, err = advance(s, 1); err != nil {
			return target{}, err
		}
	}
	return goal, errors.Join(harness.Remember(key, goal), r.scikit.Forget())
}

// findTargets fills the cache with the targets. It times nothing.
func (r *race) findTargets() error {
	table := harness.NewTable(r.out, "Targets", "Case", "Start", "Target", "scikit-learn's iterations")
	return r.each(func(p *problem) error {
		for start := range r.starts {
			goal, err := r.target(p.heat(start))
			if err != nil {
				return err
			}
			table.Row(p.Name, start, fmt.Sprintf("%.7g", goal.Loss), goal.Iterations)
		}
		return nil
	})
}

// oursToTarget times the fewest of our iterations that reach the loss, or
// maxIterations of them if none do.
func (r *race) oursToTarget(h heat, loss float64) (outcome, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	needed := maxIterations
	opts := h.options(nmf.Auto, maxIterations)
	opts.Progress = func(p nmf.Progress) {
		if p.Objective <= loss {
			needed = min(needed, p.Iteration)
			cancel()
		}
	}
	if _, err := nmf.Fit(ctx, h.v, h.Rank, opts); err != nil && !errors.Is(err, context.Canceled) {
		return outcome{}, err
	}
	// The trace only suggests where to stop. The recomputed loss decides.
	for ; ; needed++ {
		ours, err := r.timeFit(h.problem, h.options(nmf.Auto, needed))
		if err != nil || ours.Loss <= loss || needed == maxIterations {
			return ours, err
		}
	}
}

// toTarget prints the race itself: each side's time to the target, from the same starts.
func (r *race) toTarget() error {
	table := harness.NewTable(r.out, "Time to the same loss", "Case", "Shape", "Rank", "Starts reached",
		"scikit-learn's iterations", "Our iterations", "scikit-learn", "Ours", "Speed-up")
	all := speedups{}
	err := r.each(func(p *problem) error {
		var peerIterations, ourIterations, peerTimes, ourTimes, ratios []float64
		reached := 0
		for start := range r.starts {
			h := p.heat(start)
			goal, err := r.target(h)
			if errors.Is(err, errNotCached) && start > 0 {
				break
			} else if err != nil {
				return err
			}
			peer, err := r.timeIterations(h, nmf.Auto, goal.Iterations)
			if err != nil {
				return err
			}
			if peer.Loss > goal.Loss*(1+1e-5) { // another thread count rounds differently
				return fmt.Errorf("start %d: the peer's loss is %g, want the cached target %g", start, peer.Loss, goal.Loss)
			}
			ours, err := r.oursToTarget(h, goal.Loss)
			if err != nil {
				return err
			}
			ratio := 0.0
			if ours.Loss <= goal.Loss {
				ratio = peer.Seconds / ours.Seconds
				reached++
			}
			peerIterations, ourIterations = append(peerIterations, float64(goal.Iterations)), append(ourIterations, float64(ours.Iterations))
			peerTimes, ourTimes, ratios = append(peerTimes, peer.Seconds), append(ourTimes, ours.Seconds), append(ratios, ratio)
		}
		table.Row(p.Name, harness.Describe(p.v), p.Rank, fmt.Sprintf("%d of %d", reached, len(ratios)),
			harness.Median(peerIterations), harness.Median(ourIterations),
			harness.Seconds(harness.Median(peerTimes)), harness.Seconds(harness.Median(ourTimes)), all.add(p, harness.Median(ratios)))
		return nil
	})
	all.summarize(table)
	return err
}
