package main

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/pick"
	"github.com/nmf/nmf/matfile"
)

// byName returns the rows of m, which have the given names, in the order of V's.
// If V has a name that m lacks or repeats, they go by position if they can.
func byName(m mat.Matrix, axis string, names, ofV []string) (mat.Matrix, error) {
	if names == nil || ofV == nil || slices.Equal(names, ofV) {
		return m, nil
	}
	from, err := positionsOf(ofV, names, "the file")
	switch {
	case err == nil && len(slices.Compact(slices.Sorted(slices.Values(from)))) == len(from):
		return pick.Rows(m, from)
	case len(names) == len(ofV):
		return m, sameOrder(axis, names, ofV)
	}
	return m, err
}

// A layout says which axes of a companion file are those of V.
type layout struct{ features, samples bool }

var (
	likeV = layout{true, true} // and laid out in its file as V is
	likeW = layout{features: true}
	likeH = layout{samples: true}
)

// companion reads the matrix that a flag names, or returns nil if it names none.
func (in *input) companion(flag, path string, like layout) (mat.Matrix, error) {
	if path == "" {
		return nil, nil
	}
	var opts matfile.Options
	if like == likeV {
		opts = in.flags.fileOptions()
		opts.Sheet, opts.Array = "", ""
	}
	file, err := matfile.Read(path, opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	in.files = append(in.files, file)
	m, rows, cols := oriented(file, like == likeV && in.flags.Transpose)
	switch {
	case like == likeV:
		if m, err = byName(m, "row", rows, in.features); err == nil {
			m, err = byName(m.T(), "column", cols, in.samples)
		}
		if err == nil {
			m = m.T()
		}
	case like.features:
		err = sameOrder("row", rows, in.features)
	case like.samples:
		err = sameOrder("column", cols, in.samples)
	}
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", flag, path, err)
	}
	return m, nil
}

// sameOrder refuses names that V has in other places. Names that V lacks, such
// as "Fe_error" for "Fe", go by position.
func sameOrder(axis string, names, ofV []string) error {
	if len(names) != len(ofV) || slices.Equal(names, ofV) {
		return nil
	}
	known := make(map[string]bool, len(ofV))
	for _, name := range ofV {
		known[name] = true
	}
	for i, name := range names {
		if name != ofV[i] && known[name] {
			return fmt.Errorf("%w: %s %d is %q, want %q as in the input", nmf.ErrNames, axis, i, name, ofV[i])
		}
	}
	return nil
}
