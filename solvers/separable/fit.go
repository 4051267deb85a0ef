package separable

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// A fit is a candidate for the result.
type fit struct {
	columns []int
	x       [2]kernels.Mat[float64] // W' and H
	clipped int
	scaling Scaling
	misfit
}

// A misfit holds ‖V − WH‖² and ‖V‖², or estimates of them.
type misfit struct{ residual, total float64 }

func (e misfit) relative() float64 {
	if e.total == 0 {
		return math.Ceil(min(e.residual, 1))
	}
	return math.Sqrt(e.residual / e.total)
}

// clearlyLower is the share of the error with scaled columns below which
// unscaled ones win. Scaled ones are worth some error: they find faint parts,
// which count for little in it.
const clearlyLower = 0.5

// choose returns the fit to the columns that pick gives under the best allowed
// scaling. H comes from source, which has the columns of V in some form.
func (j *job) choose(source stored, pick func(Scaling) []int) *fit {
	try := func(scaling Scaling, columns []int) *fit {
		f := &fit{columns: columns, scaling: scaling}
		if j.opts.Symmetric {
			return j.symmetric(f)
		}
		f.columns, f.x[pass.H] = source.refit(f.columns)
		return j.withColumns(f)
	}
	if j.opts.Scaling != ScaleAuto {
		return try(j.opts.Scaling, pick(j.opts.Scaling))
	}
	scaled := try(ScaleBySums, pick(ScaleBySums))
	if j.exact(scaled.misfit) {
		return scaled
	}
	columns := pick(ScaleNone)
	if slices.Equal(slices.Sorted(slices.Values(columns)), slices.Sorted(slices.Values(scaled.columns))) {
		return scaled
	}
	plain := try(ScaleNone, columns)
	if len(plain.columns) > len(scaled.columns) || plain.relative() < clearlyLower*scaled.relative() {
		return plain
	}
	return scaled
}

// withColumns completes a fit that has its columns and H.
func (j *job) withColumns(f *fit) *fit {
	f.x[pass.W] = j.lines(pass.H, f.columns)
	for k := range f.columns {
		for l, column := range f.columns {
			f.x[pass.H].Row(k)[column] = 0
			if l == k {
				f.x[pass.H].Row(k)[column] = 1
			}
		}
	}
	return j.finish(f)
}

// finish clips W and measures the error of what will be returned.
func (j *job) finish(f *fit) *fit {
	for k := 0; k < f.x[pass.W].Rows && !j.opts.KeepNegatives; k++ {
		if row := f.x[pass.W].Row(k); j.Kernels.Summarize(row).Min < 0 {
			f.clipped += clip(row)
		}
	}
	f.misfit = j.measure(f.x)
	return f
}

// clip sets the negative entries of x to zero, and returns their number.
func clip[T kernels.Float](x []T) (count int) {
	for i, v := range x {
		if v < 0 {
			x[i] = 0
			count++
		}
	}
	return count
}

func (j *job) result(f *fit) (*Result, error) {
	if j.stopped() {
		return nil, j.err
	}
	if sum := f.residual + f.total; math.IsNaN(sum) || math.IsInf(sum, 0) || j.largest > 0 && j.largest < smallestScale {
		return nil, errorf(ErrRange, "entries reach about %.0e, want them between 1e-150 and 1e150: scale V", j.largest)
	}
	shares := j.arrange(f)
	r := &Result{
		Columns: f.columns, W: j.dense(f.x[pass.W], j.rank, true), H: j.dense(f.x[pass.H], j.rank, false),
		Shares: shares, Clipped: f.clipped, Loss: f.residual / 2, RelativeError: f.relative(), Exact: j.exact(f.misfit),
		EntriesRead: j.entries, Method: j.opts.Method, Scaling: f.scaling,
	}
	if j.whole == nil {
		r.Sampled = j.sample.size()
	}
	return r, nil
}

// arrange puts the largest component first, and returns the shares.
func (j *job) arrange(f *fit) []float64 {
	w, h := f.x[pass.W], f.x[pass.H]
	shares := make([]float64, j.rank)
	for k := range w.Rows {
		shares[k] = math.Abs(j.Kernels.Summarize(w.Row(k)).Sum / j.largest * j.Kernels.Summarize(h.Row(k)).Sum)
	}
	for k := range w.Rows {
		l := k + floats.MaxIdx(shares[k:w.Rows])
		if l == k {
			continue
		}
		shares[k], shares[l] = shares[l], shares[k]
		if f.columns != nil {
			f.columns[k], f.columns[l] = f.columns[l], f.columns[k]
		}
		if swap(w.Row(k), w.Row(l)); !j.opts.Symmetric { // where H is W'
			swap(h.Row(k), h.Row(l))
		}
	}
	if total := floats.Sum(shares); total > 0 {
		floats.Scale(1/total, shares)
	} else {
		clear(shares)
	}
	return shares
}

func swap(a, b []float64) {
	for i := range a {
		a[i], b[i] = b[i], a[i]
	}
}
