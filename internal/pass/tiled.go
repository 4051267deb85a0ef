package pass

import (
	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/kernels"
)

// A tile of V, as stored, has at most these rows and bytes in a row. With its
// numerator and denominator it stays in cache between the kernels.
const (
	tileRows     = 48
	tileRowBytes = 2048
)

// tiledTerms is the [Divergence] pass that visits every entry of V. Chunks form
// a grid: ranges of the side's lines, which own their output, by slabs of the
// other side, which a side with few lines needs to occupy the cores.
type tiledTerms[T kernels.Float] struct {
	*Divergence[T]
	tile               [2]int // lines in a tile, by side
	ranges, slabs      [2]int
	numTiles, denTiles *Scratch[T]
	entries            *Scratch[T]
	numParts, denParts []kernels.Mat[T]
	losses             []float64
	task               func(worker, chunk int)
}

func newTiledTerms[T kernels.Float](v *Divergence[T]) *tiledTerms[T] {
	d := v.data
	t := &tiledTerms[T]{Divergence: v}
	cols := min(tileRowBytes/Size[T](), roundUp(d.Len[d.major.Other()], lineUnit))
	rows := min(tileRows*(tileRowBytes/Size[T]()/cols), roundUp(d.Len[d.major], lineUnit))
	t.tile[d.major], t.tile[d.major.Other()] = rows, cols
	chunks := fewChunks(float64(d.Len[W]) * float64(d.Len[H]) * float64(2*v.Rank+16))
	for _, side := range Sides {
		t.ranges[side] = min(chunks, parallel.Chunks(1e12, d.Len[side]/t.tile[side]))
		t.slabs[side] = parallel.Chunks(1e12, min(chunks/t.ranges[side], d.Len[side.Other()]/max(v.Rank, lineUnit)))
	}
	t.numTiles, t.losses, t.task = v.NewScratch(rows, cols), make([]float64, chunks), t.runChunk
	if !v.plainKL {
		t.denTiles = v.NewScratch(rows, cols)
	}
	t.entries = d.newTileScratch(v.Machine, t.tile)
	return t
}

func (t *tiledTerms[T]) run() float64 {
	chunks := t.ranges[t.side] * t.slabs[t.side]
	t.numParts, t.denParts = t.partsFor(t.slabs[t.side])
	t.Pool.Run(chunks, t.task)
	return sum(t.losses[:chunks])
}

func (t *tiledTerms[T]) runChunk(worker, chunk int) {
	side, other := t.side, t.side.Other()
	slab := chunk % t.slabs[side]
	var area tile
	area[side].lo, area[side].hi = parallel.Span(t.data.Len[side], t.ranges[side], chunk/t.slabs[side], lineUnit)
	area[other].lo, area[other].hi = parallel.Span(t.data.Len[other], t.slabs[side], slab, lineUnit)
	tiles, loss := t.data.tiling(area, t.tile), 0.0
	for i := range tiles.count {
		at := tiles.at(i)
		loss += t.addTile(worker, slab, at, tiles.at(i+1), storeIf(at[other].lo == area[other].lo))
	}
	t.losses[chunk] = loss
}

// addTile adds a tile's share to the slab's numerator and denominator, and returns its loss.
func (t *tiledTerms[T]) addTile(worker, slab int, at, next tile, mode kernels.Mode) (loss float64) {
	d, major := t.data, t.data.major
	x := [2]kernels.Mat[T]{t.X[W].ColRange(at[W].lo, at[W].hi), t.X[H].ColRange(at[H].lo, at[H].hi)}
	v := d.read(t.Machine, t.entries, worker, at)
	var den kernels.Mat[T]
	num := t.numTiles.Get(worker, v.Rows, v.Cols)
	if first := d.fetching(t.Machine, next, firstHalf); t.plainKL {
		if first.Quotient(num, v, x[major], x[major.Other()], t.floor); t.measure {
			loss = t.Kernels.LogDot(v, num)
		}
	} else {
		den = t.denTiles.Get(worker, v.Rows, v.Cols)
		first.MulAT(den, x[major], x[major.Other()], kernels.Store)
		loss = t.Kernels.BetaTerms(num, den, v, viewOf(d.denseWeights, at[major], at[major.Other()]), t.beta, t.floor, t.measure)
	}
	if own, y := at[t.side], x[t.side.Other()]; t.products {
		mulLines(d.fetching(t.Machine, next, secondHalf), t.numParts[slab].ColRange(own.lo, own.hi), y, num, t.side == major, mode)
		if !t.plainKL {
			mulLines(d.fetching(t.Machine, tile{}, whole), t.denParts[slab].ColRange(own.lo, own.hi), y, den, t.side == major, mode)
		}
	}
	return loss
}
