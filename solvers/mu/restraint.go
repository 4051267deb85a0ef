package mu

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// A restraint steers the coupled steps of each line, where the other factor is
// frozen and the lines are separate problems. Without it, a few that swing hold up all.
//
// It needs a convex loss. It compares the slope along the last
// step at its two ends. A line that has passed its minimum loses its momentum,
// and one that is far past halves its steps.
type restraint[T kernels.Float] struct {
	*pass.Factors[T]
	steps           kernels.Mat[T]
	slopes, lengths []T // by line: where the last step began, and the share of a step to take
	scratch         *pass.Scratch[T]
}

func newRestraint[T kernels.Float](f *pass.Factors[T], side pass.Side) *restraint[T] {
	lines := f.X[side].Cols
	return &restraint[T]{f, kernels.NewMat[T](f.Rank, lines), make([]T, lines), pass.Fill(make([]T, lines), 1), f.NewScratch(f.Rank+2, f.BlockLines())}
}

// work returns the worker's gradient, a 1 for each line that has passed its minimum, and a spare row.
func (r *restraint[T]) work(block pass.Block[T]) (gradient kernels.Mat[T], passed, spare []T) {
	all := r.scratch.Get(block.Worker, r.Rank+2, block.X.Cols)
	return all.RowRange(0, r.Rank), all.Row(r.Rank), all.Row(r.Rank + 1)
}

// judge takes the two parts of the gradient, before a step.
func (r *restraint[T]) judge(block pass.Block[T], num, den kernels.Mat[T]) {
	gradient, passed, slopes := r.work(block)
	gradient.CopyFrom(den)
	for k := range r.Rank {
		r.Kernels.Axpy(gradient.Row(k), -1, num.Row(k))
	}
	r.Kernels.DotColumns(slopes, gradient, block.Of(r.steps), kernels.Store)
	before, lengths := r.slopes[block.Lo:], r.lengths[block.Lo:]
	for i, slope := range slopes {
		if passed[i] = 0; slope > 0 {
			passed[i] = 1
		}
		if slope > 0 && slope > -before[i]/2 {
			lengths[i] = max(lengths[i]/2, 1.0/64)
		} else {
			lengths[i] = min(1.15*lengths[i], 1)
		}
	}
	block.Of(r.steps).CopyFrom(block.X)
}

// shorten moves the target of the step towards its start. Where a line has passed its
// minimum, that also becomes the previous target, which leaves nothing to extrapolate.
func (r *restraint[T]) shorten(block pass.Block[T], target, previous kernels.Mat[T]) {
	_, passed, gap := r.work(block)
	blend := func(dst, from, to, shares []T) {
		copy(gap, to)
		r.Kernels.Axpy(gap, -1, from)
		copy(dst, from)
		r.Kernels.DotColumns(dst, pass.RowOf(gap), pass.RowOf(shares), kernels.Add)
	}
	for k := range r.Rank {
		blend(target.Row(k), block.X.Row(k), target.Row(k), r.lengths[block.Lo:][:len(gap)])
		blend(previous.Row(k), previous.Row(k), target.Row(k), passed)
	}
}

// note follows a step.
func (r *restraint[T]) note(block pass.Block[T]) {
	gradient, _, _ := r.work(block)
	steps := block.Of(r.steps)
	for k := range r.Rank {
		r.Kernels.Scale(steps.Row(k), -1)
		r.Kernels.Axpy(steps.Row(k), 1, block.X.Row(k))
	}
	r.Kernels.DotColumns(r.slopes[block.Lo:][:steps.Cols], gradient, steps, kernels.Store)
}
