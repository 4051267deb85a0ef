// Package prepare selects and scales the features of a matrix before a fit.
// Rows are features and columns are samples, and a sparse matrix stays sparse.
//
// [Learn] works out a [Recipe] from the data, and [Recipe.Apply] carries it out,
// on the same data or on new samples. A model that is given the recipe saves it,
// and applies it to the samples that it transforms.
//
// Statistics leave out NaN and infinite entries, which pass through unchanged.
// The entries that a sparse matrix does not store count as zeros.
package prepare

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/enum"
	"github.com/nmf/nmf/internal/pick"
)

// ErrInvalid reports options, a recipe or a matrix that cannot be used.
var ErrInvalid = errors.New("prepare: cannot prepare the matrix")

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}

// A Scale is a way to rescale the features that were kept.
type Scale int

const (
	// None leaves the values as they are.
	None Scale = iota
	// TFIDF multiplies a feature that d of n samples hold by 1 + ln((1+n)/(1+d)),
	// and then gives each sample length 1. It suits counts of words.
	TFIDF
	// UnitVariance divides each feature by its standard deviation, or by its
	// value if it is constant. It suits counts of genes.
	UnitVariance
	// SampleSum divides each sample by the sum of its absolute values.
	SampleSum
)

var scaleNames = enum.Names[Scale]{"none", "tfidf", "unit-variance", "sample-sum"}

func (s Scale) String() string                   { return scaleNames.String(s) }
func (s Scale) MarshalText() ([]byte, error)     { return []byte(s.String()), nil }
func (s *Scale) UnmarshalText(text []byte) error { return scaleNames.Parse(s, text) }

// A Recipe selects rows of a raw matrix, and then scales them.
type Recipe struct {
	Scale Scale `json:"scale"`

	// Rows is the number of rows of a raw matrix. Kept lists those that stay, in
	// rising order, or is nil if all do.
	Rows int   `json:"rows"`
	Kept []int `json:"kept,omitempty"`

	// Factors multiply the kept rows, under TFIDF and UnitVariance.
	Factors []float64 `json:"factors,omitempty"`

	// Names are those of all the raw rows, if they have any and some are dropped.
	Names []string `json:"names,omitempty"`
}

// Check reports the first way in which r is not a recipe that keeps that many rows.
func (r *Recipe) Check(kept int) error {
	factors := 0
	if r.Scale == TFIDF || r.Scale == UnitVariance {
		factors = kept
	}
	switch {
	case !scaleNames.Has(r.Scale):
		return invalid("the scale is %v, want one of %q", r.Scale, scaleNames)
	case r.kept() != kept || kept < 1:
		return invalid("the recipe keeps %d rows, want %d", r.kept(), max(kept, 1))
	case len(r.Factors) != factors:
		return invalid("the recipe has %d factors, want %d", len(r.Factors), factors)
	case r.Names != nil && len(r.Names) != r.Rows:
		return invalid("the recipe has %d names, want %d", len(r.Names), r.Rows)
	}
	for e, i := range r.Kept {
		if i < 0 || i >= r.Rows || e > 0 && i <= r.Kept[e-1] {
			return invalid("the recipe keeps row %d, want rising rows from 0 to %d", i, r.Rows-1)
		}
	}
	for _, factor := range r.Factors {
		if !(factor > 0 && factor <= math.MaxFloat64) {
			return invalid("the recipe has the factor %g, want a finite value > 0", factor)
		}
	}
	return nil
}

func (r *Recipe) kept() int {
	if r.Kept == nil {
		return r.Rows
	}
	return len(r.Kept)
}

// SelectNames returns, of the names of the raw rows, those that r keeps.
func (r *Recipe) SelectNames(names []string) []string {
	if r.Kept == nil {
		return names
	}
	return pick.Items(names, r.Kept)
}

// Select returns the rows of v that r keeps, unscaled, as suits a matrix of weights.
func (r *Recipe) Select(v mat.Matrix) (mat.Matrix, error) {
	if err := r.Check(r.kept()); err != nil {
		return nil, err
	}
	if rows, _ := v.Dims(); rows != r.Rows {
		return nil, invalid("it has %d rows, want the %d that the recipe was learned from", rows, r.Rows)
	}
	if r.Kept == nil {
		return v, nil
	}
	return pick.Rows(v, r.Kept)
}

// Apply returns the prepared matrix, in the storage and precision of v. It only
// reads v, but may share memory with it. Each column of the result depends on
// that column of v alone.
func (r *Recipe) Apply(v mat.Matrix) (mat.Matrix, error) {
	v, err := r.Select(v)
	if err != nil || r.Scale == None {
		return v, err
	}
	t, err := tableOf(v)
	if err != nil {
		return nil, err
	}
	var bySample []float64
	if r.Scale != UnitVariance {
		samples, err := t.moments(columns, r.Factors)
		if err != nil {
			return nil, err
		}
		bySample = each(samples, func(m moments) float64 {
			if r.Scale == TFIDF {
				return inverse(math.Sqrt(m.squares))
			}
			return inverse(m.size)
		})
	}
	return t.scaled(r.Factors, bySample)
}

// inverse returns 1/x, or 1 for the size of something that is all zero.
func inverse(x float64) float64 {
	if x == 0 {
		return 1
	}
	return 1 / x
}
