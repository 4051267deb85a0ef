package ensemble

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/components"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pick"
)

// MaxResamples is the largest [Resampling.Resamples].
const MaxResamples = 100_000

// Resampling says how to run a bootstrap. The zero value is a good default.
type Resampling struct {
	// Resamples is the number of fits. 0 means 100.
	Resamples int `json:"resamples"`

	// Block is the number of consecutive samples that are drawn together, for
	// series in which neighbours are alike. It is at most half of the samples.
	// 0 means 1.
	Block int `json:"block"`

	// Level is the share of the resamples that an interval holds. 0 means 0.95.
	Level float64 `json:"level"`

	// Fit fits each resample. Nil means [nmf.Fit].
	Fit func(context.Context, mat.Matrix, int, nmf.Options) (*nmf.Model, error) `json:"-"`
}

// Intervals is the result of a bootstrap.
type Intervals struct {
	Resampling // with its defaults filled in

	// Stability tells how often each component is found again.
	Stability []Stability `json:"stability"`

	// Lower and Upper bound each entry of W. They are percentiles over all the
	// resamples, of the component's partner scaled to the same sum.
	Lower *mat.Dense `json:"-"`
	Upper *mat.Dense `json:"-"`
}

// Check reports the first setting that does not suit that many samples.
func (r Resampling) Check(samples int) error {
	switch {
	case r.Resamples < 0 || r.Resamples == 1 || r.Resamples > MaxResamples:
		return fmt.Errorf("%w: the number of resamples is %d, want one from 2 to %d", nmf.ErrOption, r.Resamples, MaxResamples)
	case r.Block < 0 || max(r.Block, 1) > samples/2:
		return fmt.Errorf("%w: the block length is %d, want one from 1 to half of the %d samples", nmf.ErrOption, cmp.Or(r.Block, 1), samples)
	case !(r.Level >= 0 && r.Level < 1):
		return fmt.Errorf("%w: the level is %g, want a value between 0 and 1", nmf.ErrOption, r.Level)
	}
	return nil
}

// Bootstrap draws the columns of v with replacement, fits each such resample
// afresh, and compares its components with those of model. Give it the v and
// opts that model was fitted with: each resample gets opts.Restarts restarts,
// and a seed of its own. In opts.Progress, Restart counts through all the fits.
func Bootstrap(ctx context.Context, model *nmf.Model, v mat.Matrix, opts nmf.Options, how Resampling) (*Intervals, error) {
	rows, cols := model.Dims()
	for _, given := range []mat.Matrix{v, opts.Weights, opts.Sigma, opts.H0, opts.FrozenH} {
		if given == nil {
			continue
		}
		if m, n := given.Dims(); n != cols {
			return nil, fmt.Errorf("%w: a matrix is %d x %d, want the model's %d columns", nmf.ErrShape, m, n, cols)
		}
	}
	if err := how.Check(cols); err != nil {
		return nil, err
	}
	if opts.Structure.Links != nil {
		return nil, fmt.Errorf("%w: given links between the samples cannot be resampled", nmf.ErrOption)
	}
	how.Resamples, how.Block, how.Level = cmp.Or(how.Resamples, 100), cmp.Or(how.Block, 1), cmp.Or(how.Level, 0.95)
	if how.Fit == nil {
		how.Fit = nmf.Fit
	}
	if err := memory.Check(8*float64(how.Resamples)*float64(rows)*float64(model.Rank()), "the components of %d resamples", how.Resamples); err != nil {
		return nil, fmt.Errorf("%w: %w", nmf.ErrRange, err)
	}
	b := &bootstrap{Resampling: how, model: model, v: v, opts: opts, metric: components.MetricFor(opts)}
	b.partners, b.cosines = make([]*mat.Dense, how.Resamples), mat.NewDense(model.Rank(), how.Resamples, nil)
	err := components.SideBySide(ctx, how.Resamples, v, opts, b.refit)
	if err != nil {
		return nil, err
	}
	return b.intervals(), nil
}

type bootstrap struct {
	Resampling
	model  *nmf.Model
	v      mat.Matrix
	opts   nmf.Options
	metric components.Metric

	partners []*mat.Dense // by resample: its W, in the order and scale of the model's
	cosines  *mat.Dense   // components by resamples
}

// draw returns n positions below n, in runs of the given length. A run goes on
// from the last position to the first, so that all are drawn equally often.
func draw(random *rand.Rand, n, block int) []int {
	drawn := make([]int, n)
	for j := range drawn {
		if j%block == 0 {
			drawn[j] = random.IntN(n)
		} else {
			drawn[j] = (drawn[j-1] + 1) % n
		}
	}
	slices.Sort(drawn)
	return drawn
}

func (b *bootstrap) refit(ctx context.Context, resample int, opts nmf.Options) (err error) {
	_, cols := b.model.Dims()
	v, drawn := b.v, draw(rand.New(rand.NewPCG(opts.Seed, 0xb007)), cols, b.Block)
	for _, m := range []*mat.Matrix{&v, &opts.Weights, &opts.Sigma, &opts.H0, &opts.FrozenH} {
		if *m != nil {
			if *m, err = pick.Cols(*m, drawn); err != nil {
				return err
			}
		}
	}
	fitted, err := b.Fit(ctx, v, b.model.Rank(), opts)
	if err != nil {
		return err
	}
	pairs, err := b.metric.Match(b.model.W, fitted.W)
	partners := mat.DenseCopyOf(b.model.W)
	for _, pair := range pairs {
		part := mat.Col(nil, pair.B, fitted.W)
		if sum := floats.Sum(part); sum > 0 {
			floats.Scale(mat.Sum(b.model.W.ColView(pair.A))/sum, part)
		}
		partners.SetCol(pair.A, part)
		b.cosines.Set(pair.A, resample, pair.Cosine)
	}
	b.partners[resample] = partners
	return err
}

func (b *bootstrap) intervals() *Intervals {
	rows, rank := b.model.W.Dims()
	result := &Intervals{Resampling: b.Resampling, Lower: mat.NewDense(rows, rank, nil), Upper: mat.NewDense(rows, rank, nil)}
	for k := range rank {
		result.Stability = append(result.Stability, components.StabilityOf(b.cosines.RawRowView(k)))
	}
	workers := parallel.NewPool(b.opts.Threads)
	defer workers.Close()
	workers.For(rows, 200*float64(rank*b.Resamples), func(_, lo, hi int) {
		values := make([]float64, b.Resamples)
		for i := lo; i < hi; i++ {
			for k := range rank {
				for resample, w := range b.partners {
					values[resample] = w.At(i, k)
				}
				slices.Sort(values)
				result.Lower.Set(i, k, components.Quantile(values, (1-b.Level)/2))
				result.Upper.Set(i, k, components.Quantile(values, (1+b.Level)/2))
			}
		}
	})
	return result
}
