package nmf

import (
	"math"
	"sync"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
	"github.com/nmf/nmf/solvers/single"
)

// A Coder fits one sample at a time to the parts of a model, as
// [Model.Transform] does for many, on the caller's goroutine and without
// allocating. Goroutines may share it.
type Coder struct {
	objective      Objective
	features, rank int
	workers        sync.Pool // of *single.Solver
}

// NewCoder works out what all samples share, such as the Gram matrix W'W.
func (m *Model) NewCoder() (*Coder, error) {
	if err := m.validate(); err != nil {
		return nil, err
	}
	if m.Preparation != nil {
		return nil, errorf(ErrOption, "a coder cannot replay the model's preparation: use Transform, or clear it and pass prepared samples")
	}
	set, err := kernels.For[float64](kernels.Auto)
	if err != nil {
		return nil, err
	}
	rates := make([]solvers.Rate, m.Rank())
	for k, rate := range m.Objective.RatesH {
		rates[k] = solvers.Rate(rate)
	}
	parts := single.NewParts(set, linesOf(m.W, false), m.Objective.Loss.Beta(), rates)
	c := &Coder{objective: m.Objective, features: m.W.RawMatrix().Rows, rank: m.Rank()}
	c.workers.New = func() any { return parts.NewSolver() }
	return c, nil
}

// Code sets h, which has an entry for each component, to the coefficients of
// sample, which has one for each feature.
func (c *Coder) Code(h, sample []float64) error {
	if len(sample) != c.features {
		return errorf(ErrShape, "the sample has %d entries, want the model's %d", len(sample), c.features)
	}
	if c.objective.Missing == MissingAbsent {
		return errorf(ErrOption, "the model takes absent entries as missing, so it needs CodeSparse")
	}
	return c.code(h, single.Sample{Values: sample})
}

// CodeSparse is [Coder.Code] for the sample that has values[e] at feature
// index[e]. The indices must rise. The other entries are zero, or missing if the
// model was fitted with [MissingAbsent].
func (c *Coder) CodeSparse(h []float64, index []int32, values []float64) error {
	if len(index) != len(values) {
		return errorf(ErrShape, "the sample has %d indices for %d values", len(index), len(values))
	}
	for e, i := range index {
		if i < 0 || int(i) >= c.features || e > 0 && i <= index[e-1] {
			return errorf(ErrShape, "index %d of the sample is %d, want rising indices from 0 to %d", e, i, c.features-1)
		}
	}
	absentMissing := c.objective.Missing == MissingAbsent
	if beta := c.objective.Loss.Beta(); beta <= 0 && !absentMissing && len(index) < c.features {
		return errorf(ErrEntry, "the sample has zeros, at which the loss %v is undefined", c.objective.Loss)
	}
	return c.code(h, single.Sample{Values: values, Index: index, Sparse: true, AbsentMissing: absentMissing})
}

func (c *Coder) code(h []float64, sample single.Sample) error {
	if len(h) != c.rank {
		return errorf(ErrShape, "h has %d entries, want the model's rank, %d", len(h), c.rank)
	}
	sample.Summary, sample.Clip = pass.Fastest[float64]().Summarize(sample.Values), c.objective.Negatives == ClipNegatives
	rules := Options{Loss: c.objective.Loss, Missing: c.objective.Missing, Negatives: c.objective.Negatives}
	if bad, want := rules.faultIn(sample.Summary); bad != nil {
		if err := refuse("V", pass.RowOf(sample.Values), sample.Position, bad, want); err != nil {
			return err
		}
	}
	solver := c.workers.Get().(*single.Solver)
	defer c.workers.Put(solver)
	solver.Solve(h, sample)
	for _, x := range h {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return errorf(ErrRange, "the coefficients of the sample overflow")
		}
	}
	return nil
}
