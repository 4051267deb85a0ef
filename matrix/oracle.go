package matrix

import (
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/kernels"
)

// An Oracle is a matrix that stores nothing, and works out an entry when asked.
// Several goroutines may call its functions at once, and each must give the
// same value every time.
type Oracle struct {
	Rows, Cols int

	// Entry returns entry (i, j).
	Entry func(i, j int) float64

	// Row and Col fill dst with a whole row or column. Either may be nil, and
	// is worth setting where it is faster than calling Entry on all cores.
	Row func(dst []float64, i int)
	Col func(dst []float64, j int)

	// Float32 says that the entries have only the precision of a float32.
	Float32 bool
}

// Dims returns the numbers of rows and columns.
func (o *Oracle) Dims() (rows, cols int) { return o.Rows, o.Cols }

// At returns entry (i, j).
func (o *Oracle) At(i, j int) float64 {
	checkIndex(o, i, j)
	return o.Entry(i, j)
}

// T returns the transpose, an *Oracle.
func (o *Oracle) T() mat.Matrix { return o.transposedIf(true) }

func (o *Oracle) transposedIf(transposed bool) *Oracle {
	if !transposed {
		return o
	}
	entry := o.Entry
	t := &Oracle{Rows: o.Cols, Cols: o.Rows, Row: o.Col, Col: o.Row, Float32: o.Float32}
	if entry != nil {
		t.Entry = func(i, j int) float64 { return entry(j, i) }
	}
	return t
}

// IsOracle reports whether m is an [Oracle] or the transpose of one.
func IsOracle(m mat.Matrix) bool {
	m, _ = untransposed(m)
	_, ok := m.(*Oracle)
	return ok
}

// AsOracle returns m as an [Oracle]. It reads and copies no entry, so of a
// mapped file only the parts that are asked for leave the disk.
func AsOracle(m mat.Matrix) *Oracle {
	m, transposed := untransposed(m)
	var o *Oracle
	switch m := m.(type) {
	case *Oracle:
		o = m
	case *Dense[float32]:
		o = denseOracle(m)
	case *Dense[float64], mat.RawMatrixer:
		o = denseOracle(AsDense[float64](m))
	case *Sparse[float32]:
		o = sparseOracle(m)
	case *Sparse[float64]:
		o = sparseOracle(m)
	default:
		o = &Oracle{Entry: m.At}
		o.Rows, o.Cols = m.Dims()
	}
	return o.transposedIf(transposed)
}

func denseOracle[T kernels.Float](d *Dense[T]) *Oracle {
	o := &Oracle{Float32: IsFloat32(d)}
	o.Rows, o.Cols = d.Dims()
	data := d.lines.Data
	down, across := swapIf(d.byColumns, d.lines.Stride, 1)
	o.Entry = func(i, j int) float64 { return float64(data[i*down+j*across]) }
	o.Row, o.Col = swapIf(d.byColumns, func(dst []float64, line int) { convert(dst, d.lines.Row(line)) }, nil)
	return o
}

func sparseOracle[T kernels.Float](s *Sparse[T]) *Oracle {
	o := &Oracle{Entry: s.At, Float32: IsFloat32(s)}
	o.Rows, o.Cols = s.Dims()
	o.Row, o.Col = swapIf(s.byColumns, func(dst []float64, line int) {
		clear(dst)
		index, values := s.lines.Row(line)
		for e, at := range index {
			dst[at] = float64(values[e])
		}
	}, nil)
	return o
}
