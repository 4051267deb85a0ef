package bilinear

import (
	"math"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// The outer factors, in the order of their updates.
const (
	left = iota
	right
)

// Factors holds L', R and the stack of the D_k.
type Factors[T kernels.Float] struct {
	Outer [2]kernels.Mat[T]
	D     Stack[T]
}

// An update improves the factors, given the least-squares system of each.
type update[T kernels.Float] interface {
	// outer lowers <X,QX>/2 - <B,X>, for X = L' or R.
	outer(side int, q, b kernels.Mat[T])
	// prepare follows any change to the outer factors.
	prepare()
	// core lowers <D,PDS>/2 - <C,D> for group g, where P = L'L and S = RR'.
	core(worker, g int, c kernels.Mat[T])
}

// A Method lowers Σ‖A_k − L·D_k·R‖²/2, with two passes over the set in an iteration.
type Method[T kernels.Float] struct {
	pass.Machine[T]
	Factors[T]
	set        Stack[T]
	sumSquares float64
	update     update[T] // nil leaves the factors as they are
	coding     bool      // L and R are fixed

	projected Stack[T]          // L'A_k
	gram      [2]kernels.Mat[T] // P and S
	q, b      [2]kernels.Mat[T]

	// The partial sums of a pass, by chunk.
	qParts, bParts [2][]kernels.Mat[T]
	sums           []float64

	cores, spare, lifted, strips *pass.Scratch[T]
	visit                        func(worker, chunk, g int, mode kernels.Mode) float64
	projectTask, coreTask        func(worker, chunk, g int, mode kernels.Mode) float64
	residualTask                 func(worker, chunk, g int, mode kernels.Mode) float64
	runTask                      func(worker, chunk int)
}

// stripRows is the number of rows of L·D_k·R that exist at once.
const stripRows = 12

func newMethod[T kernels.Float](machine pass.Machine[T], set Stack[T], sumSquares float64, f Factors[T]) *Method[T] {
	m := &Method[T]{Machine: machine, Factors: f, set: set, sumSquares: sumSquares}
	l, r := f.Outer[left].Rows, f.Outer[right].Rows
	cost := float64(set.All.Rows) * float64(set.All.Cols) * float64(l+4)
	m.sums = make([]float64, min(set.groups(), parallel.Chunks(cost/2, parallel.MaxChunks)))
	for side, x := range f.Outer {
		m.gram[side], m.q[side], m.b[side] = kernels.NewMat[T](x.Rows, x.Rows), kernels.NewMat[T](x.Rows, x.Rows), x.Clone()
		m.Kernels.Gram(m.gram[side], x, kernels.Store)
		for range m.sums {
			m.qParts[side], m.bParts[side] = append(m.qParts[side], m.q[side].Clone()), append(m.bParts[side], x.Clone())
		}
	}
	m.projected = newStack[T](set.count, l, set.cols)
	m.cores, m.spare = m.NewScratch(l, r*set.width), m.NewScratch(l, r*set.width)
	m.lifted, m.strips = m.NewScratch(l, set.cols*set.width), m.NewScratch(stripRows, set.cols*set.width)
	m.projectTask, m.coreTask, m.residualTask, m.runTask = m.projectGroup, m.coreGroup, m.residualGroup, m.runChunk
	m.each(m.projectTask)
	return m
}

// Step updates L, R and the D_k, and returns the loss.
func (m *Method[T]) Step() float64 {
	if !m.coding {
		m.improve(left)
		m.each(m.projectTask)
		m.improve(right)
	}
	cross, square := m.finish()
	// The sums cancel when the fit is close.
	if loss := (m.sumSquares - 2*cross + square) / 2; loss > 1e4*pass.Epsilon[T]()*m.sumSquares {
		return loss
	}
	return m.Loss()
}

// Loss returns the loss, summed entry by entry.
func (m *Method[T]) Loss() float64 { return m.each(m.residualTask) / 2 }

func (m *Method[T]) improve(side int) {
	m.SumInto(m.q[side], m.qParts[side], 0, 0)
	m.SumInto(m.b[side], m.bParts[side], 0, 0)
	m.update.outer(side, m.q[side], m.b[side])
	m.Kernels.Gram(m.gram[side], m.Outer[side], kernels.Store)
}

// finish updates the D_k and forms the system of L. With M_k = L·D_k·R, it
// returns Σ<A_k,M_k> and Σ‖M_k‖².
func (m *Method[T]) finish() (cross, square float64) {
	if m.update != nil {
		m.update.prepare()
	}
	cross = m.each(m.coreTask)
	for chunk, part := range m.qParts[left] {
		if square += m.Inner(part, m.gram[left]); !m.coding {
			cross += m.Inner(m.bParts[left][chunk], m.Outer[left])
		}
	}
	return cross, square
}

// each visits every group, with the mode that adds to its chunk's partial sums,
// and returns the total of the results.
func (m *Method[T]) each(visit func(worker, chunk, g int, mode kernels.Mode) float64) (total float64) {
	m.visit = visit
	m.Pool.Run(len(m.sums), m.runTask)
	for _, sum := range m.sums {
		total += sum
	}
	return total
}

func (m *Method[T]) runChunk(worker, chunk int) {
	total, mode := 0.0, kernels.Store
	for g, end := parallel.Span(m.set.groups(), len(m.sums), chunk, 1); g < end; g++ {
		total += m.visit(worker, chunk, g, mode)
		mode = kernels.Add
	}
	m.sums[chunk] = total
}

// projectGroup forms L'A_k, and R's system: B = Σ D_k'L'A_k and Q = Σ D_k'P·D_k.
func (m *Method[T]) projectGroup(worker, chunk, g int, mode kernels.Mode) float64 {
	d, projected := m.D.group(g), m.projected.group(g)
	m.Kernels.Mul(projected, m.Outer[left], m.set.group(g), kernels.Store)
	mixed := m.spare.Get(worker, d.Rows, d.Cols)
	m.Kernels.Mul(mixed, m.gram[left], d, kernels.Store)
	for a := range d.Rows {
		m.Kernels.MulBT(m.bParts[right][chunk], m.D.slice(d, a), m.D.slice(projected, a), mode)
		m.Kernels.MulBT(m.qParts[right][chunk], m.D.slice(d, a), m.D.slice(mixed, a), mode)
		mode = kernels.Add
	}
	return 0
}

// coreGroup updates the D_k against C_k = L'A_k·R', and forms the system of L':
// B = Σ D_k·R·A_k' and Q = Σ D_k·S·D_k'. Coding needs no B, and returns
// instead its product with L', which is Σ<C_k,D_k>.
func (m *Method[T]) coreGroup(worker, chunk, g int, mode kernels.Mode) float64 {
	d := m.D.group(g)
	c, mixed := m.cores.Get(worker, d.Rows, d.Cols), m.spare.Get(worker, d.Rows, d.Cols)
	m.mulSlices(c, m.Outer[right], m.projected.group(g))
	if m.update != nil {
		m.update.core(worker, g, c)
	}
	// Q is also the Gram matrix of the D_k·R, which costs less unless they are much wider.
	byGram := !m.coding && m.set.cols <= 3*m.D.cols
	if !byGram {
		m.mulSlices(mixed, m.gram[right], d)
		m.Kernels.MulBT(m.qParts[left][chunk], mixed, d, mode)
	}
	if m.coding {
		return m.Inner(c, d)
	}
	lifted := m.lift(worker, d)
	if byGram {
		m.Kernels.Gram(m.qParts[left][chunk], lifted, mode)
	}
	m.Kernels.MulBT(m.bParts[left][chunk], lifted, m.set.group(g), mode)
	return 0
}

// mulSlices sets each member of the group dst to that of src times x'.
func (m *Method[T]) mulSlices(dst, x, src kernels.Mat[T]) {
	for a := range dst.Rows {
		m.Kernels.Mul(m.D.slice(dst, a), x, m.D.slice(src, a), kernels.Store)
	}
}

// lift returns the group of the D_k·R.
func (m *Method[T]) lift(worker int, d kernels.Mat[T]) kernels.Mat[T] {
	lifted := m.lifted.Get(worker, d.Rows, m.set.cols*m.set.width)
	for a := range d.Rows {
		m.Kernels.MulAT(m.D.slice(lifted, a), m.Outer[right], m.D.slice(d, a), kernels.Store)
	}
	return lifted
}

func (m *Method[T]) residualGroup(worker, _, g int, _ kernels.Mode) (squares float64) {
	a, lifted := m.set.group(g), m.lift(worker, m.D.group(g))
	for lo := 0; lo < a.Rows; lo += stripRows {
		fitted := m.strips.Get(worker, min(stripRows, a.Rows-lo), a.Cols)
		m.Kernels.MulAT(fitted, m.Outer[left].ColRange(lo, lo+fitted.Rows), lifted, kernels.Store)
		for i := range fitted.Rows {
			squares += m.Kernels.SquaredDistance(fitted.Row(i), a.Row(lo+i))
		}
	}
	return squares
}

// matchScale multiplies the D_k by the number that lowers the loss most, and returns it.
func (m *Method[T]) matchScale() float64 {
	cross, square := m.finish()
	scale := cross / max(square, math.SmallestNonzeroFloat64)
	for a := range m.D.All.Rows {
		m.Kernels.Scale(m.D.All.Row(a), T(scale))
	}
	return scale
}
