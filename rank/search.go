package rank

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/components"
)

// search finds the smallest rank whose fit is within Delta. It climbs from the
// energy rule's bound in growing steps, and then halves the gap. Each fit starts
// from the highest one that fell short.
func (s *surveyor) search(ctx context.Context) (*Survey, error) {
	rank, highest, err := s.bounds(1, nmf.MaxRank, s.shorter())
	if err != nil {
		return nil, err
	}
	if s.plain() {
		bound, err := s.singular(ctx)
		if err != nil {
			return nil, err
		}
		rank = bound.Rank
	}
	survey := new(Survey)
	var short *nmf.Model
	for step := 1 + rank/4; ; step *= 2 {
		opts := s.Fit
		if short != nil {
			opts.Init = nmf.InitAuto
			opts.W0, opts.H0 = widened(short, rank, opts.Seed)
		}
		model, err := nmf.Fit(ctx, s.v, rank, opts)
		if err != nil {
			return nil, err
		}
		score := Score{Rank: rank, Value: model.Report.RelativeError, RelativeError: model.Report.RelativeError}
		survey.Scores = append(survey.Scores, score)
		if s.report(score); score.Value <= s.Delta {
			survey.Rank, survey.Model = rank, model
		} else {
			short = model
		}
		switch {
		case survey.Model == nil && rank == highest:
			return nil, s.unreached(highest)
		case survey.Model == nil:
			rank = min(rank+step, highest)
		case short != nil && survey.Rank > short.Rank()+1:
			rank = (short.Rank() + survey.Rank) / 2
		default:
			components.Sort(survey.Model)
			slices.SortFunc(survey.Scores, byRank)
			return survey, nil
		}
	}
}

func byRank(a, b Score) int { return a.Rank - b.Rank }

// widened returns the factors of m with further components, random and faint.
func widened(m *nmf.Model, rank int, seed uint64) (w, h *mat.Dense) {
	rows, cols := m.Dims()
	rng := rand.New(rand.NewPCG(seed, uint64(rank)))
	widen := func(x *mat.Dense, rows, cols int) *mat.Dense {
		size := 0.1 * mat.Sum(x) / float64(rows*cols)
		wide := mat.NewDense(rows, cols, nil)
		wide.Apply(func(_, _ int, _ float64) float64 { return size * rng.Float64() }, wide)
		wide.Copy(x)
		return wide
	}
	return widen(m.W, rows, rank), widen(m.H, rank, cols)
}
