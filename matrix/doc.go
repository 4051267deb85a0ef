// Package matrix holds the dense and sparse matrices that the solvers read in
// place, in float32 or float64. Each is a gonum [mat.Matrix].
//
// Constructors share the caller's slices and never write to them. The caller
// must leave them unchanged while the matrix is in use.
package matrix

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"
)

// ErrInvalid reports sizes, offsets or indices that describe no matrix.
var ErrInvalid = errors.New("matrix: invalid matrix")

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: "+format, append([]any{ErrInvalid}, args...)...)
}

// checkIndex panics, as gonum's matrices do, unless (i, j) lies in m.
func checkIndex(m mat.Matrix, i, j int) {
	if rows, cols := m.Dims(); i < 0 || i >= rows || j < 0 || j >= cols {
		panic(fmt.Sprintf("matrix: entry (%d, %d) of a matrix of %d x %d", i, j, rows, cols))
	}
}

// swapIf returns a and b, exchanged if swap is set.
func swapIf[T any](swap bool, a, b T) (T, T) {
	if swap {
		return b, a
	}
	return a, b
}
