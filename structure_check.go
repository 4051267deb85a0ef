package nmf

import (
	"cmp"
	"slices"
	"strings"
)

// A setting is an option that only some models take, by the name that errors give it.
type setting string

const (
	setLoss          setting = "another loss"
	setSolver        setting = "another solver"
	setInit          setting = "another init"
	setStart         setting = "starting factors"
	setFrozen        setting = "frozen factors"
	setPenalties     setting = "L1 or L2 penalties"
	setRaw           setting = "raw penalties"
	setWeights       setting = "weights or uncertainties"
	setMissing       setting = "missing entries"
	setNegatives     setting = "negative entries"
	setKind          setting = "a structure"
	setSmoothness    setting = "smoothness"
	setSparsity      setting = "sparsity"
	setOrthogonality setting = "orthogonality"
	setImageShape    setting = "an image shape"
	setNeighbors     setting = "neighbors"
	setLinks         setting = "links"
)

// The strengths of a structure lie in this range, within which none overflows.
const minStrength, maxStrength = 1e-9, 1e9

// A modelTerms lists what a model takes, beyond the defaults.
type modelTerms struct {
	name     string
	losses   []Loss
	solvers  []Solver
	inits    []Init
	settings []setting
}

// check reports the options that the model does not take.
func (t modelTerms) check(o *Options) error {
	s := o.Structure
	var refused []string
	for _, option := range []struct {
		setting
		given bool
		value string
	}{
		{setLoss, o.Loss != Frobenius && !slices.Contains(t.losses, o.Loss), "loss " + o.Loss.String()},
		{setSolver, o.Solver != Auto && !slices.Contains(t.solvers, o.Solver), "solver " + o.Solver.String()},
		{setInit, o.Init != InitAuto && !slices.Contains(t.inits, o.Init), "init " + o.Init.String()},
		{setKind, s.Kind != Plain, "structure " + s.Kind.String()},
		{setStart, o.W0 != nil || o.H0 != nil, ""},
		{setFrozen, o.FrozenW != nil || o.FrozenH != nil, ""},
		{setPenalties, o.PenaltyW != Penalty{} || o.PenaltyH != Penalty{}, ""},
		{setRaw, o.RawPenalties, ""},
		{setWeights, o.Weights != nil || o.Sigma != nil, ""},
		{setMissing, o.Missing == MissingAbsent, ""},
		{setNegatives, o.Negatives == KeepNegatives, ""},
		{setSmoothness, s.Smoothness != 0, ""},
		{setSparsity, s.Sparsity != 0, ""},
		{setOrthogonality, s.Orthogonality != 0, ""},
		{setImageShape, s.Height != 0 || s.Width != 0, ""},
		{setNeighbors, s.Neighbors != 0, ""},
		{setLinks, s.Links != nil, ""},
	} {
		if option.given && !slices.Contains(t.settings, option.setting) {
			refused = append(refused, cmp.Or(option.value, string(option.setting)))
		}
	}
	if refused != nil {
		return errorf(ErrOption, "the %s model does not take %s", t.name, strings.Join(refused, ", nor "))
	}
	for i, strength := range []float64{s.Smoothness, s.Sparsity, s.Orthogonality} {
		if strength != 0 && !(strength >= minStrength && strength <= maxStrength) {
			name := []setting{setSmoothness, setSparsity, setOrthogonality}[i]
			return errorf(ErrOption, "%s is %g, want a value from %g to %g", name, strength, minStrength, maxStrength)
		}
	}
	return nil
}
