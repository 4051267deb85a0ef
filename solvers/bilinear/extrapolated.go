package bilinear

import (
	"math"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

const (
	outerSweeps = 4 // they cost nothing beside a pass over the set
	plainSteps  = 3
	mostForward = 0.95
)

// Extrapolated is the HALS method that goes on past each update, by a share b of
// the change since the last. b grows while the loss falls. After a rise it
// shrinks, and one step is taken without it.
type Extrapolated[T kernels.Float] struct {
	*Method[T]
	plain          *coordinate[T]
	previous, best [3]kernels.Mat[T] // L', R and D
	steps          int
	b, used, loss  float64
	kept           bool // the factors are the best so far, and not yet copied
}

// NewExtrapolated returns the fastest method. Its arguments are those of
// [NewMultiplicative]. If coding is set it changes only the D_k.
func NewExtrapolated[T kernels.Float](machine pass.Machine[T], set Stack[T], sumSquares float64, f Factors[T], coding bool) *Extrapolated[T] {
	e := &Extrapolated[T]{Method: NewHALS(machine, set, sumSquares, f), b: 0.5, loss: math.Inf(1)}
	e.plain, e.update, e.coding = e.update.(*coordinate[T]), e, coding
	for i, x := range e.all() {
		e.previous[i], e.best[i] = kernels.NewMat[T](x.Rows, x.Cols), kernels.NewMat[T](x.Rows, x.Cols)
	}
	return e
}

func (e *Extrapolated[T]) all() [3]kernels.Mat[T] {
	return [3]kernels.Mat[T]{e.Outer[left], e.Outer[right], e.D.All}
}

// Step runs an iteration and returns the loss.
func (e *Extrapolated[T]) Step() float64 {
	if e.kept {
		e.best[left].CopyFrom(e.Outer[left])
		e.best[right].CopyFrom(e.Outer[right])
	}
	loss := e.Method.Step()
	switch e.steps++; {
	case e.steps < plainSteps:
	case loss > e.loss:
		e.used, e.b = 0, e.b/1.2
	default:
		e.used, e.b, e.plain.sweeps = e.b, min(1.03*e.b, mostForward), outerSweeps
	}
	e.loss, e.kept = loss, false
	return loss
}

// Keep notes that the last step was the best so far.
func (e *Extrapolated[T]) Keep() { e.kept = true }

// Restore goes back to the best factors.
func (e *Extrapolated[T]) Restore() {
	for i, x := range e.all() {
		if !e.kept {
			x.CopyFrom(e.best[i])
		}
	}
	e.kept = true
}

func (e *Extrapolated[T]) outer(side int, q, b kernels.Mat[T]) {
	e.plain.outer(side, q, b)
	e.forward(e.Outer[side], e.previous[side])
}

func (e *Extrapolated[T]) prepare() { e.plain.prepare() }

func (e *Extrapolated[T]) core(worker, g int, c kernels.Mat[T]) {
	d := e.D.group(g)
	if e.kept {
		e.best[2].ColRange(g*d.Cols, (g+1)*d.Cols).CopyFrom(d)
	}
	e.plain.core(worker, g, c)
	e.forward(d, e.previous[2].ColRange(g*d.Cols, (g+1)*d.Cols))
}

func (e *Extrapolated[T]) forward(x, previous kernels.Mat[T]) {
	for k := range x.Rows {
		e.Kernels.Extrapolate(x.Row(k), previous.Row(k), T(e.used))
	}
}
