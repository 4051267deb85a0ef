package nmf

import (
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/enum"
)

// A Structure asks for factors of a particular form. The zero value is plain
// NMF. docs/structured.md gives each objective.
//
// The strengths are dimensionless, so they suit V at any scale. One that is 0
// takes its default, and one that does not belong to the kind is an error.
type Structure struct {
	Kind StructureKind `json:"kind"`

	// Smoothness weighs the differences between neighbours. For [Gibbs] they
	// are pixels in a column of W, and the default is m/361,000. For [Graph]
	// and [Locality] they are samples in a row of H, and the default is 1.
	Smoothness float64 `json:"smoothness,omitempty"`

	// Sparsity makes the parts of [Gibbs] small, by default with 3.6, and those
	// of [SparsePCA], by default with 0.1.
	Sparsity float64 `json:"sparsity,omitempty"`

	// Orthogonality keeps the columns of W apart. The default is 10 for
	// [SparsePCA] and 1 for [FitProjective].
	Orthogonality float64 `json:"orthogonality,omitempty"`

	// Height and Width give the shape of the images that are the columns of V,
	// with pixels in row-major order. [Gibbs] needs them.
	Height int `json:"height,omitempty"`
	Width  int `json:"width,omitempty"`

	// Neighbors is the number of nearest samples to which [Graph] and
	// [Locality] link each sample. The default is 5.
	Neighbors int `json:"neighbors,omitempty"`

	// Links replaces those links by an n×n matrix of weights, symmetric and
	// non-negative. Its diagonal has no effect. A model does not keep it.
	Links mat.Matrix `json:"-"`
}

// A StructureKind names a structured model.
type StructureKind int

const (
	// Plain is NMF without a structure.
	Plain StructureKind = iota
	// Local is local NMF, whose parts hardly overlap.
	Local
	// Gibbs is Gibbs-random-field NMF, whose parts are smooth patches of an image.
	Gibbs
	// Graph is graph-regularized NMF, in which linked samples get similar
	// columns of H. It has the Frobenius loss.
	Graph
	// Locality is locality-preserving NMF, which is Graph under the KL loss.
	Locality
	// SparsePCA is non-negative sparse PCA, whose parts are nearly disjoint
	// sets of features that vary together.
	SparsePCA
)

var structureNames = enum.Names[StructureKind]{"plain", "local", "gibbs", "graph", "locality", "sparse-pca"}

func (k StructureKind) String() string                   { return structureNames.String(k) }
func (k StructureKind) MarshalText() ([]byte, error)     { return []byte(k.String()), nil }
func (k *StructureKind) UnmarshalText(text []byte) error { return structureNames.Parse(k, text) }
