// Package score compares results with known answers, for tests and benchmarks.
package score

import (
	"fmt"
	"math"
)

// NMI returns the mutual information of two groupings of the same items,
// divided by the mean of their entropies: 1 if they are the same up to names,
// and 0 if they are independent.
func NMI[A, B comparable](a []A, b []B) float64 {
	if len(a) != len(b) {
		panic(fmt.Sprintf("score: groupings of %d and %d items", len(a), len(b)))
	}
	type pair struct {
		a A
		b B
	}
	pairs := make([]pair, len(a))
	for i := range pairs {
		pairs[i] = pair{a[i], b[i]}
	}
	separate := entropy(a) + entropy(b)
	if separate == 0 {
		return 1
	}
	return max(0, 2*(separate-entropy(pairs))/separate)
}

func entropy[L comparable](labels []L) float64 {
	counts := map[L]int{}
	for _, label := range labels {
		counts[label]++
	}
	sum := 0.0
	for _, label := range labels { // in a fixed order, unlike the map's
		if count := counts[label]; count > 0 {
			share := float64(count) / float64(len(labels))
			sum -= share * math.Log(share)
			counts[label] = 0
		}
	}
	return sum
}
