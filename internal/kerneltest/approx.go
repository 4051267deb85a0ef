package kerneltest

import (
	"fmt"
	"math"

	"github.com/nmf/nmf/kernels"
)

// An approx is a reference result, with the distance by which rounding can move
// a correct one. An infinite slack admits anything: it marks a result that depends
// on the order of operations, as after an overflow.
type approx struct{ value, slack float64 }

var anything = approx{0, math.Inf(1)}

func exact[T kernels.Float](x T) approx { return approx{float64(x), 0} }

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func (a approx) String() string { return fmt.Sprintf("%g ± %.2g", a.value, a.slack) }

func (a approx) admits(x float64) bool {
	return a == anything || x == a.value || math.Abs(x-a.value) <= a.slack || math.IsNaN(x) && math.IsNaN(a.value)
}

func (a approx) negated() approx { return approx{-a.value, a.slack} }

// mayBeZero reports whether rounding decides a's sign.
func (a approx) mayBeZero() bool { return a.slack > 0 && math.Abs(a.value) <= a.slack }

// atLeast returns max(a, floor), keeping a NaN.
func (a approx) atLeast(floor float64) approx {
	if a == anything {
		return a
	}
	if a.value+a.slack < floor {
		return exact(floor)
	}
	return approx{max(a.value, floor), a.slack}
}

// An arithmetic bounds the errors of one element type. Its epsilon is twice the
// unit roundoff, which also covers the reference's own error.
type arithmetic struct{ epsilon, tiniest, smallest, largest float64 }

var (
	single = arithmetic{0x1p-23, 0x1p-149, 0x1p-126, math.MaxFloat32}
	double = arithmetic{0x1p-52, 0x1p-1074, 0x1p-1022, math.MaxFloat64}
)

func arithmeticOf[T kernels.Float]() arithmetic {
	if _, ok := any(T(0)).(float32); ok {
		return single
	}
	return double
}

// rounded returns the result of an operation on finite numbers.
func (r arithmetic) rounded(value, slack float64) approx {
	if !(math.Abs(value)+slack < r.largest/2) {
		return anything
	}
	return approx{value, slack + r.epsilon*math.Abs(value) + r.tiniest}
}

func (r arithmetic) times(a, b approx) approx {
	switch {
	case a == anything || b == anything:
		return anything
	case finite(a.value) && finite(b.value):
		return r.rounded(a.value*b.value, math.Abs(a.value)*b.slack+math.Abs(b.value)*a.slack+a.slack*b.slack)
	case a.mayBeZero() || b.mayBeZero():
		return anything
	}
	return exact(a.value * b.value)
}

func (r arithmetic) over(a, b approx) approx {
	q := a.value / b.value
	switch {
	case a == anything || b.mayBeZero():
		return anything
	case finite(a.value) && finite(b.value) && b.value != 0:
		return r.rounded(q, (a.slack+math.Abs(q)*b.slack)/(math.Abs(b.value)-b.slack))
	case a.mayBeZero():
		return anything
	}
	return exact(q)
}

// sum adds n terms in any order.
func (r arithmetic) sum(n int, term func(k int) approx) approx {
	var value, slack, magnitude float64
	for k := range n {
		x := term(k)
		value, slack = value+x.value, slack+x.slack
		if finite(x.value) {
			magnitude += math.Abs(x.value)
		}
	}
	if !(magnitude+slack < r.largest/2) {
		return anything
	}
	if !finite(value) {
		return exact(value)
	}
	return approx{value, slack + float64(max(n-1, 0))*r.epsilon*magnitude}
}

func (r arithmetic) plus(terms ...approx) approx {
	return r.sum(len(terms), func(k int) approx { return terms[k] })
}

// log returns ln(a), with a clamped to the positive normal numbers.
func (r arithmetic) log(a approx) approx {
	if a == anything || math.IsNaN(a.value) {
		return a
	}
	x := min(max(a.value, r.smallest), r.largest)
	y := math.Log(x)
	return r.rounded(y, 3*r.epsilon*math.Abs(y)+a.slack/max(x-a.slack, r.smallest))
}

// power returns x^p, for x >= 0 and an exponent of moderate size.
func (r arithmetic) power(x float64, p approx) approx {
	if x == 0 || !finite(x) || p.value == 0 {
		return exact(math.Pow(x, p.value))
	}
	// Splitting off the exponent keeps math.Pow accurate, and clear of subnormals.
	fraction, exponent := math.Frexp(x)
	e := float64(exponent)
	whole := math.Round(p.value * e)
	scaled := math.Pow(fraction, p.value) * math.Exp2(math.FMA(p.value, e, -whole))
	y := math.Ldexp(scaled, int(whole))
	relative := (4+2*math.Abs(p.value))*r.epsilon + (math.Abs(e)+1)*(p.slack+double.epsilon)
	return r.rounded(y, relative*y+r.tiniest)
}
