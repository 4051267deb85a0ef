package structured

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// local repeats H = sqrt(H∘W'(V/WH)), the KL update of W, and the scaling of
// W's columns to sum 1.
//
// Neither update depends on the scale of a column of H. So column j is kept
// multiplied by sqrt(s_j/r), where s_j is the sum of V's, which gives it the
// length s_j/sqrt(r). Under those two constraints the updates are exactly
// expectation-maximization for Σ v·ln(v/(WH)), which is never negative.
type local[T kernels.Float] struct {
	*pass.Divergence[T]
	multiplier[T]
	moments *pass.Moments[T]
	total   float64 // of V
	unit    float64 // of the objective
	sums    []float64
	shares  kernels.Mat[T] // a row of 1/r

	updateW, updateH func(block pass.Block[T], num, den kernels.Mat[T])
	scaleTask        func(pass.Block[T]) float64
}

// NewLocal returns local NMF (Li, Hou, Zhang and Cheng 2001). Its H only serves
// to find W, so fit another afterwards. It reports its objective times unit.
func NewLocal[T kernels.Float](p *solvers.Problem[T], unit float64, momentum bool) solvers.Method {
	l := &local[T]{Divergence: pass.NewDivergence(p.Machine, p.Data, p.X, 1), total: p.Data.Sum, unit: unit}
	l.moments = pass.NewMoments(l.Factors, [2][]T{})
	l.shares = pass.RowOf(pass.Fill(make([]T, l.Rank), 1/T(l.Rank)))
	l.updateW, l.updateH, l.scaleTask = l.apply, l.rootBlock, l.scaleBlock
	l.Prepare(pass.H, false)
	return l.drive(p, l.Factors, l, momentum)
}

func (l *local[T]) Step() float64 {
	l.Divergence.Step(pass.H, l.updateH)
	l.Prepare(pass.W, false)
	l.Divergence.Step(pass.W, l.updateW)
	l.sums, _ = l.moments.Of(pass.W)
	l.Edit(pass.W, l.scaleTask)

	objective := l.Prepare(pass.H, true) + l.total
	sumsH, _ := l.moments.Of(pass.H)
	for _, sum := range sumsH {
		objective -= sum
	}
	return objective * l.unit
}

func (l *local[T]) rootBlock(block pass.Block[T], num, den kernels.Mat[T]) {
	l.save(block)
	means := den.RowRange(0, 1)
	for k := range l.Rank {
		l.Kernels.MulAtLeast(block.X.Row(k), num.Row(k), 0)
	}
	l.Kernels.Mul(means, l.shares, block.X, kernels.Store)
	for k := range l.Rank {
		l.Kernels.MulAtLeast(block.X.Row(k), means.Row(0), 0)
		l.Kernels.Pow(block.X.Row(k), 0.5)
	}
}

func (l *local[T]) scaleBlock(block pass.Block[T]) float64 {
	for k, sum := range l.sums {
		l.Kernels.Scale(block.X.Row(k), T(ratio(1, sum)))
	}
	return 0
}
