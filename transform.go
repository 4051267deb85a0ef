package nmf

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/pass"
)

// Transform fits new samples, the columns of v, to the parts of m. The result
// shares its W with m, and has an H and a report of its own.
//
// The loss and the penalties are those of m, and so is the handling of missing
// and negative entries unless opts sets it. The rest of opts works as in [Fit].
func (m *Model) Transform(ctx context.Context, v mat.Matrix, opts Options) (*Model, error) {
	v, err := m.prepared(v, &opts)
	if err != nil {
		return nil, err
	}
	if rows, want := sizeOf(v)[0], m.W.RawMatrix().Rows; !isNil(v) && rows != want {
		return nil, errorf(ErrShape, "V has %d rows, want the model's %d", rows, want)
	}
	if opts.W0 != nil || opts.FrozenW != nil {
		return nil, errorf(ErrOption, "a start or frozen part is given for W, which comes from the model")
	}
	opts.FrozenW = m.W
	result, err := m.refit(ctx, v, opts, &[2][]Penalty{pass.H: m.Objective.RatesH})
	if result != nil {
		result.W, result.Samples = m.W, nil
	}
	return result, err
}

// TransformRows is [Model.Transform] for new features, the rows of v. The result
// shares its H with m.
func (m *Model) TransformRows(ctx context.Context, v mat.Matrix, opts Options) (*Model, error) {
	if m.Preparation != nil {
		return nil, errorf(ErrOption, "the model has a preparation, which applies to new samples but not to new features")
	}
	if cols, want := sizeOf(v)[1], m.H.RawMatrix().Cols; !isNil(v) && cols != want {
		return nil, errorf(ErrShape, "V has %d columns, want the model's %d", cols, want)
	}
	if opts.H0 != nil || opts.FrozenH != nil {
		return nil, errorf(ErrOption, "a start or frozen part is given for H, which comes from the model")
	}
	opts.FrozenH = m.H
	result, err := m.refit(ctx, v, opts, &[2][]Penalty{pass.W: m.Objective.RatesW})
	if result != nil {
		result.H, result.Features, result.ImageShape = m.H, nil, nil
	}
	return result, err
}

// Continue goes on fitting v from the factors of m, under its objective as in
// [Model.Transform], and returns a new model. Weights and frozen parts are not
// kept in a model, so give them again.
func (m *Model) Continue(ctx context.Context, v mat.Matrix, opts Options) (*Model, error) {
	if opts.W0 != nil || opts.H0 != nil {
		return nil, errorf(ErrOption, "starting factors are given, but they come from the model")
	}
	v, err := m.prepared(v, &opts)
	if err != nil {
		return nil, err
	}
	opts.W0, opts.H0 = m.W, m.H
	return m.refit(ctx, v, opts, nil)
}

// refit fits v under the objective of m, with fixed rates for the penalties if
// any are given, and returns m with the new factors.
func (m *Model) refit(ctx context.Context, v mat.Matrix, opts Options, rates *[2][]Penalty) (*Model, error) {
	if err := cmp.Or(m.Objective.impose(&opts), m.Objective.Structure.impose(&opts, rates == nil)); err != nil {
		return nil, err
	}
	fitted, err := request{Options: opts, v: v, rank: m.Rank(), rates: rates, continuing: rates == nil}.best(ctx)
	if fitted == nil {
		return nil, err
	}
	result := *m
	result.Details = nil // they tell of the earlier fit
	if result.W, result.H, result.Report = fitted.W, fitted.H, fitted.Report; rates == nil {
		result.Objective = fitted.Objective
	}
	return &result, err
}

// impose sets the options that define the objective, unless they ask for another.
func (o *Objective) impose(opts *Options) error {
	if cmp.Or(opts.Loss, o.Loss) != o.Loss {
		return errorf(ErrOption, "the loss is %v, but the model was fitted under %v", opts.Loss, o.Loss)
	}
	if cmp.Or(opts.PenaltyW, o.PenaltyW) != o.PenaltyW || cmp.Or(opts.PenaltyH, o.PenaltyH) != o.PenaltyH || opts.RawPenalties && !o.RawPenalties {
		return errorf(ErrOption, "the penalties differ from those that the model was fitted under")
	}
	opts.Loss, opts.PenaltyW, opts.PenaltyH, opts.RawPenalties = o.Loss, o.PenaltyW, o.PenaltyH, o.RawPenalties
	opts.Missing, opts.Negatives = cmp.Or(opts.Missing, o.Missing), cmp.Or(opts.Negatives, o.Negatives)
	return nil
}
