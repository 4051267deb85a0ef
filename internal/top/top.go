// Package top finds the largest of many values.
package top

import (
	"slices"
	"sort"
)

// Positive returns the positions of the n largest values, largest first and
// ties in order. It passes over values that are not above zero.
func Positive(values []float64, n int) []int {
	var best []int
	for i, x := range values {
		if !(x > 0) || n < 1 || len(best) == n && x <= values[best[n-1]] {
			continue
		}
		at := sort.Search(len(best), func(b int) bool { return values[best[b]] < x })
		best = slices.Insert(best[:min(len(best), n-1)], at, i)
	}
	return best
}
