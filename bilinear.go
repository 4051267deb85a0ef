package nmf

import (
	"cmp"
	"context"
	"math"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
	"github.com/nmf/nmf/solvers/bilinear"
	"github.com/nmf/nmf/solvers/start"
)

var bilinearTerms = modelTerms{name: "bilinear", solvers: []Solver{MU, HALS}, inits: []Init{InitRandom, InitNNDSVD}}

// A Bilinear approximates each of a set of m×n matrices by A_k ≈ L·D_k·R, with
// all three factors non-negative. Its methods only read it, so goroutines may share it.
type Bilinear struct {
	L *mat.Dense   // m×l, with columns of length 1
	D []*mat.Dense // l×r, one for each matrix
	R *mat.Dense   // r×n, with rows of length 1

	// Report has the loss Σ‖A_k − L·D_k·R‖²/2.
	Report Report
}

// FitBilinear fits a set of matrices of one shape, such as images, with left
// columns in L and right rows in R.
//
// The solver [MU] is the published multiplicative rule, [HALS] makes one exact
// sweep over each factor, and [Auto] extrapolates that. The start is
// [InitRandom] or by default [InitNNDSVD], which takes L and R from the singular
// vectors of the matrices laid side by side and draws its zeros at random.
// Options that concern another loss, given factors, penalties or missing
// entries are refused. The fit holds a dense copy of the set.
//
// If ctx ends, it returns the model so far together with the error.
func FitBilinear(ctx context.Context, set []mat.Matrix, left, right int, opts Options) (*Bilinear, error) {
	opts.Init = cmp.Or(opts.Init, InitNNDSVD)
	return bilinearRequest{Options: opts, set: set, ranks: [2]int{left, right}}.run(ctx)
}

// Transform finds the D_k of other matrices of the same shape. The result shares
// L and R with b. It starts from zero, and takes only the solver [Auto].
func (b *Bilinear) Transform(ctx context.Context, set []mat.Matrix, opts Options) (*Bilinear, error) {
	if err := (modelTerms{name: "fitted bilinear"}).check(&opts); err != nil {
		return nil, err
	}
	opts.Tol, opts.Restarts = cmp.Or(opts.Tol, DefaultTransformTol), 1
	return bilinearRequest{Options: opts, set: set, ranks: [2]int{sizeOf(b.L)[1], sizeOf(b.R)[0]}, fixed: b}.run(ctx)
}

// Reconstruct returns L·D_k·R.
func (b *Bilinear) Reconstruct(k int) *mat.Dense {
	var product mat.Dense
	product.Product(b.L, b.D[k], b.R)
	return &product
}

// CompressionRatio returns the number of entries in the set over that in the factors.
func (b *Bilinear) CompressionRatio() float64 {
	m, l := b.L.Dims()
	r, n := b.R.Dims()
	count := float64(len(b.D))
	return count * float64(m*n) / (float64(m*l+r*n) + count*float64(l*r))
}

type bilinearRequest struct {
	Options
	set   []mat.Matrix
	ranks [2]int
	fixed *Bilinear // has L and R, if only the D_k are to be found
	began time.Time
}

func (r bilinearRequest) run(ctx context.Context) (*Bilinear, error) {
	r.began = time.Now()
	rows, cols, err := checkSetShape(r.set)
	if err = cmp.Or(err, bilinearTerms.check(&r.Options), r.check(r.ranks[0]), r.check(r.ranks[1])); err != nil {
		return nil, err
	}
	switch b := r.fixed; {
	case b != nil && (rows != sizeOf(b.L)[0] || cols != sizeOf(b.R)[1]):
		return nil, errorf(ErrShape, "the matrices are %d x %d, want the model's %d x %d", rows, cols, sizeOf(b.L)[0], sizeOf(b.R)[1])
	case r.ranks[0] > rows || r.ranks[1] > cols:
		return nil, errorf(ErrOption, "the rank is %d x %d, want at most the %d x %d of a matrix", r.ranks[0], r.ranks[1], rows, cols)
	case b != nil:
		if err := cmp.Or(validateFactor("L", b.L), validateFactor("R", b.R)); err != nil {
			return nil, err
		}
	}
	if singleSet(r.set, &r.Options) {
		return fitBilinear[float32](ctx, &r)
	}
	return fitBilinear[float64](ctx, &r)
}

func fitBilinear[T kernels.Float](ctx context.Context, r *bilinearRequest) (*Bilinear, error) {
	pool := parallel.NewPool(r.Threads)
	defer pool.Close()
	rows, cols := r.set[0].Dims()
	left, right := float64(r.ranks[0]), float64(r.ranks[1])
	s, err := readSet[T](pool, r.set, &r.Options, float64(len(r.set))*(2*(float64(rows)+left)*float64(cols)+5*left*right))
	if err != nil {
		return nil, err
	}
	stack := bilinear.Pack(s.Machine, s.mats)
	method, result, restart := bestRun(ctx, r.Restarts, func(restart int) (*bilinear.Method[T], solvers.Result) {
		limits := s.limits(&r.Options, r.began, restart)
		limits.Exact = max(16*pass.Epsilon[T]()*pass.Epsilon[T]()*s.summary.SumSquares, math.SmallestNonzeroFloat64)
		method, driven := newBilinearMethod(ctx, r, s, stack, restart)
		return method, solvers.Run(ctx, driven, limits)
	})
	b := exportBilinear(s, method.Factors, r.fixed)
	result.Objective = method.Loss()
	if b.Report, err = s.report(result, result.Objective, &r.Options, r.began); err != nil {
		return nil, err
	}
	if b.Report.Restart = restart; restart > 0 {
		b.Report.Init = InitRandom
	}
	return b, ctx.Err()
}

// newBilinearMethod returns the method of a restart, and what the driver is to step.
func newBilinearMethod[T kernels.Float](ctx context.Context, r *bilinearRequest, s *matrixSet[T], stack bilinear.Stack[T], restart int) (*bilinear.Method[T], solvers.Method) {
	var f bilinear.Factors[T]
	if key := (start.Key{Seed: r.Seed, Restart: restart}); r.fixed != nil {
		f = bilinear.Zero(stack, [2]kernels.Mat[T]{rowsOf[T](mat.DenseCopyOf(r.fixed.L.T())), rowsOf[T](r.fixed.R).Clone()})
	} else if f = bilinear.Random(s.Machine, stack, r.ranks, key); restart == 0 && r.Init == InitNNDSVD {
		f.SetFromSVD(ctx, s.Machine, stack, s.summary, key)
	}
	if r.Solver == Auto {
		e := bilinear.NewExtrapolated(s.Machine, stack, s.summary.SumSquares, f, r.fixed != nil)
		return e.Method, e
	}
	newMethod := bilinear.NewHALS[T]
	if r.Solver == MU {
		newMethod = bilinear.NewMultiplicative[T]
	}
	method := newMethod(s.Machine, stack, s.summary.SumSquares, f)
	return method, method
}

// exportBilinear returns f in the caller's units, with L and R those of fixed if it is set.
func exportBilinear[T kernels.Float](s *matrixSet[T], f bilinear.Factors[T], fixed *Bilinear) *Bilinear {
	var outer [2]*mat.Dense
	var lengths [2][]float64
	for side, x := range f.Outer {
		outer[side], lengths[side] = mat.NewDense(x.Rows, x.Cols, nil), pass.Fill(make([]float64, x.Rows), 1)
		for k := 0; k < x.Rows && fixed == nil; k++ {
			if lengths[side][k] = math.Sqrt(s.Kernels.Dot(x.Row(k), x.Row(k))); lengths[side][k] > 0 {
				widenInto(outer[side].RawRowView(k), x.Row(k), 1/lengths[side][k])
			}
		}
	}
	b := &Bilinear{L: mat.DenseCopyOf(outer[0].T()), D: newStack(len(s.mats), len(lengths[0]), len(lengths[1])), R: outer[1]}
	if fixed != nil {
		b.L, b.R = fixed.L, fixed.R
	}
	s.Pool.For(len(b.D), 16*float64(len(lengths[0])*len(lengths[1])), func(_, lo, hi int) {
		for k := lo; k < hi; k++ {
			d := b.D[k].RawMatrix()
			f.D.Member(k, func(i, j int, v T) { d.Data[i*d.Stride+j] = float64(v) * lengths[0][i] * lengths[1][j] * s.unit })
		}
	})
	return b
}
