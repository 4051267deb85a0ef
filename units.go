package nmf

import (
	"math"

	"github.com/nmf/nmf/internal/pass"
)

// units relates the solvers' numbers to the caller's. Each unit is a power of
// two, given by its exponent, so that converting rounds nothing.
type units struct {
	beta   float64
	root   int // of the unit of V
	weight int

	// lean multiplies the unit of a component of W and divides that of H. It
	// evens out factors that the caller supplies, and is nil if there are none.
	lean []int
}

// factor returns the exponent of the unit of component k.
func (u units) factor(side pass.Side, k int) int { return u.root + u.leanOf(side, k) }

func (u units) leanOf(side pass.Side, k int) int {
	switch {
	case u.lean == nil:
		return 0
	case side == pass.W:
		return u.lean[k]
	}
	return -u.lean[k]
}

// term returns the exponent of the unit of one entry's loss, before weighting.
func (u units) term() float64 { return float64(2*u.root) * u.beta }

// loss converts a solver's loss.
func (u units) loss(x float64) float64 { return timesPowerOfTwo(x, u.term()+float64(u.weight)) }

// squares converts a weighted sum of squared entries.
func (u units) squares(x float64) float64 { return math.Ldexp(x, 4*u.root+u.weight) }

func timesPowerOfTwo(x, exponent float64) float64 {
	whole, fraction := math.Modf(exponent)
	return math.Ldexp(x*math.Exp2(fraction), int(whole))
}

// exponentOf returns e such that x/2^e lies in [1/2, 1), or 0 for 0.
func exponentOf(x float64) int {
	_, exponent := math.Frexp(x)
	return exponent
}
