package nmf

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/top"
)

// TopFeatures returns up to n rows of W that best tell a component from the
// rest, best first. With w a feature's share of the component and p its share of
// all of WH, the score is w ln(w/p), and only those with w > p are listed. So
// what is large in every component, such as a common word, does not lead every
// list. If no feature stands out, as at rank 1, they go by w.
//
// It panics if there is no such component.
func (m *Model) TopFeatures(component, n int) []int {
	part := mat.Col(nil, component, m.W)
	var overall mat.VecDense
	overall.MulVec(m.W, mat.NewVecDense(m.Rank(), rowSums(m.H)))
	partSum, sum, scores := floats.Sum(part), mat.Sum(&overall), make([]float64, len(part))
	for i, w := range part {
		if lift := w / partSum / (overall.AtVec(i) / sum); lift > 1+1e-9 && isFinite(lift) {
			scores[i] = w * math.Log(lift)
		}
	}
	if best := top.Positive(scores, n); best != nil {
		return best
	}
	return top.Positive(part, n)
}
