package svd

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// A basis makes the rows of one factor orthonormal, in order, by shifted
// Cholesky QR (Fukaya et al. 2020): X = R⁻ᵀX, where R'R = XX' + shift.
type basis[T kernels.Float] struct {
	factors *pass.Factors[T]
	side    pass.Side
	inverse kernels.Mat[T]
	product *pass.Scratch[T]
}

func newBasis[T kernels.Float](f *pass.Factors[T], side pass.Side) *basis[T] {
	return &basis[T]{f, side, kernels.NewMat[T](f.Rank, f.Rank), f.NewScratch(f.Rank, f.BlockLines())}
}

// orthonormalize repeats the step until the rows are well apart or, if tight
// is set, orthonormal to rounding. A row of zeros stays so.
func (b *basis[T]) orthonormalize(tight bool) {
	// A step leaves an error of about shift/pivot².
	wanted := 1e4 * pass.Epsilon[T]()
	if tight {
		wanted = 0.25
	}
	for range 5 {
		if pivot := b.step(); pivot*pivot >= wanted {
			return
		}
	}
}

// step returns the least diagonal entry of R, for rows scaled to length 1.
func (b *basis[T]) step() (pivot float64) {
	f, size := b.factors, b.factors.Rank
	gram := symmetric(f.Gram[b.side]).RawSymmetric()
	scales := make([]float64, size)
	for k := range scales {
		if square := gram.Data[k*size+k]; square > float64(pass.Tiny[T]()) {
			scales[k] = 1 / math.Sqrt(square)
		}
	}
	for shift := 4 * pass.Epsilon[T](); shift < float64(16*size); shift *= 16 {
		for k := range size {
			for l := k + 1; l < size; l++ {
				gram.Data[k*size+l] = float64(f.Gram[b.side].Row(k)[l]) * scales[k] * scales[l]
			}
			gram.Data[k*size+k] = 1 + shift
		}
		r, ok := lapack64.Potrf(gram)
		if !ok {
			continue
		}
		pivot = 1
		for k := range size {
			pivot = min(pivot, r.Data[k*size+k])
		}
		r.Diag = blas.NonUnit
		lapack64.Trtri(r)
		for k := range size {
			for l := range k + 1 {
				b.inverse.Row(k)[l] = T(r.Data[l*size+k] * scales[l])
			}
		}
		break
	}
	f.Edit(b.side, func(block pass.Block[T]) float64 {
		product := b.product.Get(block.Worker, size, block.X.Cols)
		f.Kernels.Mul(product, b.inverse, block.X, kernels.Store)
		block.X.CopyFrom(product)
		return 0
	})
	return pivot
}
