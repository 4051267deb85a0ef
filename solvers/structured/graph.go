package structured

import (
	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// A Smoothing charges one factor for the differences between linked lines. With
// A the links, D = diag(A1) and L = D - A, component x has the energy
//
//	Strength·x'Lx + Distant·x'(11' - I - A)x
//
// or under the KL loss Strength·x'L ln(x).
type Smoothing[T kernels.Float] struct {
	Side              pass.Side
	Links             kernels.CSR[T] // symmetric
	Strength, Distant float64

	// Raw, if set, weighs each component's energy. Otherwise the size of the
	// component in the other factor does, so that no scaling changes the objective.
	Raw []float64
}

// Grid links each pixel of an image, in row-major order, to the eight around it.
func Grid[T kernels.Float](height, width int) kernels.CSR[T] {
	pixels := height * width
	a := kernels.CSR[T]{Rows: pixels, Cols: pixels, Ptr: make([]int, pixels+1), Index: make([]int32, 0, 8*pixels)}
	for pixel := range pixels {
		y, x := pixel/width, pixel%width
		for i := max(y-1, 0); i <= min(y+1, height-1); i++ {
			for j := max(x-1, 0); j <= min(x+1, width-1); j++ {
				if i != y || j != x {
					a.Index = append(a.Index, int32(i*width+j))
				}
			}
		}
		a.Ptr[pixel+1] = len(a.Index)
	}
	a.Values = pass.Fill(make([]T, len(a.Index)), 1)
	return a
}

// graphBlock is the most lines that a visit gets at once.
const graphBlock = 256

// A visit works on lines lo to hi-1, and adds to a sum for each component.
type visit func(worker, lo, hi int, sums []float64)

// A graph runs passes over the lines of the smoothed side.
type graph[T kernels.Float] struct {
	pass.Machine[T]
	Smoothing[T]
	rank          int
	degrees, ones []T

	// pulled and held are XA and XD, and energies those of X, as last measured.
	pulled, held kernels.Mat[T]
	energies     []float64

	source, byLine kernels.Mat[T] // what was last loaded, and its transpose
	gathered       *pass.Scratch[T]
	parts          kernels.Mat[float64] // by chunk
	sums           []float64
	visit          visit
	loadTask       visit
	runTask        func(worker, chunk int)
}

func newGraph[T kernels.Float](p *solvers.Problem[T], s Smoothing[T]) *graph[T] {
	rank, lines := p.Rank(), s.Links.Rows
	byLine := p.NewByLine(lines, rank)
	g := &graph[T]{
		Machine: p.Machine, Smoothing: s, rank: rank, degrees: make([]T, lines), ones: pass.Fill(make([]T, lines), 1),
		pulled: kernels.NewMat[T](rank, lines), held: kernels.NewMat[T](rank, lines), energies: make([]float64, rank),
		byLine: byLine, gathered: p.NewScratch(graphBlock, byLine.Cols), sums: make([]float64, rank),
	}
	g.parts = kernels.NewMat[float64](parallel.Chunks(float64(rank+8)*float64(3*len(s.Links.Index)+20*lines), lines/128), rank)
	for i := range lines {
		_, weights := s.Links.Row(i)
		for _, weight := range weights {
			g.degrees[i] += weight
		}
	}
	g.loadTask, g.runTask = g.loadBlock, g.runChunk
	return g
}

// each visits all lines and returns the sums, which the next pass overwrites.
func (g *graph[T]) each(v visit) []float64 {
	g.visit = v
	g.Pool.Run(g.parts.Rows, g.runTask)
	clear(g.sums)
	for chunk := range g.parts.Rows {
		for k, part := range g.parts.Row(chunk) {
			g.sums[k] += part
		}
	}
	return g.sums
}

func (g *graph[T]) runChunk(worker, chunk int) {
	clear(g.parts.Row(chunk))
	for lo, end := parallel.Span(len(g.degrees), g.parts.Rows, chunk, 16); lo < end; lo += graphBlock {
		g.visit(worker, lo, min(lo+graphBlock, end), g.parts.Row(chunk))
	}
}

// load makes x the matrix that pull multiplies.
func (g *graph[T]) load(x kernels.Mat[T]) {
	g.source = x
	g.each(g.loadTask)
}

func (g *graph[T]) loadBlock(_, lo, hi int, _ []float64) {
	g.Kernels.Transpose(g.byLine.View(lo, 0, hi-lo, g.rank), g.source.ColRange(lo, hi))
}

// pull sets columns lo to hi-1 of pulled to those of XA.
func (g *graph[T]) pull(worker, lo, hi int) {
	sums := g.gathered.Get(worker, hi-lo, g.byLine.Cols)
	g.Kernels.SparseMul(sums, g.Links.RowRange(lo, hi), g.byLine, kernels.Store)
	g.Kernels.Transpose(g.pulled.ColRange(lo, hi), sums.ColRange(0, g.rank))
}

// terms returns part of a component of X, XA and XD, after a pull.
func (g *graph[T]) terms(k, lo, hi int) (x, pulled, held []T) {
	x, pulled, held = g.source.Row(k)[lo:hi], g.pulled.Row(k)[lo:hi], g.held.Row(k)[lo:hi]
	g.product(held, x, g.degrees[lo:hi])
	return x, pulled, held
}

// product sets dst to a∘b.
func (g *graph[T]) product(dst, a, b []T) {
	g.Kernels.DotColumns(dst, pass.RowOf(a), pass.RowOf(b), kernels.Store)
}

// weight returns what multiplies the energy of component k, whose size in the other factor is given.
func (g *graph[T]) weight(k int, size float64) float64 {
	if g.Raw != nil {
		return g.Raw[k]
	}
	return size
}

// Charge returns the penalty on the factors of p. Unless it is raw, it also
// returns the penalty as rates on the other side.
func (s Smoothing[T]) Charge(p *solvers.Problem[T], kl bool) (penalty float64, rates []solvers.Rate) {
	g, other := newGraph(p, s), p.X[s.Side.Other()]
	if kl {
		g.measureLog(p.X[s.Side], g.logBlock)
	} else {
		newQuadratic(g).measure(p.X[s.Side])
	}
	for k, energy := range g.energies {
		summary := p.Kernels.Summarize(other.Row(k))
		size, rate := summary.SumSquares, solvers.Rate{L2: energy / float64(s.Links.Rows)}
		if kl {
			size, rate = summary.Sum, solvers.Rate{L1: rate.L2 / 2}
		}
		if penalty += g.weight(k, size) * energy / 2; s.Raw == nil {
			rates = append(rates, rate)
		}
	}
	return penalty, rates
}
