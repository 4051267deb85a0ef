package matfile

import (
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/atomicfile"
	"github.com/nmf/nmf/matfile/internal/mtx"
	"github.com/nmf/nmf/matfile/internal/nmfs"
	"github.com/nmf/nmf/matfile/internal/npz"
	"github.com/nmf/nmf/matfile/internal/table"
	"github.com/nmf/nmf/matfile/npy"
	"github.com/nmf/nmf/matrix"
)

// Names label the rows and columns of a matrix. Either may be nil.
type Names struct{ Rows, Cols []string }

// Write writes m in the format of the path's extension: .npy (dense), .npz,
// .mtx, .nmfs, .csv or .tsv, compressed if .gz follows. Only the last two keep names.
// The file appears whole or not at all, and replaces any that was there.
func Write(path string, m mat.Matrix, names Names) error {
	ext, compressed := extension(path)
	write := map[string]func(io.Writer, mat.Matrix) error{
		".npy": npy.Write, ".npz": npz.Write, ".mtx": mtx.Write, ".nmfs": nmfs.Write,
		".csv": func(w io.Writer, m mat.Matrix) error { return WriteTable(w, m, names, ',') },
		".tsv": func(w io.Writer, m mat.Matrix) error { return WriteTable(w, m, names, '\t') },
	}[ext]
	if write == nil {
		return fmt.Errorf("cannot write %s: %w: the extension is %q, want .npy, .npz, .mtx, .nmfs, .csv or .tsv", path, ErrFormat, ext)
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		if !compressed {
			return write(w, m)
		}
		z := gzip.NewWriter(w)
		if err := write(z, m); err != nil {
			return err
		}
		return z.Close()
	})
}

// WriteTable writes m as text with a separator such as ',' or '\t'. Numbers read
// back exactly. Names are in quotes, and one that a spreadsheet would take for
// a formula gets a leading apostrophe, which [Read] removes. If only the rows
// have names, the columns are numbered from 1.
func WriteTable(w io.Writer, m mat.Matrix, names Names, separator byte) error {
	rows, cols := m.Dims()
	if names.Rows != nil && len(names.Rows) != rows || names.Cols != nil && len(names.Cols) != cols {
		return fmt.Errorf("%w: %d row names and %d column names for %d x %d entries", matrix.ErrInvalid, len(names.Rows), len(names.Cols), rows, cols)
	}
	return table.Write(w, m, names.Rows, names.Cols, separator)
}
