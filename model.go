package nmf

import (
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/prepare"
)

// A Model is a fitted factorization, V ≈ WH. Its methods only read it, so
// goroutines may share it.
//
// Components come largest first, by their part of the sum of WH, unless the fit
// had given or frozen factors. Each column of W has Euclidean length 1 and H
// carries the scale of V, except where that would change a frozen value or the
// objective, as it would with penalties on both factors, and in [FitSeparable].
type Model struct {
	W *mat.Dense // m×r: the parts
	H *mat.Dense // r×n: how much of each part each sample holds

	// Features names the rows of W, and Samples the columns of H. Either may be
	// nil. They are the caller's to set, and are saved with the model.
	Features, Samples []string

	// ImageShape is the height and width of a sample that is a picture, with its
	// pixels in row-major order. It is nil for other data.
	ImageShape []int

	// Preparation, unless it is nil, made the fitted matrix from a raw one. It is
	// the caller's to set, and is saved with the model. Transform, Continue and
	// SampleErrors then take raw data. W, Features and WH stay those of the
	// prepared matrix.
	Preparation *prepare.Recipe

	// Details holds further keys for the saved report, such as the columns that
	// a separable fit chose. A loaded model has them as [encoding/json] decodes
	// them. It may be nil.
	Details map[string]any

	// Objective is what the fit minimized, and what new data is fitted under.
	Objective Objective

	Report Report
}

// An Objective records the settings that define what a fit minimized.
type Objective struct {
	Loss         Loss      `json:"loss"`
	Missing      Missing   `json:"missing"`
	Negatives    Negatives `json:"negatives"`
	PenaltyW     Penalty   `json:"penalty_w"`
	PenaltyH     Penalty   `json:"penalty_h"`
	RawPenalties bool      `json:"raw_penalties"`
	Structure    Structure `json:"structure,omitzero"` // with its defaults filled in

	// RatesW and RatesH are what the penalties came to on the fitted data, for
	// each component, per observed entry and in the units of the factors. They
	// are nil without penalties.
	RatesW []Penalty `json:"rates_w,omitempty"`
	RatesH []Penalty `json:"rates_h,omitempty"`
}

// Rank returns the number of components.
func (m *Model) Rank() int {
	_, r := m.W.Dims()
	return r
}

// Dims returns the shape of V: the numbers of features and of samples.
func (m *Model) Dims() (features, samples int) {
	return m.W.RawMatrix().Rows, m.H.RawMatrix().Cols
}
