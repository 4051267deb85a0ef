package nmf

import (
	"math"

	"github.com/nmf/nmf/kernels"
)

// weigh checks the weights or uncertainties raw, which are laid out as the
// values of V are. It returns weights of at most 1, and the values with NaN
// wherever the weight is 0.
func (l *loader[S, T]) weigh(raw kernels.Mat[float64], values kernels.Mat[S], locate locator) (kernels.Mat[T], kernels.Mat[S], error) {
	name, want := "Weights", "a finite value >= 0"
	valid := func(w float64) bool { return w >= 0 && w <= math.MaxFloat64 }
	if l.Sigma != nil {
		name, want, valid = "Sigma", "a value > 0", func(sigma float64) bool { return sigma > 0 }
	}
	// Where V is NaN any weight will do, as files often leave both blank.
	lightest, heaviest := math.Inf(1), 0.0
	var faults int64
	var first entry
	for line := range raw.Rows {
		v := values.Row(line)
		for at, w := range raw.Row(line) {
			switch missing := math.IsNaN(float64(v[at])); {
			case missing && l.Missing == MissingNone && w != 0 && !math.IsInf(w, 1):
				return kernels.Mat[T]{}, values, refuse("V", values, locate, math.IsNaN, wantNumber)
			case missing:
			case valid(w):
				lightest, heaviest = min(lightest, w), max(heaviest, w)
			default:
				if faults++; faults == 1 {
					first.i, first.j = locate(line, at)
					first.value = w
				}
			}
		}
	}
	if faults > 0 {
		return kernels.Mat[T]{}, values, entryError(name, first, faults, want)
	}

	exponent := exponentOf(heaviest)
	weight := func(w float64) float64 { return math.Ldexp(w, -exponent) }
	if l.units.weight = exponent; l.Sigma != nil {
		unit := math.Ldexp(0.5, exponentOf(lightest))
		weight = func(sigma float64) float64 { return unit / sigma * (unit / sigma) }
		l.units.weight = -2 * (exponentOf(lightest) - 1)
	}
	weights := mapRows(l.machine, raw, func(dst []T, src []float64) {
		for i, w := range src {
			if valid(w) {
				dst[i] = T(min(weight(w), 1))
			}
		}
	})
	return weights, l.withoutUnweighted(values, weights), nil
}

// withoutUnweighted returns the values with NaN where the weight is 0, so that
// nothing, not even a start, can depend on them.
func (l *loader[S, T]) withoutUnweighted(values kernels.Mat[S], weights kernels.Mat[T]) kernels.Mat[S] {
	if l.machine.SummarizeMat(weights).Min > 0 {
		return values
	}
	values = mapRows(l.machine, values, func(dst, src []S) { copy(dst, src) })
	for i, w := range weights.Data {
		if w == 0 {
			values.Data[i] = S(math.NaN())
		}
	}
	return values
}
