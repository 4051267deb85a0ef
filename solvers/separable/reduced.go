package separable

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// A reduction is Y = TZ, where T'T = U'U. Its columns have the lengths and the
// angles of those of UZ, so SPA makes the same choices on both.
type reduction struct {
	*table[float64]
	y kernels.Mat[float64]
}

// columnSums returns those of UZ.
func (j *job) columnSums(c *cross) []float64 {
	sums := packed[float64](1, c.x[pass.W].Rows)
	for k := range sums.Data {
		sums.Data[k] = j.Kernels.Summarize(c.x[pass.W].Row(k)).Sum
	}
	return j.mul(packed[float64](1, j.len[pass.H]), sums, c.x[pass.H]).Data
}

// reduce takes T from the Gram matrix of U, which pivoting has kept well
// conditioned. It overwrites Z.
func (j *job) reduce(c *cross) reduction {
	sums, y, r := j.columnSums(c), c.x[pass.H], c.x[pass.H].Rows
	gram, t := packed[float64](r, r), packed[float64](r, r)
	j.Kernels.Gram(gram, c.x[pass.W], kernels.Store)
	var eigen mat.EigenSym
	if r > 0 && eigen.Factorize(mat.NewSymDense(r, gram.Data), true) {
		vectors := eigen.RawQ()
		for k, value := range eigen.RawValues() {
			j.Kernels.Scale(mat.Col(t.Row(k), k, vectors), math.Sqrt(max(value, 0)))
		}
	}
	scratch := j.NewScratch(r, blockCols)
	j.eachBlock(y, func(worker, lo, hi int) {
		z := scratch.Get(worker, r, hi-lo)
		z.CopyFrom(y.ColRange(lo, hi))
		j.Kernels.Mul(y.ColRange(lo, hi), t, z, kernels.Store)
	})
	reduced := reduction{j.tableOf(y, pass.W), y}
	reduced.sums = sums
	return reduced
}

// reduced is algorithm 2 on a cross.
func (j *job) reduced(c *cross) *fit {
	y := j.reduce(c)
	return j.choose(y, func(scaling Scaling) []int { return y.pick(j.rank, scaling) })
}

// shortlist trusts the cross only to say which rows and columns of V matter.
func (j *job) shortlist() *fit {
	c, exact := j.exactOrDominantCross()
	if exact || c.x[pass.W].Rows == 0 {
		return j.reduced(c)
	}
	// A least-squares fit to 3r rows has less of the noise than r rows have.
	at := j.extend(c.x[pass.W], c.at[pass.W], 2*j.rank)
	rows := j.lines(pass.W, at)
	u := gather(c.x[pass.W], at)
	var gram, solver mat.Dense
	wide := mat.NewDense(u.Rows, u.Cols, u.Data)
	gram.Mul(wide, wide.T())
	if err := solver.Solve(&gram, wide); err == nil {
		j.mul(c.x[pass.H], rowsOf(&solver), rows)
	}
	y := j.reduce(c)
	scaled := kernels.NewMat[float64](y.y.Rows, y.y.Cols)
	// Noise in faint columns can crowd the strong ones out of the scaled list, so
	// each scaling gets to see both lists.
	candidates := slices.Concat(j.candidates(y, ScaleBySums, scaled), j.candidates(y, ScaleNone, scaled))
	slices.Sort(candidates)
	candidates = slices.Compact(candidates)
	listed := j.tableOf(j.lines(pass.H, candidates), pass.H)
	return j.choose(j.tableOf(rows, pass.W), func(scaling Scaling) []int {
		picked := listed.pick(j.rank, scaling)
		for k, candidate := range picked {
			picked[k] = candidates[candidate]
		}
		return picked
	})
}

// candidates returns the choice of SPA on Y, and the 3r scaled columns of Y that
// span the largest volume.
func (j *job) candidates(y reduction, scaling Scaling, scratch kernels.Mat[float64]) []int {
	weights := y.weights(scaling)
	j.eachBlock(y.y, func(_, lo, hi int) {
		for k := range y.y.Rows {
			scaled := scratch.Row(k)[lo:hi]
			for i, v := range y.y.Row(k)[lo:hi] {
				scaled[i] = v * weights[lo+i]
			}
		}
	})
	picked := y.pick(j.rank, scaling)
	b, at := j.maxvol(scratch, picked)
	return append(j.extend(b, at, 2*j.rank), picked...)
}
