package separable

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

const (
	sampleEntries = 1 << 13 // the most scattered entries
	sampleLines   = 3       // whole rows, and whole columns

	// lineShare is the part of an estimate that comes from the rows, and again
	// from the columns. They vary more than scattered entries do. They are there
	// to catch the one column, or row, that does not fit.
	lineShare = 1.0 / 16
)

// A sample is entries of V, drawn uniformly and without regard to any fit.
type sample struct {
	rows, cols []int
	values     []float64

	at    [2][]int
	lines [2]kernels.Mat[float64]
}

func (s *sample) size() int {
	return len(s.values) + sampleLines*(s.lines[pass.W].Cols+s.lines[pass.H].Cols)
}

func (j *job) draw(count, limit int) []int {
	indices := make([]int, count)
	for e := range indices {
		indices[e] = j.random.IntN(limit)
	}
	return indices
}

func (j *job) drawSample() *sample {
	count := min(sampleEntries, 4*(j.len[pass.W]+j.len[pass.H]))
	s := &sample{rows: j.draw(count, j.len[pass.W]), cols: j.draw(count, j.len[pass.H]), values: make([]float64, count)}
	j.Pool.For(count, entryCost, func(_, lo, hi int) {
		for e := lo; e < hi; e++ {
			s.values[e] = j.v.Entry(s.rows[e], s.cols[e])
		}
	})
	j.account(s.values, func(e int) (row, col int) { return s.rows[e], s.cols[e] })
	for _, side := range pass.Sides {
		s.at[side] = j.draw(sampleLines, j.len[side])
		s.lines[side] = j.lines(side, s.at[side])
	}
	return s
}

// measure returns the misfit of the factors x: on all of V if that was loaded,
// is sparse or is hardly larger than a sample, and otherwise on the sample.
func (j *job) measure(x [2]kernels.Mat[float64]) misfit {
	m, n := float64(j.len[pass.W]), float64(j.len[pass.H])
	if matrix.IsSparse(j.given) || m*n <= 12*(m+n) {
		j.load()
	}
	switch {
	case j.stopped():
		return misfit{}
	case j.whole != nil:
		return j.whole.measure(x)
	case j.sample == nil:
		j.sample = j.drawSample()
	}
	s := j.sample
	var sum misfit
	add := func(share float64, values, fitted []float64) {
		weight := share * m * n / float64(len(values))
		sum.residual += weight * j.Kernels.SquaredDistance(values, fitted)
		sum.total += weight * j.Kernels.Dot(values, values)
	}
	fitted := make([]float64, len(s.values))
	j.Pool.For(len(fitted), 50*float64(x[pass.W].Rows), func(_, lo, hi int) {
		for k := range x[pass.W].Rows {
			w, h := x[pass.W].Row(k), x[pass.H].Row(k)
			for e := lo; e < hi; e++ {
				fitted[e] += w[s.rows[e]] * h[s.cols[e]]
			}
		}
	})
	add(1-2*lineShare, s.values, fitted)
	for _, side := range pass.Sides {
		own, other := gather(x[side], s.at[side]), x[side.Other()]
		lines := kernels.NewMat[float64](sampleLines, other.Cols)
		j.eachBlock(other, func(_, lo, hi int) {
			j.Kernels.MulAT(lines.ColRange(lo, hi), own, other.ColRange(lo, hi), kernels.Store)
		})
		for k := range sampleLines {
			add(lineShare/sampleLines, s.lines[side].Row(k), lines.Row(k))
		}
	}
	return sum
}

// exact reports whether a misfit is no more than rounding.
func (j *job) exact(e misfit) bool {
	limit := 1e-10
	switch {
	case j.v.Float32:
		limit = 1e-5
	case matrix.IsSparse(j.given): // its residual is a difference of sums of squares
		limit = 2e-7
	}
	return e.relative() <= limit
}
