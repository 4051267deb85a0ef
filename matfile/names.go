package matfile

import (
	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/matfile/internal/table"
)

// ReadNames reads a file with one name on each line, or a table, of which it
// takes the first column that is not all numbers. A heading comes back as the
// first name. The file may be compressed with gzip.
func ReadNames(path string) ([]string, error) { return readNames(path, -1) }

// NameRows sets RowNames from a file that [ReadNames] reads. The file has a name
// for each row, after a heading or not.
func (f *File) NameRows(path string) (err error) {
	rows, _ := f.Matrix.Dims()
	f.RowNames, err = f.namesFor(path, -1, rows, "rows")
	return err
}

// NameCols is [File.NameRows] for the columns.
func (f *File) NameCols(path string) (err error) {
	_, cols := f.Matrix.Dims()
	f.ColNames, err = f.namesFor(path, -1, cols, "columns")
	return err
}

func (f *File) namesFor(path string, column, count int, what string) ([]string, error) {
	names, err := readNames(path, column)
	switch {
	case err != nil || len(names) == count:
		return names, err
	case len(names) == count+1:
		f.note("%s: %q taken for a heading, since %d names follow it", path, names[0], count)
		return names[1:], nil
	}
	return nil, inFile(path, fault.Invalid("it holds %d names, want one for each of the %d %s", len(names), count, what))
}

func readNames(path string, column int) ([]string, error) {
	content, release, err := load(path)
	if err != nil {
		return nil, inFile(path, err)
	}
	defer release()
	separators := "\t"
	if ext, _ := extension(path); ext == ".csv" {
		separators = "\t;,"
	}
	var names []string
	if content, err = inflate(content); err == nil {
		names, err = table.ReadNames(content, separators, column)
	}
	if err != nil {
		return nil, inFile(path, err)
	}
	return names, nil
}
