package matfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/atomicfile"
	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/matfile/internal/gunzip"
	"github.com/nmf/nmf/matfile/internal/mtx"
	"github.com/nmf/nmf/matfile/internal/nmfs"
	"github.com/nmf/nmf/matfile/npy"
	"github.com/nmf/nmf/matrix"
)

// A BandFile is an open file whose matrix is read a band of rows at a time.
type BandFile struct {
	matrix.Bands
	// Format is npy or nmfs.
	Format string

	file *os.File
}

// OpenBands opens a 2-D .npy file or a .nmfs file. Neither may be compressed.
func OpenBands(path string) (*BandFile, error) {
	file, size, head, err := open(path)
	if err != nil {
		return nil, err
	}
	f := &BandFile{file: file}
	switch {
	case strings.HasPrefix(head, npy.Magic):
		f.Format = "npy"
		f.Bands, err = npy.OpenBands(file, size)
	case strings.HasPrefix(head, nmfs.Magic):
		f.Format = "nmfs"
		f.Bands, err = nmfs.Open(file, size)
	default:
		err = fault.Invalid("only an uncompressed .npy or .nmfs file can be read in bands of rows: write one with 'nmf convert'")
	}
	if err != nil {
		file.Close()
		return nil, inFile(path, err)
	}
	return f, nil
}

// open also returns the size of a file and its first bytes, if it is a regular one.
func open(path string) (file *os.File, size int64, head string, err error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = fault.Invalid("it is not a regular file, so it cannot be read in bands of rows")
	}
	if err == nil {
		file, err = os.Open(path)
	}
	if err != nil {
		return nil, 0, "", inFile(path, err)
	}
	var start [16]byte
	n, _ := file.ReadAt(start[:], 0) // an error comes again
	return file, info.Size(), string(start[:n]), nil
}

// Band reads rows lo to hi-1, as [matrix.Bands] describes.
func (f *BandFile) Band(lo, hi int, room *[]byte) (mat.Matrix, error) {
	band, err := f.Bands.Band(lo, hi, room)
	if err != nil {
		return nil, inFile(f.file.Name(), err)
	}
	return band, nil
}

// Close closes the file.
func (f *BandFile) Close() error { return f.file.Close() }

// rowBlocks reads a whole .nmfs file.
func (d *decoder) rowBlocks(content []byte) error {
	f, err := nmfs.Open(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return err
	}
	rows, _ := f.Dims()
	d.Format = "nmfs"
	switch d.Matrix, err = f.Band(0, rows, new([]byte)); {
	case err != nil:
	case d.Precision == 32:
		d.Matrix, err = matrix.AsSparse[float32](d.Matrix)
	case d.Precision == 64:
		d.Matrix, err = matrix.AsSparse[float64](d.Matrix)
	}
	return err
}

// convertEntries is the size of the bands that [ConvertInBands] holds.
const convertEntries = 1 << 19

// ConvertInBands writes the matrix in the file src to the .nmfs file dst, without
// holding it in memory. The precision is as in [Options].
//
// src is a 2-D .npy or a .nmfs file, or Matrix Market coordinates in any order
// with a name that ends in .mtx or .mtx.gz. Those take a scratch file beside dst
// of 16 bytes for each entry. For any other file it returns [errors.ErrUnsupported].
func ConvertInBands(dst, src string, precision int) error {
	if _, err := (Options{Precision: precision}).forTable(); err != nil {
		return err
	}
	if ext, _ := extension(src); ext == ".mtx" {
		return convertCoordinates(dst, src, precision == 32)
	}
	f, err := OpenBands(src)
	if err != nil {
		return errors.Join(errors.ErrUnsupported, err)
	}
	defer f.Close()
	rows, cols := f.Dims()
	step := max(1, convertEntries/cols)
	if offsets := f.Offsets(); offsets != nil {
		step = max(1, convertEntries/(1+offsets[rows]/rows))
	}
	return atomicfile.Write(dst, func(w io.Writer) error {
		return nmfs.WriteBands(w, rows, cols, precision == 32 || precision == 0 && f.Precision() == 32, func(yield func(mat.Matrix, error) bool) {
			var room []byte
			for lo := 0; lo < rows && yield(f.Band(lo, min(lo+step, rows), &room)); {
				lo += step
			}
		})
	})
}

func convertCoordinates(dst, src string, single bool) error {
	file, size, head, err := open(src)
	if err != nil {
		return errors.Join(errors.ErrUnsupported, err)
	}
	defer file.Close()
	compressed := isGzip([]byte(head))
	sorter := &mtx.Sorter{MaxBytes: float64(size), BandEntries: convertEntries, Open: func() (io.Reader, error) {
		text := io.NewSectionReader(file, 0, size)
		if compressed {
			return gzip.NewReader(bufio.NewReaderSize(text, 1<<16))
		}
		return text, nil
	}}
	if compressed {
		sorter.MaxBytes *= gunzip.MaxRatio
	}
	rows, cols, coordinate, err := sorter.Header()
	if err != nil || !coordinate {
		return errors.Join(errors.ErrUnsupported, err)
	}
	return atomicfile.Write(dst, func(w io.Writer) (err error) {
		if sorter.Scratch, err = os.CreateTemp(filepath.Dir(dst), ".partial-"); err != nil {
			return err
		}
		if os.Remove(sorter.Scratch.Name()) != nil { // not every system lets an open file go
			defer os.Remove(sorter.Scratch.Name())
		}
		defer sorter.Scratch.Close()
		if err = nmfs.WriteBands(w, rows, cols, single, sorter.Bands()); errors.Is(err, ErrFormat) {
			return inFile(src, err)
		}
		return err
	})
}
