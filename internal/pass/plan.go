package pass

import (
	"math"

	"github.com/nmf/nmf/internal/parallel"
)

// These sizes fix the order of sums, so they are constants and not the sizes
// of this CPU's caches.
const (
	// streamBytes is the part of a dense V that is read twice from cache, while
	// as much again is on its way there. A block of columns is twice that, since
	// memory delivers short runs slowly.
	streamBytes = 256 << 10

	// partBytes is the largest partial product of a one-pass iteration. Past
	// it, V and the partial would no longer share the cache.
	partBytes = 512 << 10

	// partsBytes is the room for all partial products or Gram matrices, where
	// a few copies of the factors are less.
	partsBytes = 16 << 20

	// factorBytes is the part of a factor that one block covers.
	factorBytes = 64 << 10

	// longRow is the number of entries from which a row is a stream of its own.
	longRow = 1024

	// maxBlock is the most lines in any block.
	maxBlock = 512
)

// ownedPlan cuts a side for a pass in which each chunk owns its output.
// lineCost is the work for a line, apart from its share of a product with V.
func (d *Data[T]) ownedPlan(side Side, rank int, lineCost float64) plan {
	lines := d.Len[side]
	block := min(max(factorBytes/(rank*Size[T]())/64*64, 128), maxBlock)
	costBefore := func(i int) float64 { return float64(i) * (lineCost + d.Cost(rank)/float64(lines)) }
	if d.isSparse && d.bands == nil {
		ptr := d.sparse[side].Ptr
		costBefore = func(i int) float64 { return float64(i)*lineCost + float64(ptr[i]-ptr[0])*gatherCost(rank) }
	}
	limit := min(lines/64, max(partsBytes/(rank*Size[T]())/rank, lines/rank))
	return newPlan(lines, min(fewChunks(costBefore(lines)), parallel.Chunks(math.Inf(1), limit)), block, costBefore)
}

// ownedPlans cuts both sides.
func (d *Data[T]) ownedPlans(rank int, lineCost float64) [2]plan {
	plans := [2]plan{d.ownedPlan(W, rank, lineCost), d.ownedPlan(H, rank, lineCost)}
	if d.bands != nil { // scratch must hold the blocks of any band
		plans[W].block = maxBlock
	}
	return plans
}

// fewChunks returns a count of chunks that grows as the root of the cost. Each
// chunk leaves a partial result to add, so a small job is best cut coarsely.
func fewChunks(cost float64) int {
	return parallel.Chunks(cost, max(2, int(math.Sqrt(min(cost, 1e12)/1e5))))
}

// streamPlans cuts a dense V for the one-pass iteration, if it suits one.
func (d *Data[T]) streamPlans(rank int) (plans [2]plan, ok bool) {
	long := d.Longer()
	lines, lineBytes := d.Len[long], d.Len[long.Other()]*Size[T]()
	if d.isSparse || d.bands != nil || lineBytes > partBytes/rank {
		return plans, false
	}
	block := streamBytes / lineBytes
	if d.wide.Data != nil {
		block /= 2
	}
	if long != d.major {
		// Under a kilobyte from each row of storage, two passes are quicker.
		if block = max(2*block, 1<<10/Size[T]()); block*lineBytes > 8*streamBytes {
			return plans, false
		}
	}
	block = min(max(block/32*32, 32), maxBlock)
	limit := min(lines/max(4*rank, 32), max(partsBytes/(rank*lineBytes), 4*lines/d.Len[long.Other()]))
	limit = min(limit, max(64, lines/(256*rank))) // past 64 cores, the partial products must be slight beside V
	chunks := min(fewChunks(2*d.Cost(rank)), parallel.Chunks(math.Inf(1), max(limit, 2)))
	plans[long] = newPlan(lines, chunks, block, evenCost)

	short := d.Len[long.Other()]
	cost := float64(short*rank) * float64(16*chunks+8*rank)
	plans[long.Other()] = newPlan(short, parallel.Chunks(cost, short/32), 256, evenCost)
	return plans, true
}

// elementPlan cuts a side for entrywise work on its factor.
func elementPlan(lines, rank int) plan {
	return newPlan(lines, parallel.Chunks(40*float64(lines)*float64(rank), lines/64), maxBlock, evenCost)
}
