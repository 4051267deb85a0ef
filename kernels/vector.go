package kernels

import (
	"math"

	"github.com/nmf/nmf/kernels/internal/abi"
)

// vectorPiece is the number of elements in one piece of an element-wise kernel.
const vectorPiece = 1 << 14

// each runs kernel over v piece by piece, and leaves the totals in v.
func each[T Float](kernel func(*abi.Vectors[T]), v *abi.Vectors[T]) {
	switch n := len(v.X); {
	case n > vectorPiece:
		half := (n/vectorPiece + 1) / 2 * vectorPiece
		skip := func(x []T) []T { return x[min(half, len(x)):] }
		rest := *v
		rest.X, rest.Y, rest.Num, rest.Den, rest.Floors = skip(v.X), skip(v.Y), skip(v.Num), skip(v.Den), skip(v.Floors)
		v.X = v.X[:half]
		each(kernel, v)
		each(kernel, &rest)
		v.Min, v.Max = min(v.Min, rest.Min), max(v.Max, rest.Max)
		v.Sum += rest.Sum
		v.SumSquares += rest.SumSquares
	case n > 0:
		run(kernel, v)
	}
}

// MulRatio applies a multiplicative update, x *= num/(den + eps). An entry of x
// that is 0 stays 0, whatever the ratio.
func (s *Set[T]) MulRatio(x, num, den []T, eps T) {
	checkLen("MulRatio: num", len(num), len(x))
	checkLen("MulRatio: den", len(den), len(x))
	each(s.table.MulRatio, &abi.Vectors[T]{X: x, Num: num, Den: den, Eps: float64(eps)})
}

// MulAtLeast sets x = max(floor, x·y). A NaN stays one.
func (s *Set[T]) MulAtLeast(x, y []T, floor T) {
	checkLen("MulAtLeast: y", len(y), len(x))
	each(s.table.MulAtLeast, &abi.Vectors[T]{X: x, Y: y, Floor: float64(floor)})
}

// Extrapolate sets x, prev = max(0, x + b·(x - prev)), x.
func (s *Set[T]) Extrapolate(x, prev []T, b T) {
	checkLen("Extrapolate: prev", len(prev), len(x))
	each(s.table.Extrapolate, &abi.Vectors[T]{X: x, Y: prev, Factor: float64(b)})
}

// MomentumStep applies a multiplicative update and extrapolates it, for b >= 0:
//
//	n = max(floors·floorScale, x·(num/(den + eps)))    the product as in MulRatio
//	q = n/prev, clamped to [1/4, 4]
//	x = n·(1 + b·(q - 1)) if q > 1, else n/(1 + b·(1/q - 1))
//	prev = n
//
// Where n is 0, so is x.
func (s *Set[T]) MomentumStep(x, prev, num, den, floors []T, floorScale, eps, b T) {
	checkLen("MomentumStep: prev", len(prev), len(x))
	checkLen("MomentumStep: num", len(num), len(x))
	checkLen("MomentumStep: den", len(den), len(x))
	checkLen("MomentumStep: floors", len(floors), len(x))
	each(s.table.MomentumStep, &abi.Vectors[T]{
		X: x, Y: prev, Num: num, Den: den, Floors: floors,
		Floor: float64(floorScale), Eps: float64(eps), Factor: float64(b),
	})
}

// Axpy computes y += a·x.
func (s *Set[T]) Axpy(y []T, a T, x []T) {
	checkLen("Axpy: x", len(x), len(y))
	each(s.table.Axpy, &abi.Vectors[T]{X: y, Y: x, Factor: float64(a)})
}

// Scale computes x *= a.
func (s *Set[T]) Scale(x []T, a T) {
	each(s.table.Scale, &abi.Vectors[T]{X: x, Factor: float64(a)})
}

// Convert sets dst = src·scale, multiplied in float64 and then rounded to T.
func (s *Set[T]) Convert(dst []T, src []float64, scale float64) {
	checkLen("Convert: src", len(src), len(dst))
	for lo := 0; lo < len(dst); lo += vectorPiece {
		run(s.table.Convert, &abi.Conversion[T]{Dst: dst[lo:min(lo+vectorPiece, len(dst))], Src: src[lo:], Scale: scale})
	}
}

// divide sets x = v/max(x, floor).
func (s *Set[T]) divide(x, v []T, floor T) {
	each(s.table.Divide, &abi.Vectors[T]{X: x, Y: v, Floor: float64(floor)})
}

// Pow raises each entry of x to the power p. Zero, infinity and NaN follow
// [math.Pow]; the result for a negative entry is unspecified.
func (s *Set[T]) Pow(x []T, p T) {
	v := abi.Vectors[T]{X: x, Factor: float64(p)}
	switch {
	case p == 1:
	case p == 0.5:
		each(s.table.Sqrt, &v)
	case ordinaryPower(v.Factor):
		each(s.table.Pow, &v)
	default:
		powGo(&v)
	}
}

// ordinaryPower reports whether the back ends take the exponent p.
func ordinaryPower(p float64) bool { return p != 0 && math.Abs(p) <= abi.MaxPower }

// Dot returns Σ x·y, multiplied and summed in float64.
func (s *Set[T]) Dot(x, y []T) float64 {
	checkLen("Dot: y", len(y), len(x))
	v := abi.Vectors[T]{X: x, Y: y}
	each(s.table.Dot, &v)
	return v.Sum
}

// SquaredDistance returns Σ (x - y)², computed in float64.
func (s *Set[T]) SquaredDistance(x, y []T) float64 {
	checkLen("SquaredDistance: y", len(y), len(x))
	v := abi.Vectors[T]{X: x, Y: y}
	each(s.table.SquaredDistance, &v)
	return v.Sum
}

// Summary describes a set of numbers. If one is NaN then so are the sums, while
// Min and Max pass over it. With no numbers, Min is +Inf and Max is -Inf.
type Summary struct{ Min, Max, Sum, SumSquares float64 }

// Summarize describes x in one pass, in float64.
func (s *Set[T]) Summarize(x []T) Summary {
	v := abi.Vectors[T]{X: x, Min: math.Inf(1), Max: math.Inf(-1)}
	each(s.table.Summarize, &v)
	return Summary{v.Min, v.Max, v.Sum, v.SumSquares}
}
