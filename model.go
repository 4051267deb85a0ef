package nmf

import "gonum.org/v1/gonum/mat"

// A Model is a fitted factorization, V ≈ WH. Its methods only read it, so
// goroutines may share it.
//
// Components come largest first, by their part of the sum of WH, unless the fit
// had given or frozen factors. Each column of W has Euclidean length 1 and H
// carries the scale of V, except where that would change a frozen value or the
// objective, as it would with penalties on both factors.
type Model struct {
	W *mat.Dense // m×r: the parts
	H *mat.Dense // r×n: how much of each part each sample holds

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
