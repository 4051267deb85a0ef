// Package nnls solves non-negative least squares for many right-hand sides at
// once. Given A (m×r) and B (m×n), it finds the X >= 0 (r×n) that minimizes
// ‖AX − B‖. A and B may have negative entries, and are only read.
//
// The methods work on A'A and A'B, which makes them fast when r is small and n
// is large. The error in X grows as the square of A's condition number, taken
// with its columns at equal lengths: in float64 it is near 1e-8 at a condition
// number of 1e4. If columns of A depend on each other, X is one of the many
// best solutions.
//
// The result has the same bits at any number of threads. Unlike the other
// packages below solvers, this one is part of the API.
package nnls

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/enum"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
	"github.com/nmf/nmf/solvers/anls"
)

// A Method is a way to solve the problem.
type Method int

const (
	// BlockPivoting is block principal pivoting (Kim and Park 2011). It is
	// exact, and nearly always the fastest.
	BlockPivoting = Method(anls.BlockPivoting)
	// ActiveSet is the exact method of Lawson and Hanson (1974).
	ActiveSet = Method(anls.ActiveSet)
	// ProjectedGradient is the iterative method of Lin (2007).
	ProjectedGradient = Method(anls.ProjectedGradient)
	// ConjugateGradient is the iterative method NMFCG (after Cheng and Li 2012).
	ConjugateGradient = Method(anls.ConjugateGradient)
	// QuasiNewton is projected L-BFGS (after Kim, Sra and Dhillon 2007).
	QuasiNewton = Method(anls.QuasiNewton)
)

var methodNames = enum.Names[Method]{
	BlockPivoting: "bpp", ActiveSet: "as", ProjectedGradient: "pg", ConjugateGradient: "cg", QuasiNewton: "qn",
}

// String returns the method's short name: bpp, as, pg, cg or qn.
func (m Method) String() string { return methodNames.String(m) }

// MarshalText returns the method's short name.
func (m Method) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText sets m from a short name in any letter case.
func (m *Method) UnmarshalText(text []byte) error { return methodNames.Parse(m, text) }

// Options adjust [Solve]. The zero value is a good default.
type Options struct {
	Method Method

	// MaxIter limits the steps spent on a right-hand side. 0 means 10,000 plus
	// ten for each column of A.
	MaxIter int

	// Tol is the error that an iterative method may leave in a column of X, as a
	// share of its size. 0 means 1e-9 in float64 and 1e-4 in float32. The
	// methods also stop when only rounding error is left.
	Tol float64

	// Threads limits the goroutines that work at once. 0 means GOMAXPROCS.
	Threads int

	// Precision is 32 or 64, the bits to compute with. 0 means 32 if A and B
	// are both float32, and otherwise 64.
	Precision int

	// Backend selects the kernels. The zero value is the fastest for the CPU.
	Backend kernels.Backend
}

const maxThreads = 1 << 12

var (
	// ErrEntry reports an entry that is infinite or NaN.
	ErrEntry = errors.New("nnls: invalid entry")

	// ErrShape reports a matrix of the wrong size.
	ErrShape = errors.New("nnls: wrong shape")

	// ErrOption reports an option that is not supported.
	ErrOption = errors.New("nnls: invalid option")

	// ErrRange reports a job too large for memory, or a result too large for its precision.
	ErrRange = errors.New("nnls: out of range")

	// ErrNotConverged reports that a method stopped short of the solution.
	ErrNotConverged = errors.New("nnls: not converged")
)

// Solve returns the X >= 0 that minimizes ‖AX − B‖. B may be dense or sparse.
//
// If the error wraps [ErrNotConverged], X is the best that the method reached.
// With any other error, which is that of ctx if it ends, X is nil.
func Solve(ctx context.Context, a, b mat.Matrix, opts Options) (*mat.Dense, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	if isNil(a) || isNil(b) {
		return nil, fmt.Errorf("%w: A or B is nil", ErrShape)
	}
	m, r := a.Dims()
	if rows, n := b.Dims(); rows != m || min(m, r, n) < 1 {
		return nil, fmt.Errorf("%w: A is %d x %d and B is %d x %d, want equal numbers of rows and no size of 0", ErrShape, m, r, rows, n)
	}
	if opts.Precision == 32 || opts.Precision == 0 && matrix.IsFloat32(a) && matrix.IsFloat32(b) {
		return solve[float32](ctx, a, b, opts)
	}
	return solve[float64](ctx, a, b, opts)
}

func isNil(a mat.Matrix) bool {
	return a == nil || reflect.ValueOf(a).Kind() == reflect.Pointer && reflect.ValueOf(a).IsNil()
}

func (o *Options) check() error {
	switch {
	case !methodNames.Has(o.Method):
		return fmt.Errorf("%w: method is %v, want one of the named values", ErrOption, o.Method)
	case o.MaxIter < 0:
		return fmt.Errorf("%w: the iteration limit is %d, want 0 or more", ErrOption, o.MaxIter)
	case !(o.Tol >= 0 && o.Tol <= 1):
		return fmt.Errorf("%w: the tolerance is %g, want a value from 0 to 1", ErrOption, o.Tol)
	case o.Threads < 0 || o.Threads > maxThreads:
		return fmt.Errorf("%w: the number of threads is %d, want a value from 0 to %d", ErrOption, o.Threads, maxThreads)
	case o.Precision != 0 && o.Precision != 32 && o.Precision != 64:
		return fmt.Errorf("%w: precision is %d, want 32 or 64", ErrOption, o.Precision)
	}
	return nil
}
