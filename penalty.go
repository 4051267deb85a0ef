package nmf

import (
	"math"
	"slices"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/solvers"
)

// setPenalty turns the strengths into rates in the solvers' units. With s the
// typical size of an entry of V, and so a = √s that of a factor's,
//
//	L1 = strength·s^β/a,  L2 = strength·s^β/a²
func (j *job[T]) setPenalty() {
	strengths := [2]Penalty{j.PenaltyW, j.PenaltyH}
	if j.rates != nil || j.RawPenalties {
		j.setRawPenalty(strengths)
		return
	}
	size := j.typicalEntry()
	if size == 0 {
		return
	}
	oneSide := (j.PenaltyW == Penalty{}) != (j.PenaltyH == Penalty{})
	if oneSide {
		j.penalty.Hold = math.Sqrt(size)
	}
	term := math.Pow(size, j.Loss.Beta())
	for _, side := range pass.Sides {
		if strengths[side] == (Penalty{}) {
			continue
		}
		rate := Penalty{strengths[side].L1 * term / math.Sqrt(size), strengths[side].L2 * term / size}
		for k := range j.rank {
			lean := j.units.leanOf(side, k)
			if oneSide {
				lean = 0
			}
			j.penalty.Rates[side] = append(j.penalty.Rates[side], solvers.Rate(rate.converted(lean, 0)))
		}
	}
}

// typicalEntry returns the size of an entry of V, as the loss weighs them.
func (j *job[T]) typicalEntry() float64 {
	if j.Loss == Frobenius {
		return j.data.RMS()
	}
	return j.data.Mean()
}

// setRawPenalty takes rates that are in the caller's units.
func (j *job[T]) setRawPenalty(strengths [2]Penalty) {
	for _, side := range pass.Sides {
		var rates []Penalty
		if j.rates != nil {
			rates = j.rates[side]
		} else if strengths[side] != (Penalty{}) {
			rates = slices.Repeat([]Penalty{strengths[side]}, j.rank)
		}
		for k, rate := range rates {
			j.penalty.Rates[side] = append(j.penalty.Rates[side], solvers.Rate(rate.converted(j.units.factor(side, k), j.units.term())))
		}
	}
}

// converted returns the rate for a factor counted in units of 2^factor and a
// loss counted in units of 2^term.
func (p Penalty) converted(factor int, term float64) Penalty {
	return Penalty{
		min(timesPowerOfTwo(p.L1, float64(factor)-term), math.MaxFloat64),
		min(timesPowerOfTwo(p.L2, float64(2*factor)-term), math.MaxFloat64),
	}
}
