package structured

import (
	"github.com/nmf/nmf/kernels"
)

// A solve starts from the last solution and is repeated in every iteration, so
// it ends once it has cut the squared residuals by diffusionGain.
const (
	diffusionGain  = 1e-2
	diffusionSteps = 500
)

// diffusion solves (I + rate_k·L)x_k = target_k for all components at once, by
// conjugate gradients with the diagonal as preconditioner.
type diffusion[T kernels.Float] struct {
	*graph[T]
	rates     []T
	target, x kernels.Mat[T]

	diagonal, residual, scaled, direction kernels.Mat[T]
	squares, wanted, steps                []float64 // by component

	startTask, multiplyTask, moveTask, turnTask, clampTask, polishTask visit
}

func newDiffusion[T kernels.Float](g *graph[T]) *diffusion[T] {
	d := &diffusion[T]{graph: g, rates: make([]T, g.rank)}
	for _, m := range []*kernels.Mat[T]{&d.target, &d.x, &d.diagonal, &d.residual, &d.scaled, &d.direction} {
		*m = kernels.NewMat[T](g.rank, len(g.degrees))
	}
	d.squares, d.wanted, d.steps = make([]float64, g.rank), make([]float64, g.rank), make([]float64, g.rank)
	d.startTask, d.multiplyTask, d.moveTask = d.start, d.multiply, d.move
	d.turnTask, d.clampTask, d.polishTask = d.turn, d.clamp, d.polish
	return d
}

// solve sets x, starting from guess, whose XA must be in pulled.
func (d *diffusion[T]) solve(guess kernels.Mat[T]) {
	d.source = guess
	for k, square := range d.each(d.startTask) {
		d.squares[k], d.wanted[k], d.steps[k] = square, diffusionGain*square, 0
	}
	d.source = d.direction
	for step, open := 0, true; open && step < diffusionSteps; step++ {
		d.each(d.turnTask)
		for k, curvature := range d.each(d.multiplyTask) {
			d.steps[k] = ratio(d.squares[k], curvature)
		}
		open = false
		for k, square := range d.each(d.moveTask) {
			d.steps[k], d.squares[k] = ratio(square, d.squares[k]), square
			open = open || square > d.wanted[k]
		}
	}
	d.source = d.x
	d.each(d.clampTask)
	d.each(d.polishTask)
}

// ratio returns a/b, or 0 once there is nothing left to divide by.
func ratio(a, b float64) float64 {
	if b > 0 {
		return a / b
	}
	return 0
}

func (d *diffusion[T]) start(_, lo, hi int, squares []float64) {
	d.x.ColRange(lo, hi).CopyFrom(d.source.ColRange(lo, hi))
	d.residual.ColRange(lo, hi).CopyFrom(d.target.ColRange(lo, hi))
	for k, rate := range d.rates {
		diagonal := d.diagonal.Row(k)[lo:hi]
		copy(diagonal, d.ones)
		d.Kernels.Axpy(diagonal, rate, d.degrees[lo:hi])
		squares[k] += d.subtract(k, lo, hi, 1, d.applied(k, lo, hi))
	}
}

// applied returns part of the system's matrix times the source, after a pull.
func (d *diffusion[T]) applied(k, lo, hi int) []T {
	result := d.held.Row(k)[lo:hi]
	d.product(result, d.source.Row(k)[lo:hi], d.diagonal.Row(k)[lo:hi])
	d.Kernels.Axpy(result, -d.rates[k], d.pulled.Row(k)[lo:hi])
	return result
}

// subtract takes step·change off the residual, and returns its preconditioned square.
func (d *diffusion[T]) subtract(k, lo, hi int, step T, change []T) float64 {
	residual, scaled := d.residual.Row(k)[lo:hi], d.scaled.Row(k)[lo:hi]
	d.Kernels.Axpy(residual, -step, change)
	copy(scaled, d.ones)
	d.Kernels.MulRatio(scaled, residual, d.diagonal.Row(k)[lo:hi], 0)
	return d.Kernels.Dot(scaled, residual)
}

func (d *diffusion[T]) turn(worker, lo, hi int, _ []float64) {
	for k, kept := range d.steps {
		direction := d.direction.Row(k)[lo:hi]
		d.Kernels.Scale(direction, T(kept))
		d.Kernels.Axpy(direction, 1, d.scaled.Row(k)[lo:hi])
	}
	d.loadBlock(worker, lo, hi, nil)
}

func (d *diffusion[T]) multiply(worker, lo, hi int, curvatures []float64) {
	d.pull(worker, lo, hi)
	for k := range curvatures {
		curvatures[k] += d.Kernels.Dot(d.applied(k, lo, hi), d.direction.Row(k)[lo:hi])
	}
}

func (d *diffusion[T]) move(_, lo, hi int, squares []float64) {
	for k, step := range d.steps {
		d.Kernels.Axpy(d.x.Row(k)[lo:hi], T(step), d.direction.Row(k)[lo:hi])
		squares[k] += d.subtract(k, lo, hi, T(step), d.held.Row(k)[lo:hi])
	}
}

func (d *diffusion[T]) clamp(worker, lo, hi int, _ []float64) {
	for k := range d.rank {
		d.Kernels.Extrapolate(d.x.Row(k)[lo:hi], d.scaled.Row(k)[lo:hi], 0)
	}
	d.loadBlock(worker, lo, hi, nil)
}

// polish is a Jacobi step, which makes the small entries positive, as those of
// the exact solution are.
func (d *diffusion[T]) polish(worker, lo, hi int, _ []float64) {
	d.pull(worker, lo, hi)
	for k, rate := range d.rates {
		x := d.x.Row(k)[lo:hi]
		copy(x, d.target.Row(k)[lo:hi])
		d.Kernels.Axpy(x, rate, d.pulled.Row(k)[lo:hi])
		d.Kernels.MulRatio(x, d.ones[lo:hi], d.diagonal.Row(k)[lo:hi], 0)
	}
}
