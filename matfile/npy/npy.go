// Package npy reads and writes NumPy's .npy files, format versions 1 to 3.
//
// It reads booleans, integers and floats of 16 to 64 bits, in either byte order
// and in C or Fortran order. It never runs pickled code.
package npy

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/internal/memory"
)

// Magic is how every .npy file starts.
const Magic = "\x93NUMPY"

// ErrFormat reports a file that is damaged or holds no numbers.
var ErrFormat = fault.ErrFormat

const maxHeaderBytes = 1 << 16

// An Array is the content of a .npy file, still in the file's type.
// [Values] and [Array.Matrix] give its numbers.
type Array struct {
	Shape []int  // empty for a single value
	Type  string // in NumPy's notation, such as "<f8"
	Data  []byte // the entries as the file stores them

	fortran bool
	kind    byte // b, i, u or f; S or U for text
	size    int  // bytes in an entry
}

// Read reads one array from r, and nothing after it. Memory grows only as data
// arrives, whatever the header claims.
func Read(r io.Reader) (*Array, error) {
	a, size, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	if err := memory.Check(size, "an array of shape %v", a.Shape); err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(r, int64(size)))
	if err != nil {
		return nil, err
	}
	return a.fill(data, size)
}

// Parse is [Read] for a file in memory. The array shares the file's bytes.
func Parse(file []byte) (*Array, error) {
	r := bytes.NewReader(file)
	a, size, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	return a.fill(file[len(file)-r.Len():], size)
}

func (a *Array) fill(data []byte, size float64) (*Array, error) {
	if err := a.checkSize(size, int64(len(data))); err != nil {
		return nil, err
	}
	a.Data = data
	return a, nil
}

func (a *Array) checkSize(size float64, found int64) error {
	if size != float64(found) {
		return fault.Invalid("the header announces shape %v of type %s, which takes %.0f bytes, but %d follow it",
			a.Shape, a.Type, size, found)
	}
	return nil
}

// The header is a Python dictionary. Python 2 wrote sizes as "2L".
var (
	typeEntry  = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|\[)`)
	orderEntry = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeEntry = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\sL,]*)\)`)
	knownType  = regexp.MustCompile(`^[<>|=]?(b1|[iu][1248]|f[248]|[SU][1-9]\d{0,5})$`)
)

// readHeader returns an array without data, and the bytes that the data takes.
func readHeader(r io.Reader) (*Array, float64, error) {
	header, err := readHeaderText(r)
	if err != nil {
		return nil, 0, err
	}
	descr, order, shape := typeEntry.FindStringSubmatch(header), orderEntry.FindStringSubmatch(header), shapeEntry.FindStringSubmatch(header)
	if descr == nil || order == nil || shape == nil {
		return nil, 0, fault.Invalid("the .npy header is %.100q, want descr, fortran_order and shape", strings.TrimSpace(header))
	}
	a := &Array{Type: descr[1], fortran: order[1] == "True"}
	code := knownType.FindStringSubmatch(a.Type)
	if code == nil {
		return nil, 0, a.typeError()
	}
	a.kind = code[1][0]
	a.size, _ = strconv.Atoi(code[1][1:])
	if a.kind == 'U' {
		a.size *= 4
	}
	size := float64(a.size)
	for field := range strings.FieldsSeq(strings.ReplaceAll(shape[1], ",", " ")) {
		n, err := strconv.Atoi(strings.TrimSuffix(field, "L"))
		if size *= float64(n); err != nil || math.IsInf(size, 0) {
			return nil, 0, fault.Invalid("the header announces shape (%.100s), which no file can hold", shape[1])
		}
		a.Shape = append(a.Shape, n)
	}
	return a, size, nil
}

func readHeaderText(r io.Reader) (string, error) {
	var start [len(Magic) + 2]byte
	if n, _ := io.ReadFull(r, start[:]); n < len(start) || string(start[:len(Magic)]) != Magic {
		return "", fault.Invalid("it starts with %q, want %q as in a .npy file", start[:n], Magic)
	}
	version := start[len(Magic)]
	if version < 1 || version > 3 {
		return "", fault.Invalid(".npy format version is %d, want 1 to 3", version)
	}
	var length [4]byte // 2 bytes in version 1
	if _, err := io.ReadFull(r, length[:min(2*version, 4)]); err != nil {
		return "", fault.Invalid("the .npy header is cut short: %w", err)
	}
	n := binary.LittleEndian.Uint32(length[:])
	if n > maxHeaderBytes {
		return "", fault.Invalid("the .npy header takes %d bytes, want at most %d", n, maxHeaderBytes)
	}
	header := make([]byte, n)
	if _, err := io.ReadFull(r, header); err != nil {
		return "", fault.Invalid("the .npy header is cut short: %w", err)
	}
	return string(header), nil
}

func (a *Array) typeError() error {
	found := "records with named fields"
	if a.Type == "|O" {
		found = "Python objects"
	} else if a.Type != "" {
		found = "values of type " + strconv.Quote(a.Type)
	}
	return fault.Invalid("the array holds %s, want booleans, integers or real floats of at most 64 bits", found)
}

// IsText reports whether the entries are strings rather than numbers.
func (a *Array) IsText() bool { return slices.Contains([]byte("SU"), a.kind) }
