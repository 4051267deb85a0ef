package components

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/kmeans"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

const (
	// A component is outlying if its nearest neighbours, as many as this share
	// of the fits, lie further than this on average (Kotliar et al. 2019).
	neighborShare, outlyingDistance = 0.3, 0.5
	// witnesses bounds the fits that are searched for neighbours.
	witnesses = 200
	// Longer components are clustered as sketches: each feature is added, with a
	// random sign, to one place in each block.
	sketchBlocks, sketchBlockLength = 8, 64
	clusterRuns                     = 10
)

// A Pool gathers the components of fits of one matrix at one rank.
type Pool struct {
	// Best is the fit with the lowest objective so far.
	Best *nmf.Model

	opts nmf.Options
	fits []*mat.Dense // each one's W
}

// NewPool returns a pool for the restarts of [nmf.FitEach] under opts.
func NewPool(opts nmf.Options) *Pool { return &Pool{opts: opts} }

// Add keeps the W of m. It suits [nmf.FitEach] as the visitor.
func (p *Pool) Add(m *nmf.Model) error {
	if p.Best == nil {
		rows, _ := m.Dims()
		bytes := 8 * float64(p.opts.Restarts) * float64(m.Rank()) * float64(rows+sketchBlocks*sketchBlockLength)
		if err := memory.Check(bytes, "the components of %d restarts", p.opts.Restarts); err != nil {
			return fmt.Errorf("%w: %w", nmf.ErrRange, err)
		}
	}
	if p.Best == nil || m.Report.Objective < p.Best.Report.Objective {
		p.Best = m
	}
	p.fits = append(p.fits, m.W)
	return nil
}

// Stability tells how well the fits agree on a component. Each fit's components
// are first paired one to one with those that are judged.
type Stability struct {
	// Found is the share of the fits whose partner has a cosine of 0.9 or more.
	Found float64 `json:"found"`
	// Cosine is the median over the fits.
	Cosine float64 `json:"cosine"`
}

// StabilityOf sums up, and sorts, the cosines of a component with its partners.
func StabilityOf(cosines []float64) Stability {
	median := Median(cosines)
	below, _ := slices.BinarySearch(cosines, Same)
	return Stability{float64(len(cosines)-below) / float64(len(cosines)), median}
}

// Stability judges each column of w, such as that of p.Best, against the pool.
func (p *Pool) Stability(w *mat.Dense) ([]Stability, error) {
	_, rank := w.Dims()
	metric, cosines, errs := MetricFor(p.opts), mat.NewDense(rank, len(p.fits), nil), make([]error, len(p.fits))
	workers := parallel.NewPool(p.opts.Threads)
	defer workers.Close()
	workers.Run(len(p.fits), func(_, fit int) {
		var pairs []nmf.Pair
		pairs, errs[fit] = metric.Match(w, p.fits[fit])
		for _, pair := range pairs {
			cosines.Set(pair.A, fit, pair.Cosine)
		}
	})
	stability := make([]Stability, rank)
	for k := range stability {
		stability[k] = StabilityOf(cosines.RawRowView(k))
	}
	return stability, cmp.Or(errs...)
}

// A member is a component of one of the fits.
type member struct {
	fit, column int
	length      float64 // under the metric
}

// Medians drops the outlying components, clusters the rest, and returns the
// median of each cluster as a column of length 1, or 0 if too few components
// differ. The best fit's are never dropped, lest a cluster be split to fill
// their place.
func (p *Pool) Medians(ctx context.Context) (w *mat.Dense, dropped int, err error) {
	m, err := pass.NewMachine[float64](p.opts.Backend, p.opts.Threads)
	if err != nil {
		return nil, 0, err
	}
	defer m.Pool.Close()
	rows, rank := p.Best.W.Dims()
	members, points := p.points(m)
	kept := 0
	for e, outlying := range p.outlying(ctx, m, points) {
		if c := members[e]; c.length > 0 && (!outlying || p.fits[c.fit] == p.Best.W) {
			copy(points.Row(kept), points.Row(e))
			members[kept] = c
			kept++
		}
	}
	w = mat.NewDense(rows, rank, nil)
	if kept == 0 {
		return w, len(members), ctx.Err()
	}
	clustering, err := kmeans.Cluster(ctx, m, points.RowRange(0, kept), rank, clusterRuns, p.opts.Seed)
	if err != nil {
		return nil, 0, err
	}
	clusters := make([][]member, clustering.Centres.Rows)
	for e, k := range clustering.Labels {
		clusters[k] = append(clusters[k], members[e])
	}
	m.Pool.Run(len(clusters), func(_, k int) { w.SetCol(k, p.median(clusters[k])) })
	return w, len(members) - kept, nil
}

// points returns every component, with a row that keeps their distances at length 1.
func (p *Pool) points(m pass.Machine[float64]) ([]member, kernels.Mat[float64]) {
	rows, rank := p.Best.W.Dims()
	metric, members := MetricFor(p.opts), make([]member, len(p.fits)*rank)
	points := kernels.NewMat[float64](len(members), min(rows, sketchBlocks*sketchBlockLength))
	m.Pool.Run(len(p.fits), func(_, fit int) {
		w := metric.weigh(p.fits[fit])
		short := sketch(w)
		for k := range rank {
			e := fit*rank + k
			members[e] = member{fit, k, mat.Norm(w.ColView(k), 2)}
			toUnitLength(mat.Col(points.Row(e), k, short))
		}
	})
	return members, points
}

func toUnitLength(x []float64) {
	if length := floats.Norm(x, 2); length > 0 {
		floats.Scale(1/length, x)
	}
}

// sketch shortens the columns of w, in the same way on every call, and keeps
// the distances between them in proportion to within a few percent.
func sketch(w *mat.Dense) mat.Matrix {
	rows, rank := w.Dims()
	if rows <= sketchBlocks*sketchBlockLength {
		return w
	}
	short, random := kernels.NewMat[float64](sketchBlocks*sketchBlockLength, rank), rand.NewPCG(1, 1)
	for i := range rows {
		bits := random.Uint64() // a byte for each block
		for block := range sketchBlocks {
			floats.AddScaled(short.Row(block*sketchBlockLength+int(bits%sketchBlockLength)), float64(bits>>7&1)*2-1, w.RawRowView(i))
			bits >>= 8
		}
	}
	return matrix.FromLines(short, false)
}

func (p *Pool) outlying(ctx context.Context, m pass.Machine[float64], points kernels.Mat[float64]) []bool {
	fits := min(len(p.fits), witnesses)
	others, outlying := fits*p.Best.Rank(), make([]bool, points.Rows)
	neighbors := max(1, int(neighborShare*float64(fits)))
	m.Pool.For(points.Rows, float64(others*points.Cols), func(_, lo, hi int) {
		var nearest []float64
		for e := lo; e < hi && ctx.Err() == nil; e++ {
			nearest = nearest[:0]
			for other := range others {
				if other != e {
					nearest = append(nearest, math.Sqrt(m.Kernels.SquaredDistance(points.Row(e), points.Row(other))))
				}
			}
			slices.Sort(nearest)
			outlying[e] = floats.Sum(nearest[:min(neighbors, len(nearest))]) > outlyingDistance*float64(neighbors)
		}
	})
	return outlying
}

func (p *Pool) median(cluster []member) []float64 {
	medians, values := make([]float64, p.Best.W.RawMatrix().Rows), make([]float64, len(cluster))
	for i := range medians {
		for e, c := range cluster {
			values[e] = p.fits[c.fit].At(i, c.column) / c.length
		}
		medians[i] = Median(values)
	}
	toUnitLength(medians)
	return medians
}
