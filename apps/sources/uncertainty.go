// Package sources apportions measured concentrations among their sources, by
// positive matrix factorization (Paatero and Tapper 1994). The rows of V are
// species and its columns samples, so W holds the profiles of the sources and H
// their contributions. Each entry has an uncertainty, [nmf.Options.Sigma].
//
// [Uncertainties] builds those, [FitRobust] fits with less weight on outliers,
// and [Apportion] puts a model in the units of the measurements and judges it.
package sources

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/memory"
)

// farBelowZero is the most detection limits by which noise can make a reading negative.
const farBelowZero = 20

// A Limit tells how well a species is measured.
type Limit struct {
	Detection     float64 // the detection limit, in the units of the species
	ErrorFraction float64 // the relative error far above it, such as 0.1
}

// Check reports a limit that gives no uncertainties.
func (l Limit) Check() error {
	if !(l.Detection > 0 && l.Detection <= math.MaxFloat64) {
		return fmt.Errorf("%w: the detection limit is %g, want a finite value > 0", nmf.ErrEntry, l.Detection)
	}
	if !(l.ErrorFraction >= 0 && l.ErrorFraction < 1) {
		return fmt.Errorf("%w: the error fraction is %g, want a value from 0 to below 1, such as 0.1 for 10%%", nmf.ErrEntry, l.ErrorFraction)
	}
	return nil
}

// Uncertainties returns one for each entry of v, from a limit for each of its
// rows, by the equations of EPA PMF 5.0. With detection limit d and error
// fraction f, a reading x has √((fx)² + (d/2)²) if it is above d, and else 5d/6.
// It refuses a reading below −20d, which is most likely a code such as −999.
func Uncertainties(v mat.Matrix, limits []Limit) (*mat.Dense, error) {
	rows, cols := v.Dims()
	if len(limits) != rows || rows == 0 || cols == 0 {
		return nil, fmt.Errorf("%w: V is %d x %d and there are %d limits, want one for each row", nmf.ErrShape, rows, cols, len(limits))
	}
	if err := fitsDense(rows, cols); err != nil {
		return nil, err
	}
	sigma := mat.NewDense(rows, cols, nil)
	for i, limit := range limits {
		if err := limit.Check(); err != nil {
			return nil, fmt.Errorf("%w (row %d)", err, i)
		}
		row := mat.Row(sigma.RawRowView(i), i, v)
		for j, x := range row {
			if x < -farBelowZero*limit.Detection {
				return nil, fmt.Errorf("%w: V[%d,%d] is %g, too far below zero for a reading with a detection limit of %g; if it marks a gap, make it NaN", nmf.ErrEntry, i, j, x, limit.Detection)
			}
			if row[j] = 5 * limit.Detection / 6; x > limit.Detection && x <= math.MaxFloat64 {
				row[j] = math.Hypot(limit.ErrorFraction*x, limit.Detection/2)
			}
		}
	}
	return sigma, nil
}

// Weaken returns a copy of sigma in which the given rows are three times as
// uncertain. That suits noisy species, and a total variable.
func Weaken(sigma mat.Matrix, species ...int) (*mat.Dense, error) {
	rows, cols := sigma.Dims()
	if err := fitsDense(rows, cols); err != nil {
		return nil, err
	}
	weakened := mat.DenseCopyOf(sigma)
	for _, i := range species {
		if i < 0 || i >= rows {
			return nil, fmt.Errorf("%w: a weak species is row %d, want one from 0 to %d", nmf.ErrOption, i, rows-1)
		}
		for j := range cols {
			weakened.Set(i, j, 3*sigma.At(i, j))
		}
	}
	return weakened, nil
}

func fitsDense(rows, cols int) error {
	if err := memory.Check(24*float64(rows)*float64(cols), "an uncertainty for each entry of %d x %d", rows, cols); err != nil {
		return fmt.Errorf("%w: %w", nmf.ErrRange, err)
	}
	return nil
}
