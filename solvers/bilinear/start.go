package bilinear

import (
	"context"
	"math/rand/v2"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers/start"
	"github.com/nmf/nmf/solvers/svd"
)

// Zero returns the factors with the given L' and R, and every D_k zero.
func Zero[T kernels.Float](set Stack[T], outer [2]kernels.Mat[T]) Factors[T] {
	return Factors[T]{outer, newStack[T](set.count, outer[left].Rows, outer[right].Rows)}
}

// Random returns factors of the given ranks with entries uniform in (0, 1].
func Random[T kernels.Float](m pass.Machine[T], set Stack[T], ranks [2]int, key start.Key) Factors[T] {
	f := Zero(set, [2]kernels.Mat[T]{kernels.NewMat[T](ranks[left], set.All.Rows), kernels.NewMat[T](ranks[right], set.cols)})
	for side, x := range f.Outer {
		start.DrawZeros(m, x, pass.Side(side), 1, key)
	}
	m.Pool.Run(set.groups(), func(_, g int) {
		random := rand.New(rand.NewPCG(key.Seed, uint64(key.Restart)<<40|uint64(g)))
		members, d := min(set.width, set.count-g*set.width), f.D.group(g)
		for a := range d.Rows {
			for b := range f.D.cols {
				for k, entries := 0, f.D.slice(d, a).Row(b); k < members; k++ {
					entries[k] = T(1 - random.Float64())
				}
			}
		}
	})
	return f
}

// SetFromSVD replaces L by the NNDSVD, without singular values, of [A_1 ... A_N],
// and R' by that of [A_1' ... A_N']. As zeros would never move, it draws them
// up to a tenth of the factor's mean. If ctx ends, it leaves a factor as it is.
func (f *Factors[T]) SetFromSVD(ctx context.Context, m pass.Machine[T], set Stack[T], summary kernels.Summary, key start.Key) {
	for side, unfolded := range [2]Stack[T]{set, set.transposed(m)} {
		data := pass.NewDense(unfolded.All, pass.W, summary)
		triplets, err := svd.Leading(ctx, m, data, f.Outer[side].Rows, svd.Effort{Extra: 8, Rounds: 3}, key.Seed)
		if err != nil || len(triplets.Values) == 0 {
			return
		}
		pass.Fill(triplets.Values, 1)
		x := start.NNDSVD(m, triplets)[pass.W]
		start.DrawZeros(m, x, pass.Side(side), m.SummarizeMat(x).Sum/float64(10*x.Rows*x.Cols), key)
		f.Outer[side] = x
	}
}
