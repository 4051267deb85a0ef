// Package kmeans groups points so that they lie close to their group's mean.
package kmeans

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// maxRounds ends a run that rounding keeps from settling.
const maxRounds = 100

// A Clustering puts each point in a group.
type Clustering struct {
	// Labels numbers the groups from 0, in the order of their first points.
	Labels []int
	// Centres has the mean of each group as a row.
	Centres kernels.Mat[float64]
	// Inertia is the sum of squared distances from the points to their centres.
	Inertia float64
}

// Cluster returns the best of several runs on the rows of points, which must be
// finite. There are k >= 1 groups, or fewer if fewer points differ. Each run
// starts as k-means++ does and moves one point at a time (Hartigan's method),
// which leaves fewer local minima than Lloyd's.
func Cluster(ctx context.Context, m pass.Machine[float64], points kernels.Mat[float64], k, runs int, seed uint64) (Clustering, error) {
	type attempt struct {
		Clustering
		run int
	}
	better := func(a, b attempt) bool {
		return a.Labels != nil && (b.Labels == nil || a.Inertia < b.Inertia || a.Inertia == b.Inertia && a.run < b.run)
	}
	byWorker := make([]attempt, m.Pool.Threads())
	m.Pool.For(max(runs, 1), 10*float64(points.Rows*k)*float64(points.Cols+50), func(worker, lo, hi int) {
		for run := lo; run < hi && ctx.Err() == nil; run++ {
			s := state{Set: m.Kernels, points: points}
			s.spread(k, rand.New(rand.NewPCG(seed, uint64(run))))
			for round := 0; round < maxRounds && ctx.Err() == nil && s.movePoints(); round++ {
			}
			if a := (attempt{s.result(), run}); better(a, byWorker[worker]) {
				byWorker[worker] = a
			}
		}
	})
	var best attempt
	for _, a := range byWorker {
		if better(a, best) {
			best = a
		}
	}
	return best.Clustering, ctx.Err()
}

type state struct {
	*kernels.Set[float64]
	points, centres kernels.Mat[float64]
	labels          []int
	sizes           []float64
}

// spread draws up to k points, each with odds of its squared distance from the
// earlier ones, and groups the others around them.
func (s *state) spread(k int, random *rand.Rand) {
	s.labels = make([]int, s.points.Rows)
	nearest := pass.Fill(make([]float64, s.points.Rows), math.Inf(1))
	for group, drawn := 0, random.IntN(s.points.Rows); group < k && drawn >= 0; group++ {
		centre, total := s.points.Row(drawn), 0.0
		drawn = -1
		for i := range nearest {
			if d := s.SquaredDistance(s.points.Row(i), centre); d < nearest[i] {
				nearest[i], s.labels[i] = d, group
			}
			if total += nearest[i]; random.Float64()*total < nearest[i] {
				drawn = i
			}
		}
	}
	s.average()
}

// average sets the centres and sizes from the labels.
func (s *state) average() {
	s.sizes = make([]float64, slices.Max(s.labels)+1)
	s.centres = kernels.NewMat[float64](len(s.sizes), s.points.Cols)
	for i, group := range s.labels {
		s.Axpy(s.centres.Row(group), 1, s.points.Row(i))
		s.sizes[group]++
	}
	for group, size := range s.sizes {
		s.Scale(s.centres.Row(group), 1/size)
	}
}

// movePoints gives each point to the group where it adds least to the inertia,
// and reports whether any moved.
func (s *state) movePoints() (moved bool) {
	for i, from := range s.labels {
		if s.sizes[from] == 1 {
			continue
		}
		point, to := s.points.Row(i), from
		least := s.SquaredDistance(point, s.centres.Row(from)) * s.sizes[from] / (s.sizes[from] - 1) * (1 - 1e-12)
		for group, size := range s.sizes {
			if group == from {
				continue
			}
			if cost := s.SquaredDistance(point, s.centres.Row(group)) * size / (size + 1); cost < least {
				least, to = cost, group
			}
		}
		if to != from {
			s.count(point, from, -1)
			s.count(point, to, 1)
			s.labels[i], moved = to, true
		}
	}
	return moved
}

// count adds a point to the mean of a group, or for a sign of -1 takes it out.
func (s *state) count(point []float64, group int, sign float64) {
	size := s.sizes[group] + sign
	s.Scale(s.centres.Row(group), s.sizes[group]/size)
	s.Axpy(s.centres.Row(group), sign/size, point)
	s.sizes[group] = size
}

// result renumbers and averages afresh, so that runs that reach the same groups
// give the same bits.
func (s *state) result() Clustering {
	Renumber(s.labels)
	s.average()
	inertia := 0.0
	for i, group := range s.labels {
		inertia += s.SquaredDistance(s.points.Row(i), s.centres.Row(group))
	}
	return Clustering{s.labels, s.centres, inertia}
}

// Renumber numbers groups from 0 in the order of their first members, and
// returns how many there are. Labels must not be negative.
func Renumber[L int | int32](labels []L) (groups int) {
	if len(labels) == 0 {
		return 0
	}
	numbers := make([]L, slices.Max(labels)+1) // from 1
	for i, label := range labels {
		if numbers[label] == 0 {
			groups++
			numbers[label] = L(groups)
		}
		labels[i] = numbers[label] - 1
	}
	return groups
}
