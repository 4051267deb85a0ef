package matfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/internal/images"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/matfile/internal/gunzip"
	"github.com/nmf/nmf/matfile/internal/mtx"
	"github.com/nmf/nmf/matfile/internal/nmfs"
	"github.com/nmf/nmf/matfile/internal/npz"
	"github.com/nmf/nmf/matfile/internal/table"
	"github.com/nmf/nmf/matfile/internal/xlsx"
	"github.com/nmf/nmf/matfile/npy"
	"github.com/nmf/nmf/matrix"
)

// Read reads the matrix in a file, in a folder, or on standard input if path is
// "-". A .npy file that needs no conversion is mapped rather than copied, so it
// must not change until the result is closed.
func Read(path string, opts Options) (*File, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() && path != "-" {
		return readFolder(path, opts)
	}
	content, release, err := load(path)
	if err != nil {
		return nil, inFile(path, err)
	}
	f, err := Decode(content, path, opts)
	if err != nil || f.Format != "npy" {
		release()
	} else {
		f.unmap = release
	}
	return f, err
}

// Decode is [Read] for a file in memory, whose name serves for errors and as a
// hint of its format. The matrix of a .npy file may share content.
func Decode(content []byte, name string, opts Options) (*File, error) {
	d := decoder{Options: opts, File: &File{}}
	var err error
	if d.table, err = opts.forTable(); err != nil {
		return nil, err
	}
	if err = d.decode(content, name); err == nil {
		err = d.markMissing(opts.MissingCode)
	}
	if err != nil {
		return nil, inFile(name, err)
	}
	return d.File, nil
}

// inFile starts an error with the name of its file.
func inFile(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if path == "-" {
		path = "standard input"
	}
	return fmt.Errorf("%s: %w", path, err)
}

type decoder struct {
	Options
	*File
	table table.Options
}

// foreignFormats are those that users bring and that would pass for garbled text.
var foreignFormats = map[string]string{
	"\xd0\xcf\x11\xe0": "an old or encrypted Excel workbook", "\x89HDF": "an HDF5 file", "MATLAB ": "a MATLAB file",
	"PAR1\x15": "a Parquet file", "%PDF": "a PDF document", "RDX3\n": "an R data file", "X\n\x00\x00": "an R data file",
	"BZh9": "compressed with bzip2", "\xfd7zXZ": "compressed with xz", "\x28\xb5\x2f\xfd": "compressed with Zstandard",
}

func (d *decoder) decode(content []byte, name string) (err error) {
	raw, maxBytes := stream(content)
	r := bufio.NewReader(raw)
	head, _ := r.Peek(256) // an error comes again
	start := string(head)
	text := strings.TrimPrefix(start, "\uFEFF")
	ext, _ := extension(name)
	if strings.HasPrefix(strings.ToLower(strings.TrimLeft(text, " \t\r\n%")), mtx.Banner[2:]) || ext == ".mtx" {
		r.Discard(len(start) - len(text))
		return d.matrixMarket(r, maxBytes)
	}
	for signature, what := range foreignFormats {
		if strings.HasPrefix(start, signature) && strings.ContainsFunc(start, func(r rune) bool { return r < '\t' || r == '\uFFFD' }) {
			return fault.Invalid("it is %s, which cannot be read: save it as .csv, .xlsx, .npy or .mtx", what)
		}
	}
	if content, err = inflate(content); err != nil {
		return err
	}
	switch {
	case strings.HasPrefix(start, npy.Magic) || ext == ".npy" && !strings.HasPrefix(start, "PK"):
		a, err := npy.Parse(content)
		if err != nil {
			return err
		}
		if d.staysOnDisk(a) {
			return d.oracle(a, content)
		}
		return d.array(a, "npy")
	case strings.HasPrefix(start, nmfs.Magic) || ext == ".nmfs":
		return d.rowBlocks(content)
	case strings.HasPrefix(start, "PK\x03\x04") || ext == ".npz":
		return d.archive(content)
	case images.HasExtension(ext) || strings.HasPrefix(start, "\x89PNG") || strings.HasPrefix(start, "\xff\xd8\xff"):
		return d.image(content)
	}
	t, err := table.Read(content, d.table)
	if err != nil {
		return err
	}
	return d.setTable(t, "table")
}

func (d *decoder) matrixMarket(r io.Reader, maxBytes float64) (err error) {
	d.Format = "mtx"
	switch d.Matrix, err = mtx.Read(r, maxBytes); {
	case err != nil || d.Precision != 32:
	case matrix.IsSparse(d.Matrix):
		d.Matrix, err = matrix.AsSparse[float32](d.Matrix)
	default:
		d.Matrix = matrix.AsDense[float32](d.Matrix)
	}
	return err
}

func (d *decoder) array(a *npy.Array, format string) (err error) {
	if len(a.Shape) == 3 {
		d.ImageHeight, d.ImageWidth = a.Shape[1], a.Shape[2]
	}
	d.Format = format
	d.Matrix, err = a.Matrix(d.Precision)
	return err
}

// archive reads the two formats that are zip files.
func (d *decoder) archive(content []byte) error {
	z, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return fault.Invalid("the archive is damaged or cut short: %w", err)
	}
	size := 0.0
	for _, member := range z.File {
		size += float64(member.UncompressedSize64)
	}
	if size > gunzip.MaxRatio*float64(len(content)) {
		return fault.Invalid("the archive announces %.0f bytes, more than its %d can hold", size, len(content))
	}
	if err := gunzip.CheckRatio(float64(len(content)), size); err != nil {
		return fault.Invalid("%w", err)
	}
	if slices.ContainsFunc(z.File, func(f *zip.File) bool { return f.Name == "[Content_Types].xml" }) {
		if err := memory.Check(8*size, "a workbook of %s", memory.Size(size)); err != nil { // parsed XML is bulky
			return err
		}
		t, err := xlsx.Read(content, d.Sheet, d.table)
		if err != nil {
			return err
		}
		return d.setTable(t, "xlsx")
	}
	arrays := npz.Open(z)
	if len(arrays) == 0 {
		return fault.Invalid("the archive is neither .npz nor .xlsx: unpack it, or save it as one of those")
	}
	if arrays.IsSparse() && d.Array == "" {
		d.Format = "npz"
		d.Matrix, err = arrays.Sparse(d.Precision)
		return err
	}
	a, name, err := arrays.Dense(d.Array)
	if err != nil {
		return err
	}
	if len(arrays) > 1 {
		d.note("array %q read, one of %d", name, len(arrays))
	}
	return d.array(a, "npz")
}

func (d *decoder) image(content []byte) error {
	picture, err := images.Decode(content)
	if err != nil {
		return err
	}
	d.Format = "image"
	return d.setDense(picture.Bounds().Dy(), picture.Bounds().Dx(), images.AppendGrey[float64](nil, picture))
}

func (d *decoder) setTable(t *table.Table, format string) error {
	d.Format, d.RowNames, d.ColNames, d.Notes = format, t.RowNames, t.ColNames, t.Notes
	return d.setDense(t.Rows, t.Cols, t.Values)
}

func (d *decoder) setDense(rows, cols int, values []float64) (err error) {
	if d.Matrix, err = matrix.RowMajor(rows, cols, values); err == nil && d.Precision == 32 {
		d.Matrix = matrix.AsDense[float32](d.Matrix)
	}
	return err
}
