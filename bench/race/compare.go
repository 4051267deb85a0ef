package main

import (
	"fmt"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/reference"
)

// muIterations is the number of iterations whose median time is taken.
const muIterations = 12

// perIteration prints the time of one textbook multiplicative update, on each side.
func (r *race) perIteration() error {
	table := harness.NewTable(r.out, "One iteration of textbook `mu`", "Case", "scikit-learn", "Ours", "Speed-up")
	var all results
	err := r.each(r.cases, func(p *problem) error {
		w0, h0 := reference.Start(p.v, p.Rank, 0)
		peerClock, err := r.scikit.Trace(p.v, w0, h0, p.Loss, nmf.MU, muIterations)
		if err != nil {
			return err
		}
		harness.Settle()
		ours, err := p.timeIteration(nmf.Options{Solver: nmf.MU, W0: w0, H0: h0, MaxIter: muIterations})
		peer := medianStep(peerClock)
		table.Row(p.Name, harness.Seconds(peer), harness.Seconds(ours), all.add(p, peer/ours))
		return err
	})
	all.summarize(table)
	r.explain("The same arithmetic on both sides, so this compares the kernels alone. Ours also yields the loss.")
	return err
}

// timeIteration returns the median time of an iteration of our fit.
func (p *problem) timeIteration(opts nmf.Options) (float64, error) {
	opts.Tol = nmf.NoTol
	model, err := p.fit(opts)
	if err != nil {
		return 0, err
	}
	var clock []float64
	for _, point := range model.Report.Trace {
		clock = append(clock, point.Seconds)
	}
	return medianStep(clock), nil
}

// medianStep returns the median time between the readings of a clock.
func medianStep(clock []float64) float64 {
	var steps []float64
	for i, now := range clock[1:] {
		steps = append(steps, now-clock[i])
	}
	return harness.Median(steps)
}

// defaults prints each side's time and loss when told only the rank and the loss.
func (r *race) defaults() error {
	defer r.explain("Each side is told only the rank and the loss, and picks its own start and when to stop.")
	return r.compare("Defaults against defaults", "iterations", func(p *problem) (peer, ours outcome, err error) {
		if peer, err = p.timePeer(func() (harness.PeerFit, error) { return r.scikit.Fit(p.v, p.Rank, p.Loss) }); err == nil {
			ours, err = r.timeFit(p, nmf.Options{})
		}
		return peer, ours, err
	})
}

// compare prints a table of the two sides' times and losses. It leaves out a
// case for which run returns no outcome.
func (r *race) compare(title, steps string, run func(p *problem) (peer, ours outcome, err error)) error {
	table := harness.NewTable(r.out, title, "Case", "Our "+steps, "scikit-learn", "Ours", "Its loss", "Our loss over its", "Speed-up")
	var all results
	var losses, speedups []float64
	err := r.each(r.cases, func(p *problem) error {
		peer, ours, err := run(p)
		if err != nil || peer == (outcome{}) {
			return err
		}
		loss, speedup := ours.loss/peer.loss, peer.seconds/ours.seconds
		losses, speedups = append(losses, loss), append(speedups, speedup)
		table.Row(p.Name, ours.iterations, harness.Seconds(peer.seconds), harness.Seconds(ours.seconds),
			fmt.Sprintf("%.6g", peer.loss), fmt.Sprintf("%.6f", loss), all.add(p, speedup))
		return nil
	})
	if len(losses) > 0 {
		table.Summary("Median", fmt.Sprintf("%.6f", harness.Median(losses)), harness.Speedup(harness.Median(speedups)))
	}
	all.summarize(table)
	return err
}
