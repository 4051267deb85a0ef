// Package matfile reads and writes matrices in the files that people have them
// in: NumPy's .npy and .npz, SciPy's sparse .npz, Matrix Market, delimited text,
// Excel workbooks, 10x Genomics folders, and images or folders of them. Any file
// may be compressed with gzip.
//
// A file's content tells its format. Where a file can be read in more than one
// way, the error wraps [ErrAmbiguous] and names the flag of the nmf command that
// settles it; [Options] has a field for each. Values are read as they are,
// negative or not, and missing values become NaN.
package matfile

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/enum"
	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/matfile/internal/table"
)

var (
	// ErrFormat reports a file that is damaged or holds no matrix.
	ErrFormat = fault.ErrFormat
	// ErrAmbiguous reports a file that needs one of the [Options] to be read.
	ErrAmbiguous = fault.ErrAmbiguous
	// ErrTooLarge reports a matrix that cannot fit in memory.
	ErrTooLarge = memory.ErrTooLarge
)

// A File is a matrix that was read, with what the file said about it.
type File struct {
	// Matrix is a *matrix.Dense or *matrix.Sparse of float32 or float64, but
	// see Options.Lazy. It may be a read-only mapping of the file, valid until Close.
	Matrix mat.Matrix
	// RowNames and ColNames are nil if the file has none.
	RowNames, ColNames []string
	// ImageHeight and ImageWidth are set if each column is an image, with its
	// pixels in row-major order.
	ImageHeight, ImageWidth int
	// Format is npy, npz, mtx, nmfs, table, xlsx, 10x, image or images.
	Format string
	// Notes tell the user what was skipped or inferred.
	Notes []string

	unmap func() error
}

// Close releases the file. The matrix must not be used afterwards.
func (f *File) Close() error {
	unmap := f.unmap
	if f.unmap = nil; unmap == nil {
		return nil
	}
	return unmap()
}

func (f *File) note(format string, args ...any) {
	f.Notes = append(f.Notes, fmt.Sprintf(format, args...))
}

// A Choice answers a question about a table, or leaves it to the file.
type Choice int

// The choices.
const (
	Auto = Choice(table.Auto)
	Yes  = Choice(table.Yes)
	No   = Choice(table.No)
)

var choiceNames = enum.Names[Choice]{Auto: "auto", Yes: "yes", No: "no"}

func (c Choice) String() string                   { return choiceNames.String(c) }
func (c Choice) MarshalText() ([]byte, error)     { return []byte(c.String()), nil }
func (c *Choice) UnmarshalText(text []byte) error { return choiceNames.Parse(c, text) }

// Options settle what a file leaves open. The zero value leaves all to the file.
type Options struct {
	// Precision is 32 or 64. By default it is 32 for a file of float32 or
	// float16, and 64 for any other.
	Precision int
	// Header tells whether a table has a row of column names (--header).
	Header Choice
	// Index tells whether its first column holds row names (--index).
	Index Choice
	// Separator is one character, "tab", or "space" for any run of spaces and
	// tabs (--separator).
	Separator string
	// Decimal is the decimal mark, "." or "," (--decimal).
	Decimal string
	// Sheet is the name of a workbook's sheet, or its number from 1 (--sheet).
	Sheet string
	// Array is the name of an array in a .npz archive (--array).
	Array string
	// MissingCode is a number, such as -999, or a text in a table, that stands
	// for a missing value (--missing-code).
	MissingCode string
	// Lazy gives a .npy file of more than 2²² entries as a *matrix.Oracle, which
	// reads and converts only the entries that are asked for, whatever
	// Precision is. MissingCode overrides it.
	Lazy bool
}

// forTable checks all the options and returns those of the table reader.
func (o Options) forTable() (table.Options, error) {
	t := table.Options{Header: table.Choice(o.Header), Index: table.Choice(o.Index), MissingCode: o.MissingCode}
	if o.Precision != 0 && o.Precision != 32 && o.Precision != 64 {
		return t, fmt.Errorf("precision is %d, want 32 or 64", o.Precision)
	}
	if !choiceNames.Has(o.Header) || !choiceNames.Has(o.Index) {
		return t, fmt.Errorf("header is %d and index is %d, want Auto, Yes or No", o.Header, o.Index)
	}
	var known bool
	t.Separator, known = map[string]byte{"": 0, "tab": '\t', `\t`: '\t', "space": ' ', "comma": ',', "semicolon": ';'}[o.Separator]
	if !known {
		if len(o.Separator) != 1 || !strings.Contains(",;\t |:/!#$&*=@^_~\\", o.Separator) {
			return t, fmt.Errorf(`separator is %q, want "tab", "space", or a sign such as "," ";" or "|"`, o.Separator)
		}
		t.Separator = o.Separator[0]
	}
	if t.Decimal, known = map[string]byte{"": 0, ".": '.', ",": ','}[o.Decimal]; !known {
		return t, fmt.Errorf(`decimal mark is %q, want "." or ","`, o.Decimal)
	}
	return t, nil
}
