package npy

import (
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"

	"github.com/x448/float16"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// Number is a type that an array's entries can be read into or written from.
type Number interface {
	float32 | float64 | int | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// Precision returns 32 for an array of float16 or float32, and 64 for any other.
func (a *Array) Precision() int {
	if a.kind == 'f' && a.size < 8 {
		return 32
	}
	return 64
}

// Matrix returns the array as a *matrix.Dense of the given precision: 32, 64,
// or 0 for [Array.Precision]. A vector gives one column. A 3-D array is a stack
// of images and gives one column for each, with its pixels in row-major order.
// The matrix shares a.Data if that needs no conversion.
func (a *Array) Matrix(precision int) (mat.Matrix, error) {
	if len(a.Shape) < 1 || len(a.Shape) > 3 || slices.Contains(a.Shape, 0) {
		return nil, fault.Invalid("the array has shape %v, want 1 to 3 dimensions, none of them empty", a.Shape)
	}
	if precision == 0 {
		precision = a.Precision()
	}
	switch precision {
	case 32:
		return asMatrix[float32](a)
	case 64:
		return asMatrix[float64](a)
	}
	return nil, fmt.Errorf("precision is %d, want 32 or 64", precision)
}

func asMatrix[T kernels.Float](a *Array) (mat.Matrix, error) {
	read := stored[T]
	if len(a.Shape) == 3 {
		read = Values[T]
	}
	values, err := read(a)
	if err != nil {
		return nil, err
	}
	first, rest := a.Shape[0], len(values)/a.Shape[0]
	switch {
	case len(a.Shape) == 3:
		return matrix.ColMajor(rest, first, values)
	case a.fortran:
		return matrix.ColMajor(first, rest, values)
	}
	return matrix.RowMajor(first, rest, values)
}

// Values returns the entries as T, with the last index running fastest. They
// share a.Data if that needs no conversion.
func Values[T Number](a *Array) ([]T, error) {
	values, err := stored[T](a)
	if err != nil || !a.fortran || len(a.Shape) < 2 {
		return values, err
	}
	if err := memory.Check(2*float64(len(bytesOf(values))), "reordering an array of shape %v", a.Shape); err != nil {
		return nil, err
	}
	reordered := make([]T, len(values))
	for from, v := range values {
		to := 0
		for _, n := range a.Shape {
			to, from = to*n+from%n, from/n
		}
		reordered[to] = v
	}
	return reordered, nil
}

// stored returns the entries as T in the order of the file.
func stored[T Number](a *Array) ([]T, error) {
	switch fmt.Sprintf("%c%d", a.kind, a.size) {
	case "b1", "u1":
		return convert[uint8, T](a, nil)
	case "u2":
		return convert[uint16, T](a, nil)
	case "u4":
		return convert[uint32, T](a, nil)
	case "u8":
		return convert[uint64, T](a, nil)
	case "i1":
		return convert[int8, T](a, nil)
	case "i2":
		return convert[int16, T](a, nil)
	case "i4":
		return convert[int32, T](a, nil)
	case "i8":
		return convert[int64, T](a, nil)
	case "f2":
		return convert(a, func(bits uint16) T { return T(float16.Frombits(bits).Float32()) })
	case "f4":
		return convert[float32, T](a, nil)
	case "f8":
		return convert[float64, T](a, nil)
	}
	return nil, a.typeError()
}

var nativeOrder = func() byte {
	if binary.NativeEndian.Uint16([]byte{1, 0}) == 1 {
		return '<'
	}
	return '>'
}()

// convert turns entries stored as S into T, through decode if that is not nil.
func convert[S, T Number](a *Array, decode func(S) T) ([]T, error) {
	n := len(a.Data) / a.size
	start := unsafe.Pointer(unsafe.SliceData(a.Data))
	swapped := (a.Type[0] == '<' || a.Type[0] == '>') && a.Type[0] != nativeOrder
	inPlace := !swapped && uintptr(start)%uintptr(a.size) == 0
	if _, same := any(S(0)).(T); same && inPlace && decode == nil {
		return unsafe.Slice((*T)(start), n), nil
	}
	if err := memory.Check(float64(n)*float64(unsafe.Sizeof(T(0))), "an array of shape %v as %T", a.Shape, T(0)); err != nil {
		return nil, err
	}
	const chunkEntries = 1 << 18 // a large page of float64
	values := memory.Make[T](n)
	pool := parallel.NewPool(0)
	defer pool.Close()
	pool.Run((n+chunkEntries-1)/chunkEntries, func(_, chunk int) {
		out := values[chunk*chunkEntries : min(n, (chunk+1)*chunkEntries)]
		data := a.Data[chunk*chunkEntries*a.size:][:len(out)*a.size]
		if !inPlace {
			aligned := bytesOf(make([]S, len(out)))
			copy(aligned, data)
			for at := 0; swapped && at < len(aligned); at += a.size {
				slices.Reverse(aligned[at : at+a.size])
			}
			data = aligned
		}
		widen(out, unsafe.Slice((*S)(unsafe.Pointer(&data[0])), len(out)), decode)
	})
	return values, nil
}

func widen[S, T Number](out []T, in []S, decode func(S) T) {
	out = out[:len(in)]
	if decode != nil {
		for i, v := range in {
			out[i] = decode(v)
		}
		return
	}
	for i, v := range in {
		out[i] = T(v)
	}
}

func bytesOf[T Number](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0))))
}
