package nmf

import (
	"context"
	"reflect"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/matrix"
)

// Fit approximates v by a product of non-negative factors with rank components.
//
// If ctx ends first, Fit returns the best factors so far together with the
// context's error. After any other error the model is nil.
func Fit(ctx context.Context, v mat.Matrix, rank int, opts Options) (*Model, error) {
	return request{Options: opts, v: v, rank: rank}.best(ctx)
}

// FitEach is [Fit] for callers who want every restart and not just the best.
// It calls visit with each in order, from one goroutine at a time, and stops at
// the first error. The restarts share all set-up.
func FitEach(ctx context.Context, v mat.Matrix, rank int, opts Options, visit func(*Model) error) error {
	return request{Options: opts, v: v, rank: rank}.each(ctx, visit)
}

// A request is one call for a fit.
type request struct {
	Options
	v     mat.Matrix
	rank  int
	began time.Time

	// continuing marks W0 and H0 as the result of an earlier fit.
	continuing bool

	// streamed marks V as a band that is read for one pass.
	streamed bool

	// drafting allows a [draft]. Loading V clears it unless one would pay.
	drafting bool

	// rates, by side, replace the penalties where new data is fitted to a model.
	rates *[2][]Penalty
}

// best returns the restart with the lowest objective.
func (r request) best(ctx context.Context) (best *Model, err error) {
	began := time.Now()
	err = r.each(ctx, func(model *Model) error {
		if best == nil || model.Report.Objective < best.Report.Objective {
			best = model
		}
		return nil
	})
	if best == nil || err != nil && err != ctx.Err() {
		return nil, err
	}
	if best.Report.Seconds = time.Since(began).Seconds(); err != nil {
		best.Report.Stop, best.Report.Converged = StopCancelled, false
	}
	return best, err
}

func (r request) each(ctx context.Context, visit func(*Model) error) error {
	r.began = time.Now()
	if err := r.check(r.rank); err != nil {
		return err
	}
	if err := r.checkShapes(r.v, r.rank); err != nil {
		return err
	}
	if err := r.resolveStructure(sizeOf(r.v)[0]); err != nil {
		return err
	}
	if r.single() {
		return run[float32](ctx, r, visit)
	}
	return run[float64](ctx, r, visit)
}

// single reports whether the fit computes in float32.
func (r request) single() bool {
	return r.Precision == 32 || r.Precision == 0 && matrix.IsFloat32(r.v)
}

// checkShapes reports the first matrix that does not suit v and the rank.
func (o *Options) checkShapes(v mat.Matrix, rank int) error {
	if isNil(v) {
		return errorf(ErrShape, "V is nil")
	}
	m, n := v.Dims()
	if m == 0 || n == 0 {
		return errorf(ErrShape, "V is %d x %d, want at least one row and one column", m, n)
	}
	for _, c := range []struct {
		name       string
		matrix     mat.Matrix
		rows, cols int
	}{
		{"the starting W", o.W0, m, rank},
		{"the starting H", o.H0, rank, n},
		{"the frozen part of W", o.FrozenW, m, min(rank, max(1, sizeOf(o.FrozenW)[1]))},
		{"the frozen part of H", o.FrozenH, min(rank, max(1, sizeOf(o.FrozenH)[0])), n},
		{"the matrix of weights", o.Weights, m, n},
		{"the matrix of uncertainties", o.Sigma, m, n},
	} {
		if size := sizeOf(c.matrix); c.matrix != nil && size != [2]int{c.rows, c.cols} {
			return errorf(ErrShape, "%s is %d x %d, want %d x %d for a V of %d x %d at rank %d",
				c.name, size[0], size[1], c.rows, c.cols, m, n, rank)
		}
	}
	return nil
}

// sizeOf returns the rows and columns of a, which are 0 if it is nil.
func sizeOf(a mat.Matrix) (size [2]int) {
	if !isNil(a) {
		size[0], size[1] = a.Dims()
	}
	return size
}

func isNil(a mat.Matrix) bool {
	value := reflect.ValueOf(a)
	return a == nil || value.Kind() == reflect.Pointer && value.IsNil()
}
