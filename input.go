package nmf

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// load checks V and its weights, and sets the data and their units.
func (j *job[T]) load(m pass.Machine[T]) (err error) {
	j.units.beta = j.Loss.Beta()
	if j.Missing == MissingAbsent && !matrix.IsSparse(j.v) {
		return errorf(ErrOption, "absent entries are to count as missing, but V is dense: store it sparse, or mark them with NaN")
	}
	if matrix.IsFloat32(j.v) {
		j.data, err = newLoader[float32](j, m).load()
	} else {
		j.data, err = newLoader[float64](j, m).load()
	}
	if err != nil {
		return err
	}
	if j.data.Count == 0 {
		return errorf(ErrEntry, "every entry of V is missing")
	}
	if j.drafting = j.drafting && j.wantsDraft(m.Kernels.Lanes()); !j.drafting && !(j.data.Complete() && j.gathersOnly(j.data.Cheapest())) {
		j.data = j.data.BothWays(m)
	}
	j.data = j.data.Arranged(m, !j.multiplicative())
	return nil
}

// A loader reads a V that is stored as S for a fit in T.
type loader[S, T kernels.Float] struct {
	*job[T]
	machine pass.Machine[T]
	source  pass.Machine[S]
	weights mat.Matrix // or uncertainties
}

func newLoader[S, T kernels.Float](j *job[T], m pass.Machine[T]) *loader[S, T] {
	return &loader[S, T]{j, m, m.As[S](), cmp.Or(j.Weights, j.Sigma)}
}

func (l *loader[S, T]) load() (*pass.Data[T], error) {
	switch {
	case l.Missing == MissingAbsent:
		return l.observed(l.v)
	case l.weights != nil && matrix.IsSparse(l.weights):
		return l.observed(l.weights)
	case l.weights == nil && matrix.IsSparse(l.v):
		return l.sparse()
	}
	return l.dense()
}

func majorSide(byColumns bool) pass.Side {
	if byColumns {
		return pass.H
	}
	return pass.W
}

// A locator gives the row and column in V of a stored value.
type locator func(line, at int) (i, j int)

func denseLocator(byColumns bool) locator {
	if byColumns {
		return func(line, at int) (int, int) { return at, line }
	}
	return func(line, at int) (int, int) { return line, at }
}

// sparseLocator takes the values of a as a single line.
func sparseLocator[S kernels.Float](a kernels.CSR[S], byColumns bool) locator {
	line, locate := 0, denseLocator(byColumns)
	return func(_, at int) (int, int) {
		if at < a.Ptr[line] || at >= a.Ptr[line+1] {
			line = sort.SearchInts(a.Ptr, at+1) - 1
		}
		return locate(line, int(a.Index[at]))
	}
}

func (l *loader[S, T]) dense() (*pass.Data[T], error) {
	rows, cols := l.v.Dims()
	if l.weights != nil {
		if err := fits(24*float64(rows)*float64(cols), "a weight for each entry of %d x %d", rows, cols); err != nil {
			return nil, err
		}
	}
	lines, byColumns := matrix.AsDense[S](l.v).Lines()
	var weights kernels.Mat[T]
	var err error
	if l.weights != nil {
		raw := linesOf(l.weights, byColumns)
		if weights, lines, err = l.weigh(raw, lines, denseLocator(byColumns)); err != nil {
			return nil, err
		}
	}
	values, summary, err := l.clean(lines, denseLocator(byColumns))
	if err != nil {
		return nil, err
	}
	if l.weights != nil {
		return pass.NewWeighted(values, weights, majorSide(byColumns)), nil
	}
	return pass.NewDense(values, majorSide(byColumns), summary), nil
}

func (l *loader[S, T]) sparse() (*pass.Data[T], error) {
	v, err := matrix.AsSparse[S](l.v)
	if err != nil {
		return nil, err
	}
	a, byColumns := v.Lines()
	if l.Loss.Beta() <= 0 {
		if err := l.refuseAbsentZeros(a, byColumns); err != nil {
			return nil, err
		}
	}
	values, summary, err := l.clean(pass.RowOf(a.Values), sparseLocator(a, byColumns))
	if err != nil {
		return nil, err
	}
	lines := kernels.CSR[T]{Rows: a.Rows, Cols: a.Cols, Ptr: a.Ptr, Index: a.Index, Values: values.Row(0)}
	return pass.NewOneWay(lines, majorSide(byColumns), summary), nil
}

// gathersOnly reports whether no pass goes over the lines of the other side: V
// is a streamed band, or this is a default transform that fits the given side.
func (r *request) gathersOnly(side pass.Side) bool {
	return r.streamed && side == pass.W || r.rates != nil && [2]mat.Matrix{r.FrozenW, r.FrozenH}[side] == nil &&
		r.Solver == Auto && r.Init == InitAuto && r.Structure.Kind == Plain
}

// observed loads the entries of V at the positions that pattern stores.
func (l *loader[S, T]) observed(pattern mat.Matrix) (*pass.Data[T], error) {
	stored, err := matrix.AsSparse[S](pattern)
	if err != nil {
		return nil, err
	}
	a, byColumns := stored.Lines()
	source := pass.RowOf(a.Values)
	if l.Missing != MissingAbsent {
		source = pass.RowOf(valuesAt[S](l.v, stored))
	}
	var weights kernels.Mat[T]
	if l.weights != nil {
		raw := pass.RowOf(valuesAt[float64](l.weights, stored))
		if weights, source, err = l.weigh(raw, source, sparseLocator(a, byColumns)); err != nil {
			return nil, err
		}
	}
	values, _, err := l.clean(source, sparseLocator(a, byColumns))
	if err != nil {
		return nil, err
	}
	lines := kernels.CSR[T]{Rows: a.Rows, Cols: a.Cols, Ptr: a.Ptr, Index: a.Index, Values: values.Row(0)}
	lines, kept := withoutNaN(lines, weights.Row(0))
	return pass.NewObserved(l.machine, lines, kept, majorSide(byColumns)), nil
}

// valuesAt returns the entries of a at the stored positions of pattern, in their order.
func valuesAt[T, S kernels.Float](a mat.Matrix, pattern *matrix.Sparse[S]) []T {
	values := make([]T, 0, pattern.NNZ())
	pattern.DoNonZero(func(i, j int, _ float64) { values = append(values, T(a.At(i, j))) })
	return values
}

// withoutNaN leaves the NaN entries out of a and out of their weights, if any.
func withoutNaN[T kernels.Float](a kernels.CSR[T], weights []T) (kernels.CSR[T], []T) {
	if !slices.ContainsFunc(a.Values, func(v T) bool { return math.IsNaN(float64(v)) }) {
		return a, weights
	}
	out, kept := kernels.CSR[T]{Rows: a.Rows, Cols: a.Cols, Ptr: make([]int, a.Rows+1)}, []T(nil)
	for i := range a.Rows {
		for e := a.Ptr[i]; e < a.Ptr[i+1]; e++ {
			if math.IsNaN(float64(a.Values[e])) {
				continue
			}
			if out.Index, out.Values = append(out.Index, a.Index[e]), append(out.Values, a.Values[e]); weights != nil {
				kept = append(kept, weights[e])
			}
		}
		out.Ptr[i+1] = len(out.Index)
	}
	return out, kept
}

// linesOf returns the rows of a, or its columns, for reading only.
func linesOf(a mat.Matrix, columns bool) kernels.Mat[float64] {
	lines, byColumns := matrix.AsDense[float64](a).Lines()
	if byColumns == columns {
		return lines
	}
	turned := kernels.NewMat[float64](lines.Cols, lines.Rows)
	pass.Fastest[float64]().Transpose(turned, lines)
	return turned
}
