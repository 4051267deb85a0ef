package bilinear

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// coreFloor is the least entry of a D_k under the multiplicative rule, as a
// share of the largest at the start.
const coreFloor = 1e-12

// multiplicative is the published rule: X = X∘B/(QX), and D = D∘sqrt(C/(PDS)).
type multiplicative[T kernels.Float] struct {
	*Method[T]
	fitted [2]kernels.Mat[T]
	ratios *pass.Scratch[T]
	floor  T
}

// NewMultiplicative returns the published method, which improves f in place and
// never raises the loss. sumSquares is that of the entries of set.
func NewMultiplicative[T kernels.Float](machine pass.Machine[T], set Stack[T], sumSquares float64, f Factors[T]) *Method[T] {
	m := newMethod(machine, set, sumSquares, f)
	floor := T(coreFloor * m.matchScale())
	m.finish()
	m.update = &multiplicative[T]{
		Method: m, fitted: [2]kernels.Mat[T]{f.Outer[left].Clone(), f.Outer[right].Clone()}, floor: floor,
		ratios: m.NewScratch(1, f.D.cols*f.D.width),
	}
	return m
}

func (u *multiplicative[T]) outer(side int, q, b kernels.Mat[T]) {
	u.Kernels.Mul(u.fitted[side], q, u.Outer[side], kernels.Store)
	for k := range q.Rows {
		u.Kernels.MulRatio(u.Outer[side].Row(k), b.Row(k), u.fitted[side].Row(k), pass.Tiny[T]())
	}
}

func (u *multiplicative[T]) prepare() {}

func (u *multiplicative[T]) core(worker, g int, c kernels.Mat[T]) {
	d := u.D.group(g)
	mixed, ratio := u.spare.Get(worker, d.Rows, d.Cols), u.ratios.Get(worker, 1, d.Cols)
	u.Kernels.Mul(mixed, u.gram[left], d, kernels.Store)
	for a := range d.Rows {
		u.Kernels.Quotient(u.D.slice(ratio, 0), u.D.slice(c, a), u.gram[right], u.D.slice(mixed, a), pass.Tiny[T]())
		u.Kernels.Pow(ratio.Row(0), 0.5)
		u.Kernels.MulAtLeast(d.Row(a), ratio.Row(0), u.floor)
	}
}

// coordinate gives each entry in turn its best value. For row a of the D_k that
// is a sweep with Gram matrix S, against (C[a,:] - Σ_{b≠a} P[a,b]·D[b,:]·S)/P[a,a].
type coordinate[T kernels.Float] struct {
	*Method[T]
	sweeps int // on an outer factor
	plans  [2]*kernels.SweepPlan[T]
	others kernels.Mat[T] // P[a,b]/P[a,a], with a zero diagonal
	rows   *pass.Scratch[T]
}

// NewHALS returns the method that makes one exact sweep over each factor, and
// so never raises the loss. Its arguments are those of [NewMultiplicative].
func NewHALS[T kernels.Float](machine pass.Machine[T], set Stack[T], sumSquares float64, f Factors[T]) *Method[T] {
	m := newMethod(machine, set, sumSquares, f)
	m.matchScale()
	l, r := f.Outer[left].Rows, f.Outer[right].Rows
	m.update = &coordinate[T]{
		Method: m, sweeps: 1, plans: [2]*kernels.SweepPlan[T]{kernels.NewSweepPlan[T](l), kernels.NewSweepPlan[T](r)},
		others: kernels.NewMat[T](l, l), rows: m.NewScratch(2, r*set.width),
	}
	m.finish()
	return m
}

func (u *coordinate[T]) outer(side int, q, b kernels.Mat[T]) {
	u.plans[side].Prepare(q, nil, nil)
	u.Kernels.Sweep(u.Outer[side], b, u.plans[side], u.sweeps)
}

func (u *coordinate[T]) prepare() {
	u.plans[right].Prepare(u.gram[right], nil, nil)
	u.others.CopyFrom(u.gram[left])
	for a := range u.others.Rows {
		row := u.others.Row(a)
		u.Kernels.Scale(row, 1/max(row[a], pass.Tiny[T]()))
		row[a] = 0
	}
}

func (u *coordinate[T]) core(worker, g int, c kernels.Mat[T]) {
	d := u.D.group(g)
	rows := u.rows.Get(worker, 2, d.Cols)
	for a := range d.Rows {
		diagonal := u.gram[left].Row(a)[a]
		if diagonal < pass.Tiny[T]() {
			continue
		}
		u.Kernels.Mul(rows.RowRange(0, 1), u.others.RowRange(a, a+1), d, kernels.Store)
		copy(rows.Row(1), c.Row(a))
		u.Kernels.Scale(rows.Row(1), 1/diagonal)
		target := u.D.slice(rows, 1)
		u.Kernels.Mul(target, u.gram[right], u.D.slice(rows, 0), kernels.Subtract)
		u.Kernels.Sweep(u.D.slice(d, a), target, u.plans[right], 1)
	}
}
