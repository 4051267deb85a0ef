package main

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/matrix"
)

const (
	batchSize = 1024 // the default of MiniBatchNMF
	maxPasses = 16

	// maxStored leaves out the sparse cases on which MiniBatchNMF can take minutes.
	maxStored = 1_000_000
)

// online prints the time in which the online fit reaches the loss of MiniBatchNMF.
func (r *race) online() error {
	defer r.explain("`Online` against `MiniBatchNMF` at its defaults, on batches of %d columns, for the cases with more than two\n"+
		"batches and, if sparse, at most %d entries. We take 1, 2, 4... passes, up to %d, until we reach its loss.\n"+
		"Our time includes a last `Transform` that finds all of H.", batchSize, maxStored, maxPasses)
	return r.compare("Online fit", "passes", func(p *problem) (peer, ours outcome, err error) {
		if p.columns() <= 2*batchSize || matrix.IsSparse(p.v) && harness.Stored(p.v) > maxStored {
			return peer, ours, nil
		}
		if err := p.keepFirst(p.columns()); err != nil {
			return peer, ours, err
		}
		batches, err := harness.Batches(p.v, batchSize)
		if err != nil {
			return peer, ours, err
		}
		peer, err = p.timePeer(func() (harness.PeerFit, error) { return r.scikit.MiniBatch(p.v, p.Rank, p.Loss) })
		for passes := 1; err == nil && passes <= maxPasses; passes *= 2 {
			ours, err = r.timeOurs(p, func() (*nmf.Model, error) { return p.learn(batches, passes) })
			if ours.iterations = passes; ours.loss <= peer.loss {
				break
			}
		}
		return peer, ours, err
	})
}

// learn fits V online.
func (p *problem) learn(batches []mat.Matrix, passes int) (model *nmf.Model, err error) {
	online, err := nmf.NewOnline(p.Rank, nmf.Options{Loss: p.Loss})
	for i := 0; err == nil && i < passes*len(batches); i++ {
		model, err = online.Update(context.Background(), batches[i%len(batches)])
	}
	if err != nil {
		return nil, err
	}
	return model.Transform(context.Background(), p.v, nmf.Options{})
}
