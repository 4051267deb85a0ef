package nmf

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// validate reports the first way in which the fields of m contradict each other.
func (m *Model) validate() error {
	if m.W == nil || m.H == nil || m.W.IsEmpty() || m.H.IsEmpty() {
		return errorf(ErrShape, "the model lacks W or H")
	}
	rows, cols := m.Dims()
	rank := m.Rank()
	for _, count := range []struct {
		what       string
		set        bool
		have, want int
	}{
		{"rows of H", true, m.H.RawMatrix().Rows, rank},
		{"feature names", m.Features != nil, len(m.Features), rows},
		{"sample names", m.Samples != nil, len(m.Samples), cols},
		{"shares", m.Report.Shares != nil, len(m.Report.Shares), rank},
		{"penalty rates of W", m.Objective.RatesW != nil, len(m.Objective.RatesW), rank},
		{"penalty rates of H", m.Objective.RatesH != nil, len(m.Objective.RatesH), rank},
	} {
		if count.set && count.have != count.want {
			return errorf(ErrShape, "the model has %d %s, want %d", count.have, count.what, count.want)
		}
	}
	if s := m.ImageShape; s != nil && (len(s) != 2 || s[0] < 1 || rows%s[0] != 0 || s[1] != rows/s[0]) {
		return errorf(ErrShape, "the image shape is %v, want a height and a width that make %d pixels", m.ImageShape, rows)
	}
	if m.Preparation != nil {
		if err := m.Preparation.Check(rows); err != nil {
			return err
		}
	}
	o := m.Objective
	for _, p := range slices.Concat(o.RatesW, o.RatesH, []Penalty{o.PenaltyW, o.PenaltyH}) {
		if !nonNegative(p.L1) || !nonNegative(p.L2) {
			return errorf(ErrOption, "the model has the penalty %+v, want finite values >= 0", p)
		}
	}
	if err := (&Options{Loss: o.Loss, Missing: o.Missing, Negatives: o.Negatives}).check(rank); err != nil {
		return err
	}
	if err := validateFactor("W", m.W); err != nil {
		return err
	}
	return validateFactor("H", m.H)
}

func validateFactor(name string, factor *mat.Dense) error {
	for i := range factor.RawMatrix().Rows {
		for j, x := range factor.RawRowView(i) {
			if !nonNegative(x) {
				return entryError(name, entry{i, j, x}, 1, "a finite value >= 0")
			}
		}
	}
	return nil
}

func nonNegative(x float64) bool { return x >= 0 && x <= math.MaxFloat64 }
