// Package pass runs the passes over V that the solvers are made of, on all
// cores. It knows how V is stored, so that no solver has to.
//
// Both factors are kept component-major: W' as r×m and H as r×n. Column i of
// either belongs to line i of V, which is a row for W and a column for H. The
// two sides are then alike, and each method is written for one.
//
// Work is cut into chunks from the shape alone, and partial results are added
// in chunk order, so no bit depends on the number of threads. After the first
// iteration, no pass allocates.
package pass

import (
	"unsafe"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/kernels"
)

// A Side names a factor, and with it the rows or the columns of V.
type Side int

const (
	W Side = iota
	H
)

// Sides lists W and then H.
var Sides = [2]Side{W, H}

// Other returns the opposite side.
func (s Side) Other() Side { return 1 - s }

func (s Side) String() string { return [2]string{"W", "H"}[s] }

// A Machine is the kernels and the workers that a fit runs on.
type Machine[T kernels.Float] struct {
	// Kernels is not embedded: many types embed a Machine, and the wrappers for
	// their promoted methods would double the time to compile.
	Kernels *kernels.Set[T]
	Pool    *parallel.Pool
	Share   *Share // nil unless several processes run the fit
}

// NewMachine returns the machine for a back end and a limit on threads. The caller closes its pool.
func NewMachine[T kernels.Float](backend kernels.Backend, threads int) (Machine[T], error) {
	set, err := kernels.For[T](backend)
	if err != nil {
		return Machine[T]{}, err
	}
	return Machine[T]{Kernels: set, Pool: parallel.NewPool(threads)}, nil
}

// As returns m for another precision.
func (m Machine[T]) As[S kernels.Float]() Machine[S] {
	set, err := kernels.For[S](m.Kernels.Backend())
	if err != nil {
		panic(err) // every back end has both precisions
	}
	return Machine[S]{set, m.Pool, m.Share}
}

var fastest = kernels.Available()[len(kernels.Available())-1]

// Fastest returns the best kernels, for work whose result no back end changes.
func Fastest[T kernels.Float]() *kernels.Set[T] {
	set, err := kernels.For[T](fastest)
	if err != nil {
		panic(err)
	}
	return set
}

// Scratch holds a matrix for each worker, made when that worker first asks.
type Scratch[T kernels.Float] struct {
	rows, cols int
	mats       []kernels.Mat[T]
}

// NewScratch returns scratch for matrices of up to rows x cols.
func (m Machine[T]) NewScratch(rows, cols int) *Scratch[T] {
	s := &Scratch[T]{rows, cols, make([]kernels.Mat[T], m.Pool.Threads())}
	// A worker that joins late must not allocate in an iteration, but most of
	// a very large pool may never join.
	if len(s.mats)*rows*cols <= 1<<20 {
		for worker := range s.mats {
			s.Get(worker, 0, 0)
		}
	}
	return s
}

// Get returns the worker's matrix at the given size, with whatever it last held.
func (s *Scratch[T]) Get(worker, rows, cols int) kernels.Mat[T] {
	if s.mats[worker].Data == nil {
		s.mats[worker] = kernels.NewMat[T](s.rows, s.cols)
	}
	return s.mats[worker].View(0, 0, rows, cols)
}

// Size returns the bytes in a T.
func Size[T kernels.Float]() int { return int(unsafe.Sizeof(T(0))) }

// Epsilon returns the distance from 1 to the next T.
func Epsilon[T kernels.Float]() float64 {
	if Size[T]() == 4 {
		return 0x1p-23
	}
	return 0x1p-52
}

// Tiny returns the smallest normal T. It keeps a denominator from zero and
// changes no other, whatever the scale of the data.
func Tiny[T kernels.Float]() T {
	tiny := 0x1p-1022
	if Size[T]() == 4 {
		tiny = 0x1p-126
	}
	return T(tiny)
}

// Fill sets every entry of x to v.
func Fill[T kernels.Float](x []T, v T) []T {
	for i := range x {
		x[i] = v
	}
	return x
}

// RowOf returns x as a matrix of one row.
func RowOf[T kernels.Float](x []T) kernels.Mat[T] {
	return kernels.Mat[T]{Rows: 1, Cols: len(x), Stride: len(x), Data: x}
}

// Inner returns the sum of the entrywise product of a and b.
func (m Machine[T]) Inner(a, b kernels.Mat[T]) float64 {
	sum := 0.0
	for k := range a.Rows {
		sum += m.Kernels.Dot(a.Row(k), b.Row(k))
	}
	return sum
}

// AddTo adds a to dst.
func (m Machine[T]) AddTo(dst, a kernels.Mat[T]) {
	for k := range dst.Rows {
		m.Kernels.Axpy(dst.Row(k), 1, a.Row(k))
	}
}

// SumInto sets dst to the sum, in order, of the blocks at (i, j) of parts.
func (m Machine[T]) SumInto(dst kernels.Mat[T], parts []kernels.Mat[T], i, j int) {
	for k := range dst.Rows {
		sum := dst.Row(k)
		copy(sum, parts[0].Row(i + k)[j:])
		for _, part := range parts[1:] {
			m.Kernels.Axpy(sum, 1, part.Row(i + k)[j:j+dst.Cols])
		}
	}
}

// gatherWidth returns the rank, rounded up to whole vectors, or to 32 bytes if that is less.
func (m Machine[T]) gatherWidth(rank int) int {
	width := roundUp(rank, m.Kernels.Lanes())
	if narrow := 32 / Size[T](); rank <= narrow {
		return min(width, narrow)
	}
	return width
}

// NewByLine returns room for the transpose of a factor, for sparse kernels to gather
// from. Its rows are padded, with no gaps between them, so that a cache holds the most.
func (m Machine[T]) NewByLine(lines, rank int) kernels.Mat[T] {
	width := m.gatherWidth(rank)
	return kernels.Mat[T]{Rows: lines, Cols: width, Stride: width, Data: kernels.NewMat[T](1, lines*width).Data}
}

// newMats returns count matrices of rows x cols, from one allocation.
func newMats[T kernels.Float](count, rows, cols int) []kernels.Mat[T] {
	all, mats := kernels.NewMat[T](count*rows, cols), make([]kernels.Mat[T], count)
	for i := range mats {
		mats[i] = all.RowRange(i*rows, (i+1)*rows)
	}
	return mats
}

// storeIf returns the mode that starts a sum if first is set, and else adds to it.
func storeIf(first bool) kernels.Mode {
	if first {
		return kernels.Store
	}
	return kernels.Add
}

func sum(x []float64) float64 {
	total := 0.0
	for _, v := range x {
		total += v
	}
	return total
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
