package main

import (
	"context"
	"fmt"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/matrix"
)

// keepFirst cuts V to at most that many columns, each stored in one piece as
// scikit-learn likes its samples.
func (p *problem) keepFirst(columns int) error {
	batches, err := harness.Batches(p.v, columns)
	if err == nil {
		p.v = batches[0]
	}
	return err
}

func (p *problem) columns() int {
	_, n := p.v.Dims()
	return n
}

// train returns the model whose parts both sides get, and then keeps the first columns.
func (p *problem) train(columns int) (*nmf.Model, error) {
	model, err := p.fit(nmf.Options{MaxIter: 50})
	if err != nil {
		return nil, err
	}
	return model, p.keepFirst(columns)
}

// transform prints each side's time and loss in fitting H to a given W.
func (r *race) transform() error {
	defer r.explain("`Model.Transform` against `NMF.transform`, both at their defaults, on all the columns and with the same W.")
	return r.compare("Transform", "iterations", func(p *problem) (peer, ours outcome, err error) {
		model, err := p.train(p.columns())
		if err != nil {
			return peer, ours, err
		}
		if peer, err = p.timePeer(func() (harness.PeerFit, error) { return r.scikit.Transform(p.v, model.W, p.Loss) }); err == nil {
			ours, err = r.timeOurs(p, func() (*nmf.Model, error) { return model.Transform(context.Background(), p.v, nmf.Options{}) })
		}
		return peer, ours, err
	})
}

// codedSamples is the number of samples whose median latency is taken.
const codedSamples = 31

// coder prints the latency of one sample.
func (r *race) coder() error {
	table := harness.NewTable(r.out, "One new sample", "Case", "scikit-learn", "Ours", "Our loss over its", "Speed-up")
	var all results
	err := r.each(r.cases, func(p *problem) error {
		model, err := p.train(codedSamples)
		if err != nil {
			return err
		}
		samples, err := harness.Batches(p.v, 1)
		if err != nil {
			return err
		}
		var peerTimes []float64
		peerH := mat.NewDense(p.Rank, len(samples), nil)
		for j, sample := range samples {
			fit, err := r.scikit.Transform(sample, model.W, p.Loss)
			if err != nil {
				return err
			}
			peerH.SetCol(j, mat.Col(nil, 0, fit.H.Matrix))
			peerTimes = append(peerTimes, fit.Seconds)
		}
		harness.Settle()
		h, ours, err := code(model, samples)
		if err != nil {
			return err
		}
		peer := harness.Median(peerTimes)
		table.Row(p.Name, harness.Seconds(peer), harness.Seconds(ours), fmt.Sprintf("%.6f", p.loss(model.W, h)/p.loss(model.W, peerH)), all.add(p, peer/ours))
		return nil
	})
	all.summarize(table)
	r.explain("`Coder` against `NMF.transform`, one column to a call: the median over the first %d.", codedSamples)
	return err
}

// code returns the coefficients of the samples, and the median time of one.
func code(model *nmf.Model, samples []mat.Matrix) (h mat.Matrix, seconds float64, err error) {
	coder, err := model.NewCoder()
	if err != nil {
		return nil, 0, err
	}
	var times []float64
	ht := mat.NewDense(len(samples), model.Rank(), nil)
	for j, sample := range samples {
		values := mat.Col(nil, 0, sample)
		call := func() error { return coder.Code(ht.RawRowView(j), values) }
		if sparse, ok := sample.(*matrix.Sparse[float64]); ok {
			column, _ := sparse.Lines()
			call = func() error { return coder.CodeSparse(ht.RawRowView(j), column.Index, column.Values) }
		}
		began := time.Now()
		if err := call(); err != nil {
			return nil, 0, err
		}
		times = append(times, time.Since(began).Seconds())
	}
	return ht.T(), harness.Median(times), nil
}
