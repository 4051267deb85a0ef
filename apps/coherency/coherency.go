// Package coherency finds the generators of a power system that swing together
// after a disturbance.
//
// The rotor speeds, less their minimum, are factorized as WH. Each generator is
// then a short column of H, and k-means groups those. The same grouping on
// principal components comes with it, as a baseline.
package coherency

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/kmeans"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

const (
	// MaxGenerators is the most columns that [Find] takes.
	MaxGenerators = 20_000

	// maxAutoGroups is the most groups that are picked, and the highest default rank.
	maxAutoGroups = 20

	publishedRank = 3
)

// Options adjust [Find]. The zero value is a good default.
type Options struct {
	// Groups is the number of groups. 0 picks the number, from 2 to 20, with
	// the highest mean silhouette.
	Groups int

	// Rank is the number of components. 0 means one for each group, and from 3
	// to 20: with fewer, two groups can fall on one point.
	Rank int

	// ScaleComponents scales each component to [0, 1] before k-means, as the
	// published method does. By default the components are weighted so that
	// distances are those between the fitted curves.
	ScaleComponents bool

	// Seed selects the random numbers.
	Seed uint64

	// Threads limits the goroutines that work at once. 0 means GOMAXPROCS.
	Threads int
}

// A Grouping divides the generators.
type Grouping struct {
	// Groups lists the columns in each group, in rising order. There are fewer
	// groups than were asked for only if fewer curves differ.
	Groups [][]int

	// J is sqrt(Σ|xⱼ − centre(j)|²/(n−1)) over the n generators: lower is
	// tighter. Unless components are scaled, it is the typical distance of a
	// curve from its group's mean, as a share of the range of the speeds.
	J float64

	// Silhouette is 1 for groups that are far apart, and near 0 for ones that
	// touch. A generator that is alone counts as 0.
	Silhouette float64
}

// A Result is the grouping by NMF, and its baseline.
type Result struct {
	Grouping

	// PCA is the grouping by as many principal components.
	PCA Grouping

	// Rank is the number of components.
	Rank int

	// PerUnit tells that the generators had different synchronous speeds, as
	// they can in rpm, so that each curve was divided by its first value.
	PerUnit bool
}

// Find groups the generators. speeds has a row for each instant and a column
// for each generator. Its unit and its offset do not matter, so deviations from
// the synchronous speed will do.
//
// Errors wrap those of package nmf, or that of ctx.
func Find(ctx context.Context, speeds mat.Matrix, opts Options) (*Result, error) {
	if err := opts.check(speeds); err != nil {
		return nil, err
	}
	m, err := pass.NewMachine[float64](kernels.Auto, opts.Threads)
	if err != nil {
		return nil, err
	}
	f := finder{ctx, opts, m}
	defer f.m.Pool.Close()
	v, perUnit, err := normalize(speeds)
	if err != nil {
		return nil, err
	}
	rows, generators := v.Dims()
	scores, err := f.principalScores(v, min(cmp.Or(opts.Rank, maxAutoGroups), rows, generators))
	if err != nil {
		return nil, err
	}
	if f.Groups == 0 {
		if f.Groups, err = f.pickGroups(scores); err != nil {
			return nil, err
		}
	}
	r := &Result{Rank: cmp.Or(opts.Rank, min(max(f.Groups, publishedRank), scores.Cols)), PerUnit: perUnit}
	features, err := f.factorize(v, r.Rank)
	if err != nil {
		return nil, err
	}
	if scores = scores.ColRange(0, r.Rank); opts.ScaleComponents {
		scaleColumns(features)
		scaleColumns(scores)
	}
	if r.Grouping, err = f.group(features, f.Groups); err != nil {
		return nil, err
	}
	if r.PCA, err = f.group(scores, f.Groups); err != nil {
		return nil, err
	}
	return r, nil
}

func (o *Options) check(speeds mat.Matrix) error {
	if speeds == nil {
		return fmt.Errorf("%w: the speeds are nil", nmf.ErrShape)
	}
	rows, cols := speeds.Dims()
	switch {
	case rows < 2 || cols < 2 || cols > MaxGenerators:
		return fmt.Errorf("%w: %d instants of %d generators, want at least 2 of 2 to %d", nmf.ErrShape, rows, cols, MaxGenerators)
	case o.Groups < 0 || o.Groups > cols:
		return fmt.Errorf("%w: %d groups, want from 1 to the %d generators", nmf.ErrOption, o.Groups, cols)
	case o.Rank < 0 || o.Rank > min(rows, cols):
		return fmt.Errorf("%w: rank is %d, want 1 to %d", nmf.ErrOption, o.Rank, min(rows, cols))
	case o.Threads < 0 || o.Threads > nmf.MaxThreads:
		return fmt.Errorf("%w: the number of threads is %d, want 0 to %d", nmf.ErrOption, o.Threads, nmf.MaxThreads)
	}
	return nil
}

type finder struct {
	ctx context.Context
	Options
	m pass.Machine[float64]
}

// pickGroups returns the number of groups that are best set apart.
func (f *finder) pickGroups(points kernels.Mat[float64]) (int, error) {
	best, highest := 2, math.Inf(-1)
	for groups := 2; groups <= min(points.Rows-1, maxAutoGroups); groups++ {
		g, err := f.group(points, groups)
		if err != nil {
			return 0, err
		}
		if g.Silhouette > highest+1e-9 {
			best, highest = groups, g.Silhouette
		}
	}
	return best, nil
}

// group runs k-means on a row for each generator: so often, on a small system,
// that it reaches the optimum whatever the seed.
func (f *finder) group(points kernels.Mat[float64], groups int) (Grouping, error) {
	runs := min(max(20_000/(points.Rows*groups), 10), 200)
	c, err := kmeans.Cluster(f.ctx, f.m, points, groups, runs, f.Seed)
	if err != nil {
		return Grouping{}, err
	}
	g := Grouping{
		Groups:     make([][]int, c.Centres.Rows),
		J:          math.Sqrt(c.Inertia / float64(points.Rows-1)),
		Silhouette: stat.Mean(kmeans.Silhouettes(f.m, points, c.Labels), nil),
	}
	for generator, label := range c.Labels {
		g.Groups[label] = append(g.Groups[label], generator)
	}
	return g, nil
}
