package solvers

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// Past stands for the earlier batches of an online fit, as a function of X = W'
// that is added to the objective. For least squares (Mairal et al. 2010) and for
// multiplicative methods (Lefèvre, Bach and Févotte 2011) it is
//
//	<X,Gram·X>/2 - <Num,X>   and   <Den,X> - <Num,ln X>
type Past[T kernels.Float] struct{ Gram, Num, Den kernels.Mat[T] }

// NewPast returns an empty past for a W of the given size.
func NewPast[T kernels.Float](rows, rank int, multiplicative bool) *Past[T] {
	p := &Past[T]{Num: kernels.NewMat[T](rank, rows)}
	if multiplicative {
		p.Den = kernels.NewMat[T](rank, rows)
	} else {
		p.Gram = kernels.NewMat[T](rank, rank)
	}
	return p
}

// Fade multiplies the weight of the past by share.
func (p *Past[T]) Fade(m pass.Machine[T], share float64) {
	for _, a := range [...]kernels.Mat[T]{p.Gram, p.Num, p.Den} {
		m.Kernels.Scale(a.Data, T(share))
	}
}

// A Learner is a [Method] that takes account of [Problem.Past].
type Learner interface {
	Method
	// Remember adds V, with the present H, to the past. No step may follow.
	Remember()
}

// withPast returns the rule with the past added to the systems for W.
func (a *Alternation[T]) withPast(rule Rule[T]) Rule[T] {
	if a.Problem.Past == nil {
		return rule
	}
	return &pastRule[T]{rule, a.Problem, a.NewScratch(a.Rank, a.BlockLines())}
}

type pastRule[T kernels.Float] struct {
	Rule[T]
	problem *Problem[T]
	sums    *pass.Scratch[T]
}

func (r *pastRule[T]) Prepare(side pass.Side, q kernels.Mat[T], l1 []T) {
	if side == pass.W {
		r.problem.AddTo(q, r.problem.Past.Gram)
	}
	r.Rule.Prepare(side, q, l1)
}

func (r *pastRule[T]) Improve(block pass.Block[T], b kernels.Mat[T]) {
	if block.Side == pass.W {
		sum := r.sums.Get(block.Worker, b.Rows, b.Cols)
		sum.CopyFrom(b)
		r.problem.AddTo(sum, block.Of(r.problem.Past.Num))
		b = sum
	}
	r.Rule.Improve(block, b)
}

// pastValue returns the past's part of the objective.
func (a *Alternation[T]) pastValue() float64 {
	past := a.Problem.Past
	if past == nil {
		return 0
	}
	return a.Inner(past.Gram, a.Gram[pass.W])/2 - a.Inner(past.Num, a.X[pass.W])
}

// Remember makes an alternation on a complete V a [Learner].
func (a *Alternation[T]) Remember() {
	past := a.Problem.Past
	a.Prepare(pass.W)
	a.AddTo(past.Gram, a.Gram[pass.H])
	for k, l2 := range a.L2 {
		past.Gram.Row(k)[k] += l2
	}
	a.Products.View(pass.W, func(block pass.Block[T], b kernels.Mat[T]) {
		for k, l1 := range a.L1 {
			num := block.Of(past.Num).Row(k)
			for i, v := range b.Row(k) {
				num[i] += v - l1
			}
		}
	})
}
