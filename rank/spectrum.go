package rank

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// allValues returns the singular values of V as shares of ‖V‖, largest first,
// but for those that are zero to rounding. They come from the Gram matrix of
// the shorter side, so each is good to about 1e-8 of the largest.
func allValues(ctx context.Context, m pass.Machine[float64], v loaded) ([]float64, error) {
	var gram kernels.Mat[float64]
	if v.lines.Rows > 0 {
		gram = denseGram(ctx, m, v.lines)
	} else {
		gram = sparseGram(ctx, m, v.Data)
	}
	m.Kernels.Scale(gram.Data, 1/v.SumSquares)
	squares, beside := tridiagonal(ctx, m, gram)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if !(gonum.Implementation{}).Dsterf(len(squares), squares, beside) {
		return nil, errors.New("the singular values did not converge")
	}
	var values []float64
	for _, square := range slices.Backward(squares) {
		if square > 64*pass.Epsilon[float64]()*squares[len(squares)-1] {
			values = append(values, math.Sqrt(square))
		}
	}
	return values, nil
}

// denseGram returns XX' or X'X, whichever is smaller, in strips from the diagonal on.
func denseGram(ctx context.Context, m pass.Machine[float64], x kernels.Mat[float64]) kernels.Mat[float64] {
	const height, depth = 48, 256
	n := min(x.Rows, x.Cols)
	gram := kernels.NewMat[float64](n, n)
	m.Pool.Run((n+height-1)/height, func(_, strip int) {
		lo, hi := strip*height, min((strip+1)*height, n)
		own := gram.View(lo, lo, hi-lo, n-lo)
		for at, long := 0, max(x.Rows, x.Cols); at < long && ctx.Err() == nil; at += depth {
			if size := min(depth, long-at); x.Cols == n {
				m.Kernels.MulAT(own, x.View(at, lo, size, hi-lo), x.View(at, lo, size, n-lo), kernels.Add)
			} else {
				m.Kernels.MulBT(own, x.View(lo, at, hi-lo, size), x.View(lo, at, n-lo, size), kernels.Add)
			}
		}
		if hi < n {
			m.Kernels.Transpose(gram.View(hi, lo, n-hi, hi-lo), own.ColRange(hi-lo, n-lo))
		}
	})
	return gram
}

// sparseGram returns V'V or VV' likewise, from V's products with a few unit vectors at a time.
func sparseGram(ctx context.Context, m pass.Machine[float64], d *pass.Data[float64]) kernels.Mat[float64] {
	long, short := d.Longer(), d.Longer().Other()
	n := d.Len[short]
	gram, width := kernels.NewMat[float64](n, n), min(n, 32)
	var x [2]kernels.Mat[float64]
	x[long], x[short] = kernels.NewMat[float64](width, d.Len[long]), kernels.NewMat[float64](width, n)
	p := pass.NewProducts(m, d, x)
	for lo := 0; lo < n && ctx.Err() == nil; lo += width {
		rows := min(width, n-lo)
		x[short].Clear()
		for k := range rows {
			x[short].Row(k)[lo+k] = 1
		}
		p.Refresh(short)
		p.Step(long, func(block pass.Block[float64], b kernels.Mat[float64]) { block.X.CopyFrom(b) })
		p.View(short, func(block pass.Block[float64], b kernels.Mat[float64]) {
			block.Of(gram.RowRange(lo, lo+rows)).CopyFrom(b.RowRange(0, rows))
		})
	}
	return gram
}

// tridiagonal overwrites the symmetric a, whose entries are at most 1, and returns
// a tridiagonal matrix with the same eigenvalues. Step k reflects by I - vv',
// which takes vw' + wv' off the rest of a. Those terms wait in U'Z, and are taken
// off several at a time (Dongarra, Sorensen and Hammarling 1989).
func tridiagonal(ctx context.Context, m pass.Machine[float64], a kernels.Mat[float64]) (diagonal, beside []float64) {
	const waiting = 32
	n := a.Rows
	diagonal, beside = make([]float64, n), make([]float64, n)
	allU, allZ, along := kernels.NewMat[float64](waiting, n), kernels.NewMat[float64](waiting, n), make([]float64, waiting)
	for k := 0; k < n && ctx.Err() == nil; k++ {
		used, rest := 2*k%waiting, n-k-1
		row := a.Row(k)[k:]
		m.Kernels.MulAT(pass.RowOf(row), allU.View(0, k, used, 1), allZ.View(0, k, used, n-k), kernels.Subtract)
		if diagonal[k] = row[0]; rest == 0 {
			break
		}
		u, z, trailing := allU.ColRange(k+1, n), allZ.ColRange(k+1, n), a.View(k+1, k+1, rest, rest)
		v, w := u.Row(used), u.Row(used+1)
		copy(v, row[1:])
		beside[k] = reflector(m, v)

		m.Pool.For(rest, 8*float64(rest), func(_, lo, hi int) {
			m.Kernels.MulBT(pass.RowOf(w[lo:hi]), pass.RowOf(v), trailing.RowRange(lo, hi), kernels.Store)
		})
		m.Kernels.MulBT(pass.RowOf(along[:used]), pass.RowOf(v), z.RowRange(0, used), kernels.Store)
		m.Kernels.Mul(pass.RowOf(w), pass.RowOf(along[:used]), u.RowRange(0, used), kernels.Subtract)
		m.Kernels.Axpy(w, -m.Kernels.Dot(w, v)/2, v)
		copy(z.Row(used), w)
		copy(z.Row(used+1), v)

		if used+2 == waiting {
			m.Pool.For(rest, waiting*float64(rest), func(_, lo, hi int) {
				m.Kernels.MulAT(trailing.RowRange(lo, hi), u.ColRange(lo, hi), z, kernels.Subtract)
			})
		}
	}
	return diagonal, beside
}

// reflector returns the length of x, and turns it into the v for which I - vv'
// maps x to the first axis.
func reflector(m pass.Machine[float64], x []float64) float64 {
	length := math.Sqrt(m.Kernels.Dot(x, x))
	if length < 1e-100 {
		clear(x)
		return 0
	}
	x[0] += math.Copysign(length, x[0])
	m.Kernels.Scale(x, 1/math.Sqrt(length*math.Abs(x[0])))
	return length
}
