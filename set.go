package nmf

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// setRange bounds the largest entry of a set that is used without scaling.
const setRange = 1 << 20

// A matrixSet is a checked set of matrices of one shape, stored by rows.
type matrixSet[T kernels.Float] struct {
	pass.Machine[T]
	mats       []kernels.Mat[T]
	rows, cols int
	unit       float64 // the power of two by which the entries were divided
	summary    kernels.Summary
}

// checkSetShape returns the shape that the matrices of set share.
func checkSetShape(set []mat.Matrix) (rows, cols int, err error) {
	if len(set) == 0 {
		return 0, 0, errorf(ErrShape, "the set has no matrices, want at least one")
	}
	for k, a := range set {
		if isNil(a) {
			return 0, 0, errorf(ErrShape, "matrix %d is nil", k)
		}
		r, c := a.Dims()
		if k == 0 {
			rows, cols = r, c
		}
		if r != rows || c != cols || r == 0 || c == 0 {
			return 0, 0, errorf(ErrShape, "matrix %d is %d x %d and matrix 0 is %d x %d, want one shape that is not empty", k, r, c, rows, cols)
		}
	}
	return rows, cols, nil
}

// singleSet reports whether a set is computed in float32.
func singleSet(set []mat.Matrix, opts *Options) bool {
	double := func(a mat.Matrix) bool { return !matrix.IsFloat32(a) }
	return opts.Precision == 32 || opts.Precision == 0 && !slices.ContainsFunc(set, double)
}

// readSet checks the entries of a set, whose shape has been checked. The job
// needs room for the given number of entries besides.
func readSet[T kernels.Float](pool *parallel.Pool, set []mat.Matrix, opts *Options, entries float64) (*matrixSet[T], error) {
	backend, err := kernels.For[T](opts.Backend)
	if err != nil {
		return nil, errorf(ErrOption, "%w", err)
	}
	s := &matrixSet[T]{Kernels: backend, Pool: pool, mats: make([]kernels.Mat[T], len(set)), unit: 1}
	s.rows, s.cols = set[0].Dims()
	entries += float64(len(set)) * float64(s.rows) * float64(s.cols)
	if err := fits(entries*float64(pass.Size[T]()), "a set of %d matrices of %d x %d", len(set), s.rows, s.cols); err != nil {
		return nil, err
	}
	s.load(func(k int) kernels.Mat[T] {
		lines, byColumns := matrix.AsDense[T](set[k]).Lines()
		if !byColumns {
			return lines
		}
		a := s.newMat()
		s.Kernels.Transpose(a, lines)
		return a
	})
	if t := s.summary; t.Min >= 0 && t.Max <= setRange && t.Max >= 1.0/setRange && !math.IsNaN(t.Sum) {
		return s, nil
	}
	if s.unit, err = setUnit(set, opts.Negatives); err != nil {
		return nil, err
	}
	s.load(func(k int) kernels.Mat[T] {
		a := s.newMat()
		for e := range a.Data {
			a.Data[e] = T(max(0, set[k].At(e/s.cols, e%s.cols)/s.unit))
		}
		return a
	})
	return s, nil
}

func (s *matrixSet[T]) newMat() kernels.Mat[T] {
	return kernels.Mat[T]{Rows: s.rows, Cols: s.cols, Stride: s.cols, Data: make([]T, s.rows*s.cols)}
}

// load sets the matrices to those that get returns, and sums them up.
func (s *matrixSet[T]) load(get func(k int) kernels.Mat[T]) {
	parts := make([]kernels.Summary, len(s.mats))
	s.Pool.For(len(s.mats), 4*float64(s.rows*s.cols+500), func(_, lo, hi int) {
		for k := lo; k < hi; k++ {
			a := get(k)
			if a.Stride != a.Cols {
				spread := a
				a = s.newMat()
				a.CopyFrom(spread)
			}
			s.mats[k], parts[k] = a, s.Kernels.Summarize(a.Data[:s.rows*s.cols])
		}
	})
	s.summary = parts[0]
	for _, part := range parts[1:] {
		t := &s.summary
		t.Min, t.Max, t.Sum, t.SumSquares = min(t.Min, part.Min), max(t.Max, part.Max), t.Sum+part.Sum, t.SumSquares+part.SumSquares
	}
}

// setUnit returns a power of two near the largest entry, or an error for the first bad one.
func setUnit(set []mat.Matrix, negatives Negatives) (float64, error) {
	largest := 0.0
	for k, a := range set {
		rows, cols := a.Dims()
		for i := range rows {
			for j := range cols {
				v := a.At(i, j)
				if math.IsNaN(v) || math.IsInf(v, 0) || v < 0 && negatives != ClipNegatives {
					return 0, errorf(ErrEntry, "entry [%d,%d] of matrix %d is %g, want a finite value >= 0", i, j, k, v)
				}
				largest = max(largest, v)
			}
		}
	}
	return math.Ldexp(1, exponentOf(largest)-1), nil
}

// newStack returns count zero matrices of rows x cols, from one allocation.
func newStack(count, rows, cols int) []*mat.Dense {
	stack, data := make([]*mat.Dense, count), make([]float64, count*rows*cols)
	for k := range stack {
		stack[k] = mat.NewDense(rows, cols, data[k*rows*cols:][:rows*cols:rows*cols])
	}
	return stack
}

// widenInto sets dst to x times unit.
func widenInto[T kernels.Float](dst []float64, x []T, unit float64) {
	for i, v := range x {
		dst[i] = float64(v) * unit
	}
}
