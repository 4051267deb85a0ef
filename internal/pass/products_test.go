package pass

import (
	"math/rand/v2"
	"testing"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/kernels"
)

// Small whole numbers make every sum exact, in any order.
func wholeNumbers(random *rand.Rand, rows, cols int) kernels.Mat[float64] {
	a := kernels.NewMat[float64](rows, cols)
	for i := range a.Data {
		a.Data[i] = float64(random.IntN(8))
	}
	return a
}

func TestProductsOfLongLines(t *testing.T) {
	m, random := Machine[float64]{Kernels: Fastest[float64](), Pool: parallel.NewPool(2)}, rand.New(rand.NewPCG(1, 2))
	defer m.Pool.Close()
	for _, c := range [][3]int{{37, 1101, 2}, {1101, 37, 2}, {1101, 1030, 2}, {1101, 1030, 5}, {1101, 1030, 70}} {
		if testing.Short() && c[2] > 5 {
			continue
		}
		v, rank := wholeNumbers(random, c[0], c[1]), c[2]
		x := [2]kernels.Mat[float64]{wholeNumbers(random, rank, v.Rows), wholeNumbers(random, rank, v.Cols)}
		want := [2]kernels.Mat[float64]{x[W].Clone(), x[H].Clone()}
		m.Kernels.MulBT(want[W], x[H], v, kernels.Store)
		m.Kernels.Mul(want[H], x[W], v, kernels.Store)
		products := NewProducts(m, NewDense(v, W, kernels.Summary{}), x)
		for _, side := range Sides {
			products.View(side, func(block Block[float64], b kernels.Mat[float64]) {
				for k := range rank {
					if m.Kernels.SquaredDistance(b.Row(k), block.Of(want[side]).Row(k)) != 0 {
						t.Errorf("shape and rank %v: row %d of B for %v is wrong in the block from line %d", c, k, side, block.Lo)
					}
				}
			})
		}
	}
}
