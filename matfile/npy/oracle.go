package npy

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/x448/float16"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/matrix"
)

// Oracle returns the entries of [Array.Matrix] for an array of 2 or 3
// dimensions. It converts each only when it is asked for, and shares a.Data.
// If prefetch is not nil, it sees the bytes of a whole row or column that are
// about to be read.
func (a *Array) Oracle(prefetch func([]byte)) (*matrix.Oracle, error) {
	if len(a.Shape) < 2 || len(a.Shape) > 3 || slices.Contains(a.Shape, 0) {
		return nil, fault.Invalid("the array has shape %v, want 2 or 3 dimensions, none of them empty", a.Shape)
	}
	if a.IsText() {
		return nil, a.typeError()
	}
	value, first, last := a.decoder(), a.Shape[0], a.Shape[len(a.Shape)-1]
	rest := len(a.Data) / a.size / first
	line := func(dst []float64, at int) {
		if prefetch != nil {
			prefetch(a.Data[at*len(dst)*a.size:][:len(dst)*a.size])
		}
		for e := range dst {
			dst[e] = value(at*len(dst) + e)
		}
	}
	o := &matrix.Oracle{Rows: first, Cols: rest, Float32: a.Precision() == 32}
	switch {
	case !a.fortran:
		o.Row, o.Entry = line, func(i, j int) float64 { return value(i*rest + j) }
	case len(a.Shape) == 2:
		o.Col, o.Entry = line, func(i, j int) float64 { return value(j*first + i) }
	default:
		o.Entry = func(i, pixel int) float64 { return value((pixel%last*a.Shape[1]+pixel/last)*first + i) }
	}
	if len(a.Shape) == 3 {
		o = matrix.AsOracle(o.T())
	}
	return o, nil
}

// decoder returns a function that gives the number at a position in the file's order.
func (a *Array) decoder() func(at int) float64 {
	data, size, kind := a.Data, a.size, a.kind
	big := a.Type[0] == '>' || a.Type[0] != '<' && nativeOrder == '>'
	unused := 64 - 8*size
	return func(at int) float64 {
		var word uint64
		switch entry := data[at*size:]; size {
		case 1:
			word = uint64(entry[0])
		case 2:
			word = uint64(binary.LittleEndian.Uint16(entry))
		case 4:
			word = uint64(binary.LittleEndian.Uint32(entry))
		default:
			word = binary.LittleEndian.Uint64(entry)
		}
		if big {
			word = bits.ReverseBytes64(word) >> unused
		}
		switch {
		case kind == 'i':
			return float64(int64(word<<unused) >> unused)
		case kind != 'f':
			return float64(word)
		case size == 8:
			return math.Float64frombits(word)
		case size == 4:
			return float64(math.Float32frombits(uint32(word)))
		}
		return float64(float16.Frombits(uint16(word)).Float32())
	}
}
