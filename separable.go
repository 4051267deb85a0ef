package nmf

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
	"github.com/nmf/nmf/solvers/separable"
)

// FitSeparable is [separable.Factorize] with the result as a [Model]. The
// columns of W are columns of v, at their own scale.
//
// The model's Details are "columns" ([]int), "exact", "method", "scaling",
// "entries_read" and "sampled_entries", which is 0 unless the error in the
// report is an estimate.
func FitSeparable(ctx context.Context, v mat.Matrix, rank int, opts separable.Options) (*Model, error) {
	began := time.Now()
	if opts.KeepNegatives {
		return nil, errorf(ErrOption, "a model's W cannot keep negative entries: use separable.Factorize")
	}
	set, err := kernels.For[float64](opts.Backend)
	if err != nil {
		return nil, errorf(ErrOption, "%w", err)
	}
	result, err := separable.Factorize(ctx, v, rank, opts)
	if err != nil {
		return nil, fromSeparable(err)
	}
	model := &Model{
		W: result.W, H: result.H,
		Details: map[string]any{
			"columns": append([]int{}, result.Columns...), "exact": result.Exact, "method": result.Method.String(),
			"scaling": result.Scaling.String(), "entries_read": result.EntriesRead, "sampled_entries": result.Sampled,
		},
		Report: Report{
			Stop: StopDirect, Converged: true, Loss: result.Loss, Objective: result.Loss, RelativeError: result.RelativeError,
			Shares: result.Shares, Warnings: separableWarnings(result), Precision: 64, Backend: set.Backend(),
		},
	}
	r := &model.Report
	if result.Clipped > 0 { // then so has other data of its kind
		model.Objective.Negatives = KeepNegatives
	}
	if result.Method == separable.Rank2Alternating {
		r.Iterations, r.Stop, r.Converged = cmp.Or(opts.MaxIter, separable.DefaultMaxIter), StopMaxIter, false
	}
	if matrix.IsFloat32(v) && !matrix.IsOracle(v) && result.Method.ReadsAll() {
		r.Precision = 32
	}
	for k, share := range r.Shares {
		if share == 0 {
			r.Spare = append(r.Spare, k)
		}
	}
	r.Seconds = time.Since(began).Seconds()
	return model, nil
}

// fromSeparable gives an error the kinds of this package.
func fromSeparable(err error) error {
	if entry, ok := errors.AsType[*separable.EntryError](err); ok {
		return &EntryError{Matrix: "V", Row: entry.Row, Col: entry.Col, Value: entry.Value, Count: 1, want: "a finite value"}
	}
	for theirs, ours := range map[error]error{separable.ErrOption: ErrOption, separable.ErrRange: ErrRange} {
		if errors.Is(err, theirs) {
			return fmt.Errorf("%w%s", ours, strings.TrimPrefix(err.Error(), theirs.Error()))
		}
	}
	return err
}

func separableWarnings(r *separable.Result) (warnings []string) {
	rank := len(r.Shares)
	if !r.Exact {
		warnings = append(warnings, fmt.Sprintf("the fit is not exact: its relative error is %.3g, so V is noisy or not separable at rank %d", r.RelativeError, rank))
	}
	if found := len(r.Columns); found < rank && r.Method != separable.Rank2Alternating {
		warnings = append(warnings, fmt.Sprintf("only %d of %d independent columns were found, and the other components are zero", found, rank))
	}
	if r.Clipped > 0 {
		warnings = append(warnings, fmt.Sprintf("the chosen columns have negative entries (%d), which are zero in W", r.Clipped))
	}
	return warnings
}
