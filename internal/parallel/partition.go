package parallel

import "sort"

const (
	// MaxChunks keeps a large machine busy with a few chunks for each core.
	MaxChunks = 256

	// chunkCost is the work, in multiply-adds or their like, below which a
	// chunk is not worth handing to another core.
	chunkCost = 150_000
)

// Chunks returns how many chunks to cut work of the given cost into, at most
// limit. It is a power of two, which usual core counts divide.
func Chunks(cost float64, limit int) int {
	chunks := 1
	for 2*chunks <= min(limit, MaxChunks) && float64(2*chunks)*chunkCost <= cost {
		chunks *= 2
	}
	return chunks
}

// Span returns part number part of [0, n) cut into near-equal parts at
// multiples of unit.
func Span(n, parts, part, unit int) (lo, hi int) {
	units := int64((n + unit - 1) / unit)
	at := func(p int) int { return int(min(int64(n), units*int64(p)/int64(parts)*int64(unit))) }
	return at(part), at(part + 1)
}

// Balanced returns parts+1 bounds that cut [0, n) at multiples of unit into
// parts of near-equal cost, where costBefore(i) is the cost of items 0 to i-1.
func Balanced(n, parts, unit int, costBefore func(i int) float64) []int {
	bounds := make([]int, parts+1)
	total := costBefore(n)
	for p := 1; p < parts; p++ {
		share := total * float64(p) / float64(parts)
		bounds[p] = unit * sort.Search(n/unit, func(u int) bool { return costBefore(u*unit) >= share })
	}
	bounds[parts] = n
	return bounds
}

// For calls body on ranges that cover [0, n), where each item has the given
// cost. It allocates a little, so it suits set-up better than iterations.
func (p *Pool) For(n int, itemCost float64, body func(worker, lo, hi int)) {
	chunks := Chunks(float64(n)*itemCost, n)
	p.Run(chunks, func(worker, chunk int) {
		lo, hi := Span(n, chunks, chunk, 1)
		body(worker, lo, hi)
	})
}
