// Package projective finds a non-negative, nearly orthogonal basis W for the
// columns of a set of matrices A_k (after Fang, Ma, Cheng, Yang and Zhang
// 2012). With C = Σ A_k A_k' it lowers
//
//	(trace(C) - trace(W'CW))/2 + α/4·‖I - W'W‖²
//
// The iteration sees only C, which is small, and always runs in float64.
package projective

import (
	"math"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

const (
	// partsEntries is the room for the partial sums of C.
	partsEntries = 8 << 20

	// powerSteps is ample for the largest eigenvalue of a non-negative matrix,
	// which only sets the scale of α.
	powerSteps = 30

	// floor keeps products of entries of W, whose columns have a length near 1,
	// from underflow.
	floor = 1e-30
)

// Scatter returns C.
func Scatter[T kernels.Float](m pass.Machine[T], set []kernels.Mat[T]) kernels.Mat[float64] {
	side, cols := set[0].Rows, set[0].Cols
	cost := float64(len(set)) * float64(side) * float64(side) * float64(cols+16)
	parts := make([]kernels.Mat[T], parallel.Chunks(cost/16, min(len(set), partsEntries/side/side)))
	m.Pool.Run(len(parts), func(_, chunk int) {
		parts[chunk] = kernels.NewMat[T](side, side)
		lo, hi := parallel.Span(len(set), len(parts), chunk, 1)
		for _, a := range set[lo:hi] {
			m.Kernels.MulBT(parts[chunk], a, a, kernels.Add)
		}
	})
	c := kernels.NewMat[float64](side, side)
	m.Pool.For(side, float64(8*side*len(parts)), func(_, lo, hi int) {
		for _, part := range parts {
			for i := lo; i < hi; i++ {
				row := c.Row(i)
				for j, v := range part.Row(i) {
					row[j] += float64(v)
				}
			}
		}
	})
	return c
}

// A Target is the objective, which several methods may share.
type Target struct {
	pass.Machine[float64]
	shifted      kernels.Mat[float64] // C/α + I
	alpha, trace float64
}

// NewTarget returns the objective in which α is orthogonality times the
// largest eigenvalue of c, which it overwrites.
func NewTarget(m pass.Machine[float64], c kernels.Mat[float64], orthogonality float64) *Target {
	t := &Target{Machine: m, shifted: c, alpha: orthogonality * largestEigenvalue(m, c)}
	for i := range c.Rows {
		if t.trace += c.Row(i)[i]; t.alpha > 0 {
			m.Kernels.Scale(c.Row(i), 1/t.alpha)
		}
		c.Row(i)[i]++
	}
	return t
}

func largestEigenvalue(m pass.Machine[float64], c kernels.Mat[float64]) (value float64) {
	x, next := pass.Fill(make([]float64, c.Rows), 1), make([]float64, c.Rows)
	for range powerSteps {
		m.Kernels.Mul(pass.RowOf(next), pass.RowOf(x), c, kernels.Store)
		if value = math.Sqrt(m.Kernels.Dot(next, next)); value == 0 {
			break
		}
		m.Kernels.Scale(next, 1/value)
		x, next = next, x
	}
	return value
}

// A Method repeats W = W∘((C/α + I)W / (WW'W))^(1/3), which never raises the
// objective. Without the exponent the scale of W would swing for ever.
type Method struct {
	*Target
	x, gram, num, ratio kernels.Mat[float64]
	chunks              int
	multiplyTask        func(worker, chunk int)
}

// New returns the method that improves x, which is W', in place. It first
// scales the rows of x to length 1.
func New(t *Target, x kernels.Mat[float64]) *Method {
	m := &Method{Target: t, x: x, num: x.Clone(), ratio: x.Clone(), gram: kernels.NewMat[float64](x.Rows, x.Rows)}
	m.chunks = parallel.Chunks(float64(x.Rows)*float64(x.Cols)*float64(x.Cols), x.Cols/32)
	m.multiplyTask = m.multiply
	for k := range x.Rows {
		m.Kernels.Scale(x.Row(k), 1/math.Sqrt(m.Kernels.Dot(x.Row(k), x.Row(k))))
	}
	m.measure()
	return m
}

// Step updates W and returns the objective.
func (m *Method) Step() float64 {
	for k := range m.x.Rows {
		m.Kernels.Pow(m.ratio.Row(k), 1.0/3)
		m.Kernels.MulAtLeast(m.x.Row(k), m.ratio.Row(k), floor)
	}
	return m.measure()
}

// measure forms the next ratio, and returns the objective.
func (m *Method) measure() float64 {
	m.Kernels.Gram(m.gram, m.x, kernels.Store)
	m.Pool.Run(m.chunks, m.multiplyTask)
	rank := float64(m.x.Rows)
	return m.trace/2 + m.alpha*(rank+m.Inner(m.gram, m.gram)-2*m.Inner(m.num, m.x))/4
}

func (m *Method) multiply(_, chunk int) {
	lo, hi := parallel.Span(m.x.Cols, m.chunks, chunk, 16)
	m.Kernels.Mul(m.num.ColRange(lo, hi), m.x, m.shifted.ColRange(lo, hi), kernels.Store)
	m.Kernels.Quotient(m.ratio.ColRange(lo, hi), m.num.ColRange(lo, hi), m.gram, m.x.ColRange(lo, hi), pass.Tiny[float64]())
}
