package coherency

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers/svd"
)

// normalize returns the speeds mapped onto [0, 1]. Left in, the synchronous
// speed would swamp the swings, and the groups would depend on the start.
func normalize(speeds mat.Matrix) (v *mat.Dense, perUnit bool, err error) {
	rows, cols := speeds.Dims()
	if err := memory.Check(16*float64(rows)*float64(cols), "%d speeds of %d generators", rows, cols); err != nil {
		return nil, false, fmt.Errorf("%w: %w", nmf.ErrRange, err)
	}
	v = mat.DenseCopyOf(speeds)
	values := v.RawMatrix().Data
	for at, speed := range values {
		if !(math.Abs(speed) <= math.MaxFloat64/2) {
			return nil, false, fmt.Errorf("%w: speeds[%d,%d] is %g, want a finite value", nmf.ErrEntry, at/cols, at%cols, speed)
		}
	}
	if perUnit = hasSeveralBases(v); perUnit {
		for i := rows - 1; i >= 0; i-- {
			floats.Div(v.RawRowView(i), v.RawRowView(0))
		}
	}
	lowest := floats.Min(values)
	span := floats.Max(values) - lowest
	if span == 0 {
		return nil, false, fmt.Errorf("%w: every speed is %g, want the swings that follow a disturbance", nmf.ErrEntry, lowest)
	}
	for at := range values {
		values[at] = (values[at] - lowest) / span
	}
	return v, perUnit, nil
}

// hasSeveralBases reports whether the curves start far more apart than any of
// them swings, which machines on one grid do only in their own units.
func hasSeveralBases(v *mat.Dense) bool {
	first := v.RawRowView(0)
	slowest, fastest := floats.Min(first), floats.Max(first)
	if !(slowest > 0 && fastest > 1.02*slowest) {
		return false
	}
	for i := range v.RawMatrix().Rows {
		for j, speed := range v.RawRowView(i) {
			if math.Abs(speed/first[j]-1) > min(0.2, (1-slowest/fastest)/2) {
				return false
			}
		}
	}
	return true
}

// factorize returns a row for each generator: its column of H or, unless the
// components are to be scaled, of TH, where T'T = W'W over the number of rows.
// Distances are then the root mean square differences of the fitted curves.
func (f *finder) factorize(v *mat.Dense, rank int) (kernels.Mat[float64], error) {
	rows, generators := v.Dims()
	features := kernels.NewMat[float64](generators, rank)
	model, err := nmf.Fit(f.ctx, v, rank, nmf.Options{Seed: f.Seed, Threads: f.Threads})
	if err != nil {
		return features, err
	}
	if f.ScaleComponents {
		asDense(features).Copy(model.H.T())
		return features, nil
	}
	var gram mat.SymDense
	var eigen mat.EigenSym
	var t mat.Dense
	if gram.SymOuterK(1/float64(rows), model.W.T()); !eigen.Factorize(&gram, true) {
		return features, fmt.Errorf("%w: the eigenvalues of W'W did not converge", nmf.ErrRange)
	}
	eigen.VectorsTo(&t)
	t.Apply(func(_, k int, u float64) float64 { return u * math.Sqrt(max(eigen.RawValues()[k], 0)) }, &t)
	asDense(features).Mul(model.H.T(), &t)
	return features, nil
}

func asDense(m kernels.Mat[float64]) *mat.Dense {
	return mat.NewDense(m.Rows, m.Stride, m.Data).Slice(0, m.Rows, 0, m.Cols).(*mat.Dense)
}

// principalScores returns a row for each generator, in the same measure as
// factorize: its scores sᵢvᵢ after each instant's mean is removed.
func (f *finder) principalScores(v *mat.Dense, count int) (kernels.Mat[float64], error) {
	rows, generators := v.Dims()
	centred := kernels.NewMat[float64](rows, generators)
	for i := range rows {
		copy(centred.Row(i), v.RawRowView(i))
		floats.AddConst(-floats.Sum(centred.Row(i))/float64(generators), centred.Row(i))
	}
	data := pass.NewDense(centred, pass.W, f.m.SummarizeMat(centred))
	triplets, err := svd.Leading(f.ctx, f.m, data, count, svd.Effort{Extra: 10, Rounds: 3}, 0)
	scores := kernels.NewMat[float64](generators, count)
	for k, value := range triplets.Values {
		for j, entry := range triplets.Vectors[pass.H].Row(k) {
			scores.Row(j)[k] = entry * value / math.Sqrt(float64(rows))
		}
	}
	return scores, err
}

// scaleColumns maps each column that is not constant onto [0, 1].
func scaleColumns(m kernels.Mat[float64]) {
	for k := range m.Cols {
		lo, hi := math.Inf(1), math.Inf(-1)
		for j := range m.Rows {
			lo, hi = min(lo, m.Row(j)[k]), max(hi, m.Row(j)[k])
		}
		for j := 0; j < m.Rows && hi > lo; j++ {
			m.Row(j)[k] = (m.Row(j)[k] - lo) / (hi - lo)
		}
	}
}
