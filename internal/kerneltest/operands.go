package kerneltest

import (
	"math"

	"github.com/nmf/nmf/kernels"
)

// positive returns a number that is not negative, though it may be NaN.
func (t *trial[T]) positive() T {
	// Extremes are rare enough for most sums to have none.
	if t.Extreme && t.random.IntN(4+max(t.K, t.N*int(t.Seed%2))) == 0 {
		anyMagnitude := math.Pow(t.largest, 2*t.random.Float64()-1)
		return T(pick(t, 0, 1, t.tiniest, 1000*t.tiniest, t.smallest, t.largest, anyMagnitude, anyMagnitude,
			math.Inf(1), math.NaN(), math.Abs(t.Special)))
	}
	if t.random.IntN(16) == 0 {
		return 0
	}
	return t.ordinary()
}

// ordinary returns a number between 1/16 and 16.
func (t *trial[T]) ordinary() T {
	return T((1 + t.random.Float64()) * float64(int(1)<<t.random.IntN(8)) / 16)
}

// signed is positive with a random sign.
func (t *trial[T]) signed() T { return t.positive() * T(1-2*t.random.IntN(2)) }

// floor returns a positive lower bound for a divisor.
func (t *trial[T]) floor() T { return T(pick(t, t.smallest, 1e-9, 0.5)) }

func (t *trial[T]) mode() kernels.Mode {
	if t.spoils() {
		return kernels.Mode(3 + t.random.IntN(250))
	}
	return pick(t, kernels.Store, kernels.Add, kernels.Subtract)
}

func pick[E any, T kernels.Float](t *trial[T], choices ...E) E {
	return choices[t.random.IntN(len(choices))]
}

// vector returns n values.
func (t *trial[T]) vector(n int, value func() T) []T {
	x := allocate[T](t, t.spoilLength(n))
	for i := range x {
		x[i] = value()
	}
	return x
}

// matrix returns a matrix whose slice ends with its last entry, and has filler
// between the rows.
func (t *trial[T]) matrix(rows, cols int, value func() T) kernels.Mat[T] {
	m := kernels.Mat[T]{Rows: rows, Cols: cols, Stride: cols + pick(t, 0, 0, 1, 3, 8, 21)}
	if rows > 0 && cols > 0 {
		m.Data = allocate[T](t, t.spoilLength((rows-1)*m.Stride+cols))
	}
	for i := range rows {
		for e := i * m.Stride; e < min(i*m.Stride+cols, len(m.Data)); e++ {
			m.Data[e] = value()
		}
	}
	if t.spoils() {
		size := pick(t, &m.Rows, &m.Cols, &m.Stride, &m.Stride)
		*size = t.wrong(*size)
	}
	return m
}

// sparse returns a matrix with rows of very different lengths, some empty, and
// with offsets that do not start at 0. Columns are unsorted, and may repeat.
func (t *trial[T]) sparse(rows, cols int) kernels.CSR[T] {
	a := kernels.CSR[T]{Rows: rows, Cols: cols, Ptr: allocate[int](t, rows+1)}
	a.Ptr[0] = t.random.IntN(5)
	for i := range rows {
		a.Ptr[i+1] = a.Ptr[i] + min(cols, pick(t, 0, t.random.IntN(10), t.random.IntN(cols+1), cols))
	}
	entries := a.Ptr[rows] - a.Ptr[0]
	a.Index, a.Values = allocate[int32](t, t.spoilLength(entries)), t.vector(entries, t.signed)
	for e := range a.Index {
		a.Index[e] = int32(t.random.IntN(cols))
	}
	if i := t.random.IntN(rows + 1); t.spoils() {
		a.Ptr[i] = t.wrong(a.Ptr[i])
	}
	if len(a.Index) > 0 && t.spoils() {
		a.Index[t.random.IntN(len(a.Index))] = pick(t, -1, int32(cols), math.MinInt32, math.MaxInt32)
	}
	if t.spoils() {
		size := pick(t, &a.Rows, &a.Cols)
		*size = t.wrong(*size)
	}
	return a
}

// spoils reports whether to make the next detail of an argument wrong.
func (t *trial[T]) spoils() bool { return t.misuse && t.random.IntN(6) == 0 }

func (t *trial[T]) spoilLength(n int) int {
	if t.spoils() {
		return pick(t, 0, n/2, max(n-1, 0))
	}
	return n
}

// wrong returns a size other than n. Some overflow when they are multiplied.
func (t *trial[T]) wrong(n int) int {
	return pick(t, n+1, n-1, n+17, -n-1, math.MinInt, math.MaxInt, math.MaxInt/2+1, math.MaxInt/4+1+n)
}
