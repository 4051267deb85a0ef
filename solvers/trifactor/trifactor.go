// Package trifactor approximates a sparse symmetric matrix A (n×n) by XSX',
// where X (n×k) holds memberships and the symmetric S (k×k) tells how strongly
// the groups interact. It minimizes
//
//	‖A − XSX'‖² + λ·Σᵢ(Σₖ X[i,k])²,  X >= 0,  0 <= S <= 1
//
// The penalty keeps each row of X to few groups. Without the cap on S, X would
// shrink until the penalty was gone.
package trifactor

import (
	"math"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

const (
	// blockEntries is the part of X that is updated while in the first-level cache.
	blockEntries = 2048

	// floor, as a share of the start's typical entry, keeps entries from
	// becoming subnormal, which is slow, or zero, which is final.
	floor = 1e-9

	// startInteraction is S off its diagonal at the start.
	startInteraction = 0.1
)

// A Method is the multiplicative update of X and then S:
//
//	X ← X ∘ sqrt(AXS / (X(SX'XS + λ/2)))
//	S ← min(1, S ∘ X'AX / (X'XSX'X))
//
// An iteration reads A once, and allocates nothing.
type Method[T kernels.Float] struct {
	X, S kernels.Mat[T]
	// HoldS leaves S as it is. With S = I and λ = 0 that gives symmetric NMF.
	HoldS bool

	pass.Machine[T]
	a               kernels.CSR[T]
	lambda, squares float64

	ax          kernels.Mat[T]
	gram, cross kernels.Mat[T] // X'X and X'AX
	half, whole kernels.Mat[T] // a product of two k×k matrices, and of three
	floors      kernels.Mat[T] // for a block of X

	bounds                  []int            // of the chunks of rows
	grams, crosses          []kernels.Mat[T] // of each chunk
	num, den                *pass.Scratch[T]
	updateTask, measureTask func(worker, chunk int)
}

// Bytes returns about the memory that a method and its X take.
func Bytes[T kernels.Float](n, k int) float64 {
	return 4 * float64(n+2*k) * float64(k+16) * float64(pass.Size[T]())
}

// New returns the method for a non-zero A. It scales the start x, which comes
// from [kernels.NewMat] and is not all zero, to fit A best, and then improves
// it in place.
func New[T kernels.Float](m pass.Machine[T], a kernels.CSR[T], x kernels.Mat[T], lambda float64) *Method[T] {
	n, k := x.Rows, x.Cols
	square := func() kernels.Mat[T] { return kernels.NewMat[T](k, k) }
	blockRows := max(blockEntries/x.Stride, 32)
	f := &Method[T]{
		X: x, S: square(), Machine: m, a: a, lambda: lambda, squares: m.Kernels.Dot(a.Values, a.Values),
		ax: kernels.NewMat[T](n, k), gram: square(), cross: square(), half: square(), whole: square(),
		floors: kernels.NewMat[T](blockRows, k), num: m.NewScratch(blockRows, k), den: m.NewScratch(blockRows, k),
	}
	f.updateTask, f.measureTask = f.update, f.measure
	costBefore := func(i int) float64 { return float64(x.Stride) * float64(3*a.Ptr[i]+4*i*k) }
	f.bounds = parallel.Balanced(n, parallel.Chunks(costBefore(n), n/max(k, 128)), 1, costBefore)
	for range f.bounds[1:] {
		f.grams, f.crosses = append(f.grams, square()), append(f.crosses, square())
	}
	for c := range k {
		pass.Fill(f.S.Row(c), startInteraction)[c] = 1
	}

	f.measureAll()
	f.sandwich(f.gram, f.S)
	if scale := math.Sqrt(f.Inner(f.cross, f.S) / f.Inner(f.whole, f.S)); scale > 0 {
		f.Kernels.Scale(x.Data, T(scale))
		f.measureAll()
	}
	typical := math.Sqrt(f.Kernels.Summarize(f.gram.Data).Max / float64(n))
	for i := range blockRows {
		pass.Fill(f.floors.Row(i), T(floor*typical))
	}
	return f
}

// Step runs an iteration and returns the objective.
func (f *Method[T]) Step() float64 {
	f.sandwich(f.S, f.gram)
	for c := range f.whole.Rows {
		for d := range f.whole.Cols {
			f.whole.Row(c)[d] += T(f.lambda / 2)
		}
	}
	f.Pool.Run(len(f.grams), f.updateTask)
	f.measureAll()
	if !f.HoldS {
		f.updateS()
	}
	f.sandwich(f.gram, f.S)
	return f.squares - 2*f.Inner(f.cross, f.S) + f.Inner(f.whole, f.S) + f.lambda*f.Kernels.Summarize(f.gram.Data).Sum
}

// sandwich sets whole to outer·inner·outer.
func (f *Method[T]) sandwich(outer, inner kernels.Mat[T]) {
	f.Kernels.Mul(f.half, outer, inner, kernels.Store)
	f.Kernels.Mul(f.whole, f.half, outer, kernels.Store)
}

func (f *Method[T]) updateS() {
	f.sandwich(f.gram, f.S)
	f.Kernels.MulRatio(f.S.Data, f.cross.Data, f.whole.Data, pass.Tiny[T]())
	for c := range f.S.Rows {
		for d := range c + 1 {
			mean := max(floor, (min(1, f.S.Row(c)[d])+min(1, f.S.Row(d)[c]))/2)
			f.S.Row(c)[d], f.S.Row(d)[c] = mean, mean
		}
	}
}

// update improves a chunk of X. Entrywise steps run over whole blocks, in
// which the zeros that pad each row stay zero.
func (f *Method[T]) update(worker, chunk int) {
	for lo, end := f.bounds[chunk], f.bounds[chunk+1]; lo < end; lo += f.floors.Rows {
		hi := min(lo+f.floors.Rows, end)
		x, size := f.X.RowRange(lo, hi), (hi-lo)*f.X.Stride
		num, den := f.num.Get(worker, x.Rows, x.Cols), f.den.Get(worker, x.Rows, x.Cols)
		f.Kernels.Mul(num, f.ax.RowRange(lo, hi), f.S, kernels.Store)
		f.Kernels.Mul(den, x, f.whole, kernels.Store)
		f.Kernels.Pow(num.Data[:size], 0.5)
		f.Kernels.Pow(den.Data[:size], 0.5)
		f.Kernels.MulRatio(x.Data[:size], num.Data[:size], den.Data[:size], floor*floor)
		f.Kernels.Axpy(x.Data[:size], 1, f.floors.Data[:size])
	}
}

// measureAll computes AX, X'X and X'AX.
func (f *Method[T]) measureAll() {
	f.Pool.Run(len(f.grams), f.measureTask)
	f.SumInto(f.gram, f.grams, 0, 0)
	f.SumInto(f.cross, f.crosses, 0, 0)
}

func (f *Method[T]) measure(_, chunk int) {
	mode := kernels.Store
	for lo, end := f.bounds[chunk], f.bounds[chunk+1]; lo < end; lo += f.floors.Rows {
		hi := min(lo+f.floors.Rows, end)
		x, ax := f.X.RowRange(lo, hi), f.ax.RowRange(lo, hi)
		f.Kernels.SparseMul(ax, f.a.RowRange(lo, hi), f.X, kernels.Store)
		f.Kernels.MulAT(f.grams[chunk], x, x, mode)
		f.Kernels.MulAT(f.crosses[chunk], x, ax, mode)
		mode = kernels.Add
	}
}
