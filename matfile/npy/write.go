package npy

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// Write writes m as a dense 2-D array in C order: float32 if m stores float32,
// else float64. It holds only one row at a time.
func Write(w io.Writer, m mat.Matrix) error {
	if matrix.IsFloat32(m) {
		return writeRows[float32](w, m)
	}
	return writeRows[float64](w, m)
}

func writeRows[T kernels.Float](w io.Writer, m mat.Matrix) error {
	rows, cols := m.Dims()
	out := bufio.NewWriterSize(w, 1<<16) // keeps the first error for Flush
	out.Write(header(typeOf[T](), []int{rows, cols}))
	row := make([]T, cols)
	fill := func(i int) {
		for j := range row {
			row[j] = T(m.At(i, j))
		}
	}
	if _, ok := m.(mat.RawMatrixer); ok {
		lines, _ := matrix.AsDense[T](m).Lines()
		fill = func(i int) { row = lines.Row(i) }
	}
	for i := range rows {
		fill(i)
		if _, err := out.Write(bytesOf(row)); err != nil {
			return err
		}
	}
	return out.Flush()
}

// WriteValues writes an array of any shape. In values the last index runs fastest.
func WriteValues[T Number](w io.Writer, shape []int, values []T) error {
	n := 1
	for _, side := range shape {
		n *= max(side, 0)
	}
	if n != len(values) {
		return fmt.Errorf("%w: %d values for shape %v", matrix.ErrInvalid, len(values), shape)
	}
	return writeAll(w, header(typeOf[T](), shape), bytesOf(values))
}

// WriteText writes an array that is one byte string.
func WriteText(w io.Writer, text string) error {
	return writeAll(w, header(fmt.Sprintf("|S%d", len(text)), nil), []byte(text))
}

func writeAll(w io.Writer, header, data []byte) error {
	if _, err := w.Write(header); err != nil {
		return err
	}
	_, err := w.Write(data)
	return err
}

// typeOf names T as NumPy does, by the first letter of its Go name and its size.
func typeOf[T Number]() string {
	return fmt.Sprintf("%c%.1s%d", nativeOrder, fmt.Sprintf("%T", T(0)), unsafe.Sizeof(T(0)))
}

// header returns a version 1 header, padded so that the data is aligned to 64 bytes.
func header(descr string, shape []int) []byte {
	sides := ""
	for _, side := range shape {
		sides += fmt.Sprintf("%d, ", side)
	}
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", descr, sides)
	const fixed = len(Magic) + 4 + len("\n")
	text += strings.Repeat(" ", -(fixed+len(text))&63) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(Magic+"\x01\x00"), uint16(len(text))), text...)
}
