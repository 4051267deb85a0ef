package coherency

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/matfile"
)

// A Recording holds the rotor speeds of a disturbance.
type Recording struct {
	// Speeds has a row for each instant and a column for each generator.
	Speeds *mat.Dense
	// Names has one for each generator.
	Names []string
	// Time has one for each instant. It is nil if the file has none, or dates.
	Time []float64
	// Notes tell the user what was skipped or inferred.
	Notes []string
}

// Read reads a table with a column of times and a named column for each
// generator, from any file that [matfile.Read] takes. opts.Index tells whether
// the first column holds the times; by default its name or its values tell.
func Read(path string, opts matfile.Options) (*Recording, error) {
	var content []byte
	var err error
	if path == "-" {
		content, err = io.ReadAll(os.Stdin)
	} else {
		content, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, err
	}
	return Decode(content, path, opts)
}

// Decode is [Read] for a file in memory, whose name serves for errors and as a
// hint of its format.
func Decode(content []byte, name string, opts matfile.Options) (*Recording, error) {
	f, err := decodeTable(content, name, opts)
	if err != nil {
		return nil, err
	}
	r, err := newRecording(f, opts.Index)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return r, nil
}

// decodeTable expects a header, even of bus numbers, and times that are values.
// It gives up the first for a file that starts with data, and the second for dates.
func decodeTable(content []byte, name string, opts matfile.Options) (*matfile.File, error) {
	guess := opts
	if guess.Index = matfile.No; opts.Header == matfile.Auto {
		guess.Header = matfile.Yes
	}
	f, err := matfile.Decode(content, name, guess)
	if err != nil && opts.Index != matfile.No {
		guess.Index = matfile.Yes
		if dated, datedErr := matfile.Decode(content, name, guess); datedErr == nil && isDate(dated.RowNames) {
			f, err = dated, nil
		}
	}
	if err == nil && opts.Header == matfile.Auto && len(f.ColNames) > 0 && isValue(f.ColNames[0]) && (f.RowNames == nil || repeatsOrHasFractions(f.ColNames)) {
		guess.Header = matfile.No
		return matfile.Decode(content, name, guess)
	}
	return f, err
}

func isValue(text string) bool {
	_, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return err == nil
}

func isDate(names []string) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !strings.Contains(name, ":") })
}

func repeatsOrHasFractions(names []string) bool {
	return strings.ContainsAny(strings.Join(names, ""), ".,") || len(slices.Compact(slices.Clone(names))) < len(names)
}

func newRecording(f *matfile.File, timeIsFirst matfile.Choice) (*Recording, error) {
	rows, cols := f.Matrix.Dims()
	if rows < 2 || cols < 2 || f.Format == "image" {
		return nil, fmt.Errorf("%w: it holds %d x %d numbers (%s), want a table with a row for each instant and a column for each generator", matfile.ErrFormat, rows, cols, f.Format)
	}
	r := &Recording{Notes: f.Notes}
	time, err := findTime(f, timeIsFirst)
	if err != nil {
		return nil, err
	}
	var kept []int
	for j := range cols {
		name := strconv.Itoa(len(kept) + 1)
		if f.ColNames != nil {
			name = f.ColNames[j]
		}
		switch {
		case j == time:
			r.Time = mat.Col(nil, j, f.Matrix)
		case j <= time+1 && countsRows(mat.Col(nil, j, f.Matrix)):
			r.Notes = append(r.Notes, fmt.Sprintf("column %d skipped: it counts the rows", j+1))
		default:
			kept, r.Names = append(kept, j), append(r.Names, name)
		}
	}
	if len(kept) < 2 {
		return nil, fmt.Errorf("%w: it holds %d generators besides the time, want at least 2", matfile.ErrFormat, len(kept))
	}
	r.Speeds = mat.NewDense(rows, len(kept), nil)
	for i := range rows {
		for k, j := range kept {
			speed := f.Matrix.At(i, j)
			if math.IsNaN(speed) || math.IsInf(speed, 0) {
				return nil, fmt.Errorf("%w: generator %.40q has no speed in row %d of the data: fill the gap, or remove the row or the generator", matfile.ErrFormat, r.Names[k], i+1)
			}
			r.Speeds.Set(i, k, speed)
		}
	}
	if slices.ContainsFunc(r.Time, func(t float64) bool { return t-t != 0 }) {
		r.Time = nil
	}
	return r, nil
}

var errNoTime = errors.New("no column is named time, and the first does not rise: pass --index=yes if it holds the times, or --index=no if there are none")

// findTime returns the column of times, or -1 if there is none among the numbers.
func findTime(f *matfile.File, isFirst matfile.Choice) (int, error) {
	heading := regexp.MustCompile(`(?i)^(t|time|timestamp|seconds?|secs?)($|[ _(\[/])`)
	named := slices.IndexFunc(f.ColNames, heading.MatchString)
	switch first := mat.Col(nil, 0, f.Matrix); {
	case f.RowNames != nil && isDate(f.RowNames):
		return named, nil
	case isFirst == matfile.Yes:
		return 0, nil
	case named >= 0 || isFirst == matfile.No:
		return named, nil
	case countsRows(first) && risesThroughout(mat.Col(nil, 1, f.Matrix)):
		return 1, nil
	case risesThroughout(first):
		return 0, nil
	}
	return 0, fmt.Errorf("%w: %w", matfile.ErrAmbiguous, errNoTime)
}

// risesThroughout allows a few repeats, as simulators write an event's time twice.
func risesThroughout(values []float64) bool {
	return slices.IsSorted(values) && 10*len(slices.Compact(slices.Clone(values))) > 9*len(values)
}

func countsRows(values []float64) bool {
	for i, value := range values {
		if value != values[0]+float64(i) {
			return false
		}
	}
	return len(values) > 3 && (values[0] == 0 || values[0] == 1)
}
