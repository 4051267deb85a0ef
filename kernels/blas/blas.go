// Package blas is gonum's BLAS, in float64 and float32, on the kernels. After
// [Use], gonum's mat and LAPACK run on it. Importing it installs nothing.
//
// It has its own gemm, syrk and trsm, which use up to GOMAXPROCS goroutines and give
// the same bits with any number; gemv and ger; and for contiguous vectors, dot, axpy,
// scal and nrm2. Everything else is gonum's, as are the smallest calls and the panics
// for wrong arguments. Unlike gonum's, its products skip no zeros: 0·Inf gives NaN.
package blas

import (
	"cmp"
	"sync"
	"unsafe"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/nmf/nmf/kernels"
)

// Implementation is the real routines of a BLAS. It is safe for concurrent use.
type Implementation interface {
	blas.Float64
	blas.Float32
}

// New returns the routines on one back end. The error is that of [kernels.For].
func New(backend kernels.Backend) (Implementation, error) {
	single, err32 := kernels.For[float32](backend)
	double, err64 := kernels.For[float64](backend)
	if err := cmp.Or(err32, err64); err != nil {
		return nil, err
	}
	return &implementation{single: routines[float32]{Set: single}, double: routines[float64]{Set: double}}, nil
}

// Use makes the default back end gonum's BLAS, for the whole process. Call it before
// any goroutine uses gonum. It fails only if NMF_BACKEND names no back end.
func Use() error {
	impl, err := New(kernels.Auto)
	if err != nil {
		return err
	}
	blas64.Use(impl)
	blas32.Use(impl)
	return nil
}

type implementation struct {
	gonum.Implementation
	single routines[float32]
	double routines[float64]
}

// routines holds the algorithms. Each takes the arguments of its namesake and
// reports whether it did the work. If they are wrong, or leave nothing to gain, it
// changes nothing and gonum takes over.
type routines[T kernels.Float] struct {
	*kernels.Set[T]
	spare sync.Pool // of *scratch[T]
	eager bool      // take small calls too
}

// The multiply-adds below which gonum's plain loops are done sooner.
const (
	smallVector = 64
	smallGemm   = 128
	smallGemv   = 1024 // and ger
	smallSyrk   = 4096
	smallTrsm   = 32768
)

// small reports whether to leave a call of these sizes to gonum.
func (r *routines[T]) small(limit float64, m, n, k int) bool {
	return float64(m)*float64(n)*float64(k) < limit && !r.eager
}

// scratch is memory that outlives a call only to be used again.
type scratch[T kernels.Float] struct{ data []T }

// borrow returns a matrix with any contents, laid out as by [kernels.NewMat]. The
// scratch goes back to r.spare.
func (r *routines[T]) borrow(rows, cols int) (kernels.Mat[T], *scratch[T]) {
	s, ok := r.spare.Get().(*scratch[T])
	if !ok {
		s = new(scratch[T])
	}
	perLine := 64 / int(unsafe.Sizeof(T(0)))
	stride := ((cols+perLine-1)/perLine | 1) * perLine
	if len(s.data) < rows*stride {
		s.data = kernels.NewMat[T](1, rows*stride).Data
	}
	return kernels.Mat[T]{Rows: rows, Cols: cols, Stride: stride, Data: s.data}, s
}
