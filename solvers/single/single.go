// Package single fits one sample to a fixed W, without threads or allocation.
package single

import (
	"math"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// maxSteps ends a search that has not settled.
const maxSteps = 5000

// A Sample is one column of V. NaN entries are missing.
type Sample struct {
	Values  []float64
	Summary kernels.Summary // of Values
	Clip    bool            // negative values count as zero

	// A sparse sample has Values[e] at Index[e], and elsewhere zeros or missing entries.
	Index                 []int32
	Sparse, AbsentMissing bool
}

// Position returns the row and column of value e, taking the sample as a matrix.
func (s Sample) Position(_, e int) (i, j int) {
	if s.Sparse {
		return int(s.Index[e]), 0
	}
	return e, 0
}

// Parts holds W and what follows from it. It is only read.
type Parts struct {
	*kernels.Set[float64]
	beta      float64
	rates     []solvers.Rate
	w, turned kernels.Mat[float64] // m×r and r×m
	gram      kernels.Mat[float64] // with the L2 penalty of a complete sample
	sums      []float64            // of the columns of W
	unused    []bool               // features that no part has
}

// NewParts returns the parts w, with a rate of penalty for each. It copies w.
func NewParts(set *kernels.Set[float64], w kernels.Mat[float64], beta float64, rates []solvers.Rate) *Parts {
	p := &Parts{Set: set, beta: beta, rates: rates, w: w.Clone(), unused: make([]bool, w.Rows)}
	p.turned, p.gram = kernels.NewMat[float64](w.Cols, w.Rows), kernels.NewMat[float64](w.Cols, w.Cols)
	set.Transpose(p.turned, w)
	set.Gram(p.gram, p.turned, kernels.Store)
	for k, rate := range rates {
		p.gram.Row(k)[k] += rate.L2 * float64(w.Rows)
		p.sums = append(p.sums, set.Summarize(p.turned.Row(k)).Sum)
	}
	for i := range p.unused {
		p.unused[i] = set.Summarize(w.Row(i)).Max == 0
	}
	return p
}

// A Solver has the work space for one sample at a time.
type Solver struct {
	*Parts
	small    kernels.Mat[float64] // vectors as long as the rank
	large    kernels.Mat[float64] // and as the sample
	gathered kernels.Mat[float64] // columns of W', made when first needed
	ptr      [2]int
}

// NewSolver returns a solver on p.
func (p *Parts) NewSolver() *Solver {
	rank := p.w.Cols
	return &Solver{Parts: p, small: kernels.NewMat[float64](rank+6, rank), large: kernels.NewMat[float64](3, p.w.Rows)}
}

// Solve sets h to the best coefficients for the sample.
func (s *Solver) Solve(h []float64, sample Sample) {
	if sample.Clip && sample.Summary.Min < 0 {
		clipped := s.large.Row(2)[:len(sample.Values)]
		for e, v := range sample.Values {
			clipped[e] = max(v, 0)
		}
		sample.Values, sample.Summary = clipped, s.Summarize(clipped)
	}
	clear(h)
	if s.beta == 2 && !sample.AbsentMissing && !math.IsNaN(sample.Summary.Sum) {
		s.solveComplete(h, sample)
		return
	}
	y, v, observed := s.gather(sample)
	switch {
	case len(v) == 0:
	case s.beta == 2:
		q, g := s.small.RowRange(6, 6+len(h)), s.small.Row(0)
		s.Gram(q, y, kernels.Store)
		for k, rate := range s.rates {
			g[k] = rate.L1 * observed
			q.Row(k)[k] += rate.L2 * observed
		}
		s.MulBT(pass.RowOf(g), pass.RowOf(v), y, kernels.Subtract)
		s.descend(h, g, q, s.Dot(v, v))
	default:
		s.multiply(h, y, v, observed)
	}
}

// solveComplete is least squares on the cached Gram matrix.
func (s *Solver) solveComplete(h []float64, sample Sample) {
	g := s.small.Row(0)
	for k, rate := range s.rates {
		g[k] = rate.L1 * float64(s.w.Rows)
	}
	if sample.Sparse {
		s.ptr[1] = len(sample.Index)
		row := kernels.CSR[float64]{Rows: 1, Cols: s.w.Rows, Ptr: s.ptr[:], Index: sample.Index, Values: sample.Values}
		s.SparseMul(pass.RowOf(g), row, s.w, kernels.Subtract)
	} else {
		s.MulBT(pass.RowOf(g), pass.RowOf(sample.Values), s.turned, kernels.Subtract)
	}
	s.descend(h, g, s.gram, sample.Summary.SumSquares)
}

// descend runs coordinate descent until a round gains next to nothing of the sample's squares.
func (s *Solver) descend(h, g []float64, q kernels.Mat[float64], squares float64) {
	for step := 0; step < maxSteps && s.SweepOne(h, g, q, 4) > 1e-12*squares; {
		step += 4
	}
}

// gather returns the values that have a term in the loss, their columns of W',
// and the number of observed entries. Under KL a zero's term is linear in h, so
// it is left out, and row 0 of small gets the sums of the parts over such entries.
func (s *Solver) gather(sample Sample) (y kernels.Mat[float64], v []float64, observed float64) {
	rank, features, linear := s.w.Cols, s.w.Rows, s.small.Row(0)
	if s.gathered.Data == nil {
		s.gathered = kernels.NewMat[float64](rank, features)
	}
	clear(linear)
	if observed = float64(features); sample.AbsentMissing {
		observed = float64(len(sample.Values))
	} else if s.beta == 1 {
		copy(linear, s.sums)
	}
	v = s.large.Row(0)[:0]
	add := func(i int, value float64) {
		for k, w := range s.w.Row(i) {
			s.gathered.Data[k*s.gathered.Stride+len(v)] = w
		}
		v = append(v, value)
	}
	next := 0 // the first feature that has not been passed
	addZeros := func(end int) {
		for ; s.beta != 1 && !sample.AbsentMissing && next < end; next++ {
			add(next, 0)
		}
		next = end + 1
	}
	for e, value := range sample.Values {
		i, _ := sample.Position(0, e)
		addZeros(i)
		missing, isLinear := math.IsNaN(value), s.beta == 1 && !sample.AbsentMissing
		if isLinear && value == 0 {
			continue
		}
		if isLinear {
			s.Axpy(linear, -1, s.w.Row(i))
		}
		if missing {
			observed--
		} else if !s.unused[i] { // whose term no h can change
			add(i, value)
		}
	}
	addZeros(features)
	return s.gathered.ColRange(0, len(v)), v, observed
}

// multiply runs multiplicative updates with momentum.
func (s *Solver) multiply(h []float64, y kernels.Mat[float64], v []float64, observed float64) {
	linear, previous, floors := s.small.Row(0), s.small.Row(1), s.small.Row(2)
	ratio, terms := s.small.RowRange(3, 5), s.large.View(1, 0, 2, len(v))
	num, den := ratio.Row(0), ratio.Row(1)
	total, tiny := s.Summarize(v).Sum, pass.Tiny[float64]()
	for k := range h {
		if sum := s.Summarize(y.Row(k)).Sum; sum > 0 {
			h[k] = total / float64(len(h)) / (sum + max(linear[k], 0))
		}
	}
	copy(floors, h)
	var pace solvers.Pace
	for step, calm := 0, 0; step < maxSteps && calm < solvers.Window && total > 0; step++ {
		s.Mul(terms.RowRange(1, 2), pass.RowOf(h), y, kernels.Store)
		objective := s.BetaTerms(terms.RowRange(0, 1), terms.RowRange(1, 2), pass.RowOf(v), kernels.Mat[float64]{}, s.beta, tiny, true)
		s.MulBT(ratio, terms, y, kernels.Store)
		for k, rate := range s.rates {
			slope := max(linear[k], 0) + observed*rate.L1
			objective += (slope + observed*rate.L2*h[k]/2) * h[k]
			den[k] += slope + observed*rate.L2*h[k]
		}
		if calm++; math.Abs(pace.Objective-objective) > 1e-8*objective {
			calm = 0
		}
		pace.Note(objective)
		exponent := solvers.DescentExponent(s.beta)
		s.Pow(num, exponent)
		s.Pow(den, exponent)
		s.MomentumStep(h, previous, num, den, floors, 1e-9, tiny, pace.Momentum*float64(min(step, 1)))
	}
}
