package nmf

import "github.com/nmf/nmf/internal/enum"

// A Solver is a method of lowering the loss.
type Solver int

const (
	// Auto is the fastest solver for the loss: extrapolated HALS for
	// Frobenius, and multiplicative updates with momentum otherwise.
	Auto Solver = iota
	// MU is the textbook multiplicative update, of W and then H.
	MU
	// HALS is textbook hierarchical alternating least squares, of W and then
	// H. It takes the Frobenius loss only.
	HALS

	// The other solvers find W and then H by non-negative least squares, with
	// the methods of those names in package solvers/nnls. They take the
	// Frobenius loss only, without weights or missing entries.
	ProjectedGradient
	ConjugateGradient
	QuasiNewton
	ActiveSet
	BlockPivoting
)

var solverNames = enum.Names[Solver]{"auto", "mu", "hals", "pg", "cg", "qn", "as", "bpp"}

func (s Solver) String() string                   { return solverNames.String(s) }
func (s Solver) MarshalText() ([]byte, error)     { return []byte(s.String()), nil }
func (s *Solver) UnmarshalText(text []byte) error { return solverNames.Parse(s, text) }

// An Init is a way to choose the starting factors.
type Init int

const (
	// InitAuto is InitNNDSVD, or InitNNDSVDa for a solver that cannot move zeros.
	InitAuto Init = iota
	// InitRandom draws each entry as |normal|·sqrt(mean(V)/rank).
	InitRandom
	// InitNNDSVD takes the larger signed part of each pair of singular vectors.
	InitNNDSVD
	// InitNNDSVDa is InitNNDSVD with zeros set to mean(V)/sqrt(max(V)).
	InitNNDSVDa
	// InitNNDSVDar is InitNNDSVD with zeros drawn uniformly below a hundredth of that.
	InitNNDSVDar
	// InitSVDAbs takes the absolute values of the singular vectors.
	InitSVDAbs
	// InitSPA takes the purest columns of V for W, and fits H to them.
	InitSPA
)

var initNames = enum.Names[Init]{"auto", "random", "nndsvd", "nndsvda", "nndsvdar", "svd-abs", "spa"}

func (i Init) String() string                   { return initNames.String(i) }
func (i Init) MarshalText() ([]byte, error)     { return []byte(i.String()), nil }
func (i *Init) UnmarshalText(text []byte) error { return initNames.Parse(i, text) }

// Missing says which entries of V were not observed, and so add nothing to the loss.
type Missing int

const (
	// MissingNone takes every entry as observed. A NaN is an error.
	MissingNone Missing = iota
	// MissingNaN takes NaN entries as missing.
	MissingNaN
	// MissingAbsent takes the entries that a sparse V does not store as
	// missing, as ratings need, and NaN entries too. V must be sparse.
	MissingAbsent
)

var missingNames = enum.Names[Missing]{"none", "nan", "absent"}

func (m Missing) String() string                   { return missingNames.String(m) }
func (m Missing) MarshalText() ([]byte, error)     { return []byte(m.String()), nil }
func (m *Missing) UnmarshalText(text []byte) error { return missingNames.Parse(m, text) }

// Negatives says what to do with entries of V below zero.
type Negatives int

const (
	// RefuseNegatives returns an error with their count and the first position.
	RefuseNegatives Negatives = iota
	// ClipNegatives fits a copy of V in which they are zero.
	ClipNegatives
	// KeepNegatives fits them as they are, under the Frobenius loss and with
	// any solver but MU. W and H stay non-negative.
	KeepNegatives
)

var negativesNames = enum.Names[Negatives]{"refuse", "clip", "keep"}

func (n Negatives) String() string                   { return negativesNames.String(n) }
func (n Negatives) MarshalText() ([]byte, error)     { return []byte(n.String()), nil }
func (n *Negatives) UnmarshalText(text []byte) error { return negativesNames.Parse(n, text) }
