package separable

import (
	"math"
	"slices"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// symmetric completes V ≈ WW' from its columns: W[:,k] = V[:,K_k]/√V[K_k,K_k].
func (j *job) symmetric(f *fit) *fit {
	w := j.lines(pass.H, f.columns)
	for k, column := range f.columns {
		if diagonal := w.Row(k)[column]; diagonal > 0 {
			j.Kernels.Scale(w.Row(k), 1/math.Sqrt(diagonal))
		} else {
			clear(w.Row(k))
		}
	}
	f.x = [2]kernels.Mat[float64]{w, w}
	return j.finish(f)
}

// ireva finds V = BB' in which the first column of B is positive. The rows of B
// are then those of W, rotated, and its extreme rows give the axes to rotate back to.
func (j *job) ireva() *fit {
	if !j.load() {
		return nil
	}
	b := j.cholesky()
	rows := j.tableOf(b, pass.W)
	// Dividing by their first entries puts the rows on a plane.
	weights := make([]float64, b.Cols)
	for i := 0; i < b.Cols && b.Rows > 0; i++ {
		if first := b.Row(0)[i]; first > 0 {
			weights[i] = 1 / first
		}
	}
	f := &fit{columns: rows.pickWeighted(j.rank, weights)[0], scaling: ScaleBySums}
	axes := packed[float64](len(f.columns), b.Rows)
	j.Kernels.Transpose(axes, gather(b, f.columns))
	for k, column := range f.columns {
		j.Kernels.Scale(axes.Row(k), 1/math.Sqrt(rows.squares[column]))
	}
	w := j.mul(kernels.NewMat[float64](axes.Rows, b.Cols), axes, b)
	for k := range w.Rows {
		clip(w.Row(k)) // the zeros of W come back as rounding of either sign
	}
	f.x = [2]kernels.Mat[float64]{w, w}
	return j.finish(f)
}

// cholesky returns B'. Its first row is 1'V/√(1'V1), and the others come from
// Cholesky steps with pivoting on what remains of V.
func (j *job) cholesky() kernels.Mat[float64] {
	sums, _ := j.whole.moments()
	b, diagonal := kernels.NewMat[float64](j.rank, len(sums)), make([]float64, len(sums))
	for i := range diagonal {
		diagonal[i] = j.v.Entry(i, i)
	}
	floor := max(j.negligible*j.Kernels.Summarize(diagonal).Max, 0)
	copy(b.Row(0), sums)
	pivot := j.Kernels.Summarize(sums).Sum
	for k := range j.rank {
		if k > 0 {
			pivot = j.Kernels.Summarize(diagonal).Max
		}
		if !(pivot > floor) {
			return b.RowRange(0, k)
		}
		if k > 0 {
			at := slices.Index(diagonal, pivot)
			column := j.read(b.RowRange(k, k+1), pass.H, []int{at})
			j.Kernels.MulAT(column, b.View(0, at, k, 1), b.RowRange(0, k), kernels.Subtract)
		}
		j.Kernels.Scale(b.Row(k), 1/math.Sqrt(pivot))
		for i, v := range b.Row(k) {
			diagonal[i] -= v * v
		}
	}
	return b
}
