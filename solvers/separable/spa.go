package separable

import (
	"context"
	"math"
	"slices"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// spa is the method that runs on all of V.
func (j *job) spa() *fit {
	if !j.load() {
		return nil
	}
	scalings := []Scaling{j.opts.Scaling}
	if j.opts.Scaling == ScaleAuto {
		scalings = []Scaling{ScaleBySums, ScaleNone}
	}
	var weights [][]float64
	for _, scaling := range scalings {
		weights = append(weights, j.whole.weights(scaling))
	}
	picks := j.whole.pickWeighted(j.rank, weights...)
	return j.choose(j.whole, func(scaling Scaling) []int { return picks[slices.Index(scalings, scaling)] })
}

// Start returns W' and H of SPA on a complete V, as a start for the solvers.
// Both scale with the root of the scale of V. Components beyond those found are
// zero. It serves package nmf, and is not part of the API.
func Start[T kernels.Float](ctx context.Context, m pass.Machine[T], d *pass.Data[T], rank int) (x [2]kernels.Mat[T], found int, err error) {
	t := newTable(ctx, m, d, negligible(pass.Size[T]() == 4))
	columns, h := t.refit(t.pick(rank, ScaleBySums))
	x = [2]kernels.Mat[T]{kernels.NewMat[T](rank, d.Len[pass.W]), kernels.NewMat[T](rank, d.Len[pass.H])}
	column := make([]float64, d.Len[pass.W])
	for k, at := range columns {
		m.Column(column, d, at)
		clip(column)
		balance := math.Sqrt(math.Sqrt(t.squares[at]) / math.Sqrt(m.As[float64]().Kernels.Dot(h.Row(k), h.Row(k))))
		for i, v := range column {
			x[pass.W].Row(k)[i] = T(v / balance)
		}
		for i, v := range h.Row(k) {
			x[pass.H].Row(k)[i] = T(v * balance)
		}
	}
	return x, len(columns), ctx.Err()
}

// Pick returns the columns that [SPA] chooses in a complete V under each scaling,
// and fits no H. It serves the benchmarks, and is not part of the API.
func Pick[T kernels.Float](m pass.Machine[T], d *pass.Data[T], rank int) [][]int {
	t := newTable(context.Background(), m, d, negligible(pass.Size[T]() == 4))
	return t.pickWeighted(rank, t.weights(ScaleBySums), t.weights(ScaleNone))
}

// weights returns the factor on each column, which is 0 for one to pass over.
func (t *table[T]) weights(scaling Scaling) []float64 {
	weights := make([]float64, len(t.sums))
	for i, sum := range t.sums {
		if scaling == ScaleNone {
			weights[i] = 1
		} else if sum > 0 && t.squares[i] > 0 && 4*sum*sum >= t.squares[i] {
			weights[i] = 1 / sum
		}
	}
	return weights
}

func (t *table[T]) pick(rank int, scaling Scaling) []int {
	return t.pickWeighted(rank, t.weights(scaling))[0]
}

// A walk is a run of SPA. Its overlaps are Q'V, but for the last direction's row.
type walk[T kernels.Float] struct {
	*basis
	overlaps kernels.Mat[T]
}

// pickWeighted is SPA, once for each set of weights. It keeps the squared length of
// each weighted column's residual, and takes (q'v)² off for each new direction q.
// That is one pass over the table, which the runs share.
func (t *table[T]) pickWeighted(rank int, weights ...[]float64) (columns [][]int) {
	m, n, runs := t.data.Len[pass.W], t.data.Len[pass.H], len(weights)
	columns = make([][]int, runs)
	if rank = min(rank, m, n); rank == 0 {
		return columns
	}
	scores := kernels.NewMat[float64](runs, n)
	t.walks = make([]walk[T], runs)
	for run := range runs {
		t.walks[run] = walk[T]{t.newBasis(rank), kernels.NewMat[T](rank, n)}
		for i, weight := range weights[run] {
			scores.Row(run)[i] = t.squares[i] * weight * weight
		}
	}
	directions := kernels.NewMat[T](runs, m)
	products := pass.NewProducts(t.Machine, t.data, [2]kernels.Mat[T]{directions, kernels.NewMat[T](runs, n)})
	k := 0
	lower := func(block pass.Block[T], b kernels.Mat[T]) {
		for run, walk := range t.walks {
			copy(block.Of(walk.overlaps).Row(k), b.Row(run))
			scores, weights := scores.Row(run)[block.Lo:], weights[run][block.Lo:]
			for i, overlap := range b.Row(run) {
				weighted := float64(overlap) * weights[i]
				scores[i] -= weighted * weighted
			}
		}
	}
	for ; t.ctx.Err() == nil; k++ {
		grew := false
		for run, walk := range t.walks {
			top := walk.Summarize(scores.Row(run)).Max
			if column := slices.Index(scores.Row(run), top); len(walk.columns) == k && top > 0 && walk.add(column) {
				scores.Row(run)[column], grew = 0, true
				directions.RowRange(run, run+1).CopyFrom(as[T](walk.q.RowRange(k, k+1)))
			}
		}
		if !grew || k+1 == rank {
			break
		}
		products.Refresh(pass.W)
		products.View(pass.H, lower)
	}
	for run, walk := range t.walks {
		columns[run] = slices.Clone(walk.columns)
	}
	return columns
}

// A basis is the factorization QR of some columns of a table, each scaled to
// length 1. It holds Q' and R'.
type basis struct {
	*kernels.Set[float64]
	column     func(dst []float64, j int)
	negligible float64
	columns    []int
	q, r       kernels.Mat[float64]
	lengths    []float64
}

func (t *table[T]) newBasis(rank int) *basis {
	return &basis{
		Set: t.As[float64]().Kernels, column: func(dst []float64, j int) { t.Column(dst, t.data, j) },
		negligible: t.negligible,
		q:          kernels.NewMat[float64](rank, t.data.Len[pass.W]), r: packed[float64](rank, rank),
	}
}

// add takes in a column by Gram-Schmidt, run twice, unless it depends on the others.
func (b *basis) add(column int) bool {
	k := len(b.columns)
	x, earlier := b.q.RowRange(k, k+1), b.q.RowRange(0, k)
	b.column(x.Row(0), column)
	normalize := func() float64 {
		length := math.Sqrt(b.Dot(x.Row(0), x.Row(0)))
		b.Scale(x.Row(0), 1/length)
		return length
	}
	length := normalize()
	coefficients, overlap := b.r.Row(k), packed[float64](1, k)
	clear(coefficients)
	for range 2 {
		b.MulBT(overlap, x, earlier, kernels.Store)
		b.Mul(x, overlap, earlier, kernels.Subtract)
		b.Axpy(coefficients[:k], 1, overlap.Data)
	}
	if coefficients[k] = normalize(); !(coefficients[k] > b.negligible) || math.IsInf(coefficients[k], 0) {
		return false
	}
	b.columns, b.lengths = append(b.columns, column), append(b.lengths, length)
	return true
}
