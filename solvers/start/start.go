// Package start makes starting factors, as W' and H. Each scales with V as the
// factors do, by the root of its scale.
package start

import (
	"math"
	"math/rand/v2"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers/svd"
)

// A Key selects a sequence of random numbers.
type Key struct {
	Seed    uint64
	Restart int
}

// eachLine calls draw for each line of x with a generator keyed by that line,
// so that no number depends on how the lines are shared out.
func eachLine[T kernels.Float](m pass.Machine[T], x kernels.Mat[T], side pass.Side, key Key, draw func(random *rand.Rand, line int)) {
	mixer := rand.NewPCG(key.Seed, uint64(key.Restart)<<1|uint64(side))
	first, second := mixer.Uint64(), mixer.Uint64()
	m.Pool.For(x.Cols, 200*float64(x.Rows), func(_, lo, hi int) {
		var source rand.PCG
		random := rand.New(&source)
		for line := lo; line < hi; line++ {
			// Large odd multipliers put neighbouring lines far apart in the generator's state.
			place := uint64(m.FirstLine(side) + line)
			source.Seed(first+place*0x9e3779b97f4a7c15, second^place*0xbf58476d1ce4e5b9)
			draw(random, line)
		}
	})
}

// Typical returns the size of entry at which WH has about the mean of V.
func Typical[T kernels.Float](d *pass.Data[T], rank int) float64 {
	mean := d.Mean()
	if mean <= 0 { // negative entries were kept
		mean = d.RMS()
	}
	return math.Sqrt(mean / float64(rank))
}

// Random draws each entry as |normal| times [Typical].
func Random[T kernels.Float](m pass.Machine[T], d *pass.Data[T], rank int, key Key) (x [2]kernels.Mat[T]) {
	size := Typical(d, rank)
	for _, side := range pass.Sides {
		factor := kernels.NewMat[T](rank, d.Len[side])
		eachLine(m, factor, side, key, func(random *rand.Rand, line int) {
			for k := range rank {
				factor.Data[k*factor.Stride+line] = T(math.Abs(random.NormFloat64()) * size)
			}
		})
		x[side] = factor
	}
	return x
}

// NNDSVD turns triplets into factors, in place (Boutsidis and Gallopoulos
// 2008). Of u·v' it keeps the product of the positive parts or of the negative
// parts, whichever is larger, with equal lengths on both sides.
func NNDSVD[T kernels.Float](m pass.Machine[T], t svd.Triplets[T]) [2]kernels.Mat[T] {
	x := t.Vectors
	var sums [2][]float64 // by side: of v² and of v|v|, for each triplet
	for _, side := range pass.Sides {
		sums[side] = make([]float64, 2*len(t.Values))
		m.Pool.For(len(t.Values), 20*float64(x[side].Cols), func(_, lo, hi int) {
			for k := lo; k < hi; k++ {
				sums[side][2*k], sums[side][2*k+1] = signedSquares(x[side].Row(k))
			}
		})
		m.SumAcross(side, sums[side])
	}
	m.Pool.For(len(t.Values), 20*float64(x[pass.W].Cols+x[pass.H].Cols), func(_, lo, hi int) {
		for k := lo; k < hi; k++ {
			rows := [2][]T{x[pass.W].Row(k), x[pass.H].Row(k)}
			var positive, negative [2]float64
			for side := range rows {
				all, signed := sums[side][2*k], sums[side][2*k+1]
				positive[side], negative[side] = math.Sqrt(max(all+signed, 0)/2), math.Sqrt(max(all-signed, 0)/2)
			}
			sign, lengths := 1.0, positive
			if negative[0]*negative[1] > positive[0]*positive[1] {
				sign, lengths = -1, negative
			}
			for side, row := range rows {
				scale := 0.0
				if lengths[side] > 0 {
					scale = sign * math.Sqrt(t.Values[k]*lengths[1-side]/lengths[side])
				}
				for i, v := range row {
					row[i] = max(0, v*T(scale))
				}
			}
		}
	})
	return x
}

// signedSquares returns the sums of v² and of v|v| over x.
func signedSquares[T kernels.Float](x []T) (all, signed float64) {
	for _, v := range x {
		all, signed = all+float64(v)*float64(v), signed+float64(v)*math.Abs(float64(v))
	}
	return all, signed
}

// Abs turns triplets into factors with product Σ s|u||v|', in place (Qiao 2014).
func Abs[T kernels.Float](t svd.Triplets[T]) [2]kernels.Mat[T] {
	for k, value := range t.Values {
		root := math.Sqrt(value)
		for _, x := range t.Vectors {
			for i, row := 0, x.Row(k); i < len(row); i++ {
				row[i] = T(math.Abs(float64(row[i])) * root)
			}
		}
	}
	return t.Vectors
}

// Level returns the value that stands in for zeros: the mean of V, were V
// scaled to a largest entry of 1, in the units of a factor.
func Level[T kernels.Float](d *pass.Data[T]) float64 {
	return math.Pow(Typical(d, 1), 2) / math.Sqrt(d.Max)
}

// FillZeros sets the zeros of x to level.
func FillZeros[T kernels.Float](m pass.Machine[T], x kernels.Mat[T], level float64) {
	Replace(m, x, 0, level)
}

// Replace sets the entries of x that do not exceed limit to level.
func Replace[T kernels.Float](m pass.Machine[T], x kernels.Mat[T], limit, level float64) {
	m.Pool.For(x.Rows, 40*float64(x.Cols), func(_, lo, hi int) {
		for k := lo; k < hi; k++ {
			for i, row := 0, x.Row(k); i < len(row); i++ {
				if row[i] <= T(limit) {
					row[i] = T(level)
				}
			}
		}
	})
}

// DrawZeros sets the zeros of x to uniform draws up to level.
func DrawZeros[T kernels.Float](m pass.Machine[T], x kernels.Mat[T], side pass.Side, level float64, key Key) {
	eachLine(m, x, side, key, func(random *rand.Rand, line int) {
		for k := range x.Rows {
			if entry, draw := &x.Data[k*x.Stride+line], 1-random.Float64(); *entry == 0 {
				*entry = T(level * draw)
			}
		}
	})
}
