package report

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/top"
)

// markers returns, for each component, the features that best tell it from all
// the others. The top features often cannot, as common words and housekeeping
// genes lead every list. With p a feature's part of the component's weight and q
// its largest part of another's, the score is p ln(2p/(p+q)), where p >= 2q.
func markers(w *mat.Dense, n int) [][]int {
	features, rank := w.Dims()
	lists := make([][]int, rank)
	if rank < 2 || features <= topFeatures {
		return lists
	}
	sums := make([]float64, rank)
	for k := range rank {
		sums[k] = mat.Sum(w.ColView(k))
	}
	owned, scores := make([][]int, rank), make([][]float64, rank)
	for i := range features {
		owner, p, q := 0, 0.0, 0.0
		for k, x := range w.RawRowView(i) {
			if x = ratio(x, sums[k]); x > p {
				owner, p, q = k, x, p
			} else {
				q = max(q, x)
			}
		}
		if p > 0 && p >= 2*q {
			owned[owner], scores[owner] = append(owned[owner], i), append(scores[owner], p*math.Log(2*p/(p+q)))
		}
	}
	for k := range rank {
		for _, at := range top.Positive(scores[k], n) {
			lists[k] = append(lists[k], owned[k][at])
		}
	}
	return lists
}
