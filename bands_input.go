package nmf

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sort"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/matrix"
)

// sizeBefore returns the entries that V stores before a row, and one for each sparse row.
func (b *bandedJob[T]) sizeBefore(row int) float64 {
	if offsets := b.source.Offsets(); offsets != nil {
		return float64(offsets[row]) + float64(row)
	}
	_, cols := b.source.Dims()
	return float64(row) * float64(cols)
}

// divide chooses this process's rows, and cuts them into bands.
func (b *bandedJob[T]) divide() error {
	rows, cols := b.source.Dims()
	lo, end := 0, rows
	if group := b.banding.Group; group != nil {
		count, index := group.Size(), group.Index()
		if count > rows {
			return errorf(ErrShape, "V has %d rows, want at least one for each of %d processes", rows, count)
		}
		shares := parallel.Balanced(rows, count, 1, b.sizeBefore)
		for i := 1; i < count; i++ {
			shares[i] = min(max(shares[i], shares[i-1]+1), rows-(count-i))
		}
		lo, end = shares[index], shares[index+1]
		b.machine.Share = &pass.Share{First: lo, Index: index, Count: count, Sum: group.Sum}
		// The copies of H must keep the same bits, or the processes would take different turns.
		if backends := b.machine.Gather(float64(b.machine.Kernels.Backend())); slices.Min(backends) != slices.Max(backends) {
			return errorf(ErrOption, "this process runs back end %v and another does not: choose one that all have", b.machine.Kernels.Backend())
		}
	}
	size := b.sizeBefore(end) - b.sizeBefore(lo)
	if b.banding.OutOfCore {
		size = min(size, max(pass.BandEntries, 2*float64(cols)*float64(b.rank)))
	}
	for b.bounds = []int{lo}; lo < end; b.bounds = append(b.bounds, lo) {
		limit := b.sizeBefore(lo) + size
		lo += 1 + sort.Search(end-lo-1, func(i int) bool { return b.sizeBefore(lo+i+2) > limit })
	}
	held := size * float64(pass.Size[T]())
	if b.source.Offsets() != nil {
		held = 2 * (held + 4*size)
	}
	if err := fits(held, "holding %d rows of V, rather than fitting out of core,", end-b.bounds[0]); err != nil && !b.banding.OutOfCore {
		return err
	}
	return fits(b.bytesFor(end-b.bounds[0], cols), "a fit of %d x %d at rank %d", end-b.bounds[0], cols, b.rank)
}

// scan checks V, and sets the data and their units.
func (b *bandedJob[T]) scan(ctx context.Context) {
	rows, cols := b.source.Dims()
	bands := &pass.Bands[T]{
		Rows: rows, Cols: cols, OwnRows: b.bounds[len(b.bounds)-1] - b.bounds[0],
		Stored: float64(rows) * float64(cols), Streamed: b.banding.OutOfCore,
	}
	if offsets := b.source.Offsets(); offsets != nil {
		bands.Sparse, bands.Stored = true, float64(offsets[rows])
	}
	b.units.beta = b.Loss.Beta()
	totals, last := b.tally(ctx)
	if b.units.root = b.rootFor(totals.Max); b.units.root != 0 {
		totals, last = b.tally(ctx)
	}
	totals.Count = int64(rows) * int64(cols)
	totals.Weight = float64(totals.Count)
	if bands.Each = b.read; !bands.Streamed {
		bands.Each = func(visit func(int, *pass.Data[T])) { visit(0, last) }
	}
	b.data = pass.NewBanded(bands, totals)
}

// tally returns the sums over all of V, and this process's last band.
func (b *bandedJob[T]) tally(ctx context.Context) (t pass.Totals, last *pass.Data[T]) {
	t.Min = math.Inf(1)
	b.read(func(_ int, band *pass.Data[T]) {
		if ctx.Err() != nil && b.machine.Share == nil {
			panic(abandonment{ctx.Err()})
		}
		t.Sum, t.SumSquares, t.Min, t.Max = t.Sum+band.Sum, t.SumSquares+band.SumSquares, min(t.Min, band.Min), max(t.Max, band.Max)
		last = band
	})
	m := b.machine
	if clipped := b.anywhere(b.warnings != nil); clipped {
		b.warnings = []string{clippedWarning}
	}
	t.Sum, t.SumSquares = floats.Sum(m.Gather(t.Sum)), floats.Sum(m.Gather(t.SumSquares))
	t.Min, t.Max = slices.Min(m.Gather(t.Min)), slices.Max(m.Gather(t.Max))
	return t, last
}

const clippedWarning = "the negative entries of V were set to 0"

// read visits this process's bands, each while the next is being read. The reader
// goes from one to the next by itself: if started anew, it would wait for a core.
func (b *bandedJob[T]) read(visit func(lo int, band *pass.Data[T])) {
	type arrival struct {
		band mat.Matrix
		err  error
	}
	// A band is taken only once the one before has been visited, which frees that one's room.
	arrivals, abandoned := make(chan arrival), make(chan struct{})
	var reader sync.WaitGroup
	defer reader.Wait()
	defer close(abandoned)
	reader.Go(func() {
		for i, end := range b.bounds[1:] {
			band, err := b.source.Band(b.bounds[i], end, &b.rooms[i%2])
			select {
			case arrivals <- arrival{band, err}:
			case <-abandoned:
				return
			}
			if err != nil {
				return
			}
		}
	})
	for i, end := range b.bounds[1:] {
		next := <-arrivals
		if next.err != nil {
			panic(abandonment{next.err})
		}
		runtime.Gosched() // lets the reader ask for the next band before the cores are busy
		data, err := b.loadBand(next.band, b.bounds[i], end)
		if err != nil {
			panic(abandonment{err})
		}
		data.Fresh = b.banding.OutOfCore
		visit(b.bounds[i]-b.bounds[0], data)
	}
}

// loadBand checks rows lo to hi-1 of V as a whole V is checked, and readies them for passes.
func (b *bandedJob[T]) loadBand(band mat.Matrix, lo, hi int) (*pass.Data[T], error) {
	_, cols := b.source.Dims()
	if size := sizeOf(band); size != [2]int{hi - lo, cols} || matrix.IsSparse(band) != (b.source.Offsets() != nil) {
		return nil, errorf(ErrShape, "the band from row %d is %d x %d, want %d x %d, and sparse if V has offsets", lo, size[0], size[1], hi-lo, cols)
	}
	part := &job[T]{request: b.request, units: b.units, unitsSet: true, summary: b.summaries[lo]}
	part.v, part.Missing, part.streamed = band, MissingNone, b.banding.OutOfCore
	err := part.load(b.machine)
	b.summaries[lo] = part.summary
	if bad, ok := errors.AsType[*EntryError](err); ok {
		if bad.Row, bad.Count = bad.Row+lo, 1; bad.want == wantNumber {
			bad.want = "a number, as a fit that reads V in bands takes no missing entries"
		}
	}
	if part.warnings != nil && b.data == nil {
		b.warnings = []string{clippedWarning}
	}
	return part.data, err
}
