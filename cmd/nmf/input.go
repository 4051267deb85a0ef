package main

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/report"
	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/matrix"
	"github.com/nmf/nmf/prepare"
)

// inputFlags say how to read V.
type inputFlags struct {
	Transpose bool   `help:"The samples are the file's rows."`
	RowNames  string `placeholder:"FILE" help:"Names of the file's rows, one on each line."`
	ColNames  string `placeholder:"FILE" help:"Names of the file's columns, one on each line."`
	tableFlags
	ImageShape imageShape `placeholder:"HxW" help:"Each sample is a picture of this height and width, row by row."`
	Precision  int        `placeholder:"32|64" help:"Bits to compute with. Default: 32 for float32 and float16 files, else 64."`

	lazy bool // leaves a large .npy on disk, as an oracle
}

// tableFlags settle what a file leaves open.
type tableFlags struct {
	Header      matfile.Choice `placeholder:"yes|no" help:"Whether a table has a row of column names."`
	Index       matfile.Choice `placeholder:"yes|no" help:"Whether a table's first column holds row names."`
	Separator   string         `placeholder:"CHAR" help:"What separates fields: one character, tab or space."`
	Decimal     string         `placeholder:".|," help:"The decimal mark."`
	Sheet       string         `placeholder:"NAME" help:"The sheet of a workbook, by name or by number from 1."`
	Array       string         `placeholder:"NAME" help:"The array of a .npz archive."`
	MissingCode string         `placeholder:"TEXT" help:"What stands for a missing value, such as -999."`
}

type imageShape struct{ height, width int }

func (s *imageShape) UnmarshalText(text []byte) error {
	if _, err := fmt.Sscanf(string(text)+"\n", "%dx%d\n", &s.height, &s.width); err != nil || s.height < 1 || s.width < 1 {
		return fmt.Errorf("found %q, want a height and a width such as 112x92", text)
	}
	return nil
}

// An input is V, the right way round, with the files that it and its
// companions came from.
type input struct {
	path              string
	v                 mat.Matrix
	features, samples []string
	imageShape        []int
	recipe            *prepare.Recipe // what made v of the file, if anything

	flags *inputFlags
	files []*matfile.File
}

// close releases every matrix that came through in.
func (in *input) close() {
	for _, f := range in.files {
		f.Close()
	}
}

// read reads V and prints what was understood. The caller closes the result.
func (f *inputFlags) read(c *console, path string) (*input, error) {
	file, err := matfile.Read(path, f.fileOptions())
	if err != nil {
		return nil, err
	}
	if path == "-" {
		path = "standard input"
	}
	in := &input{path: path, flags: f, files: []*matfile.File{file}}
	if err := in.take(file); err != nil {
		in.close()
		return nil, err
	}
	in.describe(c, file)
	return in, nil
}

func (f *inputFlags) fileOptions() matfile.Options {
	opts := f.tableOptions()
	opts.Precision, opts.Lazy = f.Precision, f.lazy
	return opts
}

func (f *tableFlags) tableOptions() matfile.Options {
	return matfile.Options{
		Header: f.Header, Index: f.Index, Separator: f.Separator,
		Decimal: f.Decimal, Sheet: f.Sheet, Array: f.Array, MissingCode: f.MissingCode,
	}
}

func (in *input) take(file *matfile.File) (err error) {
	f := in.flags
	if f.RowNames != "" {
		err = file.NameRows(f.RowNames)
	}
	if f.ColNames != "" && err == nil {
		err = file.NameCols(f.ColNames)
	}
	if err != nil {
		return err
	}
	in.v, in.features, in.samples = oriented(file, f.Transpose)
	rows, _ := in.v.Dims()
	switch s := f.ImageShape; {
	case s.height > 0 && (rows%s.height != 0 || rows/s.height != s.width):
		return fmt.Errorf("%w: --image-shape is %dx%d, want one that makes the %d rows of V", nmf.ErrShape, s.height, s.width, rows)
	case s.height > 0:
		in.imageShape = []int{s.height, s.width}
	case file.ImageHeight > 0 && !f.Transpose:
		in.imageShape = []int{file.ImageHeight, file.ImageWidth}
	}
	return nil
}

func oriented(file *matfile.File, transpose bool) (m mat.Matrix, rows, cols []string) {
	if transpose {
		return file.Matrix.T(), file.ColNames, file.RowNames
	}
	return file.Matrix, file.RowNames, file.ColNames
}

func (in *input) describe(c *console, file *matfile.File) {
	rows, cols := in.v.Dims()
	about := file.Format
	if sparse, ok := in.v.(interface{ NNZ() int }); ok {
		about += ", sparse with " + report.Count(sparse.NNZ(), "value")
	}
	if matrix.IsFloat32(in.v) {
		about += ", float32"
	}
	if in.imageShape != nil {
		about += fmt.Sprintf(", pictures of %d x %d", in.imageShape[0], in.imageShape[1])
	}
	if in.flags.Transpose {
		about += ", transposed"
	}
	c.say("Read %s: %d x %d (%s)", in.path, rows, cols, about)
	for i, names := range [][]string{in.features, in.samples} {
		list := someOf(names)
		if names == nil {
			list = "no names"
		}
		c.say("  %-18s %s", [...]string{"rows (features):", "columns (samples):"}[i], list)
	}
	for _, note := range file.Notes {
		c.say("  note: %s", note)
	}
}

// label gives a model of in.v the names, the image shape and the preparation.
func (in *input) label(m *nmf.Model) *nmf.Model {
	m.Features, m.Samples, m.ImageShape, m.Preparation = in.features, in.samples, in.imageShape, in.recipe
	return m
}

// inherit takes from a model the names and the image shape that in lacks, along
// the axes that they share.
func (in *input) inherit(m *nmf.Model, shared layout) {
	if shared.features && in.features == nil {
		in.features = m.Features
	}
	if shared.features && in.imageShape == nil {
		in.imageShape = m.ImageShape
	}
	if shared.samples && in.samples == nil {
		in.samples = m.Samples
	}
}
