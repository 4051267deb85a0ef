package kerneltest

import (
	"math"

	"github.com/nmf/nmf/kernels"
)

func logDot[T kernels.Float](t *trial[T]) {
	v, q := t.matrix(t.M, t.N, t.signed), t.matrix(t.M, t.N, t.positive)
	got := t.kernels().LogDot(v, q)
	t.compare("sum", got, double.sum(t.M*t.N, func(e int) approx {
		i, j := e/t.N, e%t.N
		if !(at(v, i, j) > 0) {
			return approx{}
		}
		return t.batched(t.times(exact(at(v, i, j)), t.log(exact(at(q, i, j)))))
	}))
}

func betaTerms[T kernels.Float](t *trial[T]) {
	num, den := t.matrix(t.M, t.N, t.signed), t.matrix(t.M, t.N, t.positive)
	v := t.matrix(t.M, t.N, func() T {
		if t.random.IntN(10) == 0 {
			return T(math.NaN())
		}
		return t.positive()
	})
	weight := pick(t, t.matrix(t.M, t.N, t.positive), kernels.Mat[T]{})
	beta := float64(T(pick(t, 0, 1, 2, 0.5, 6*t.random.Float64()-2)))
	floor, measure := t.floor(), pick(t, true, true, false)

	// weighted returns one of an entry's three terms, times its weight.
	weighted := func(i, j, term int) approx {
		w := 1.0
		if weight.Data != nil {
			w = at(weight, i, j)
		}
		if w == 0 || math.IsNaN(at(v, i, j)) {
			return approx{}
		}
		return t.times(exact(w), t.betaEntry(exact(at(v, i, j)), exact(max(at(den, i, j), float64(floor))), beta)[term])
	}
	t.expect("num", num, func(i, j int) approx { return weighted(i, j, 0) })
	t.expect("den", den, func(i, j int) approx { return weighted(i, j, 1) })
	var loss approx
	if measure && !t.misuse {
		loss = double.sum(t.M*t.N, func(e int) approx { return t.dividedLate(t.batched(weighted(e/t.N, e%t.N, 2)), beta) })
	}
	t.compare("loss", t.kernels().BetaTerms(num, den, v, weight, beta, floor, measure), loss)
}

// batched widens a term for a back end that adds up to eight of them in the element type.
func (r arithmetic) batched(term approx) approx {
	switch size := math.Abs(term.value); {
	case !finite(size):
		return term
	case size+term.slack >= r.largest/8:
		return anything
	default:
		return approx{term.value, term.slack + 1.5*r.epsilon*size}
	}
}

// dividedLate widens a weighted loss for a back end that divides by β(β-1) only
// at the end, and so can underflow or overflow where the reference does not.
func (r arithmetic) dividedLate(loss approx, beta float64) approx {
	divisor := math.Abs(beta * (beta - 1))
	if divisor == 0 || loss == anything || !finite(loss.value) || loss == (approx{}) {
		return loss
	}
	if r.batched(r.rounded(loss.value*divisor, loss.slack*divisor)) == anything {
		return anything
	}
	return approx{loss.value, loss.slack + r.tiniest/divisor}
}

// betaEntry returns the numerator, the denominator and d(v|m).
func (r arithmetic) betaEntry(v, m approx, beta float64) [3]approx {
	one := exact(1.0)
	q, excess := r.over(v, m), r.plus(v, m.negated())
	switch beta {
	case 2:
		return [3]approx{v, m, r.times(r.times(excess, excess), exact(0.5))}
	case 1:
		return [3]approx{q, one, r.plus(r.times(v, r.log(q)), r.times(m, r.plus(one, q.negated())))}
	case 0:
		inverse := r.over(one, m)
		q = r.times(v, inverse)
		return [3]approx{r.times(q, inverse), inverse, r.plus(q, one.negated(), r.log(q).negated())}
	}
	slope := r.power(m.value, r.rounded(beta-1, 0))
	tangent := r.times(slope, r.plus(m, r.times(exact(beta), excess)))
	loss := r.over(r.plus(r.power(v.value, exact(beta)), tangent.negated()), double.rounded(beta*(beta-1), 0))
	return [3]approx{r.times(q, slope), slope, loss}
}
