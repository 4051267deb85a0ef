// Package svd finds the leading singular triplets of V by subspace iteration
// (Halko, Martinsson and Tropp 2011). It needs only the products that the
// solvers use, so it never densifies a sparse V.
package svd

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// Triplets are singular values, largest first, and their vectors.
type Triplets[T kernels.Float] struct {
	// Values leaves out those that are zero to rounding.
	Values []float64
	// Vectors has a row for each requested triplet: the left vector at pass.W
	// and the right one at pass.H. Rows beyond the values are zero.
	Vectors [2]kernels.Mat[T]
}

// An Effort trades accuracy for time.
type Effort struct {
	Extra  int // vectors carried beyond those wanted
	Rounds int // multiplications by V'V, each a pass or two over V
}

// Leading returns the count leading triplets of the complete matrix d.
func Leading[T kernels.Float](ctx context.Context, m pass.Machine[T], d *pass.Data[T], count int, effort Effort, seed uint64) (Triplets[T], error) {
	long := d.Longer()
	short := long.Other()
	size := min(count+effort.Extra, d.Lines(short))
	var x [2]kernels.Mat[T]
	x[long], x[short] = kernels.NewMat[T](size, d.Len[long]), kernels.NewMat[T](size, d.Lines(short))
	if size == d.Lines(short) { // the whole space
		effort.Rounds = 0
		for k := range size {
			x[short].Row(k)[k] = 1
		}
	} else {
		probe(x[short], seed)
	}
	x[short] = x[short].ColRange(m.FirstLine(short), m.FirstLine(short)+d.Len[short])

	p := pass.NewProducts(m, d, x)
	basis := newBasis(p.Factors, short)
	// Scaling keeps the rows of V'V·X, and their squares, far from overflow.
	scale := T(1 / max(math.Sqrt(d.SumSquares), float64(pass.Tiny[T]())))
	assign := func(block pass.Block[T], b kernels.Mat[T]) {
		block.X.CopyFrom(b)
		for k := range size {
			m.Kernels.Scale(block.X.Row(k), scale)
		}
	}
	for round := range effort.Rounds {
		if err := ctx.Err(); err != nil {
			return Triplets[T]{}, err
		}
		p.Step(long, assign)
		p.Step(short, assign)
		basis.orthonormalize(round == effort.Rounds-1)
	}
	p.Step(long, assign)
	return ritz(p.Factors, long, count, float64(scale)), nil
}

// probe fills x with a row of ones, which is near the first singular vector of
// a non-negative matrix, and rows of noise.
func probe[T kernels.Float](x kernels.Mat[T], seed uint64) {
	source := rand.NewPCG(seed, 0)
	pass.Fill(x.Row(0), 1)
	for k := 1; k < x.Rows; k++ {
		for i, row := 0, x.Row(k); i < len(row); i++ {
			row[i] = T(int32(source.Uint64()>>32)) * 0x1p-31
		}
	}
}

// ritz rotates Y = X[short], which is orthonormal, and X[long] = scale·YV into triplets.
func ritz[T kernels.Float](f *pass.Factors[T], long pass.Side, count int, scale float64) Triplets[T] {
	size := f.Rank
	var eigen mat.EigenSym
	var vectors mat.Dense
	var t Triplets[T]
	rotations := [2]kernels.Mat[T]{kernels.NewMat[T](count, size), kernels.NewMat[T](count, size)}
	if eigen.Factorize(symmetric(f.Gram[long]), true) {
		eigen.VectorsTo(&vectors)
		squares := eigen.RawValues() // rising
		negligible := squares[size-1] * max(64*pass.Epsilon[float64](), math.Pow(16*pass.Epsilon[T](), 2))
		for k := 0; k < min(count, size) && squares[size-1-k] > negligible; k++ {
			value := math.Sqrt(squares[size-1-k])
			t.Values = append(t.Values, value/scale)
			for l := range size {
				e := vectors.At(l, size-1-k)
				rotations[long].Row(k)[l], rotations[long.Other()].Row(k)[l] = T(e/value), T(e)
			}
		}
	}
	for _, side := range pass.Sides {
		t.Vectors[side] = kernels.NewMat[T](count, f.X[side].Cols)
		f.Each(side, func(block pass.Block[T]) float64 {
			f.Kernels.Mul(block.Of(t.Vectors[side]), rotations[side], block.X, kernels.Store)
			return 0
		})
	}
	return t
}

func symmetric[T kernels.Float](q kernels.Mat[T]) *mat.SymDense {
	s := mat.NewSymDense(q.Rows, nil)
	for k := range q.Rows {
		for l := k; l < q.Rows; l++ {
			s.SetSym(k, l, float64(q.Row(k)[l]))
		}
	}
	return s
}
