// Package anls holds five methods for non-negative least squares, each as a
// rule that lowers <X,QX>/2 - <B,X> over X >= 0, and the NMF solvers that
// alternate them. Packages nmf and nnls are the supported ways to run them.
//
// The columns of X are separate problems, so each block of them is solved by
// one worker, in its cache.
package anls

import (
	"context"
	"math"
	"sync/atomic"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// A Method solves non-negative least squares.
type Method int

// The first two methods are exact, and the others iterative.
const (
	BlockPivoting Method = iota
	ActiveSet
	ProjectedGradient
	ConjugateGradient
	QuasiNewton
)

// Exact reports whether m ends at the solution after finitely many steps.
func (m Method) Exact() bool { return m == BlockPivoting || m == ActiveSet }

// An Effort says how far a [Rule] goes.
type Effort struct {
	// Sweeps is the number of rounds of coordinate descent with which an exact
	// method guesses which entries are positive.
	Sweeps int

	// An iterative method stops once its residual has shrunk by the factor
	// Reduction, or no entry of it exceeds Residual, or it is down to rounding.
	Reduction, Residual float64

	// MaxSteps limits the steps on one block.
	MaxSteps int
}

// A Rule is a [solvers.Rule] that runs one of the methods.
type Rule[T kernels.Float] struct {
	pass.Machine[T]
	Effort

	// Frozen holds the known entries of each side. They need Q >= 0.
	Frozen [2]solvers.Frozen[T]

	// Steps counts the steps taken, once for each column that took them, and
	// Unsolved the columns that ended short of the goal.
	Steps, Unsolved atomic.Int64

	ctx     context.Context
	method  Method
	width   int // of the widest tile
	workers []*tile[T]

	// The methods see Q scaled to a unit diagonal, which spares them the part
	// of its condition number that comes from the sizes of the components.
	q      kernels.Mat[T] // with a further row and column of zeros in its storage
	scales []T            // √Q[k,k], or 0 for a component that has no effect
	bound  T              // the largest absolute row sum of q, which no eigenvalue exceeds
	l1     []T
	plan   *kernels.SweepPlan[T]
}

// NewRule returns a rule for blocks of up to rank x lines. It leaves them
// unsolved once ctx ends.
func NewRule[T kernels.Float](ctx context.Context, m pass.Machine[T], method Method, rank, lines int) *Rule[T] {
	r := &Rule[T]{
		Machine: m, ctx: ctx, method: method, width: padded(lines), workers: make([]*tile[T], m.Pool.Threads()),
		q:      kernels.NewMat[T](rank+1, rank+1).View(0, 0, rank, rank),
		scales: make([]T, rank), plan: kernels.NewSweepPlan[T](rank),
	}
	// A worker that joins late must not allocate in an iteration, but most of
	// a very large pool may never join.
	if len(r.workers)*rank*r.width <= 1<<17 {
		for worker := range r.workers {
			r.workers[worker] = newTile(r)
		}
	}
	return r
}

// Prepare takes the Gram matrix and the L1 penalty of each component.
func (r *Rule[T]) Prepare(_ pass.Side, q kernels.Mat[T], l1 []T) {
	for k := range r.scales {
		if r.scales[k] = 0; q.Row(k)[k] >= pass.Tiny[T]() {
			r.scales[k] = T(math.Sqrt(float64(q.Row(k)[k])))
		}
	}
	r.l1, r.bound = l1, 1
	for k, scale := range r.scales {
		row, sum := r.q.Row(k), T(0)
		clear(row)
		for l, value := range q.Row(k) {
			if scale > 0 && r.scales[l] > 0 {
				row[l] = value / (scale * r.scales[l])
				sum += max(row[l], -row[l])
			}
		}
		r.bound = max(r.bound, sum)
	}
	r.plan.Prepare(r.q, nil, nil)
}

// Improve solves a block of X, starting from its present values.
func (r *Rule[T]) Improve(block pass.Block[T], b kernels.Mat[T]) {
	t := r.load(block, b)
	steps, unsolved := t.solve()
	r.Steps.Add(int64(steps))
	r.Unsolved.Add(int64(unsolved))
	for k, scale := range r.scales {
		switch x := block.X.Row(k); {
		case scale > 0:
			copy(x, t.mat(t.x).Row(k))
			r.Kernels.Scale(x, 1/scale)
		case r.l1[k] > 0:
			clear(x)
		}
	}
	r.Frozen[block.Side].Impose(block.X, block.Lo)
}

// load returns the worker's tile, holding the block's problem in the plain form
// that the methods take: scaled, with no penalty and nothing frozen.
func (r *Rule[T]) load(block pass.Block[T], b kernels.Mat[T]) *tile[T] {
	if r.workers[block.Worker] == nil {
		r.workers[block.Worker] = newTile(r)
	}
	t := r.workers[block.Worker]
	t.resize(block.X.Cols)
	for k, scale := range r.scales {
		x, wanted := t.mat(t.x).Row(k), t.mat(t.b).Row(k)
		if scale == 0 {
			continue
		}
		r.Kernels.Axpy(x, scale, block.X.Row(k))
		r.Kernels.Axpy(wanted, 1/scale, b.Row(k))
		if r.l1[k] > 0 {
			r.Kernels.Axpy(wanted, -r.l1[k]/scale, t.ones[:len(x)])
		}
	}
	if frozen := &r.Frozen[block.Side]; frozen.Known.Rows > 0 {
		t.removeFrozen(frozen, block.Lo)
	}
	if !r.method.Exact() {
		zeroUnwanted(t.mat(t.x), t.mat(t.b), block.X.Cols)
	}
	return t
}

// zeroUnwanted clears each of the first columns of x whose b has no positive
// entry. That is its solution, which an iterative method would only approach.
func zeroUnwanted[T kernels.Float](x, b kernels.Mat[T], columns int) {
	for j := range columns {
		k := 0
		for k < b.Rows && b.Data[k*b.Stride+j] <= 0 {
			k++
		}
		for l := 0; k == b.Rows && l < x.Rows; l++ {
			x.Row(l)[j] = 0
		}
	}
}
