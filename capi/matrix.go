package main

// #include "nmf.h"
import "C"

import (
	"math"
	"unsafe"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// The caller's offsets are read in place as ints, so this fails to compile on a 32-bit system.
const _ int = math.MaxInt64

// maxLength bounds every array far above any memory, so that no size overflows.
const maxLength = 1 << 44

func isDense(m *C.nmf_matrix) bool {
	return m.layout == C.NMF_ROW_MAJOR || m.layout == C.NMF_COL_MAJOR
}

// check reports whether the fields of m describe a matrix.
func (c *call) check(name string, m *C.nmf_matrix) bool {
	switch {
	case m == nil:
		c.fail(nmf.ErrShape, "%s is NULL", name)
	case m.layout < C.NMF_ROW_MAJOR || m.layout > C.NMF_CSC:
		c.fail(nmf.ErrShape, "%s has layout %d, want NMF_ROW_MAJOR, NMF_COL_MAJOR, NMF_CSR or NMF_CSC", name, m.layout)
	case m._type != C.NMF_FLOAT64 && m._type != C.NMF_FLOAT32:
		c.fail(nmf.ErrShape, "%s has type %d, want NMF_FLOAT64 or NMF_FLOAT32", name, m._type)
	case m.rows < 1 || m.cols < 1:
		c.fail(nmf.ErrShape, "%s is %d x %d, want at least one row and one column", name, m.rows, m.cols)
	case isDense(m) && m.rows > maxLength/m.cols, !isDense(m) && max(m.rows, m.cols) > matrix.MaxSparseSide:
		c.fail(nmf.ErrRange, "%s is %d x %d, which is too large", name, m.rows, m.cols)
	case isDense(m) && m.values == nil:
		c.fail(nmf.ErrShape, "the values of %s are NULL", name)
	case !isDense(m) && (m.stored < 0 || m.stored > maxLength):
		c.fail(nmf.ErrShape, "%s stores %d entries, want 0 to %d", name, m.stored, maxLength)
	case !isDense(m) && (m.offsets == nil || m.stored > 0 && (m.values == nil || m.indices == nil)):
		c.fail(nmf.ErrShape, "the values, offsets or indices of %s are NULL", name)
	default:
		return true
	}
	return false
}

func (c *call) checkDense(name string, m *C.nmf_matrix, rows, cols C.int64_t) {
	switch {
	case !c.check(name, m):
	case !isDense(m):
		c.fail(nmf.ErrShape, "%s is sparse, want it dense", name)
	case m.rows != rows || m.cols != cols:
		c.fail(nmf.ErrShape, "%s is %d x %d, want %d x %d", name, m.rows, m.cols, rows, cols)
	}
}

// checkFactors checks that w and h can hold factors of v.
func (c *call) checkFactors(v, w, h *C.nmf_matrix) {
	if c.err == nil && c.check("W", w) {
		c.checkDense("W", w, v.rows, w.cols)
		c.checkDense("H", h, w.cols, v.cols)
	}
}

func (c *call) optional(name string, m *C.nmf_matrix) mat.Matrix {
	if m == nil {
		return nil
	}
	return c.input(name, m)
}

// input returns a matrix that shares the caller's memory, or nil after a fault.
func (c *call) input(name string, m *C.nmf_matrix) mat.Matrix {
	if !c.check(name, m) {
		return nil
	}
	typed := view[float64]
	if m._type == C.NMF_FLOAT32 {
		typed = view[float32]
	}
	shared, err := typed(m)
	if err != nil {
		c.fail(nmf.ErrShape, "%s: %v", name, err)
		return nil
	}
	return shared
}

func view[T kernels.Float](m *C.nmf_matrix) (mat.Matrix, error) {
	if isDense(m) {
		return matrix.FromLines(lines[T](m), m.layout == C.NMF_COL_MAJOR), nil
	}
	compressed, major := matrix.NewCSR[T], m.rows
	if m.layout == C.NMF_CSC {
		compressed, major = matrix.NewCSC[T], m.cols
	}
	return compressed(int(m.rows), int(m.cols), unsafe.Slice((*int)(unsafe.Pointer(m.offsets)), major+1),
		unsafe.Slice((*int32)(m.indices), m.stored), unsafe.Slice((*T)(m.values), m.stored))
}

// lines returns the storage of a dense matrix.
func lines[T kernels.Float](m *C.nmf_matrix) kernels.Mat[T] {
	count, length := int(m.rows), int(m.cols)
	if m.layout == C.NMF_COL_MAJOR {
		count, length = length, count
	}
	return kernels.Mat[T]{Rows: count, Cols: length, Stride: length, Data: unsafe.Slice((*T)(m.values), count*length)}
}

// asGonum returns m as float64 by rows, sharing its storage if it is that already.
func asGonum(m mat.Matrix) *mat.Dense {
	a, byColumns := matrix.AsDense[float64](m).Lines()
	if byColumns {
		turned := kernels.NewMat[float64](a.Cols, a.Rows)
		pass.Fastest[float64]().Transpose(turned, a)
		a = turned
	}
	var d mat.Dense
	d.SetRawMatrix(blas64.General{Rows: a.Rows, Cols: a.Cols, Stride: a.Stride, Data: a.Data})
	return &d
}

// store copies a result to the caller's dense matrix of the same shape.
func store(dst *C.nmf_matrix, result *mat.Dense) {
	if dst._type == C.NMF_FLOAT32 {
		storeAs[float32](dst, result)
	} else {
		storeAs[float64](dst, result)
	}
}

func storeAs[T kernels.Float](dst *C.nmf_matrix, result *mat.Dense) {
	rows, _ := matrix.AsDense[T](result).Lines()
	if dst.layout == C.NMF_COL_MAJOR {
		pass.Fastest[T]().Transpose(lines[T](dst), rows)
	} else {
		lines[T](dst).CopyFrom(rows)
	}
}
