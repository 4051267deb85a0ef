package prepare

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/pick"
)

// Options say how to prepare a matrix. The steps run in the order of the fields.
type Options struct {
	// Keep, unless it is nil, names the only features that may stay. Drop names
	// features that go. A name that no feature has matches in any letter case. A
	// list may hold names that the matrix lacks, but not only such names.
	Keep, Drop []string

	// MinSamples drops the features that are other than zero in fewer samples.
	// With TopVariable, 0 means one sample in 200, as rare features vary by chance.
	MinSamples int

	// TopVariable, unless it is 0, keeps that many features: those with the
	// highest variance over mean once all samples are scaled to equal totals.
	TopVariable int

	Scale Scale
}

// Learn returns the recipe that prepares v. The names are those of its rows,
// and may be nil unless opts has lists.
func Learn(v mat.Matrix, names []string, opts Options) (*Recipe, error) {
	rows, cols := v.Dims()
	switch {
	case rows == 0 || cols == 0:
		return nil, invalid("it is %d x %d, want at least one row and one column", rows, cols)
	case opts.MinSamples < 0 || opts.TopVariable < 0:
		return nil, invalid("the least number of samples is %d and the number of top variable features %d, want neither below 0", opts.MinSamples, opts.TopVariable)
	case names != nil && len(names) != rows:
		return nil, invalid("it has %d rows, and there are %d names", rows, len(names))
	}
	r := &Recipe{Rows: rows}
	listed, err := opts.listed(names)
	if err == nil {
		v, err = r.narrow(v, listed)
	}
	if err == nil && (opts.MinSamples > 0 || opts.TopVariable > 0) {
		var informative []int
		if informative, err = opts.informative(v); err == nil {
			v, err = r.narrow(v, informative)
		}
	}
	if err != nil {
		return nil, err
	}
	if r.Scale = opts.Scale; r.Kept != nil {
		r.Names = slices.Clone(names)
	}
	if r.Factors, err = factors(v, r.Scale); err != nil {
		return nil, err
	}
	if err := r.Check(r.kept()); err != nil {
		return nil, err
	}
	return r, nil
}

// narrow keeps the given rows of v, which holds those that r has kept so far.
// Nil stands for all.
func (r *Recipe) narrow(v mat.Matrix, rows []int) (mat.Matrix, error) {
	switch {
	case rows == nil || len(rows) == r.kept():
		return v, nil
	case r.Kept == nil:
		r.Kept = rows
	default:
		r.Kept = pick.Items(r.Kept, rows)
	}
	return pick.Rows(v, rows)
}

// listed returns the rows that the lists leave, or nil if there are no lists.
func (o *Options) listed(names []string) (rows []int, err error) {
	if o.Keep == nil && len(o.Drop) == 0 {
		return nil, nil
	}
	if names == nil {
		return nil, invalid("features are listed by name, but its rows have no names")
	}
	keep, drop := among(names, o.Keep), among(names, o.Drop)
	for i := range names {
		if (o.Keep == nil || keep[i]) && !drop[i] {
			rows = append(rows, i)
		}
	}
	const unknown = "none of the features to %s, which start %q, is among its own, which start %q"
	switch start := func(list []string) []string { return list[:min(3, len(list))] }; {
	case o.Keep != nil && !slices.Contains(keep, true):
		return nil, invalid(unknown, "keep", start(o.Keep), start(names))
	case len(o.Drop) > 0 && !slices.Contains(drop, true):
		return nil, invalid(unknown, "drop", start(o.Drop), start(names))
	case rows == nil:
		return nil, invalid("the lists leave none of its %d features", len(names))
	}
	return rows, nil
}

// among reports for each name whether the list holds it.
func among(names, list []string) []bool {
	find, found := pick.Named(names), make([]bool, len(names))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(list))) {
		for _, i := range find(name) {
			found[i] = true
		}
	}
	return found
}

// informative returns the rows of v that are common and variable enough.
func (o *Options) informative(v mat.Matrix) (kept []int, err error) {
	_, cols := v.Dims()
	t, err := tableOf(v)
	if err != nil {
		return nil, err
	}
	samples, err := t.moments(columns, nil)
	if err != nil {
		return nil, err
	}
	features, err := t.moments(rows, each(samples, func(m moments) float64 { return inverse(m.size) }))
	if err != nil {
		return nil, err
	}
	least := cmp.Or(o.MinSamples, (cols+199)/200)
	for i, m := range features {
		if m.nonZero >= least {
			kept = append(kept, i)
		}
	}
	if kept == nil {
		return nil, invalid("no feature is other than zero in %d of its %d samples", least, cols)
	}
	if o.TopVariable > 0 && o.TopVariable < len(kept) {
		dispersion := each(features, func(m moments) float64 { return m.variance() * float64(m.count) / m.size })
		slices.SortStableFunc(kept, func(a, b int) int { return cmp.Compare(dispersion[b], dispersion[a]) })
		kept = kept[:o.TopVariable]
		slices.Sort(kept)
	}
	return kept, nil
}

// factors returns what the scale multiplies each row of v by, if anything.
func factors(v mat.Matrix, scale Scale) ([]float64, error) {
	if scale != TFIDF && scale != UnitVariance {
		return nil, nil
	}
	t, err := tableOf(v)
	if err != nil {
		return nil, err
	}
	features, err := t.moments(rows, nil)
	return each(features, func(m moments) float64 {
		if scale == TFIDF {
			return 1 + math.Log(float64(1+m.count)/float64(1+m.nonZero))
		}
		return inverse(math.Sqrt(cmp.Or(m.variance(), m.squares/float64(max(m.count, 1)))))
	}), err
}
