package nmf

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/enum"
	"github.com/nmf/nmf/internal/pick"
	"github.com/nmf/nmf/matrix"
)

// Absent says what it means that new data lacks one of a model's names.
type Absent int

const (
	// OmitAbsent takes it as not measured, and leaves it out of the fit.
	OmitAbsent Absent = iota
	// ZeroAbsent takes it as zero, as suits a word that no new document uses.
	ZeroAbsent
)

var absentNames = enum.Names[Absent]{"omit", "zero"}

func (a Absent) String() string                   { return absentNames.String(a) }
func (a Absent) MarshalText() ([]byte, error)     { return []byte(a.String()), nil }
func (a *Absent) UnmarshalText(text []byte) error { return absentNames.Parse(a, text) }

// An Alignment lines up new data with a model by name, letter for letter.
//
// If the two lists of names are equal, they pair by position, repeats included.
// Otherwise nothing tells the bearers of a repeated name apart, so all of them
// are left out, and the result does not depend on the order of the data.
type Alignment struct {
	// Model is the model without what was left out, in its own order. It is the
	// one to transform with.
	Model *Model `json:"-"`

	Matched  int      `json:"matched"`
	Absent   []string `json:"absent"`   // only the model has them
	Extra    []string `json:"extra"`    // the model has never seen them; they are ignored
	Repeated []string `json:"repeated"` // both have them, one more than once

	columns bool
	length  int   // of the data
	from    []int // the data's line for each of Model's, or -1 for zeros; nil if they are equal
}

// AlignFeatures matches the names of the rows of new data with m.Features, for
// [Model.Transform]. The error wraps [ErrNames] if none matches.
func (m *Model) AlignFeatures(names []string, absent Absent) (*Alignment, error) {
	return m.align(names, absent, false)
}

// AlignSamples matches the names of the columns of new data with m.Samples, for
// [Model.TransformRows].
func (m *Model) AlignSamples(names []string, absent Absent) (*Alignment, error) {
	return m.align(names, absent, true)
}

func (m *Model) align(names []string, absent Absent, columns bool) (*Alignment, error) {
	if err := m.validate(); err != nil {
		return nil, err
	}
	own := m.Features
	if columns {
		own = m.Samples
	}
	a := &Alignment{Model: m, columns: columns, length: len(names)}
	recipe := m.Preparation
	if recipe != nil && !columns {
		aligned := *m // the data is to hold only the rows that the recipe keeps
		aligned.Preparation, a.Model = scaling(recipe, len(own), recipe.Factors), &aligned
		if len(own) > 0 && len(names) > 0 && slices.Equal(recipe.Names, names) {
			a.Matched, a.from = len(own), recipe.Kept
			return a, nil
		}
	}
	if len(own) > 0 && slices.Equal(own, names) {
		a.Matched = len(own)
		return a, nil
	}
	kept := a.pair(own, names, absent)
	if recipe != nil && !columns {
		known := positions(recipe.Names)
		a.Extra = slices.DeleteFunc(a.Extra, func(name string) bool { return known[name] != nil })
	}
	if a.Matched == 0 {
		return nil, errorf(ErrNames, "the model's start %q and the data's %q, want some that each has once", own[:min(3, len(own))], names[:min(3, len(names))])
	}
	if len(kept) == len(own) {
		return a, nil
	}
	part, keptNames := *m, pick.Items(own, kept)
	if columns {
		part.H, part.Samples = mat.DenseCopyOf(pick.DenseRows(matrix.AsDense[float64](m.H.T()), kept).T()), keptNames
	} else {
		part.W, part.Features, part.ImageShape = mat.DenseCopyOf(pick.DenseRows(matrix.AsDense[float64](m.W), kept)), keptNames, nil
		if recipe != nil {
			part.Preparation = scaling(recipe, len(kept), pick.Items(recipe.Factors, kept))
		}
	}
	a.Model = &part
	return a, nil
}

// pair fills in a, and returns the positions in own that stay in the fit.
func (a *Alignment) pair(own, names []string, absent Absent) (kept []int) {
	ownAt, dataAt := positions(own), positions(names)
	for i, name := range own {
		switch at := dataAt[name]; {
		case len(at) == 0:
			a.Absent = append(a.Absent, name)
			if absent == ZeroAbsent {
				kept, a.from = append(kept, i), append(a.from, -1)
			}
		case len(at) == 1 && len(ownAt[name]) == 1:
			a.Matched++
			kept, a.from = append(kept, i), append(a.from, at[0])
		case ownAt[name][0] == i:
			a.Repeated = append(a.Repeated, name)
		}
	}
	for _, name := range names {
		if ownAt[name] == nil {
			a.Extra = append(a.Extra, name)
		}
	}
	return kept
}

func positions(names []string) map[string][]int {
	at := make(map[string][]int, len(names))
	for i, name := range names {
		at[name] = append(at[name], i)
	}
	return at
}

// Apply returns v, which is the named data or its weights, in the order of
// a.Model. It keeps the precision of v, and a sparse v sparse. It copies v
// unless the names were equal.
func (a *Alignment) Apply(v mat.Matrix) (mat.Matrix, error) {
	lines := v
	if a.columns {
		lines = v.T()
	}
	if n, _ := lines.Dims(); n != a.length {
		rows, cols := v.Dims()
		return nil, errorf(ErrShape, "the matrix is %d x %d, and there are %d names", rows, cols, a.length)
	}
	if a.from == nil {
		return v, nil
	}
	picked, err := pick.Rows(lines, a.from)
	if err == nil && a.columns {
		picked = picked.T()
	}
	return picked, err
}
