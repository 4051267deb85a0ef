package matrix

import "gonum.org/v1/gonum/mat"

// Bands is a matrix that is read a band of rows at a time, such as a file that
// is larger than memory.
type Bands interface {
	Dims() (rows, cols int)

	// Precision returns 32 if the bands hold float32, and else 64.
	Precision() int

	// Offsets returns nil for a dense matrix. For a sparse one it returns the
	// number of stored entries before each row, and then that of all.
	Offsets() []int

	// Band returns rows lo to hi-1 as a [Dense] or a [Sparse]. It may keep them
	// in *room, which it replaces if that is too small. Calls never overlap.
	// The same rows must always hold the same values: a fit checks them only once.
	Band(lo, hi int, room *[]byte) (mat.Matrix, error)
}
