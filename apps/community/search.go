package community

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/kmeans"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
	"github.com/nmf/nmf/solvers/trifactor"
)

const (
	// penalty is λ over the mean degree. At 0.1 small communities vanish.
	penalty = 0.02

	// maxAutoRank bounds a rank that the user did not ask for, as an iteration
	// costs its square for each node.
	maxAutoRank = 128

	// Random starts number 10 with refinement and 100 without, or as many as
	// fit in startsBudget multiply-adds an iteration.
	refinedRestarts   = 10
	unrefinedRestarts = 100
	startsBudget      = 2e8

	// Iterations from a random start, with and without refinement to follow,
	// and from a division that is known to be good.
	refinedIterations   = 100
	unrefinedIterations = 500
	guidedIterations    = 20
)

// A division puts each node in a community.
type division struct {
	labels     []int32
	modularity float64
	start      int                  // breaks ties
	x          kernels.Mat[float32] // the memberships, if the labels are their largest
}

func (d division) beats(e division) bool {
	return d.labels != nil && (e.labels == nil || d.modularity > e.modularity || d.modularity == e.modularity && d.start < e.start)
}

type search struct {
	Options
	ctx context.Context
	net *network
	m   pass.Machine[float32]
	a   kernels.CSR[float32] // the links, with a mean of 1
}

func newSearch(ctx context.Context, net *network, opts Options, pool *parallel.Pool) (*search, error) {
	set, err := kernels.For[float32](kernels.Auto)
	links := net.links
	a := kernels.CSR[float32]{Rows: links.Rows, Cols: links.Cols, Ptr: links.Ptr, Index: links.Index, Values: make([]float32, len(links.Values))}
	for e, w := range links.Values {
		a.Values[e] = float32(w * float64(len(a.Values)))
	}
	return &search{opts, ctx, net, pass.Machine[float32]{Kernels: set, Pool: pool}, a}, err
}

func (s *search) run() (*Result, error) {
	if err := s.checkMemory(s.Groups); err != nil {
		return nil, err
	}
	// Refinement from single nodes estimates the number of communities, and
	// gives the factorization one good start.
	var best, estimate division
	rank := s.Groups
	if s.Groups == 0 || !s.NoRefine {
		estimate = s.refine(upTo(s.net.size()), 0, -2)
		sizes := sortBySize(estimate.labels)
		if s.Groups == 0 {
			rank = max(1, len(slices.DeleteFunc(slices.Clone(sizes), func(size int) bool { return size == 1 })))
		}
		if !s.NoRefine && (s.Groups == 0 || s.Groups == len(sizes)) {
			best = estimate
		}
	}
	if err := s.checkRank(rank); err == nil {
		if found := s.tryStarts(rank, estimate); found.beats(best) {
			best = found
		}
	} else if s.NoRefine {
		return nil, err
	}
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	result := s.describe(best)
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	return result, nil
}

func (s *search) checkMemory(rank int) error {
	if err := memory.Check(trifactor.Bytes[float32](s.net.size(), rank), "a division of %d nodes into %d communities", s.net.size(), rank); err != nil {
		return fmt.Errorf("%w: %w", nmf.ErrRange, err)
	}
	return nil
}

func (s *search) checkRank(rank int) error {
	if s.Groups == 0 && rank > maxAutoRank {
		return fmt.Errorf("%w: the network has about %d communities, and without refinement at most %d are picked: give their number", nmf.ErrOption, rank, maxAutoRank)
	}
	return s.checkMemory(rank)
}

// tryStarts returns the best division that the factorization leads to, from
// random starts and, as start -1, from the estimate.
func (s *search) tryStarts(rank int, estimate division) division {
	first, restarts, iterations := -1, refinedRestarts, cmp.Or(s.MaxIter, refinedIterations)
	if s.NoRefine {
		first, restarts, iterations = 0, unrefinedRestarts, cmp.Or(s.MaxIter, unrefinedIterations)
	}
	cost := float64(rank+16) * (3*float64(len(s.a.Index)) + 4*float64(s.net.size())*float64(rank))
	starts := max(1, cmp.Or(s.Restarts, int(min(float64(restarts), startsBudget/cost)))-first)

	// Workers take whole starts while there are enough, and memory for them.
	each := trifactor.Bytes[float32](s.net.size(), rank) + bytesPerEntry*float64(len(s.a.Index))
	workers := max(1, int(min(float64(min(starts, s.m.Pool.Threads())), memory.Limit()/2/each)))
	pool := parallel.NewPool(workers)
	defer pool.Close()
	byWorker := make([]division, workers)
	pool.Run(starts, func(worker, chunk int) {
		if s.ctx.Err() != nil {
			return
		}
		m := pass.Machine[float32]{Kernels: s.m.Kernels, Pool: parallel.NewPool(s.m.Pool.Threads() / workers)}
		defer m.Pool.Close()
		d := division{start: first + chunk}
		if d.start < 0 {
			d.x = s.factorize(m, s.guidedStart(estimate.labels, rank), guidedIterations)
		} else {
			d.x = s.factorize(m, s.randomStart(rank, d.start, 1), iterations)
		}
		if d.labels = largestInRows(d.x); s.NoRefine {
			d.modularity = s.net.modularity(d.labels)
		} else {
			d = s.refine(d.labels, s.Groups, d.start)
		}
		if d.beats(byWorker[worker]) {
			byWorker[worker] = d
		}
	})
	var best division
	for _, d := range byWorker {
		if d.beats(best) {
			best = d
		}
	}
	return best
}

func (s *search) random(start int) *rand.Rand { return rand.New(rand.NewPCG(s.Seed, uint64(start))) }

func (s *search) refine(labels []int32, groups, start int) division {
	r := refiner{ctx: s.ctx, random: s.random(start), groups: groups}
	return division{labels: labels, modularity: r.refine(&s.net.level, labels), start: start}
}

// randomStart draws each entry uniformly, above 0 and up to size.
func (s *search) randomStart(rank, start int, size float32) kernels.Mat[float32] {
	x, random := kernels.NewMat[float32](s.net.size(), rank), s.random(start)
	for i := range x.Rows {
		for c, row := 0, x.Row(i); c < rank; c++ {
			row[c] = size * (1 - random.Float32())
		}
	}
	return x
}

// guidedStart puts the nodes with labels below rank mostly in those columns. It
// leaves room for their other memberships, and for the other nodes.
func (s *search) guidedStart(labels []int32, rank int) kernels.Mat[float32] {
	x := s.randomStart(rank, -1, 0.5/float32(rank))
	for i, c := range labels {
		if int(c) < rank {
			x.Row(i)[c] = 1
		}
	}
	return x
}

// factorize improves x in place and returns it. The iterations are fixed, since
// on a sparse network the objective hardly falls while communities form.
func (s *search) factorize(m pass.Machine[float32], x kernels.Mat[float32], iterations int) kernels.Mat[float32] {
	meanDegree := float64(len(s.a.Values)) / float64(s.a.Rows)
	solvers.Run(s.ctx, trifactor.New(m, s.a, x, penalty*meanDegree), solvers.Limits{MaxIter: iterations, Tol: nmf.NoTol})
	return x
}

func largestInRows(x kernels.Mat[float32]) []int32 {
	labels := make([]int32, x.Rows)
	for i := range labels {
		largest := float32(-math.MaxFloat32)
		for c, value := range x.Row(i) {
			if value > largest {
				labels[i], largest = int32(c), value
			}
		}
	}
	return labels
}

// sortBySize numbers the communities from the largest down, and returns their sizes.
func sortBySize(labels []int32) []int {
	sizes := make([]int, kmeans.Renumber(labels))
	for _, c := range labels {
		sizes[c]++
	}
	order, numbers := upTo(len(sizes)), make([]int32, len(sizes))
	slices.SortStableFunc(order, func(c, d int32) int { return cmp.Compare(sizes[d], sizes[c]) })
	for number, c := range order {
		numbers[c] = int32(number)
	}
	for i, c := range labels {
		labels[i] = numbers[c]
	}
	slices.Sort(sizes)
	slices.Reverse(sizes)
	return sizes
}
