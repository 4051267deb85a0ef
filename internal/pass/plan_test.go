package pass

import (
	"testing"

	"github.com/nmf/nmf/kernels"
)

// A large fit needs a chunk for each of 64 cores in every pass.
func TestLargeFitsHaveChunksForManyCores(t *testing.T) {
	for _, c := range []struct{ m, n, rank, perRow int }{
		{20_000, 20_000, 20, 0}, {20_000, 20_000, 3, 0}, {20_000, 20_000, 256, 0}, {1_000_000, 500, 10, 0},
		{500, 1_000_000, 50, 0}, {300_000, 30_000, 20, 100},
	} {
		d := &Data[float32]{Len: [2]int{c.m, c.n}, isSparse: c.perRow > 0}
		if d.isSparse {
			d.sparse[W] = kernels.CSR[float32]{Ptr: evenOffsets(c.m, c.m*c.perRow), Index: make([]int32, c.m*c.perRow)}
			d.sparse[H] = kernels.CSR[float32]{Ptr: evenOffsets(c.n, c.m*c.perRow)}
		}
		plans, onePass := d.streamPlans(c.rank)
		if !onePass {
			plans = d.ownedPlans(c.rank, 0)
		}
		t.Logf("%+v: one pass %v, %d and %d chunks", c, onePass, plans[W].chunks(), plans[H].chunks())
		for _, side := range Sides {
			// The short side of a single pass only adds partial sums and sweeps.
			if chunks := plans[side].chunks(); chunks < 64 && !(onePass && side != d.Longer()) {
				t.Errorf("%+v: %v has %d chunks, want at least 64", c, side, chunks)
			}
		}
	}
}

func evenOffsets(lines, entries int) []int {
	ptr := make([]int, lines+1)
	for i := range ptr {
		ptr[i] = int(int64(i) * int64(entries) / int64(lines))
	}
	return ptr
}
