package main

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/pick"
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
