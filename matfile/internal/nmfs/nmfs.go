// Package nmfs reads and writes the .nmfs format: a sparse matrix in order of
// rows, of which any band can be read alone. docs/scale.md gives the layout.
package nmfs

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// Magic is how every file starts.
const Magic = "\x93NMFROWS"

const (
	version      = 1
	headerBytes  = 32
	blockEntries = 1 << 16
)

type header struct {
	Magic              [len(Magic)]byte
	Version, ValueSize uint32
	Rows, Cols         uint64
}

// A File is an open matrix. It is a [matrix.Bands].
type File struct {
	r       io.ReaderAt
	header  header
	offsets []int
}

// Open reads the header and the row offsets of a file of the given size.
func Open(r io.ReaderAt, size int64) (*File, error) {
	f := &File{r: r}
	h := &f.header
	if err := binary.Read(io.NewSectionReader(r, 0, size), binary.LittleEndian, h); err != nil || string(h.Magic[:]) != Magic {
		return nil, fault.Invalid("it does not start with the header of a .nmfs file")
	}
	switch {
	case h.Version != version:
		return nil, fault.Invalid(".nmfs format version is %d, want %d", h.Version, version)
	case h.ValueSize != 4 && h.ValueSize != 8 || min(h.Rows, h.Cols) < 1 || max(h.Rows, h.Cols) > matrix.MaxSparseSide:
		return nil, fault.Invalid("the header announces %d x %d values of %d bytes, want sides from 1 to %d, and 4 or 8", h.Rows, h.Cols, h.ValueSize, matrix.MaxSparseSide)
	}
	tail := 8 * (int64(h.Rows) + 1)
	body, entrySize := size-headerBytes-tail, 4+int64(h.ValueSize)
	if body < 0 || body%entrySize != 0 {
		return nil, errCut
	}
	if err := fault.CheckSparseSide(float64(h.Cols), float64(body/entrySize)); err != nil {
		return nil, err
	}
	if err := memory.Check(2*float64(tail), "the offsets of %d rows", h.Rows); err != nil {
		return nil, err
	}
	stored := make([]int64, h.Rows+1)
	if err := readAt(r, stored, size-tail); err != nil {
		return nil, err
	}
	f.offsets = make([]int, len(stored))
	for i, offset := range stored {
		f.offsets[i] = int(offset)
	}
	if f.offsets[0] != 0 || int64(f.offsets[h.Rows]) != body/entrySize || !slices.IsSorted(f.offsets) {
		return nil, errCut
	}
	return f, nil
}

var errCut = fault.Invalid("the row offsets do not match the size of the file: it is cut short or damaged")

func (f *File) Dims() (rows, cols int) { return int(f.header.Rows), int(f.header.Cols) }
func (f *File) Precision() int         { return 8 * int(f.header.ValueSize) }
func (f *File) Offsets() []int         { return f.offsets }

// Band reads rows lo to hi-1.
func (f *File) Band(lo, hi int, room *[]byte) (mat.Matrix, error) {
	if f.Precision() == 32 {
		return readBand[float32](f, lo, hi, room)
	}
	return readBand[float64](f, lo, hi, room)
}

func readBand[T kernels.Float](f *File, lo, hi int, room *[]byte) (mat.Matrix, error) {
	first, end, all := f.offsets[lo], f.offsets[hi], f.offsets[f.header.Rows]
	count, size := end-first, int(f.header.ValueSize)
	if err := memory.Check(float64(count)*float64(4+size), "a band with %d entries", count); err != nil {
		return nil, err
	}
	if needed := count*(4+size) + 8; cap(*room) < needed { // bands differ a little in size
		*room = memory.Make[byte](needed + min(needed/8, 1<<22))
	}
	start := unsafe.Pointer(unsafe.SliceData(*room))
	values, index := unsafe.Slice((*T)(start), count), unsafe.Slice((*int32)(unsafe.Add(start, count*size)), count)
	for at := first; at < end; {
		blockFirst := at / blockEntries * blockEntries
		blockEnd := min(blockFirst+blockEntries, all)
		to, block := min(end, blockEnd), headerBytes+int64(blockFirst)*int64(4+size)
		if err := readAt(f.r, index[at-first:to-first], block+int64(4*(at-blockFirst))); err != nil {
			return nil, err
		}
		if err := readAt(f.r, values[at-first:to-first], block+int64(4*(blockEnd-blockFirst)+size*(at-blockFirst))); err != nil {
			return nil, err
		}
		at = to
	}
	ptr := make([]int, hi-lo+1)
	for i := range ptr {
		ptr[i] = f.offsets[lo+i] - first
	}
	band, err := matrix.NewCSR(hi-lo, int(f.header.Cols), ptr, index, values)
	if err != nil {
		return nil, fault.Invalid("counting rows from %d: %w", lo, err)
	}
	return band, nil
}

type number interface {
	int32 | int64 | float32 | float64
}

func readAt[T number](r io.ReaderAt, x []T, offset int64) error {
	if n, err := r.ReadAt(bytesOf(x), offset); n < len(bytesOf(x)) {
		return fmt.Errorf("reading at byte %d: %w", offset, err)
	}
	swapIfBigEndian(x)
	return nil
}

func bytesOf[T number](x []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(x))), len(x)*int(unsafe.Sizeof(T(0))))
}

func swapIfBigEndian[T number](x []T) {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		for i := range x {
			slices.Reverse(bytesOf(x[i : i+1]))
		}
	}
}
