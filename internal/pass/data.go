package pass

import (
	"math"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/kernels"
)

// Data is V, ready for passes. Once built it is only read, so fits share it.
type Data[T kernels.Float] struct {
	Len [2]int // m and n; but see [Data.Lines]
	Totals

	// LineWeights gives the weight of each line as a multiple of the mean. It
	// is nil where every entry is observed, with weight 1.
	LineWeights [2][]T

	// A dense V has a row for each line of side major.
	major               Side
	dense, denseWeights kernels.Mat[T]

	// A [Narrowed] dense V is wideScale times wide, in place of dense.
	wide      kernels.Mat[float64]
	wideScale float64

	// A sparse V has a row for each line of either side.
	isSparse, absentMissing bool
	sparse                  [2]kernels.CSR[T]
	sparseWeights           [2][]T

	// holes, if indexed, has a 1 at each NaN of V; filled has a zero there.
	holes  [2]kernels.CSR[T]
	filled *Data[T]

	// Fresh marks a band that has just been read, and so is in no cache however small.
	Fresh bool

	// bands, if set, stands in for all the storage above.
	bands *Bands[T]
}

// Totals are sums over the observed entries of V, under their weights.
type Totals struct {
	Count           int64   // of entries
	Weight          float64 // of all entries
	Sum, SumSquares float64
	Min             float64 // if V is complete, of its stored entries
	Max             float64 // of |v|
}

// Mean returns the mean of the observed entries.
func (t Totals) Mean() float64 { return t.Sum / max(t.Weight, math.SmallestNonzeroFloat64) }

// RMS returns their root mean square.
func (t Totals) RMS() float64 {
	return math.Sqrt(t.SumSquares / max(t.Weight, math.SmallestNonzeroFloat64))
}

// NewDense returns the V whose lines of side major are the rows of lines, with
// the given summary. NaN entries are missing.
func NewDense[T kernels.Float](lines kernels.Mat[T], major Side, summary kernels.Summary) *Data[T] {
	d := &Data[T]{major: major, dense: lines}
	d.setTotals(lines.Rows, lines.Cols, summary)
	return d
}

// NewSparse is [NewDense] for a sparse V whose absent entries are zero.
func NewSparse[T kernels.Float](m Machine[T], lines kernels.CSR[T], major Side, summary kernels.Summary) *Data[T] {
	return NewOneWay(lines, major, summary).BothWays(m)
}

// NewOneWay is [NewSparse] without the transposed copy. It takes only passes over
// the lines of side major.
func NewOneWay[T kernels.Float](lines kernels.CSR[T], major Side, summary kernels.Summary) *Data[T] {
	d := &Data[T]{major: major, isSparse: true}
	d.sparse[major], d.sparse[major.Other()].Ptr = lines, make([]int, lines.Cols+1)
	d.setTotals(lines.Rows, lines.Cols, summary)
	return d
}

// BothWays returns d in a form that takes passes on both sides.
func (d *Data[T]) BothWays(m Machine[T]) *Data[T] {
	if !d.isSparse || d.sparse[d.major.Other()].Rows > 0 {
		return d
	}
	both := *d
	both.sparse = bothWays(m.Pool, d.sparse[d.major], d.major)
	return &both
}

// Cheapest returns the side on which one update costs least.
func (d *Data[T]) Cheapest() Side {
	if d.isSparse {
		return d.major
	}
	return d.Longer().Other()
}

func (d *Data[T]) setTotals(rows, cols int, s kernels.Summary) {
	d.Len[d.major], d.Len[d.major.Other()] = rows, cols
	count := int64(rows) * int64(cols)
	d.Totals = Totals{count, float64(count), s.Sum, s.SumSquares, s.Min, max(s.Max, -s.Min, 0)}
	if math.IsNaN(s.Sum) {
		d.tally()
	}
}

// Complete reports whether every entry is observed, with weight 1.
func (d *Data[T]) Complete() bool { return d.LineWeights[W] == nil }

// Vanishing returns the squared length of a component on one side below which the
// other side's, up to ‖V‖² over it, could overflow.
func (d *Data[T]) Vanishing() T { return Tiny[T]() * T(max(1, 0x1p16*d.SumSquares)) }

// Cost returns the work of one product with V at the given rank, in multiply-adds or their like.
func (d *Data[T]) Cost(rank int) float64 {
	if d.isSparse && d.bands != nil {
		return d.bands.Stored * gatherCost(rank)
	}
	if d.isSparse {
		return float64(len(d.sparse[d.major].Index)) * gatherCost(rank)
	}
	return float64(d.Lines(W)) * float64(d.Len[H]) * float64(rank+4)
}

// gatherCost is the work for one stored entry, which runs at a fraction of the speed of a dense one.
func gatherCost(rank int) float64 { return 3 * float64(rank+8) }

// Longer returns the side with more lines, which a dense pass streams.
func (d *Data[T]) Longer() Side {
	if d.Len[H] > d.Lines(W) {
		return H
	}
	return W
}

// SummarizeMat returns the summary of all entries of a, which is zero if it has none.
func (m Machine[T]) SummarizeMat(a kernels.Mat[T]) kernels.Summary {
	if a.Rows == 0 || a.Cols == 0 {
		return kernels.Summary{}
	}
	// Chunks are ranges of entries, whatever the stride, and so are the sums.
	const piece = 1 << 14
	entries := a.Rows * a.Cols
	parts := make([]kernels.Summary, parallel.Chunks(4*float64(entries), entries/piece))
	var gathered *Scratch[T]
	if a.Stride != a.Cols && a.Rows > 1 {
		gathered = m.NewScratch(1, piece)
	}
	m.Pool.Run(len(parts), func(worker, chunk int) {
		total := kernels.Summary{Min: math.Inf(1), Max: math.Inf(-1)}
		for lo, end := parallel.Span(entries, len(parts), chunk, piece); lo < end; lo += piece {
			x := a.Data[lo:min(lo+piece, end)]
			if gathered != nil {
				x = gathered.Get(worker, 1, len(x)).Row(0)
				for done := 0; done < len(x); {
					done += copy(x[done:], a.Row((lo + done) / a.Cols)[(lo+done)%a.Cols:])
				}
			}
			total = merge(total, m.Kernels.Summarize(x))
		}
		parts[chunk] = total
	})
	for _, part := range parts[1:] {
		parts[0] = merge(parts[0], part)
	}
	return parts[0]
}

func merge(a, b kernels.Summary) kernels.Summary {
	return kernels.Summary{Min: min(a.Min, b.Min), Max: max(a.Max, b.Max), Sum: a.Sum + b.Sum, SumSquares: a.SumSquares + b.SumSquares}
}
