package structured

import (
	"context"
	"math"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
	"github.com/nmf/nmf/solvers/start"
)

// powerSteps finds the largest eigenvalue well enough to set the strengths by it.
const powerSteps = 8

// A Variance describes C = XX', where X is V less the means of its rows. Neither
// is ever formed, so a sparse V stays sparse.
type Variance[T kernels.Float] struct {
	means          []T
	Total, Largest float64 // the trace of C, and its largest eigenvalue
}

// NewVariance returns that of d. If ctx ends, Largest is rough.
func NewVariance[T kernels.Float](ctx context.Context, m pass.Machine[T], d *pass.Data[T]) *Variance[T] {
	v := &Variance[T]{means: pass.RowMeans(m, d)}
	v.Total = max(0, d.SumSquares-float64(d.Len[pass.H])*m.Kernels.Dot(v.means, v.means))
	c := newCovariance(v, pass.NewProducts(m, d, start.Random(m, d, 1, start.Key{})))
	for step := 0; step == 0 || step < powerSteps && ctx.Err() == nil; step++ {
		c.normalize()
		c.score()
		c.multiply()
		v.Largest = math.Sqrt(m.Kernels.Dot(c.product.Row(0), c.product.Row(0)))
		c.X[pass.W].CopyFrom(c.product)
	}
	// Without variance, any positive scale gives the penalties their say.
	v.Largest = max(v.Largest, pass.Epsilon[T]()*pass.Epsilon[T]()*d.SumSquares)
	return v
}

// covariance multiplies W by C, in two passes over V.
type covariance[T kernels.Float] struct {
	*Variance[T]
	*pass.Products[T]
	moments *pass.Moments[T]
	offsets kernels.Mat[T] // a column: what centring takes off each component
	ones    []T
	product kernels.Mat[T] // W'C

	scoreTask, multiplyTask func(pass.Block[T], kernels.Mat[T])
}

func newCovariance[T kernels.Float](v *Variance[T], p *pass.Products[T]) *covariance[T] {
	c := &covariance[T]{
		Variance: v, Products: p, moments: pass.NewMoments(p.Factors, [2][]T{}), offsets: kernels.NewMat[T](p.Rank, 1),
		ones: pass.Fill(make([]T, p.BlockLines()), 1), product: kernels.NewMat[T](p.Rank, len(v.means)),
	}
	c.scoreTask = func(block pass.Block[T], b kernels.Mat[T]) { c.center(block.X, b, c.ones[:b.Cols]) }
	c.multiplyTask = func(block pass.Block[T], b kernels.Mat[T]) {
		c.center(block.Of(c.product), b, c.means[block.Lo:block.Lo+b.Cols])
	}
	return c
}

// center sets dst to b - offsets·row.
func (c *covariance[T]) center(dst, b kernels.Mat[T], row []T) {
	dst.CopyFrom(b)
	c.Kernels.Mul(dst, c.offsets, pass.RowOf(row), kernels.Subtract)
}

// normalize scales the columns of W to length 1.
func (c *covariance[T]) normalize() {
	for k := range c.Rank {
		w := c.X[pass.W].Row(k)
		c.Kernels.Scale(w, T(ratio(1, math.Sqrt(c.Kernels.Dot(w, w)))))
	}
}

// score sets H to W'X, for a W that has changed.
func (c *covariance[T]) score() {
	c.Refresh(pass.W)
	for k := range c.Rank {
		c.offsets.Row(k)[0] = T(c.Kernels.Dot(c.X[pass.W].Row(k), c.means))
	}
	c.Products.Step(pass.H, c.scoreTask)
}

// multiply sets product to HX'. The rows of H sum to zero but for rounding,
// which a large mean would magnify.
func (c *covariance[T]) multiply() {
	sums, _ := c.moments.Of(pass.H)
	for k, sum := range sums {
		c.offsets.Row(k)[0] = T(sum)
	}
	c.View(pass.W, c.multiplyTask)
}

// sparsePCA lowers, over W >= 0,
//
//	(trace(C) - trace(W'CW))/2 + α/4·‖I - W'W‖² + β·sum(W)
//
// The trace is convex in W, so its tangent bounds the objective from above. A
// step forms CW once, and then minimizes that bound exactly, entry by entry.
type sparsePCA[T kernels.Float] struct {
	*covariance[T]
	alpha, beta float64
	sweep       *rowSweep
}

// NewSparsePCA returns non-negative sparse PCA (Zass and Shashua 2007), with
// α = orthogonality·λ and β = sparsity·λ/sqrt(m) for C's largest eigenvalue λ.
// It leaves the centred scores in H, so fit another afterwards.
func NewSparsePCA[T kernels.Float](p *solvers.Problem[T], v *Variance[T], orthogonality, sparsity float64) solvers.Method {
	s := &sparsePCA[T]{covariance: newCovariance(v, pass.NewProducts(p.Machine, p.Data, p.X)), sweep: newRowSweep(p.Rank())}
	s.alpha, s.beta = orthogonality*v.Largest, sparsity*v.Largest/math.Sqrt(float64(len(v.means)))
	s.normalize()
	s.score()
	return s
}

func (s *sparsePCA[T]) Step() float64 {
	s.multiply()
	sweepRows(s.sweep, s.X[pass.W], s.product, s.Gram[pass.W], s.alpha, s.beta)
	s.score()

	gram := s.Gram[pass.W]
	sums, _ := s.moments.Of(pass.W)
	_, explained := s.moments.Of(pass.H)
	objective := s.Total/2 + s.alpha*s.Inner(gram, gram)/4
	for k, sum := range sums {
		objective += s.alpha*(1-2*float64(gram.Row(k)[k]))/4 + s.beta*sum - explained[k]/2
	}
	return objective
}
