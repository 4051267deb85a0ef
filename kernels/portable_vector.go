package kernels

import (
	"math"

	"github.com/nmf/nmf/kernels/internal/abi"
)

func axpyGo[T Float](y []T, a T, x []T) {
	for i, value := range x[:len(y)] {
		y[i] += a * value
	}
}

func divideGo[T Float](x, v []T, floor T) {
	for i, value := range v[:len(x)] {
		x[i] = value / atLeast(x[i], floor)
	}
}

// atLeast returns x, which may be NaN, unless it is below floor. It beats the
// built-in max where that is rare.
func atLeast[T Float](x, floor T) T {
	if x < floor {
		return floor
	}
	return x
}

func timesRatio[T Float](x, num, den T) T {
	if x == 0 {
		return 0
	}
	return x * (num / den)
}

func mulRatioGo[T Float](v *abi.Vectors[T]) {
	x, num, den, eps := v.X, v.Num[:len(v.X)], v.Den[:len(v.X)], T(v.Eps)
	for i := range x {
		x[i] = timesRatio(x[i], num[i], den[i]+eps)
	}
}

func mulAtLeastGo[T Float](v *abi.Vectors[T]) {
	for i, y := range v.Y[:len(v.X)] {
		v.X[i] = atLeast(v.X[i]*y, T(v.Floor))
	}
}

func extrapolateGo[T Float](v *abi.Vectors[T]) {
	x, prev, b := v.X, v.Y[:len(v.X)], T(v.Factor)
	for i, t := range x {
		x[i], prev[i] = max(0, t+b*(t-prev[i])), t
	}
}

func momentumStepGo[T Float](v *abi.Vectors[T]) {
	for i, prev := range v.Y[:len(v.X)] {
		n := atLeast(timesRatio(v.X[i], v.Num[i], v.Den[i]+T(v.Eps)), v.Floors[i]*T(v.Floor))
		change := max(n, prev) / min(n, prev)
		if !(change < 4) { // also 0/0
			change = 4
		}
		push := 1 + T(v.Factor)*(change-1)
		if n > prev {
			v.X[i] = n * push
		} else {
			v.X[i] = n / push
		}
		v.Y[i] = n
	}
}

func scaleGo[T Float](v *abi.Vectors[T]) {
	x, a := v.X, T(v.Factor)
	for i := range x {
		x[i] *= a
	}
}

func sqrtGo[T Float](v *abi.Vectors[T]) {
	for i, x := range v.X {
		v.X[i] = T(math.Sqrt(float64(x)))
	}
}

func powGo[T Float](v *abi.Vectors[T]) {
	for i, x := range v.X {
		v.X[i] = T(power(float64(x), v.Factor))
	}
}

// power is math.Pow, which on some systems is wrong for a subnormal x.
func power(x, p float64) float64 {
	if 0 < x && x < 0x1p-1022 {
		return math.Pow(x*0x1p52, p) * math.Pow(0x1p-52, p)
	}
	return math.Pow(x, p)
}

func dotGo[T Float](v *abi.Vectors[T]) {
	x, y := v.X, v.Y[:len(v.X)]
	var even, odd float64
	for i := range x {
		even, odd = odd, even+float64(x[i])*float64(y[i])
	}
	v.Sum = even + odd
}

func squaredDistanceGo[T Float](v *abi.Vectors[T]) {
	x, y := v.X, v.Y[:len(v.X)]
	var even, odd float64
	for i := range x {
		d := float64(x[i]) - float64(y[i])
		even, odd = odd, even+d*d
	}
	v.Sum = even + odd
}

func summarizeGo[T Float](v *abi.Vectors[T]) {
	low, high, sum, squares := math.Inf(1), math.Inf(-1), 0.0, 0.0
	for _, value := range v.X {
		x := float64(value)
		if x < low {
			low = x
		}
		if x > high {
			high = x
		}
		sum += x
		squares += x * x
	}
	v.Min, v.Max, v.Sum, v.SumSquares = low, high, sum, squares
}

func convertGo[T Float](c *abi.Conversion[T]) {
	dst, scale := c.Dst, c.Scale
	for i, v := range c.Src[:len(dst)] {
		dst[i] = T(v * scale)
	}
}

// clampedLog returns ln(q), with q clamped to the positive normal numbers of T.
func clampedLog[T Float](q T) float64 {
	if sizeOf[T]() == 4 {
		return math.Log(min(atLeast(float64(q), 0x1p-126), math.MaxFloat32))
	}
	return math.Log(min(atLeast(float64(q), 0x1p-1022), math.MaxFloat64))
}

func logDotGo[T Float](t *abi.Terms[T]) {
	sum := 0.0
	for i := range t.Rows {
		q := t.Den[i*t.DenStride:][:t.Cols]
		for j, v := range t.V[i*t.VStride:][:t.Cols] {
			if v > 0 {
				sum += float64(v) * clampedLog(q[j])
			}
		}
	}
	t.Sum = sum
}

func betaTermsGo[T Float](t *abi.Terms[T]) {
	sum := 0.0
	for i := range t.Rows {
		num, den := t.Num[i*t.NumStride:][:t.Cols], t.Den[i*t.DenStride:][:t.Cols]
		for j, v := range t.V[i*t.VStride:][:t.Cols] {
			w := T(1)
			if t.Weight != nil {
				w = t.Weight[i*t.WeightStride+j]
			}
			if v != v || w == 0 {
				num[j], den[j] = 0, 0
				continue
			}
			m := atLeast(den[j], T(t.Floor))
			var up, down T
			switch t.Beta {
			case 2:
				up, down = v, m
			case 1:
				up, down = v/m, 1
			case 0:
				up, down = v/m/m, 1/m
			default:
				down = T(power(float64(m), t.Beta-1))
				up = v / m * down
			}
			num[j], den[j] = w*up, w*down
			if t.Measure {
				sum += float64(w) * divergence(v, m, down, t.Beta)
			}
		}
	}
	t.Sum = sum
}

// divergence returns d(v|m), given slope = m^(β-1). For β of 0 and 1 both of
// its cancelling terms use the same rounded v/m, which keeps a small d accurate.
func divergence[T Float](v, m, slope T, beta float64) float64 {
	x, y := float64(v), float64(m)
	switch beta {
	case 2:
		return (x - y) * (x - y) / 2
	case 1:
		return x*clampedLog(v/m) - y*(float64(v/m)-1)
	case 0:
		return float64(v/m) - 1 - clampedLog(v/m)
	}
	return (power(x, beta) - float64(slope)*(y+beta*(x-y))) / (beta * (beta - 1))
}
