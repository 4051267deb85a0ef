package score

import (
	"math"
	"testing"
)

func TestNMI(t *testing.T) {
	truth := []string{"a", "a", "b", "b"}
	for _, c := range []struct {
		found []int
		want  float64
	}{{[]int{7, 7, 3, 3}, 1}, {[]int{0, 1, 0, 1}, 0}, {[]int{0, 0, 0, 0}, 0}, {[]int{0, 0, 1, 2}, 0.8}} {
		if got := NMI(truth, c.found); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("NMI with %v is %g, want %g", c.found, got, c.want)
		}
	}
}
