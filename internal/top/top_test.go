package top

import (
	"math"
	"slices"
	"testing"
)

func TestPositive(t *testing.T) {
	values := []float64{2, 0, 5, math.NaN(), 2, -1, 7}
	for n, want := range map[int][]int{0: nil, 1: {6}, 3: {6, 2, 0}, 9: {6, 2, 0, 4}} {
		if got := Positive(values, n); !slices.Equal(got, want) {
			t.Errorf("the top %d are %v, want %v", n, got, want)
		}
	}
}
