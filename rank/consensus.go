package rank

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/components"
)

const (
	defaultRestarts = 20
	// maxRestarts bounds the work of comparing each pair of restarts.
	maxRestarts = 10_000
)

// Agreement tells how well the restarts at one rank agree. Each puts a sample
// in the group of its largest component. The consensus of two samples is the
// share of the restarts that put them together.
type Agreement struct {
	// Cophenetic is the correlation between the consensus and its tree under
	// average linkage: 1 if it is a perfect hierarchy. Of more than 1,000
	// samples it uses that many, drawn at random.
	Cophenetic float64 `json:"cophenetic"`

	// Dispersion is the mean of (2·consensus − 1)² over all pairs of samples: 1
	// if the restarts agree on every pair (Kim and Park 2007).
	Dispersion float64 `json:"dispersion"`

	// Purity is the mean share that its largest component has in a sample, in
	// the best fit. It settles ties between ranks.
	Purity float64 `json:"purity"`

	// Stability gives, for each component of the best fit, the share of the
	// restarts that found it too, with a cosine of at least 0.9.
	Stability []float64 `json:"stability"`

	// Groups gives each sample's largest component in the best fit, from 0.
	Groups []int `json:"groups"`
}

func (s *surveyor) consensus(ctx context.Context) (*Survey, error) {
	lowest, highest, err := s.bounds(2, 10, s.shorter())
	if err != nil {
		return nil, err
	}
	opts := s.Fit
	opts.Init, opts.Restarts = cmp.Or(opts.Init, nmf.InitRandom), cmp.Or(opts.Restarts, defaultRestarts)
	if highest < 2 || opts.Restarts < 2 || opts.Restarts > maxRestarts {
		return nil, fmt.Errorf("%w: the highest rank is %d and the number of restarts is %d, but consensus needs a rank of 2 and 2 to %d restarts",
			nmf.ErrOption, highest, opts.Restarts, maxRestarts)
	}
	survey, models := new(Survey), []*nmf.Model(nil)
	// At rank 1 there is one group, and nothing to disagree on.
	for _, rank := range span(max(lowest, 2), highest) {
		score, model, err := s.agreement(ctx, rank, opts)
		if err != nil {
			return nil, err
		}
		s.report(score)
		survey.Scores, models = append(survey.Scores, score), append(models, model)
	}
	chosen, doubt := steadiest(survey.Scores)
	survey.Rank, survey.Model, survey.Doubt = survey.Scores[chosen].Rank, models[chosen], doubt
	return survey, nil
}

// agreement returns the score of a rank, and its best fit.
func (s *surveyor) agreement(ctx context.Context, rank int, opts nmf.Options) (Score, *nmf.Model, error) {
	pool, all := components.NewPool(opts), groupings{groups: rank}
	err := nmf.FitEach(ctx, s.v, rank, opts, func(m *nmf.Model) error {
		groups, _ := largestComponents(m)
		all.labels = append(all.labels, groups)
		return pool.Add(m)
	})
	if err != nil {
		return Score{}, nil, err
	}
	stability, err := pool.Stability(pool.Best.W)
	if err != nil {
		return Score{}, nil, err
	}
	groups, purity := largestComponents(pool.Best)
	a := &Agreement{Cophenetic: cophenetic(all.distances(opts.Seed)), Dispersion: all.dispersion(), Purity: purity}
	for _, component := range stability {
		a.Stability = append(a.Stability, component.Found)
	}
	for _, group := range groups {
		a.Groups = append(a.Groups, int(group))
	}
	return Score{Rank: rank, Value: a.Cophenetic, RelativeError: pool.Best.Report.RelativeError, Agreement: a}, pool.Best, nil
}

// largestComponents returns, for each sample, the component that adds the longest
// vector to it, and the mean share that this has of all their lengths.
func largestComponents(m *nmf.Model) (groups []uint16, purity float64) {
	_, n := m.Dims()
	groups = make([]uint16, n)
	largest, total := make([]float64, n), make([]float64, n)
	for k := range m.Rank() {
		length := mat.Norm(m.W.ColView(k), 2)
		for j, h := range m.H.RawRowView(k) {
			if total[j] += length * h; length*h > largest[j] {
				groups[j], largest[j] = uint16(k), length*h
			}
		}
	}
	for j := range total {
		purity += largest[j] / cmp.Or(total[j], 1) / float64(n)
	}
	return groups, purity
}

// steadiest returns the rank whose restarts agree best. A solver that converges
// well can agree with itself at several ranks, and then the purest is taken.
func steadiest(scores []Score) (chosen int, doubt string) {
	const tie, steady = 0.002, 0.9
	top := slices.MaxFunc(scores, func(a, b Score) int { return cmp.Compare(a.Value, b.Value) }).Value
	var tied []int
	for i, score := range scores {
		if score.Value < top-tie {
			continue
		}
		if tied = append(tied, score.Rank); len(tied) == 1 || score.Purity >= scores[chosen].Purity {
			chosen = i
		}
	}
	// A lower rank that ties only merges some of the groups.
	switch best := scores[chosen]; {
	case min(best.Cophenetic, best.Dispersion) < steady:
		doubt = "at no rank do the restarts agree well on the groups"
	case slices.Max(tied) > best.Rank:
		doubt = "the restarts agree about equally well at ranks " + strings.ReplaceAll(strings.Trim(fmt.Sprint(tied), "[]"), " ", ", ")
	case chosen == len(scores)-1:
		doubt = fmt.Sprintf("the restarts still agree at rank %d, the highest tried", best.Rank)
	}
	return chosen, doubt
}
