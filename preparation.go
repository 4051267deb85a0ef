package nmf

import (
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/prepare"
)

// prepared replays the preparation of m, if it has one, on raw data, and takes
// the same rows of the weights in opts.
func (m *Model) prepared(v mat.Matrix, opts *Options) (_ mat.Matrix, err error) {
	r := m.Preparation
	if r == nil || isNil(v) {
		return v, nil
	}
	if rows := sizeOf(v)[0]; rows != r.Rows {
		return nil, errorf(ErrShape, "V has %d rows, want the %d that the model was prepared from", rows, r.Rows)
	}
	if opts.Sigma != nil && r.Scale != prepare.None {
		return nil, errorf(ErrOption, "uncertainties are given, but the model scales the values by %v", r.Scale)
	}
	for _, weights := range []*mat.Matrix{&opts.Weights, &opts.Sigma} {
		if !isNil(*weights) {
			if *weights, err = r.Select(*weights); err != nil {
				return nil, errorf(ErrShape, "the weights or uncertainties: %w", err)
			}
		}
	}
	return r.Apply(v)
}

// scaling returns a recipe that scales as r does, for rows that are already selected.
func scaling(r *prepare.Recipe, rows int, factors []float64) *prepare.Recipe {
	return &prepare.Recipe{Scale: r.Scale, Rows: rows, Factors: factors}
}
