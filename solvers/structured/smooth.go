package structured

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// quadratic measures the energies that go with the Frobenius loss.
type quadratic[T kernels.Float] struct {
	*graph[T]
	totals                []float64 // of each component, if distant pairs count
	energyTask, totalTask visit
}

func newQuadratic[T kernels.Float](g *graph[T]) *quadratic[T] {
	q := &quadratic[T]{graph: g, totals: make([]float64, g.rank)}
	q.energyTask, q.totalTask = q.energyBlock, q.totalBlock
	return q
}

// measure sets the energies of x. It leaves the two parts of their gradient in
// pulled and held: αXA and αXD + βX(11' - I - A), for strengths α and β.
func (q *quadratic[T]) measure(x kernels.Mat[T]) {
	q.source = x
	copy(q.totals, q.each(q.totalTask))
	for k, energy := range q.each(q.energyTask) {
		q.energies[k] = max(energy, 0)
	}
}

func (q *quadratic[T]) totalBlock(worker, lo, hi int, sums []float64) {
	q.loadBlock(worker, lo, hi, nil)
	for k := 0; k < q.rank && q.Distant > 0; k++ {
		sums[k] += q.Kernels.Summarize(q.source.Row(k)[lo:hi]).Sum
	}
}

func (q *quadratic[T]) energyBlock(worker, lo, hi int, sums []float64) {
	q.pull(worker, lo, hi)
	for k := range sums {
		x, pulled, held := q.terms(k, lo, hi)
		if q.Kernels.Scale(held, T(q.Strength)); q.Distant > 0 {
			// A total rounded upwards keeps the sum over distant pixels from going negative.
			q.Kernels.Axpy(held, T(q.Distant*q.totals[k]*(1+16*pass.Epsilon[T]())), q.ones[lo:hi])
			q.Kernels.Axpy(held, T(-q.Distant), x)
			q.Kernels.Axpy(held, T(-q.Distant), pulled)
		}
		q.Kernels.Scale(pulled, T(q.Strength))
		sums[k] += q.Kernels.Dot(x, held) - q.Kernels.Dot(x, pulled)
	}
}

// smooth lowers ½‖V − WH‖² + ½Σ c_k·E_k, with E_k the energy of component k and
// c_k its weight. On the smoothed side X = X∘(B + c·pulled)/(QX + c·held). On the
// other, the energies add to the diagonal of Q.
type smooth[T kernels.Float] struct {
	*quadratic[T]
	multiplier[T]
	alternation *solvers.Alternation[T]
	q           kernels.Mat[T]
	nums, dens  *pass.Scratch[T]
}

// NewSmooth returns graph-regularized NMF (Cai, He, Han and Huang 2011) if the
// smoothed side is H, and Gibbs-random-field NMF (after Liao, Lei and Li 2009)
// if it is W. Without momentum it never raises the objective.
func NewSmooth[T kernels.Float](p *solvers.Problem[T], smoothing Smoothing[T], momentum bool) solvers.Method {
	s := &smooth[T]{quadratic: newQuadratic(newGraph(p, smoothing))}
	s.alternation = solvers.Alternate(p, func(f *pass.Factors[T]) solvers.Rule[T] {
		s.nums, s.dens = p.NewScratch(f.Rank, f.BlockLines()), p.NewScratch(f.Rank, f.BlockLines())
		return s
	})
	s.measure(p.X[s.Side])
	return s.drive(p, s.alternation.Factors, s, momentum)
}

func (s *smooth[T]) Step() float64 {
	for _, side := range pass.Sides {
		if s.alternation.Half(side); side == s.Side {
			s.measure(s.source)
		}
	}
	objective := s.alternation.Objective()
	for k, energy := range s.energies {
		objective += s.weightOf(k) * energy / 2
	}
	return objective
}

func (s *smooth[T]) weightOf(k int) float64 {
	return s.weight(k, float64(s.alternation.Gram[s.Side.Other()].Row(k)[k]))
}

func (s *smooth[T]) Prepare(side pass.Side, q kernels.Mat[T], _ []T) {
	if s.q = q; side != s.Side && s.Raw == nil {
		for k, energy := range s.energies {
			q.Row(k)[k] += T(energy)
		}
	}
}

func (s *smooth[T]) Improve(block pass.Block[T], b kernels.Mat[T]) {
	num, den := b, s.dens.Get(block.Worker, b.Rows, b.Cols)
	s.Kernels.Mul(den, s.q, block.X, kernels.Store)
	if block.Side == s.Side {
		num = s.nums.Get(block.Worker, b.Rows, b.Cols)
		num.CopyFrom(b)
		pulled, held := block.Of(s.pulled), block.Of(s.held)
		for k := range s.rank {
			weight := T(s.weightOf(k))
			s.Kernels.Axpy(num.Row(k), weight, pulled.Row(k))
			s.Kernels.Axpy(den.Row(k), weight, held.Row(k))
		}
	}
	s.apply(block, num, den)
}
