package structured

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// measureLog sets the energies of x that go with the KL loss. task is g.logBlock.
func (g *graph[T]) measureLog(x kernels.Mat[T], task visit) {
	g.load(x)
	for k, energy := range g.each(task) {
		g.energies[k] = g.Strength * max(energy, 0)
	}
}

func (g *graph[T]) logBlock(worker, lo, hi int, sums []float64) {
	g.pull(worker, lo, hi)
	for k := range sums {
		x, pulled, held := g.terms(k, lo, hi)
		sums[k] += g.Kernels.LogDot(pass.RowOf(held), pass.RowOf(x)) - g.Kernels.LogDot(pass.RowOf(pulled), pass.RowOf(x))
	}
}

// locality lowers KL + ½Σ c_k·E_k, with E_k the energy of row k of H and c_k its
// weight. If t is that row after a plain KL update, the new one solves
//
//	(I + Strength·c_k/sum(w_k)·L)h = t
type locality[T kernels.Float] struct {
	*graph[T]
	multiplier[T]
	divergence *pass.Divergence[T]
	moments    *pass.Moments[T]
	diffusion  *diffusion[T]

	updateW, targetH func(block pass.Block[T], num, den kernels.Mat[T])
	updateH          func(pass.Block[T]) float64
	logTask          visit
}

// NewLocality returns locality-preserving NMF (Cai, He, Wang, Bao and Han 2009).
// Its update linearizes the logarithm, so descent is usual but not certain.
func NewLocality[T kernels.Float](p *solvers.Problem[T], smoothing Smoothing[T], momentum bool) solvers.Method {
	l := &locality[T]{graph: newGraph(p, smoothing), divergence: pass.NewDivergence(p.Machine, p.Data, p.X, 1)}
	l.moments, l.diffusion = pass.NewMoments(l.divergence.Factors, [2][]T{}), newDiffusion(l.graph)
	l.updateW, l.targetH, l.updateH, l.logTask = l.updateBlockW, l.targetBlock, l.updateBlockH, l.logBlock
	l.measureLog(p.X[pass.H], l.logTask)
	l.divergence.Prepare(pass.W, false)
	return l.drive(p, l.divergence.Factors, l, momentum)
}

func (l *locality[T]) Step() float64 {
	v := l.divergence
	v.Step(pass.W, l.updateW)
	v.Prepare(pass.H, false)
	v.Step(pass.H, l.targetH)
	sums, _ := l.moments.Of(pass.W)
	for k, sum := range sums {
		if l.diffusion.rates[k] = 0; sum > 0 {
			l.diffusion.rates[k] = T(l.Strength * l.weight(k, sum) / sum)
		}
	}
	l.diffusion.solve(v.X[pass.H])
	v.Edit(pass.H, l.updateH)
	l.measureLog(v.X[pass.H], l.logTask)

	objective := v.Prepare(pass.W, true)
	for k, energy := range l.energies {
		objective += l.weight(k, sums[k]) * energy / 2
	}
	return objective
}

func (l *locality[T]) updateBlockW(block pass.Block[T], num, den kernels.Mat[T]) {
	for k := 0; k < l.rank && l.Raw == nil; k++ {
		pass.Fill(den.Row(k), den.Row(k)[0]+T(l.energies[k]/2))
	}
	l.apply(block, num, den)
}

func (l *locality[T]) targetBlock(block pass.Block[T], num, den kernels.Mat[T]) {
	target := block.Of(l.diffusion.target)
	target.CopyFrom(block.X)
	for k := range l.rank {
		l.Kernels.MulRatio(target.Row(k), num.Row(k), den.Row(k), pass.Tiny[T]())
	}
}

func (l *locality[T]) updateBlockH(block pass.Block[T]) float64 {
	den := block.Of(l.diffusion.target) // spent by now; a kernel's output may not be its input
	den.CopyFrom(block.X)
	l.apply(block, block.Of(l.diffusion.x), den)
	return 0
}
