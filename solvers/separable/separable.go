// Package separable factorizes a matrix whose parts are among its own columns:
// V ≈ V[:,K]·H with H >= 0. Pure pixels in a spectral image and anchor words in
// a text are such columns, and every non-negative matrix of rank 2 has them.
//
// There is no iteration and no local minimum. All methods but [SPA], [IREVA]
// and [Rank2Alternating] read only O((m+n)r) entries of V, so V may be a
// [matrix.Oracle] or a mapped file that is far larger than memory. Every result
// says how far it is from V.
//
// The same input, options and back end give the same bits at any thread count.
package separable

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/matrix"
)

// A Result is a factorization V ≈ WH, and what is known about its error.
type Result struct {
	// Columns lists the chosen columns of V, in the order of the components.
	// If V has fewer independent columns than the rank, the list is shorter and
	// the other components are zero. [Rank2Alternating] chooses none.
	Columns []int

	// W (m×r) holds those columns, and H (r×n) is >= 0. For a symmetric fit
	// the columns are scaled so that H = W'.
	W, H *mat.Dense

	// Shares gives each component's part of the sum of WH. The largest comes first.
	Shares []float64

	// Clipped counts the negative entries of W that were set to zero.
	Clipped int

	// Loss is ½‖V − WH‖² and RelativeError is ‖V − WH‖/‖V‖. Exact says that the
	// error is no more than rounding.
	Loss, RelativeError float64
	Exact               bool

	// Sampled is 0 if the error was worked out on all of V. Otherwise it is the
	// number of random entries behind the estimate, which include some of every
	// row and every column.
	Sampled int

	// EntriesRead counts the entries of V that were asked for, samples and
	// repeats included. A V that was read whole counts once.
	EntriesRead int64

	// Method and Scaling are those that gave the result, and never the automatic choice.
	Method  Method
	Scaling Scaling
}

// Factorize finds rank columns of v of which all others are, as nearly as can
// be, non-negative combinations. It takes negative entries, as noise leaves them.
func Factorize(ctx context.Context, v mat.Matrix, rank int, opts Options) (*Result, error) {
	j, err := newJob(ctx, v, rank, opts)
	if err != nil {
		return nil, err
	}
	defer j.Pool.Close()
	switch j.opts.Method {
	case SPA:
		return j.result(j.spa())
	case Shortlist:
		return j.result(j.shortlist())
	case Rank2Ratio, Rank2SPA:
		return j.result(j.rank2())
	case Rank2Alternating:
		return j.result(j.alternate())
	case IREVA:
		return j.result(j.ireva())
	}
	c, _ := j.exactOrDominantCross()
	return j.result(j.reduced(c))
}

// FactorizeProduct is [Factorize] for V = UZ, where u is m×k, z is k×n and
// either may have negative entries. It never forms V. This is the reduced
// algorithm 2 of Tyrtyshnikov and Shcherbakova (2019), so opts.Method must be
// [Auto] or [Reduced].
func FactorizeProduct(ctx context.Context, u, z mat.Matrix, rank int, opts Options) (*Result, error) {
	m, k := u.Dims()
	inner, n := z.Dims()
	if k != inner || k == 0 || opts.Method != Auto && opts.Method != Reduced {
		return nil, errorf(ErrOption, "U is %d x %d, Z is %d x %d and the method is %v, want sizes that multiply and the reduced method", m, k, inner, n, opts.Method)
	}
	opts.Method = Reduced
	left, right := rowsOf(u), rowsOf(z.T())
	product := &matrix.Oracle{Rows: m, Cols: n, Entry: func(i, j int) (sum float64) {
		column := right.Row(j)
		for l, x := range left.Row(i) {
			sum += x * column[l]
		}
		return sum
	}}
	j, err := newJob(ctx, product, rank, opts)
	if err != nil {
		return nil, err
	}
	defer j.Pool.Close()
	var c cross
	c.x[pass.W], c.at[pass.W] = j.maxvol(rowsOf(u.T()), nil)
	c.x[pass.H] = j.lines(pass.W, c.at[pass.W])
	return j.result(j.reduced(&c))
}
