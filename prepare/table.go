package prepare

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// moments sums up the finite entries of a row or a column.
type moments struct {
	count, nonZero     int
	sum, size, squares float64 // of x, |x| and x²
}

// tally counts x, and returns it if it is finite and else 0.
func (m *moments) tally(x float64) float64 {
	switch {
	case x-x != 0:
		m.count--
		return 0
	case x != 0:
		m.nonZero++
	}
	return x
}

// variance is the unbiased estimate, or 0 where rounding could account for it.
func (m moments) variance() float64 {
	spread := m.squares - m.sum/float64(m.count)*m.sum
	if !(spread > 0x1p-50*float64(m.count)*m.squares) {
		return 0
	}
	return spread / float64(m.count-1)
}

func each(all []moments, figure func(moments) float64) []float64 {
	figures := make([]float64, len(all))
	for i, m := range all {
		figures[i] = figure(m)
	}
	return figures
}

type axis bool

const rows, columns axis = false, true

// A table is a matrix in any storage and precision.
type table interface {
	// moments sums up each row or column, after multiplying its entries by their
	// factors, unless those are nil.
	moments(of axis, factors []float64) ([]moments, error)
	// scaled returns a copy with its rows and columns multiplied. Nil stands for ones.
	scaled(byRow, byColumn []float64) (mat.Matrix, error)
}

func tableOf(v mat.Matrix) (table, error) {
	if matrix.IsFloat32(v) {
		return linesOf[float32](v)
	}
	return linesOf[float64](v)
}

// lines is a table as it is stored: by rows or by columns.
type lines[T kernels.Float] struct {
	along                 axis
	count, length, stored int
	line                  func(i int) (index []int32, values []T)
	with                  func(values []T) (mat.Matrix, error) // the same pattern with other values
}

func linesOf[T kernels.Float](v mat.Matrix) (table, error) {
	m, n := v.Dims()
	if matrix.IsSparse(v) {
		sparse, err := matrix.AsSparse[T](v)
		if err != nil {
			return nil, err
		}
		a, byColumns := sparse.Lines()
		return &lines[T]{axis(byColumns), a.Rows, a.Cols, len(a.Values), a.Row, func(values []T) (mat.Matrix, error) {
			if byColumns {
				return matrix.NewCSC(m, n, a.Ptr, a.Index, values)
			}
			return matrix.NewCSR(m, n, a.Ptr, a.Index, values)
		}}, nil
	}
	if err := memory.Check(8*float64(m)*float64(n), "a prepared copy of %d x %d", m, n); err != nil {
		return nil, err
	}
	a, byColumns := matrix.AsDense[T](v).Lines()
	every := make([]int32, a.Cols)
	for at := range every {
		every[at] = int32(at)
	}
	line := func(i int) ([]int32, []T) { return every, a.Row(i) }
	return &lines[T]{axis(byColumns), a.Rows, a.Cols, m * n, line, func(values []T) (mat.Matrix, error) {
		if byColumns {
			return matrix.ColMajor(m, n, values)
		}
		return matrix.RowMajor(m, n, values)
	}}, nil
}

func orOnes(factors []float64, n int) []float64 {
	if factors == nil {
		return slices.Repeat([]float64{1}, n)
	}
	return factors
}

func (l *lines[T]) moments(of axis, factors []float64) ([]moments, error) {
	count, length := l.count, l.length
	if of != l.along {
		count, length = length, count
	}
	all, factors := slices.Repeat([]moments{{count: length}}, count), orOnes(factors, length)
	for i := range l.count {
		index, values := l.line(i)
		if of == l.along {
			var sum, size, squares float64 // in registers
			m := &all[i]
			for e, at := range index {
				x := m.tally(float64(values[e]) * factors[at])
				sum, size, squares = sum+x, size+math.Abs(x), squares+x*x
			}
			m.sum, m.size, m.squares = sum, size, squares
			continue
		}
		for e, at := range index {
			m := &all[at]
			x := m.tally(float64(values[e]) * factors[i])
			m.sum, m.size, m.squares = m.sum+x, m.size+math.Abs(x), m.squares+x*x
		}
	}
	for _, m := range all {
		if m.nonZero > 0 && !(m.squares > 1e-290 && m.squares <= math.MaxFloat64) {
			return nil, invalid("it has values near %.0e, whose squares are out of range: multiply it by a constant", m.size/float64(m.nonZero))
		}
	}
	return all, nil
}

func (l *lines[T]) scaled(byRow, byColumn []float64) (mat.Matrix, error) {
	byLine, byPlace := byRow, byColumn
	if l.along == columns {
		byLine, byPlace = byColumn, byRow
	}
	byPlace = orOnes(byPlace, l.length)
	scaled := memory.Make[T](l.stored)
	rest := scaled
	for i, factor := range orOnes(byLine, l.count) {
		index, values := l.line(i)
		for e, at := range index {
			rest[e] = T(float64(values[e]) * (factor * byPlace[at]))
		}
		rest = rest[len(index):]
	}
	return l.with(scaled)
}
