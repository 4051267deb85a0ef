package kernelbench

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"unsafe"

	"github.com/nmf/nmf/kernels"
)

// A Workload is a call of one kernel, in a shape that a fit gives it.
type Workload[T kernels.Float] struct {
	Name    string
	Prepare func(*kernels.Set[T]) (call func(), cost Cost)
}

// Size returns the bytes in a T.
func Size[T kernels.Float]() int { return int(unsafe.Sizeof(T(0))) }

// RandomMat returns numbers between 1/2 and 3/2.
func RandomMat[T kernels.Float](rows, cols int) kernels.Mat[T] {
	m, random := kernels.NewMat[T](rows, cols), rand.New(rand.NewPCG(uint64(rows), uint64(cols)))
	for i := range m.Data {
		m.Data[i] = T(0.5 + random.Float64())
	}
	return m
}

func product(m, n, k int) Cost { return Cost{Flops: 2 * float64(m) * float64(n) * float64(k)} }

// reading adds the cost of reading so many elements once.
func reading[T kernels.Float](c Cost, elements int) Cost {
	c.Footprint = elements * Size[T]()
	c.Bytes = float64(c.Footprint)
	return c
}

// Ranked returns the workloads whose shape depends on the rank. Those on dense
// matrices take a block of V that fits in L2.
func Ranked[T kernels.Float](rank int) []Workload[T] {
	rows, cols := 96, 3072/Size[T]()
	onBlock := reading[T](product(rank, rows, cols), rows*cols)
	list := []Workload[T]{
		{"Mul", func(s *kernels.Set[T]) (func(), Cost) {
			c, w, v := RandomMat[T](rank, cols), RandomMat[T](rank, rows), RandomMat[T](rows, cols)
			return func() { s.Mul(c, w, v, kernels.Add) }, onBlock
		}},
		{"MulAT", func(s *kernels.Set[T]) (func(), Cost) {
			c, w, h := RandomMat[T](rows, cols), RandomMat[T](rank, rows), RandomMat[T](rank, cols)
			return func() { s.MulAT(c, w, h, kernels.Store) }, onBlock
		}},
		{"MulBT", func(s *kernels.Set[T]) (func(), Cost) {
			c, h, v := RandomMat[T](rank, rows), RandomMat[T](rank, cols), RandomMat[T](rows, cols)
			return func() { s.MulBT(c, h, v, kernels.Store) }, onBlock
		}},
		{"Quotient", func(s *kernels.Set[T]) (func(), Cost) {
			c, v, w, h := RandomMat[T](rows, cols), RandomMat[T](rows, cols), RandomMat[T](rank, rows), RandomMat[T](rank, cols)
			cost := reading[T](onBlock, 2*rows*cols)
			cost.Divides = float64(rows * cols)
			return func() { s.Quotient(c, v, w, h, 1e-9) }, cost
		}},
		{"Gram", func(s *kernels.Set[T]) (func(), Cost) {
			q, x := RandomMat[T](rank, rank), RandomMat[T](rank, cols)
			return func() { s.Gram(q, x, kernels.Store) }, Cost{Flops: float64(rank * (rank + 1) * cols)}
		}},
		{"DotColumns", func(s *kernels.Set[T]) (func(), Cost) {
			c, a, b := make([]T, cols), RandomMat[T](rank, cols), RandomMat[T](rank, cols)
			return func() { s.DotColumns(c, a, b, kernels.Store) }, reading[T](Cost{}, 2*rank*cols)
		}},
		{"Transpose", func(s *kernels.Set[T]) (func(), Cost) {
			dst, src := RandomMat[T](cols, rank), RandomMat[T](rank, cols)
			return func() { s.Transpose(dst, src) }, reading[T](Cost{}, 2*rank*cols)
		}},
		{"Sweep", func(s *kernels.Set[T]) (func(), Cost) {
			const sweeps = 3
			q, b := system(s, rank, cols)
			x, plan := RandomMat[T](rank, cols), kernels.NewSweepPlan[T](rank)
			plan.Prepare(q, nil, nil)
			return func() { s.Sweep(x, b, plan, sweeps) }, product(rank, sweeps*cols, rank)
		}},
		{"SweepOne", func(s *kernels.Set[T]) (func(), Cost) {
			const sweeps = 4
			q, _ := system(s, rank, 1)
			start, now := RandomMat[T](2, rank), RandomMat[T](2, rank)
			return func() {
				copy(now.Data, start.Data)
				s.SweepOne(now.Row(0), now.Row(1), q, sweeps)
			}, product(rank, sweeps, rank)
		}},
		sparse("SparseMul", rank, func(s *kernels.Set[T], _ []T, a kernels.CSR[T], x, y kernels.Mat[T]) {
			s.SparseMul(x, a, y, kernels.Store)
		}),
		sparse("SparseMulAT", rank, func(s *kernels.Set[T], _ []T, a kernels.CSR[T], x, y kernels.Mat[T]) {
			s.SparseMulAT(y, a, x, kernels.Add)
		}),
		sparse("SampledMul", rank, (*kernels.Set[T]).SampledMul),
		sparse("SampledQuotient", rank, func(s *kernels.Set[T], dst []T, a kernels.CSR[T], x, y kernels.Mat[T]) {
			s.SampledQuotient(dst, a, x, y, 1e-9)
		}),
	}
	for i := range list {
		list[i].Name += fmt.Sprint("/rank=", rank)
	}
	return list
}

// system returns a Gram matrix q, and b = q·x for a positive x.
func system[T kernels.Float](s *kernels.Set[T], rank, cols int) (q, b kernels.Mat[T]) {
	q, b = kernels.NewMat[T](rank, rank), kernels.NewMat[T](rank, cols)
	s.Gram(q, RandomMat[T](rank, 2*rank), kernels.Store)
	s.Mul(b, q, RandomMat[T](rank, cols), kernels.Store)
	return q, b
}

// sparse returns a workload on rows of 1 to 200 entries, whose dense operands are
// padded to whole vectors. Its cost is that of the rows of y that it gathers.
func sparse[T kernels.Float](name string, rank int, call func(s *kernels.Set[T], dst []T, a kernels.CSR[T], x, y kernels.Mat[T])) Workload[T] {
	return Workload[T]{name, func(s *kernels.Set[T]) (func(), Cost) {
		a, random := kernels.CSR[T]{Rows: 400, Cols: 3000, Ptr: []int{0}}, rand.New(rand.NewPCG(1, 2))
		for i := range a.Rows {
			for range 1 + random.IntN(200) {
				a.Index = append(a.Index, int32(random.IntN(a.Cols)))
			}
			slices.Sort(a.Index[a.Ptr[i]:])
			a.Ptr = append(a.Ptr, len(a.Index))
		}
		entries, width := len(a.Index), (rank+s.Lanes()-1)/s.Lanes()*s.Lanes()
		a.Values = RandomMat[T](1, entries).Row(0)
		dst, x, y := make([]T, entries), RandomMat[T](a.Rows, width), RandomMat[T](a.Cols, width)
		cost := Cost{Bytes: float64(entries * y.Stride * Size[T]()), Footprint: len(y.Data) * Size[T]()}
		return func() { call(s, dst, a, x, y) }, cost
	}}
}

// Others returns the workloads that have no rank.
func Others[T kernels.Float]() []Workload[T] {
	const n = 16384
	type rows = [5][]T
	// elementwise costs a read of each operand, and some divisions an element.
	elementwise := func(name string, operands, divides int, call func(*kernels.Set[T], *rows)) Workload[T] {
		return Workload[T]{name, func(s *kernels.Set[T]) (func(), Cost) {
			// Ones are a fixed point of every update, so repeated calls stay alike.
			var x rows
			for i, m := 0, kernels.NewMat[T](len(x), n); i < len(x); i++ {
				x[i] = m.Row(i)
				copy(x[i], slices.Repeat([]T{1}, n))
			}
			return func() { call(s, &x) }, reading[T](Cost{Divides: float64(divides * n)}, operands*n)
		}}
	}
	row := func(x []T) kernels.Mat[T] { return kernels.Mat[T]{Rows: 1, Cols: n, Stride: n, Data: x} }
	beta := func(name string, beta float64, measure bool, divides int) Workload[T] {
		return elementwise("BetaTerms/"+name, 3, divides, func(s *kernels.Set[T], x *rows) {
			s.BetaTerms(row(x[0]), row(x[1]), row(x[2]), kernels.Mat[T]{}, beta, 1e-9, measure)
		})
	}
	return []Workload[T]{
		elementwise("MulRatio", 3, 1, func(s *kernels.Set[T], x *rows) { s.MulRatio(x[0], x[1], x[2], 0) }),
		elementwise("MulAtLeast", 2, 0, func(s *kernels.Set[T], x *rows) { s.MulAtLeast(x[0], x[1], 0) }),
		elementwise("Extrapolate", 2, 0, func(s *kernels.Set[T], x *rows) { s.Extrapolate(x[0], x[1], 0.5) }),
		elementwise("MomentumStep", 5, 3, func(s *kernels.Set[T], x *rows) { s.MomentumStep(x[0], x[1], x[2], x[3], x[4], 0, 0, 0.5) }),
		elementwise("Axpy", 2, 0, func(s *kernels.Set[T], x *rows) { s.Axpy(x[0], 1, x[1]) }),
		elementwise("Scale", 1, 0, func(s *kernels.Set[T], x *rows) { s.Scale(x[0], -1) }),
		elementwise("Pow", 1, 1, func(s *kernels.Set[T], x *rows) { s.Pow(x[0], 0.7) }),
		{"Convert", func(s *kernels.Set[T]) (func(), Cost) {
			dst, src := RandomMat[T](1, n).Row(0), RandomMat[float64](1, n).Row(0)
			return func() { s.Convert(dst, src, 0.5) }, reading[T](Cost{}, n+n*8/Size[T]())
		}},
		elementwise("Dot", 2, 0, func(s *kernels.Set[T], x *rows) { s.Dot(x[0], x[1]) }),
		elementwise("SquaredDistance", 2, 0, func(s *kernels.Set[T], x *rows) { s.SquaredDistance(x[0], x[1]) }),
		elementwise("Summarize", 1, 0, func(s *kernels.Set[T], x *rows) { s.Summarize(x[0]) }),
		elementwise("LogDot", 2, 1, func(s *kernels.Set[T], x *rows) { s.LogDot(row(x[0]), row(x[1])) }),
		beta("beta=0", 0, false, 1),
		beta("beta=0+loss", 0, true, 2),
		beta("beta=1+loss", 1, true, 2),
		beta("beta=0.5", 0.5, false, 2),
	}
}

// Pair returns a call that forms both products of an iteration, HV' and W'V. Like
// a fit it takes V a block of rows at a time, and so reads it from memory once.
func Pair[T kernels.Float](s *kernels.Set[T], v kernels.Mat[T], rank int) func() {
	w, h := RandomMat[T](rank, v.Rows), RandomMat[T](rank, v.Cols)
	hv, wv := kernels.NewMat[T](rank, v.Rows), kernels.NewMat[T](rank, v.Cols)
	block := min(max(256<<10/(v.Cols*Size[T]())/32*32, 32), 512)
	ahead := 0
	if v.Cold() {
		ahead = block
	}
	return func() {
		wv.Clear()
		for lo := 0; lo < v.Rows; lo += block {
			hi, end := min(lo+block, v.Rows), min(lo+block+ahead, v.Rows)
			s.Prefetching(v.RowRange(hi, (hi+end)/2)).MulBT(hv.ColRange(lo, hi), h, v.RowRange(lo, hi), kernels.Store)
			s.Prefetching(v.RowRange((hi+end)/2, end)).Mul(wv, w.ColRange(lo, hi), v.RowRange(lo, hi), kernels.Add)
		}
	}
}
