package kerneltest

import (
	"math"

	"github.com/nmf/nmf/kernels"
)

// timesRatio rounds just as the kernels must.
func timesRatio[T kernels.Float](x, num, den, eps T) T {
	if x == 0 {
		return 0
	}
	return x * (num / (den + eps))
}

func mulRatio[T kernels.Float](t *trial[T]) {
	x, num, den, eps := t.vector(t.N, t.signed), t.vector(t.N, t.signed), t.vector(t.N, t.signed), t.floor()
	t.expectVector("x", x, func(i int) approx { return exact(timesRatio(x[i], num[i], den[i], eps)) })
	t.kernels().MulRatio(x, num, den, eps)
}

func mulAtLeast[T kernels.Float](t *trial[T]) {
	x, y, floor := t.vector(t.N, t.signed), t.vector(t.N, t.signed), t.floor()
	t.expectVector("x", x, func(i int) approx { return exact(max(x[i]*y[i], floor)) })
	t.kernels().MulAtLeast(x, y, floor)
}

func extrapolate[T kernels.Float](t *trial[T]) {
	x, prev, b := t.vector(t.N, t.signed), t.vector(t.N, t.signed), t.signed()
	t.expectVector("prev", prev, func(i int) approx { return exact(x[i]) })
	t.expectVector("x", x, func(i int) approx {
		return t.plus(exact(x[i]), t.times(exact(b), exact(x[i]-prev[i]))).atLeast(0)
	})
	t.kernels().Extrapolate(x, prev, b)
}

func momentumStep[T kernels.Float](t *trial[T]) {
	x, prev, floors := t.vector(t.N, t.positive), t.vector(t.N, t.positive), t.vector(t.N, t.ordinary)
	num, den := t.vector(t.N, t.positive), t.vector(t.N, t.positive)
	floorScale, eps, b := T(pick(t, 0, 0.01)), t.floor(), T(t.random.Float64())
	next := func(i int) T { return max(floors[i]*floorScale, timesRatio(x[i], num[i], den[i], eps)) }
	t.expectVector("prev", prev, func(i int) approx { return exact(next(i)) })
	t.expectVector("x", x, func(i int) approx {
		n := float64(next(i))
		q := min(max(n/float64(prev[i]), 0.25), 4)
		switch {
		case n == 0 || !finite(n):
			return exact(n)
		case math.IsNaN(q):
			return anything
		case q > 1:
			return t.times(exact(n), approx{1 + float64(b)*(q-1), 4 * q * t.epsilon})
		}
		return t.over(exact(n), approx{1 + float64(b)*(1/q-1), 4 / q * t.epsilon})
	})
	t.kernels().MomentumStep(x, prev, num, den, floors, floorScale, eps, b)
}

func axpy[T kernels.Float](t *trial[T]) {
	y, a, x := t.vector(t.N, t.signed), t.signed(), t.vector(t.N, t.signed)
	t.expectVector("y", y, func(i int) approx { return t.plus(exact(y[i]), t.times(exact(a), exact(x[i]))) })
	t.kernels().Axpy(y, a, x)
}

func scale[T kernels.Float](t *trial[T]) {
	x, a := t.vector(t.N, t.signed), t.signed()
	t.expectVector("x", x, func(i int) approx { return exact(x[i] * a) })
	t.kernels().Scale(x, a)
}

func convert[T kernels.Float](t *trial[T]) {
	dst, src, scale := t.vector(t.N, t.signed), allocate[float64](t, t.spoilLength(t.N)), float64(t.signed())
	for i := range src {
		src[i] = float64(t.signed()) * (1 + t.random.Float64())
	}
	t.expectVector("dst", dst, func(i int) approx { return exact(T(src[i] * scale)) })
	t.kernels().Convert(dst, src, scale)
}

func pow[T kernels.Float](t *trial[T]) {
	x := t.vector(t.N, t.positive)
	p := T(pick(t, 0, 0.5, 1, 2, -1, 6*t.random.Float64()-3, 6*t.random.Float64()-3, 140*t.random.Float64()-70))
	t.expectVector("x", x, func(i int) approx {
		if _, exponent := math.Frexp(float64(x[i])); float64(p)*float64(exponent)-math.Abs(float64(p)) > math.Log2(t.largest)+1 {
			return exact(math.Inf(1))
		}
		return t.power(float64(x[i]), exact(p))
	})
	t.kernels().Pow(x, p)
}

func dot[T kernels.Float](t *trial[T]) {
	x, y := t.vector(t.N, t.signed), t.vector(t.N, t.signed)
	got := t.kernels().Dot(x, y)
	t.compare("sum", got, double.sum(len(x), func(i int) approx { return double.times(exact(x[i]), exact(y[i])) }))
}

func squaredDistance[T kernels.Float](t *trial[T]) {
	x, y := t.vector(t.N, t.signed), t.vector(t.N, t.signed)
	got := t.kernels().SquaredDistance(x, y)
	t.compare("sum", got, double.sum(len(x), func(i int) approx {
		d := exact(float64(x[i]) - float64(y[i]))
		return double.times(d, d)
	}))
}

func summarize[T kernels.Float](t *trial[T]) {
	x := t.vector(t.N, pick(t, t.signed, t.ordinary, func() T { return -t.ordinary() }))
	got := t.kernels().Summarize(x)
	low, high := math.Inf(1), math.Inf(-1)
	for _, value := range x {
		if value := float64(value); !math.IsNaN(value) {
			low, high = min(low, value), max(high, value)
		}
	}
	t.compare("Min", got.Min, exact(low))
	t.compare("Max", got.Max, exact(high))
	t.compare("Sum", got.Sum, double.sum(len(x), func(i int) approx { return exact(x[i]) }))
	t.compare("SumSquares", got.SumSquares, double.sum(len(x), func(i int) approx { return double.times(exact(x[i]), exact(x[i])) }))
}
