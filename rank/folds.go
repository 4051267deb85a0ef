package rank

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/internal/pick"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// Entries are held out in blocks, so that every fit is of a whole matrix, which
// is fast and keeps a sparse V sparse (after Owen and Perry 2009). With the
// longer side as columns, for the block A of
//
//	[ A  B ]
//	[ C  D ]
//
// W is fitted to B and D, H to C with W fixed, and their product predicts A.

// A table is a part of V, with its weights or uncertainties.
type table struct{ v, weights, sigma mat.Matrix }

// pick applies pick.Rows or pick.Cols.
func (t table) pick(lines func(mat.Matrix, []int) (mat.Matrix, error), at []int) (table, error) {
	for _, m := range []*mat.Matrix{&t.v, &t.weights, &t.sigma} {
		if *m != nil {
			var err error
			if *m, err = lines(*m, at); err != nil {
				return t, err
			}
		}
	}
	return t, nil
}

func (t table) options(opts nmf.Options) nmf.Options {
	opts.Weights, opts.Sigma = t.weights, t.sigma
	return opts
}

// A split is one group of lines, and all the others.
type split struct{ in, out []int }

// deal divides n lines at random into groups of equal size.
func deal(rng *rand.Rand, n, groups int) []split {
	splits := make([]split, min(groups, n))
	for line, card := range rng.Perm(n) {
		for g := range splits {
			if s := &splits[g]; card%len(splits) == g {
				s.in = append(s.in, line)
			} else {
				s.out = append(s.out, line)
			}
		}
	}
	return splits
}

// folds cut V into blocks.
type folds struct {
	whole      table
	rows, cols []split
	opts       nmf.Options
	w, h       mat.Matrix // the baseline's factors

	exact  bool // one round of least squares finds H
	shifts bool // see [fold.shifted]
}

func (s *surveyor) newFolds() *folds {
	f := &folds{whole: table{s.v, s.Fit.Weights, s.Fit.Sigma}, opts: s.Fit, w: s.baseline.W, h: s.baseline.H}
	rows, cols := s.v.Dims()
	if rows > cols {
		f.whole, _ = f.whole.pick(func(m mat.Matrix, _ []int) (mat.Matrix, error) { return m.T(), nil }, nil)
		f.opts.PenaltyW, f.opts.PenaltyH = f.opts.PenaltyH, f.opts.PenaltyW
		rows, cols, f.w, f.h = cols, rows, f.h.T(), f.w.T()
	}
	if s.Fit.Loss == nmf.Frobenius {
		f.exact = s.plain()
		f.shifts = f.opts.PenaltyW == nmf.Penalty{} && f.opts.PenaltyH == nmf.Penalty{} && s.Fit.Missing != nmf.MissingAbsent && !mostlyZero(s.v)
	}
	// A short side can spare only a few of its lines.
	rng, groups := rand.New(rand.NewPCG(s.Fit.Seed, 0)), 4
	if rows < 100 {
		groups = 8
	}
	f.rows, f.cols = deal(rng, rows, groups), deal(rng, cols, 4)
	return f
}

// mostlyZero reports whether under a quarter of the entries are other than 0.
func mostlyZero(v mat.Matrix) bool {
	rows, cols := v.Dims()
	var values kernels.Mat[float64]
	if !matrix.IsSparse(v) {
		values, _ = matrix.AsDense[float64](v).Lines()
	} else if sparse, err := matrix.AsSparse[float64](v); err == nil {
		lines, _ := sparse.Lines()
		values = pass.RowOf(lines.Values)
	}
	count := 0
	for i := range values.Rows {
		count += floats.Count(func(x float64) bool { return x != 0 }, values.Row(i))
	}
	return float64(count) < float64(rows)*float64(cols)/4
}

// A fold holds what it takes to predict one group of columns.
type fold struct {
	*folds
	columns          split
	training, tested table // B and D; A and C
}

func (f *folds) newFold(columns split) (*fold, error) {
	training, errOut := f.whole.pick(pick.Cols, columns.out)
	tested, errIn := f.whole.pick(pick.Cols, columns.in)
	return &fold{f, columns, training, tested}, cmp.Or(errOut, errIn)
}

// test returns the loss on each of the fold's blocks, and the fit's own error.
func (f *fold) test(ctx context.Context, rank, threads int) (losses []float64, relativeError float64, err error) {
	opts := f.opts
	opts.Threads, opts.Progress = threads, nil
	model, err := nmf.Fit(ctx, f.training.v, rank, f.training.options(opts))
	if err != nil {
		return nil, 0, err
	}
	tested := f.tested
	if f.shifts {
		tested.v = f.shifted(model)
	}
	losses = make([]float64, len(f.rows))
	for i, rows := range f.rows {
		// V has been checked, so such an error means a block with every entry missing.
		if losses[i], err = f.predict(ctx, *model, tested, rows, threads); err != nil && !errors.Is(err, nmf.ErrEntry) {
			return nil, 0, err
		}
	}
	return losses, model.Report.RelativeError, nil
}

// shifted returns the tested columns plus the mean column of WH, which lets their
// H go below zero by its mean and leaves the Frobenius loss as it is. W spans a
// cone just wide enough for the columns that it saw. With little noise, others
// would miss it by enough that needless components gain, by widening it.
func (f *fold) shifted(m *nmf.Model) mat.Matrix {
	_, n := m.Dims()
	var weights, mean mat.VecDense
	weights.MulVec(m.H, mat.NewVecDense(n, slices.Repeat([]float64{1 / float64(n)}, n)))
	mean.MulVec(m.W, &weights)
	lines, byColumns := matrix.AsDense[float64](f.tested.v).Lines()
	lines = lines.Clone()
	for i := range lines.Rows {
		line := lines.Row(i)
		for j := 0; j < len(line) && f.opts.Negatives == nmf.ClipNegatives; j++ {
			line[j] = max(line[j], 0)
		}
		if byColumns {
			floats.Add(line, mean.RawVector().Data)
		} else {
			floats.AddConst(mean.AtVec(i), line)
		}
	}
	return matrix.FromLines(lines, byColumns)
}

// predict returns the loss on one group of the tested rows.
func (f *fold) predict(ctx context.Context, model nmf.Model, tested table, rows split, threads int) (float64, error) {
	hidden, errIn := tested.pick(pick.Rows, rows.in)
	known, errOut := tested.pick(pick.Rows, rows.out)
	if err := cmp.Or(errIn, errOut); err != nil {
		return 0, err
	}
	opts := nmf.Options{
		Loss: f.opts.Loss, Missing: f.opts.Missing, Negatives: f.opts.Negatives,
		Precision: f.opts.Precision, Backend: f.opts.Backend, Threads: threads, Tol: nmf.DefaultTol / 10,
	}
	coding, w := known.options(opts), rowsOf(model.W, rows.in)
	if f.exact {
		coding.Solver, coding.MaxIter = nmf.BlockPivoting, 1
	}
	model.W = rowsOf(model.W, rows.out)
	coded, err := model.Transform(ctx, known.v, coding)
	if err != nil {
		return 0, err
	}
	if opts = hidden.options(opts); opts.Loss == nmf.Frobenius {
		return lossOf(ctx, hidden.v, w, coded.H, opts)
	}
	// A prediction near zero can make these losses huge, so a share of the
	// baseline is mixed in: a trace, or as much as sparse counts need.
	least := math.Inf(1)
	var h mat.Dense
	h.Stack(coded.H, rowsOf(f.h.T(), f.columns.in).T())
	for _, share := range []float64{0.001, 0.1} {
		var own, base, mixed mat.Dense
		own.Scale(1-share, w)
		base.Scale(share, rowsOf(f.w, rows.in))
		mixed.Augment(&own, &base)
		loss, err := lossOf(ctx, hidden.v, &mixed, &h, opts)
		if err != nil {
			return 0, err
		}
		least = min(least, loss)
	}
	return least, nil
}

// lossOf returns the loss of WH on v, from a fit in which nothing is free.
func lossOf(ctx context.Context, v mat.Matrix, w, h *mat.Dense, opts nmf.Options) (float64, error) {
	opts.FrozenW, opts.FrozenH, opts.MaxIter = w, h, 1
	model, err := nmf.Fit(ctx, v, w.RawMatrix().Cols, opts)
	if err != nil {
		return 0, err
	}
	return model.Report.Loss, nil
}

func rowsOf(m mat.Matrix, at []int) *mat.Dense {
	return mat.DenseCopyOf(pick.DenseRows(matrix.AsDense[float64](m), at))
}
