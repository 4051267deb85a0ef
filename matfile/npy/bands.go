package npy

import (
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/matrix"
)

// OpenBands returns the 2-D array in a file of the given size, and reads only
// its header. A band of an array in Fortran order takes a read for each column.
func OpenBands(r io.ReaderAt, size int64) (matrix.Bands, error) {
	file := io.NewSectionReader(r, 0, size)
	a, dataSize, err := readHeader(file)
	if err != nil {
		return nil, err
	}
	start, _ := file.Seek(0, io.SeekCurrent)
	switch {
	case a.IsText():
		return nil, a.typeError()
	case len(a.Shape) != 2 || slices.Contains(a.Shape, 0):
		return nil, fault.Invalid("the array has shape %v, want 2 dimensions, none of them empty, to read it in bands", a.Shape)
	}
	return &bands{*a, r, start}, a.checkSize(dataSize, size-start)
}

type bands struct {
	Array // without data
	r     io.ReaderAt
	start int64
}

func (b *bands) Dims() (rows, cols int) { return b.Shape[0], b.Shape[1] }
func (b *bands) Offsets() []int         { return nil }

func (b *bands) Band(lo, hi int, room *[]byte) (mat.Matrix, error) {
	rows, cols := b.Dims()
	band, size := b.Array, (hi-lo)*cols*b.size
	if cap(*room) < size {
		*room = memory.Make[byte](size)
	}
	band.Shape, band.Data = []int{hi - lo, cols}, (*room)[:size]
	runs, first := 1, int64(lo)*int64(cols)
	if b.fortran {
		runs, first = cols, int64(lo)
	}
	for run := range runs {
		part, at := band.Data[run*(size/runs):][:size/runs], b.start+(first+int64(run)*int64(rows))*int64(b.size)
		if n, err := b.r.ReadAt(part, at); n < len(part) {
			return nil, fmt.Errorf("reading at byte %d: %w", at, err)
		}
	}
	return band.Matrix(0)
}
