package imagehash

import (
	"math"
	"math/rand/v2"

	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers/mu"
)

// A generator takes only whole words from ChaCha8, whose stream has a
// specification, so that no library's way to draw numbers enters the format.
type generator struct{ source *rand.ChaCha8 }

func (g generator) below(n int) int { return int(g.source.Uint64() % uint64(n)) }

// start returns a matrix of entries uniform in [0.1, 1).
func (g generator) start(rows, cols int) kernels.Mat[float64] {
	x := kernels.NewMat[float64](rows, cols)
	for k := range rows {
		for i := range cols {
			x.Row(k)[i] = 0.1 + 0.9*float64(g.source.Uint64()>>11)/(1<<53)
		}
	}
	return x
}

// A block is a part of a matrix, and the start of its factorization.
type block struct {
	row, col int
	start    [2]kernels.Mat[float64] // W' and H
}

// block draws a block of rows×cols inside a matrix of height×width.
func (g generator) block(height, width, rows, cols, rank int) block {
	row := g.below(height - rows + 1)
	col := g.below(width - cols + 1)
	return block{row, col, [2]kernels.Mat[float64]{g.start(rank, rows), g.start(rank, cols)}}
}

// factorize cuts blocks of one shape from a, and gives each a fixed number of
// textbook multiplicative updates. It returns W' and H of each block in turn.
// A component has equal norms in the two.
func factorize(set *kernels.Set[float64], a kernels.Mat[float64], blocks []block) (factors []kernels.Mat[float64]) {
	rank, rows, cols := blocks[0].start[0].Rows, blocks[0].start[0].Cols, blocks[0].start[1].Cols
	method, iterations := mu.NewPlain(set, rows, cols, rank), 50
	if rank == 1 {
		iterations = 10
	}
	for _, b := range blocks {
		w, h := b.start[0].Clone(), b.start[1].Clone()
		method.Run(a.View(b.row, b.col, rows, cols), [2]kernels.Mat[float64]{w, h}, iterations)
		for k := range rank {
			balance := math.Sqrt(math.Sqrt(set.Dot(h.Row(k), h.Row(k)) / set.Dot(w.Row(k), w.Row(k))))
			set.Scale(w.Row(k), balance)
			set.Scale(h.Row(k), 1/balance)
		}
		factors = append(factors, w, h)
	}
	return factors
}
