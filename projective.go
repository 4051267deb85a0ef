package nmf

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
	"github.com/nmf/nmf/solvers"
	"github.com/nmf/nmf/solvers/projective"
)

// The first direction of the data dominates the objective, so that the others
// show only in its later digits.
const (
	projectiveMaxIter       = 5000
	projectiveTol           = 1e-9
	projectiveOrthogonality = 1
)

var projectiveTerms = modelTerms{
	name: "projective", solvers: []Solver{MU}, inits: []Init{InitRandom}, settings: []setting{setOrthogonality},
}

// A Projective is a two-dimensional projective NMF of a set of p×q matrices,
// A_k ≈ W·H_k. Its methods only read it, so goroutines may share it.
type Projective struct {
	// W (p×r) is non-negative, with nearly orthogonal columns.
	W *mat.Dense

	// H has the features of each matrix, (W'W)⁻¹W'A_k (r×q). Being a
	// least-squares fit, they can be negative.
	H []*mat.Dense

	// Report has the loss Σ‖A_k − W·H_k‖²/2. Its objective and trace are those
	// of [FitProjective].
	Report Report
}

// FitProjective finds the basis W of a set of matrices of one shape, such as
// images. With C = Σ A_k·A_k' it minimizes
//
//	(trace(C) − trace(W'CW))/2 + α/4·‖I − W'W‖²
//
// from a random start, where α is opts.Structure.Orthogonality times the largest
// eigenvalue of C. An iteration does not read the set, so it is cheap: MaxIter
// defaults to 5000 and Tol to 1e-9. Options that concern another loss, given
// factors, penalties or missing entries are refused.
//
// If ctx ends, it returns the model so far together with the error.
func FitProjective(ctx context.Context, set []mat.Matrix, rank int, opts Options) (*Projective, error) {
	began := time.Now()
	rows, _, err := checkSetShape(set)
	if err = cmp.Or(err, projectiveTerms.check(&opts), opts.check(rank)); err != nil {
		return nil, err
	}
	if rank > rows {
		return nil, errorf(ErrOption, "rank is %d, want at most the %d rows of a matrix", rank, rows)
	}
	opts.Solver, opts.Init = MU, InitRandom
	opts.MaxIter, opts.Tol = cmp.Or(opts.MaxIter, projectiveMaxIter), cmp.Or(opts.Tol, projectiveTol)
	if singleSet(set, &opts) {
		return fitProjective[float32](ctx, set, rank, &opts, began)
	}
	return fitProjective[float64](ctx, set, rank, &opts, began)
}

func fitProjective[T kernels.Float](ctx context.Context, set []mat.Matrix, rank int, opts *Options, began time.Time) (*Projective, error) {
	pool := parallel.NewPool(opts.Threads)
	defer pool.Close()
	rows, cols := set[0].Dims()
	s, err := readSet[T](pool, set, opts, 3*float64(rows)*float64(rows+2*rank)+2*float64(len(set))*float64(rank)*float64(cols))
	if err != nil {
		return nil, err
	}
	orthogonality := cmp.Or(opts.Structure.Orthogonality, projectiveOrthogonality)
	target := projective.NewTarget(s.As[float64](), projective.Scatter(s.Machine, s.mats), orthogonality)
	x, result, restart := bestRun(ctx, opts.Restarts, func(restart int) (kernels.Mat[float64], solvers.Result) {
		x, random := kernels.NewMat[float64](rank, rows), rand.New(rand.NewPCG(opts.Seed, uint64(restart)))
		for e := range rank * rows {
			x.Row(e / rows)[e%rows] = 1 - random.Float64()
		}
		return x, solvers.Run(ctx, projective.New(target, x), s.limits(opts, began, restart))
	})
	p, err := newProjective(s, mat.DenseCopyOf(matrix.FromLines(x, true)), result, opts, began)
	if err != nil {
		return nil, err
	}
	p.Report.Restart = restart
	return p, ctx.Err()
}

// Transform finds the features of other matrices, which have as many rows as W.
// The result shares its W with p. It takes no iterations.
func (p *Projective) Transform(ctx context.Context, set []mat.Matrix, opts Options) (*Projective, error) {
	began := time.Now()
	rows, _, err := checkSetShape(set)
	if err = cmp.Or(err, projectiveTerms.check(&opts), opts.check(1), ctx.Err()); err != nil {
		return nil, err
	}
	if want := sizeOf(p.W)[0]; rows != want {
		return nil, errorf(ErrShape, "the matrices have %d rows, want the model's %d", rows, want)
	}
	if err := validateFactor("W", p.W); err != nil {
		return nil, err
	}
	if singleSet(set, &opts) {
		return transformProjective[float32](p.W, set, &opts, began)
	}
	return transformProjective[float64](p.W, set, &opts, began)
}

func transformProjective[T kernels.Float](w *mat.Dense, set []mat.Matrix, opts *Options, began time.Time) (*Projective, error) {
	pool := parallel.NewPool(opts.Threads)
	defer pool.Close()
	s, err := readSet[T](pool, set, opts, 2*float64(len(set))*float64(sizeOf(w)[1])*float64(sizeOf(set[0])[1]))
	if err != nil {
		return nil, err
	}
	return newProjective(s, w, solvers.Result{Stop: StopTolerance, Trace: []TracePoint{}}, opts, began)
}

// newProjective returns the model of s with the basis w, which came of the given run.
func newProjective[T kernels.Float](s *matrixSet[T], w *mat.Dense, result solvers.Result, opts *Options, began time.Time) (*Projective, error) {
	h, loss, err := project(s, w)
	if err != nil {
		return nil, err
	}
	report, err := s.report(result, loss, opts, began)
	if err != nil {
		return nil, err
	}
	return &Projective{w, h, report}, nil
}

// project returns the least-squares H_k of each matrix, and their loss.
func project[T kernels.Float](s *matrixSet[T], w *mat.Dense) (h []*mat.Dense, loss float64, err error) {
	_, rank := w.Dims()
	var gram, inverse mat.Dense
	var svd mat.SVD
	if gram.Mul(w.T(), w); !svd.Factorize(&gram, mat.SVDThin) || svd.Rank(1e-12) == 0 {
		return nil, 0, errorf(ErrEntry, "W is zero or not finite")
	}
	svd.SolveTo(&inverse, w.T(), svd.Rank(1e-12))
	basis, projection := rowsOf[T](w), rowsOf[T](&inverse)

	h, losses := newStack(len(s.mats), rank, s.cols), make([]float64, len(s.mats))
	features, fitted := s.NewScratch(rank, s.cols), make([]kernels.Mat[T], s.Pool.Threads())
	s.Pool.For(len(h), float64(2*rank+4)*float64(s.rows*s.cols+200), func(worker, lo, hi int) {
		x := features.Get(worker, rank, s.cols)
		for k := lo; k < hi; k++ {
			s.Kernels.Mul(x, projection, s.mats[k], kernels.Store)
			for i := range rank {
				widenInto(h[k].RawRowView(i), x.Row(i), s.unit)
			}
			if fitted[worker].Data == nil {
				fitted[worker] = s.newMat()
			}
			s.Kernels.Mul(fitted[worker], basis, x, kernels.Store)
			losses[k] = s.Kernels.SquaredDistance(fitted[worker].Data, s.mats[k].Data[:s.rows*s.cols]) / 2
		}
	})
	return h, floats.Sum(losses), nil
}
