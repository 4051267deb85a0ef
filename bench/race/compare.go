package main

import (
	"fmt"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
)

// muIterations is the number of iterations whose mean time is taken.
const muIterations = 20

// perIteration prints the time of one textbook multiplicative update, on each
// side. Subtracting a run of one iteration removes the set-up.
func (r *race) perIteration() error {
	table := harness.NewTable(r.out, "One iteration of textbook `mu`", "Case", "scikit-learn", "Ours", "Speed-up")
	all := speedups{}
	err := r.each(func(p *problem) error {
		h := p.heat(0)
		var peer, ours [2]outcome
		for i, iterations := range []int{1, 1 + muIterations} {
			var err error
			if peer[i], err = r.timeIterations(h, nmf.MU, iterations); err != nil {
				return err
			}
			if ours[i], err = r.timeFit(p, h.options(nmf.MU, iterations)); err != nil {
				return err
			}
		}
		peerTime, ourTime := (peer[1].Seconds-peer[0].Seconds)/muIterations, (ours[1].Seconds-ours[0].Seconds)/muIterations
		table.Row(p.Name, harness.Seconds(peerTime), harness.Seconds(ourTime), all.add(p, peerTime/ourTime))
		return nil
	})
	all.summarize(table)
	return err
}

// defaults prints each side's time and loss when told only the rank and the loss.
func (r *race) defaults() error {
	return r.compare("Defaults against defaults", func(p *problem) (peer, ours outcome, err error) {
		peer, err = r.timePeer(p, "defaults", func() (harness.PeerFit, error) { return r.scikit.Fit(p.v, p.Rank, p.Loss) })
		if err == nil {
			ours, err = r.timeFit(p, nmf.Options{Loss: p.Loss})
		}
		return peer, ours, err
	})
}

// compare prints a table of the two sides' times and losses on each case.
func (r *race) compare(title string, run func(p *problem) (peer, ours outcome, err error)) error {
	table := harness.NewTable(r.out, title, "Case", "Our iterations", "scikit-learn", "Ours", "Our loss over its", "Speed-up")
	all := speedups{}
	var losses, ratios []float64
	err := r.each(func(p *problem) error {
		peer, ours, err := run(p)
		if err != nil {
			return err
		}
		loss, ratio := ours.Loss/peer.Loss, peer.Seconds/ours.Seconds
		losses, ratios = append(losses, loss), append(ratios, ratio)
		table.Row(p.Name, ours.Iterations, harness.Seconds(peer.Seconds), harness.Seconds(ours.Seconds), fmt.Sprintf("%.5f", loss), all.add(p, ratio))
		return nil
	})
	if len(losses) > 0 {
		table.Summary("Median", fmt.Sprintf("%.5f", harness.Median(losses)), harness.Speedup(harness.Median(ratios)))
	}
	all.summarize(table)
	return err
}
