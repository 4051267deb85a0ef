package harness

import (
	"fmt"
	"math"

	"github.com/nmf/nmf"
)

// SweepCases returns made-up cases that vary one thing at a time. A name begins
// with what varies. It ends in -kl under that loss, and in -32 for float32.
func SweepCases() []Case {
	var cases []Case
	add := func(name string, rank int, source Source, variants bool) {
		cases = append(cases, Case{name, rank, nmf.Frobenius, source})
		if variants {
			cases = append(cases, Case{name + "-32", rank, nmf.Frobenius, source.single()}, Case{name + "-kl", rank, nmf.KL, source})
		}
	}
	for _, side := range []int{20, 50, 128, 300, 1024, 3000} {
		add(fmt.Sprint("square-", side), 6, lowRank(side, side, 10), true)
	}
	for _, side := range []int{8192, 20000} {
		add(fmt.Sprint("huge-", side), 6, lowRank(side, side, 10), false)
	}
	for _, shape := range [][2]int{{500, 20}, {20000, 20}, {20000, 200}} {
		long, short := shape[0], shape[1]
		add(fmt.Sprintf("tall-%dx%d", long, short), 6, lowRank(long, short, 10), true)
		add(fmt.Sprintf("wide-%dx%d", short, long), 6, lowRank(short, long, 10), true)
	}
	for i, rank := range []int{1, 2, 3, 5, 8, 13, 17, 32, 33, 65, 127, 256} {
		add(fmt.Sprint("rank-", rank), rank, lowRank(900, 700, 2*rank), i%2 == 0)
		add(fmt.Sprint("sparse-rank-", rank), rank, counts(5000, 3000, 2*rank, 150_000), i%2 == 0)
	}
	for _, point := range []struct {
		percent float64
		side    int
	}{{0.01, 20000}, {0.1, 10000}, {1, 4000}, {10, 1500}, {50, 800}} {
		events := -math.Log1p(-point.percent/100) * float64(point.side*point.side) // some fall on the same entry
		add(fmt.Sprint("density-", point.percent), 10, counts(point.side, point.side, 15, int(events)), true)
	}
	return cases
}
