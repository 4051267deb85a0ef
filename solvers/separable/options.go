package separable

import (
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/enum"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// Options adjust a factorization. The zero value is a good default.
type Options struct {
	Method  Method
	Scaling Scaling

	// Symmetric asks for V ≈ WW'. That is exact if V is such a product and some
	// r rows of W form a diagonal matrix.
	Symmetric bool

	// KeepNegatives leaves the negative entries of the chosen columns in W.
	KeepNegatives bool

	// MaxIter is the number of iterations that [Rank2Alternating] runs.
	MaxIter int

	// Seed selects the first columns that are tried, and the sampled entries.
	Seed uint64

	// Threads limits the goroutines that work at once. 0 means GOMAXPROCS.
	Threads int

	// Backend selects the kernels. The zero value is the fastest for the CPU.
	Backend kernels.Backend
}

// A Method is a way to find the columns.
type Method int

const (
	// Auto is one of the two methods that stay right under noise. It is SPA
	// where reading all of V costs little: V is sparse, is stored and has at
	// most 2²² entries, or has at most 20(m+n)r. Otherwise it is Shortlist.
	Auto Method = iota
	// SPA is the successive projection algorithm (Gillis and Vavasis 2014). It
	// takes the longest column and projects it out of all others, r times over.
	SPA
	// Shortlist finds up to 8r candidates on a cross approximation, runs SPA on
	// those columns of V, and fits H to 3r rows. If the cross turns out to be
	// exact, it is Reduced.
	Shortlist
	// Reduced is algorithm 2+ of Tyrtyshnikov and Shcherbakova (2019): SPA on a
	// cross approximation. It suits exact data.
	Reduced
	// Rank2Ratio is their algorithm 3, for rank 2. It takes the columns with
	// the least and the greatest share of one column of the cross.
	Rank2Ratio
	// Rank2SPA is their algorithm 1+, which finds those two columns by SPA.
	Rank2SPA
	// Rank2Alternating is alternating least squares from a random start, with
	// each 2×2 problem solved directly (Kuang and Park 2013). It is a baseline.
	Rank2Alternating
	// IREVA (Kalofolias and Gallopoulos 2012) rotates a Cholesky factor of V
	// until it is non-negative. It implies Options.Symmetric.
	IREVA
)

var methodNames = enum.Names[Method]{"auto", "spa", "shortlist", "reduced", "rank2-ratio", "rank2-spa", "rank2-alternating", "ireva"}

func (m Method) String() string                   { return methodNames.String(m) }
func (m Method) MarshalText() ([]byte, error)     { return []byte(m.String()), nil }
func (m *Method) UnmarshalText(text []byte) error { return methodNames.Parse(m, text) }

// ReadsAll reports whether the method reads every entry of V, whatever V is.
func (m Method) ReadsAll() bool { return m == SPA || m == Rank2Alternating || m == IREVA }

// Scaling says how columns are compared. It does not change the scale of W or
// H. The methods for rank 2 and IREVA have their own, and ignore it.
type Scaling int

const (
	// ScaleAuto is ScaleBySums, unless ScaleNone finds more columns or more
	// than halves the error.
	ScaleAuto Scaling = iota
	// ScaleBySums divides each column by its sum, so that a faint column counts
	// as much as a strong one. It passes over a column whose sum is below half
	// its length, which takes negative entries.
	ScaleBySums
	// ScaleNone takes the columns as they are. That is right only if no column
	// of H sums to more than 1, but it keeps faint, noisy columns out.
	ScaleNone
)

var scalingNames = enum.Names[Scaling]{"auto", "sums", "none"}

func (s Scaling) String() string                   { return scalingNames.String(s) }
func (s Scaling) MarshalText() ([]byte, error)     { return []byte(s.String()), nil }
func (s *Scaling) UnmarshalText(text []byte) error { return scalingNames.Parse(s, text) }

const (
	// DefaultMaxIter is the number where [Options.MaxIter] is 0.
	DefaultMaxIter = 200

	maxThreads = 1 << 12

	// fewEntries is the size up to which SPA on a stored V takes milliseconds.
	fewEntries = 1 << 22

	// shortlistReads bounds the entries that Shortlist reads, in units of (m+n)r.
	shortlistReads = 20
)

// resolve checks the options against v, and settles the method.
func (o *Options) resolve(v mat.Matrix, rank int) error {
	m, n := v.Dims()
	o.Symmetric = o.Symmetric || o.Method == IREVA
	rank2 := o.Method == Rank2Ratio || o.Method == Rank2SPA || o.Method == Rank2Alternating
	switch {
	case rank < 1 || rank > min(m, n):
		return errorf(ErrOption, "rank is %d, want at least 1 and at most the shorter side of a %d x %d matrix", rank, m, n)
	case !methodNames.Has(o.Method) || !scalingNames.Has(o.Scaling):
		return errorf(ErrOption, "method %v, scaling %v: want one of the named values for each", o.Method, o.Scaling)
	case o.Threads < 0 || o.Threads > maxThreads:
		return errorf(ErrOption, "the number of threads is %d, want 0 to %d", o.Threads, maxThreads)
	case o.MaxIter < 0 || o.MaxIter > 0 && o.Method != Rank2Alternating:
		return errorf(ErrOption, "%d iterations of method %v: want 0, or more for %v", o.MaxIter, o.Method, Rank2Alternating)
	case rank2 && rank != 2:
		return errorf(ErrOption, "rank is %d, want 2 for method %v", rank, o.Method)
	case rank2 && o.Symmetric:
		return errorf(ErrOption, "method %v has no symmetric form", o.Method)
	case o.Symmetric && m != n:
		return errorf(ErrOption, "the matrix is %d x %d, want a square one for a symmetric fit", m, n)
	}
	if o.Method == Auto {
		entries := float64(m) * float64(n)
		small := entries <= fewEntries && !matrix.IsOracle(v)
		if o.Method = Shortlist; small || matrix.IsSparse(v) || entries <= shortlistReads*(float64(m)+float64(n))*float64(rank) {
			o.Method = SPA
		}
	}
	return nil
}
