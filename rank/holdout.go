package rank

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/parallel"
)

// A trial is the held-out loss of one rank.
type trial struct {
	Score
	blocks []float64
}

// over returns by how much t's loss exceeds the other's, and the standard error of that.
func (t *trial) over(other *trial) (excess, standardError float64) {
	differences := floats.SubTo(make([]float64, len(t.blocks)), t.blocks, other.blocks)
	size := max(floats.Norm(differences, math.Inf(1)), math.SmallestNonzeroFloat64)
	for i := range differences {
		differences[i] /= size // so that their squares are finite
	}
	return t.Value - other.Value, size * stat.StdDev(differences, nil) * math.Sqrt(float64(len(differences)))
}

// trials are in the order of their ranks.
type trials []*trial

// holdOut tries every rank of a given range. Otherwise it searches.
func (s *surveyor) holdOut(ctx context.Context) (*Survey, error) {
	if s.shorter() < 3 {
		rows, cols := s.v.Dims()
		return nil, fmt.Errorf("%w: V is %d x %d, want at least 3 x 3 to hold entries out", nmf.ErrShape, rows, cols)
	}
	f := s.newFolds()
	lowest, highest, err := s.bounds(1, 100, min(len(f.rows[0].out), len(f.cols[0].out)))
	if err != nil {
		return nil, err
	}
	next := span(lowest, cmp.Or(min(s.Highest, highest), min(lowest+5, highest)))
	var tried trials
	var best, chosen int
	for len(next) > 0 {
		more, err := s.try(ctx, f, next)
		if err != nil {
			return nil, err
		}
		tried = append(tried, more...)
		slices.SortFunc(tried, func(a, b *trial) int { return a.Rank - b.Rank })
		best, chosen = tried.choose(s.negligible())
		next = tried.next(chosen, highest)
	}
	survey := &Survey{Rank: tried[chosen].Rank, Doubt: tried.doubt(best, chosen)}
	for _, t := range tried {
		_, t.StandardError = t.over(tried[best])
		survey.Scores = append(survey.Scores, t.Score)
	}
	return survey, nil
}

func span(lowest, highest int) (ranks []int) {
	for rank := lowest; rank <= highest; rank++ {
		ranks = append(ranks, rank)
	}
	return ranks
}

// negligible returns the loss that fits of noiseless data leave by stopping early.
func (s *surveyor) negligible() float64 {
	if s.baseline.Report.RelativeError < 1e-6 {
		return math.Inf(1)
	}
	return 1e-5 * s.baseline.Report.Loss
}

// try scores the ranks side by side, on one fold at a time.
func (s *surveyor) try(ctx context.Context, f *folds, ranks []int) (trials, error) {
	pool := parallel.NewPool(s.Fit.Threads)
	defer pool.Close()
	tried, errs := make(trials, len(ranks)), make([]error, len(ranks))
	for i, rank := range ranks {
		tried[i] = &trial{Rank: rank}
	}
	for _, columns := range f.cols {
		fold, err := f.newFold(columns)
		if err != nil {
			return nil, err
		}
		pool.Run(len(ranks), func(_, i int) {
			t := tried[i]
			losses, relativeError, err := fold.test(ctx, t.Rank, max(1, pool.Threads()/len(ranks)))
			t.blocks, errs[i] = append(t.blocks, losses...), err
			t.Value += floats.Sum(losses)
			t.RelativeError += relativeError / float64(len(f.cols))
		})
		if err := cmp.Or(errs...); err != nil {
			return nil, err
		}
	}
	for _, t := range tried {
		s.report(t.Score)
	}
	return tried, nil
}

// choose returns the trial with the lowest loss, and the first that is as good:
// within a standard error of it, or at a sharp elbow not far above it.
func (ts trials) choose(negligible float64) (best, chosen int) {
	for i, t := range ts {
		if t.Value < ts[best].Value {
			best = i
		}
	}
	for i, t := range ts[:best] {
		excess, standardError := t.over(ts[best])
		// One wild block makes the standard error as large as the excess, hence the cap.
		allowed := min(standardError, 0.02*ts[best].Value)
		if i > 0 {
			gain := (ts[i-1].Value - t.Value) / float64(t.Rank-ts[i-1].Rank)
			allowed = max(allowed, min(gain/100, ts[best].Value/10))
		}
		if excess <= allowed+negligible {
			return best, i
		}
	}
	return best, best
}

// next returns higher ranks until three lie above the chosen one, and then
// those that halve the gaps on either side of it.
func (ts trials) next(chosen, highest int) (ranks []int) {
	if top := ts[len(ts)-1].Rank; chosen+3 >= len(ts) && top < highest {
		for top < highest && len(ranks) < 2 {
			top = min(top+1+top/6, highest)
			ranks = append(ranks, top)
		}
		return ranks
	}
	for i := max(chosen, 1); i <= min(chosen+1, len(ts)-1); i++ {
		if below, above := ts[i-1].Rank, ts[i].Rank; above > below+1 {
			ranks = append(ranks, (below+above)/2)
		}
	}
	return ranks
}

// doubt is empty if the last component of the chosen rank gains beyond chance,
// and more than all further ones together.
func (ts trials) doubt(best, chosen int) string {
	rank := ts[chosen].Rank
	switch {
	case len(ts) == 1:
		return "only one rank was tried"
	case chosen == len(ts)-1:
		return fmt.Sprintf("the held-out loss is still falling at rank %d, the highest tried", rank)
	case rank == 1:
		return "no component after the first helps to predict held-out entries"
	case chosen == 0:
		return fmt.Sprintf("no rank does better than %d, the lowest tried", rank)
	}
	gain, standardError := ts[chosen-1].over(ts[chosen])
	if further, _ := ts[chosen].over(ts[best]); gain > 3*standardError && gain > 2*further {
		return ""
	}
	return fmt.Sprintf("ranks %d to %d predict held-out entries about equally well", ts[chosen-1].Rank, ts[best].Rank)
}
