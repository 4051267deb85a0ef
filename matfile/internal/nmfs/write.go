package nmfs

import (
	"encoding/binary"
	"fmt"
	"io"
	"iter"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// Write writes a matrix that is in memory.
func Write(w io.Writer, m mat.Matrix) error {
	rows, cols := m.Dims()
	return WriteBands(w, rows, cols, matrix.IsFloat32(m), func(yield func(mat.Matrix, error) bool) { yield(m, nil) })
}

// WriteBands writes the matrix whose rows are those of the bands, in float32 if single is set.
func WriteBands(w io.Writer, rows, cols int, single bool, bands iter.Seq2[mat.Matrix, error]) error {
	if min(rows, cols) < 1 || max(rows, cols) > matrix.MaxSparseSide {
		return fmt.Errorf("%w: size is %d x %d, want sides from 1 to %d", matrix.ErrInvalid, rows, cols, matrix.MaxSparseSide)
	}
	h := header{[len(Magic)]byte([]byte(Magic)), version, 8, uint64(rows), uint64(cols)}
	if single {
		h.ValueSize = 4
		return write[float32](w, h, bands)
	}
	return write[float64](w, h, bands)
}

type writer[T kernels.Float] struct {
	io.Writer
	index   []int32 // of the block that is being filled
	values  []T
	offsets []int64
	err     error
}

func write[T kernels.Float](out io.Writer, h header, bands iter.Seq2[mat.Matrix, error]) error {
	w := &writer[T]{Writer: out, offsets: make([]int64, 1, h.Rows+1), err: binary.Write(out, binary.LittleEndian, h)}
	for band, err := range bands {
		if err != nil {
			return err
		}
		lines, err := byRows[T](band)
		if err != nil {
			return err
		}
		for i := range lines.Rows {
			w.addRow(lines.Row(i))
		}
		if w.err != nil {
			return w.err
		}
	}
	w.flush()
	put(w, w.offsets)
	return w.err
}

func byRows[T kernels.Float](m mat.Matrix) (kernels.CSR[T], error) {
	sparse, err := matrix.AsSparse[T](m)
	if err != nil {
		return kernels.CSR[T]{}, err
	}
	lines, byColumns := sparse.Lines()
	if !byColumns {
		return lines, nil
	}
	t := kernels.CSR[T]{Rows: lines.Cols, Cols: lines.Rows, Ptr: make([]int, lines.Cols+2), Index: make([]int32, sparse.NNZ()), Values: make([]T, sparse.NNZ())}
	for _, i := range lines.Index {
		t.Ptr[int(i)+2]++
	}
	for i := range t.Rows {
		t.Ptr[i+2] += t.Ptr[i+1]
	}
	sparse.DoNonZero(func(i, j int, v float64) {
		t.Index[t.Ptr[i+1]], t.Values[t.Ptr[i+1]] = int32(j), T(v)
		t.Ptr[i+1]++
	})
	return t, nil
}

func (w *writer[T]) addRow(index []int32, values []T) {
	w.offsets = append(w.offsets, w.offsets[len(w.offsets)-1]+int64(len(index)))
	for len(index) > 0 {
		n := min(len(index), blockEntries-len(w.index))
		w.index, w.values = append(w.index, index[:n]...), append(w.values, values[:n]...)
		if index, values = index[n:], values[n:]; len(w.index) == blockEntries {
			w.flush()
		}
	}
}

func (w *writer[T]) flush() {
	put(w, w.index)
	put(w, w.values)
	w.index, w.values = w.index[:0], w.values[:0]
}

// put writes x, which it may overwrite.
func put[T kernels.Float, N number](w *writer[T], x []N) {
	if swapIfBigEndian(x); w.err == nil {
		_, w.err = w.Write(bytesOf(x))
	}
}
