package pass

import (
	"slices"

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
	unpacked           *Scratch[T] // for a sparse V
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
	if d.isSparse {
		t.unpacked = v.NewScratch(rows, cols)
	}
	return t
}

func (t *tiledTerms[T]) run() float64 {
	chunks := t.ranges[t.side] * t.slabs[t.side]
	t.numParts, t.denParts = t.partsFor(t.slabs[t.side])
	t.Pool.Run(chunks, t.task)
	return sum(t.losses[:chunks])
}

// A span is a range of lines.
type span struct{ lo, hi int }

// cut returns piece i of s, cut evenly into pieces of at most size lines.
func (s span) cut(size, i int) (piece span, ok bool) {
	pieces := (s.hi - s.lo + size - 1) / size
	if i >= pieces {
		return s, false
	}
	lo, hi := parallel.Span(s.hi-s.lo, pieces, i, lineUnit)
	return span{s.lo + lo, s.lo + hi}, true
}

func (t *tiledTerms[T]) runChunk(worker, chunk int) {
	side, other, major := t.side, t.side.Other(), t.data.major
	slab := chunk % t.slabs[side]
	var area, tile [2]span
	area[side].lo, area[side].hi = parallel.Span(t.data.Len[side], t.ranges[side], chunk/t.slabs[side], lineUnit)
	area[other].lo, area[other].hi = parallel.Span(t.data.Len[other], t.slabs[side], slab, lineUnit)
	loss := 0.0
	for i, ok := 0, true; ; i++ {
		if tile[major], ok = area[major].cut(t.tile[major], i); !ok {
			break
		}
		for j := 0; ; j++ {
			if tile[major.Other()], ok = area[major.Other()].cut(t.tile[major.Other()], j); !ok {
				break
			}
			loss += t.addTile(worker, slab, tile, storeIf(tile[other].lo == area[other].lo))
		}
	}
	t.losses[chunk] = loss
}

// addTile adds a tile's share to the slab's numerator and denominator, and returns its loss.
func (t *tiledTerms[T]) addTile(worker, slab int, tile [2]span, mode kernels.Mode) (loss float64) {
	major := t.data.major
	x := [2]kernels.Mat[T]{t.X[W].ColRange(tile[W].lo, tile[W].hi), t.X[H].ColRange(tile[H].lo, tile[H].hi)}
	v, weights := t.entries(worker, tile[major], tile[major.Other()])
	var den kernels.Mat[T]
	num := t.numTiles.Get(worker, v.Rows, v.Cols)
	if t.plainKL {
		if t.Quotient(num, v, x[major], x[major.Other()], t.floor); t.measure {
			loss = t.LogDot(v, num)
		}
	} else {
		den = t.denTiles.Get(worker, v.Rows, v.Cols)
		t.MulAT(den, x[major], x[major.Other()], kernels.Store)
		loss = t.BetaTerms(num, den, v, weights, t.beta, t.floor, t.measure)
	}
	if own, y := tile[t.side], x[t.side.Other()]; t.products {
		t.mulLines(t.numParts[slab].ColRange(own.lo, own.hi), y, num, t.side == major, mode)
		if !t.plainKL {
			t.mulLines(t.denParts[slab].ColRange(own.lo, own.hi), y, den, t.side == major, mode)
		}
	}
	return loss
}

// entries returns a tile of V, and of its weights if it has any.
func (t *tiledTerms[T]) entries(worker int, rows, cols span) (v, weights kernels.Mat[T]) {
	d, height, width := t.data, rows.hi-rows.lo, cols.hi-cols.lo
	if !d.isSparse {
		if d.denseWeights.Data != nil {
			weights = d.denseWeights.View(rows.lo, cols.lo, height, width)
		}
		return d.dense.View(rows.lo, cols.lo, height, width), weights
	}
	v = t.unpacked.Get(worker, height, width)
	v.Clear()
	for i := range height {
		index, values := d.sparse[d.major].Row(rows.lo + i)
		e, _ := slices.BinarySearch(index, int32(cols.lo))
		for row := v.Row(i); e < len(index) && int(index[e]) < cols.hi; e++ {
			row[int(index[e])-cols.lo] = values[e]
		}
	}
	return v, weights
}
