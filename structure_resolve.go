package nmf

import (
	"cmp"
)

// The defaults of [Structure].
const (
	gibbsSmoothnessPerPixel = 0.001 / (19 * 19)
	gibbsSparsity           = 3.6
	graphSmoothness         = 1
	graphNeighbors          = 5
	pcaOrthogonality        = 10
	pcaSparsity             = 0.1
)

// linked reports whether the kind has a graph of the samples.
func (k StructureKind) linked() bool { return k == Graph || k == Locality }

// refits reports whether the kind finds only W, so that H is fitted afterwards.
func (k StructureKind) refits() bool { return k == Local || k == SparsePCA }

// multiplies reports whether the kind has a multiplicative method.
func (k StructureKind) multiplies() bool { return k != Plain && k != SparsePCA }

func (k StructureKind) terms() modelTerms {
	t := modelTerms{name: k.String(), solvers: []Solver{MU}, settings: []setting{setKind, setInit, setStart}}
	var own []setting
	switch k {
	case Plain:
		own = []setting{setLoss, setSolver, setFrozen, setPenalties, setRaw, setWeights, setMissing, setNegatives}
	case Local:
		t.losses = []Loss{KL}
	case Gibbs:
		own = []setting{setSmoothness, setSparsity, setImageShape}
	case Locality:
		t.losses = []Loss{KL}
		fallthrough
	case Graph:
		own = []setting{setSmoothness, setNeighbors, setLinks, setRaw}
	case SparsePCA:
		t.solvers, own = nil, []setting{setSparsity, setOrthogonality, setNegatives}
	}
	t.settings = append(t.settings, own...)
	return t
}

// resolveStructure checks the structure against the other options and a V of
// so many rows, and fills in its defaults.
func (o *Options) resolveStructure(rows int) error {
	s := &o.Structure
	if !structureNames.Has(s.Kind) {
		return errorf(ErrOption, "the structure is %v, want one of %v", s.Kind, structureNames)
	}
	if err := s.Kind.terms().check(o); err != nil {
		return err
	}
	switch s.Kind {
	case Gibbs:
		if s.Height < 1 || rows%s.Height != 0 || rows/s.Height != s.Width {
			return errorf(ErrShape, "the gibbs model needs the image shape, which is %d x %d: want a height and a width that make %d pixels", s.Height, s.Width, rows)
		}
		s.Smoothness, s.Sparsity = cmp.Or(s.Smoothness, gibbsSmoothnessPerPixel*float64(rows)), cmp.Or(s.Sparsity, gibbsSparsity)
	case Locality:
		o.Loss = KL
		fallthrough
	case Graph:
		if s.Neighbors < 0 || s.Neighbors > 0 && s.Links != nil {
			return errorf(ErrOption, "the number of neighbors is %d, want either a positive number or links", s.Neighbors)
		}
		if s.Smoothness = cmp.Or(s.Smoothness, graphSmoothness); s.Links == nil {
			s.Neighbors = cmp.Or(s.Neighbors, graphNeighbors)
		}
	case SparsePCA:
		s.Orthogonality, s.Sparsity = cmp.Or(s.Orthogonality, pcaOrthogonality), cmp.Or(s.Sparsity, pcaSparsity)
	}
	return nil
}

// kept returns what a model keeps of s.
func (s Structure) kept() Structure {
	s.Links = nil
	return s
}

// impose sets the structure for a fit that goes on from a model with structure
// s, or else for one that keeps a factor of that model and so needs none.
func (s Structure) impose(opts *Options, goesOn bool) error {
	given := opts.Structure
	merged := Structure{
		cmp.Or(given.Kind, s.Kind), cmp.Or(given.Smoothness, s.Smoothness), cmp.Or(given.Sparsity, s.Sparsity),
		cmp.Or(given.Orthogonality, s.Orthogonality), cmp.Or(given.Height, s.Height), cmp.Or(given.Width, s.Width),
		cmp.Or(given.Neighbors, s.Neighbors), nil,
	}
	switch {
	case merged != s.kept():
		return errorf(ErrOption, "the structure differs from that of the model, which is %v with the strengths in its report", s.Kind)
	case !goesOn && given.Links != nil:
		return errorf(ErrOption, "links are given, but new data is fitted to a model without them")
	case !goesOn:
		opts.Structure = Structure{}
	case s.Kind.linked() && s.Neighbors == 0 && given.Links == nil:
		return errorf(ErrOption, "the %v model was fitted with links, which it does not keep: give them again", s.Kind)
	default:
		merged.Links = given.Links
		opts.Structure = merged
	}
	return nil
}
