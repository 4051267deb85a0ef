package pass

import (
	"slices"
	"unsafe"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/kernels"
)

// A span is a range of lines.
type span struct{ lo, hi int }

func (s span) size() int { return s.hi - s.lo }

// cut returns piece i of s, cut evenly into pieces of at most size lines.
func (s span) cut(size, i int) span {
	lo, hi := parallel.Span(s.size(), (s.size()+size-1)/size, i, lineUnit)
	return span{s.lo + lo, s.lo + hi}
}

// A tile is a part of V: a span of lines for each side.
type tile [2]span

// A tiling walks over an area of V in the order of storage.
type tiling struct {
	area   tile
	size   [2]int // the most lines in a tile, by side
	major  Side
	across int // tiles in a band of rows
	count  int
}

func (d *Data[T]) tiling(area tile, size [2]int) tiling {
	along := func(side Side) int { return (area[side].size() + size[side] - 1) / size[side] }
	return tiling{area, size, d.major, along(d.major.Other()), along(W) * along(H)}
}

// at returns tile i, or past the last, an empty one.
func (t *tiling) at(i int) (at tile) {
	if minor := t.major.Other(); i < t.count {
		at[t.major] = t.area[t.major].cut(t.size[t.major], i/t.across)
		at[minor] = t.area[minor].cut(t.size[minor], i%t.across)
	}
	return at
}

// viewOf returns what lies inside a of the given rows and columns.
func viewOf[T kernels.Float](a kernels.Mat[T], rows, cols span) kernels.Mat[T] {
	top, left := min(rows.lo, a.Rows), min(cols.lo, a.Cols)
	return a.View(top, left, min(rows.hi, a.Rows)-top, min(cols.hi, a.Cols)-left)
}

// newTileScratch returns the scratch that [Data.read] needs for tiles of up to
// the given size, which is nil if they are read in place.
func (d *Data[T]) newTileScratch(m Machine[T], size [2]int) *Scratch[T] {
	if !d.isSparse && d.wide.Data == nil {
		return nil
	}
	return m.NewScratch(size[d.major], size[d.major.Other()])
}

// read returns a tile of V as a dense matrix, with a row for each line of side major.
func (d *Data[T]) read(m Machine[T], scratch *Scratch[T], worker int, at tile) kernels.Mat[T] {
	rows, cols := at[d.major], at[d.major.Other()]
	if scratch == nil {
		return viewOf(d.dense, rows, cols)
	}
	v := scratch.Get(worker, rows.size(), cols.size())
	if d.isSparse {
		unpack(v, d.sparse[d.major].RowRange(rows.lo, rows.hi), cols)
		return v
	}
	for i := range v.Rows {
		m.Kernels.Convert(v.Row(i), d.wide.Data[(rows.lo+i)*d.wide.Stride+cols.lo:][:v.Cols], d.wideScale)
	}
	return v
}

// A part of a tile's rows, in halves.
var firstHalf, secondHalf, whole = span{0, 1}, span{1, 2}, span{0, 2}

// fetching returns the products that bring part of a tile into the cache while they compute.
// A V that is read in place and fits in L3 is left to the CPU.
func (d *Data[T]) fetching(m Machine[T], at tile, part span) kernels.Prefetcher[T] {
	rows, cols := at[d.major], at[d.major.Other()]
	rows = span{rows.lo + rows.size()*part.lo/2, rows.lo + rows.size()*part.hi/2}
	if d.wide.Data == nil {
		if !d.Fresh && !d.dense.Cold() {
			rows = span{}
		}
		return m.Kernels.Prefetching(viewOf(d.dense, rows, cols))
	}
	// Only the addresses matter, so the wide entries pass as several of T.
	wide, each := viewOf(d.wide, rows, cols), Size[float64]()/Size[T]()
	memory := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(wide.Data))), each*len(wide.Data))
	return m.Kernels.Prefetching(kernels.Mat[T]{Rows: wide.Rows, Cols: each * wide.Cols, Stride: each * wide.Stride, Data: memory})
}

// unpack sets v to the given columns of a.
func unpack[T kernels.Float](v kernels.Mat[T], a kernels.CSR[T], cols span) {
	v.Clear()
	for i := range a.Rows {
		index, values := a.Row(i)
		e, _ := slices.BinarySearch(index, int32(cols.lo))
		for row := v.Row(i); e < len(index) && int(index[e]) < cols.hi; e++ {
			row[int(index[e])-cols.lo] = values[e]
		}
	}
}

// mulLines multiplies a factor y by v, to give a column of c for each row of v
// if byRows is set, and else for each column.
func mulLines[T kernels.Float](with kernels.Prefetcher[T], c, y, v kernels.Mat[T], byRows bool, mode kernels.Mode) {
	if byRows {
		with.MulBT(c, y, v, mode)
	} else {
		with.Mul(c, y, v, mode)
	}
}
