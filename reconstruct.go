package nmf

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// Predict returns entry (i, j) of WH, whether or not V had it. Like gonum's At,
// it panics if there is no such entry.
func (m *Model) Predict(i, j int) (sum float64) {
	for k, w := range m.W.RawRowView(i) {
		sum += w * m.H.At(k, j)
	}
	return sum
}

// PredictAt returns a sparse matrix with the entries of WH that pattern stores
// or, if it is dense, has other than 0. It takes time in proportion to those.
func (m *Model) PredictAt(pattern mat.Matrix) (*matrix.Sparse[float64], error) {
	rows, cols := m.Dims()
	if size := sizeOf(pattern); size != [2]int{rows, cols} {
		return nil, errorf(ErrShape, "the pattern is %d x %d, want %d x %d like WH", size[0], size[1], rows, cols)
	}
	stored, err := matrix.AsSparse[float64](pattern)
	if err != nil {
		return nil, err
	}
	lines, byColumns := stored.Lines()
	own, other, build := rowsOf[float64](m.W), rowsOf[float64](mat.DenseCopyOf(m.H.T())), matrix.NewCSR[float64]
	if byColumns {
		own, other, build = other, own, matrix.NewCSC[float64]
	}
	values := make([]float64, len(lines.Values))
	pass.Fastest[float64]().SampledMul(values, lines, own, other)
	return build(rows, cols, slices.Clone(lines.Ptr), slices.Clone(lines.Index), values)
}

// Reconstruct returns the part of WH that the given components make, counted
// from 0, or all of WH if none is given. The result is dense.
func (m *Model) Reconstruct(components ...int) (*mat.Dense, error) {
	return m.rebuild(components, false)
}

// Mask returns the share, from 0 to 1, that the given components have in each
// entry of WH. Multiplying a mixture by it separates their source. Where WH is
// zero every component has an equal share, so the masks of groups that divide
// the components between them add up to 1 everywhere.
func (m *Model) Mask(components ...int) (*mat.Dense, error) {
	return m.rebuild(components, true)
}

// stripEntries is the size of a strip of WH that stays in cache while it is used.
const stripEntries = 1 << 15

func (m *Model) rebuild(components []int, asShare bool) (*mat.Dense, error) {
	group, rest, err := m.split(components)
	if err != nil {
		return nil, err
	}
	rows, cols := m.Dims()
	if err := fits(8*float64(rows)*float64(cols), "a dense result of %d x %d", rows, cols); err != nil {
		return nil, err
	}
	set := pass.Fastest[float64]()
	pool := parallel.NewPool(0)
	defer pool.Close()
	result := mat.NewDense(rows, cols, memory.Make[float64](rows*cols))
	out, height := rowsOf[float64](result), max(stripEntries/cols, 8)
	evenShare := float64(group.h.Rows) / float64(m.Rank())
	pool.For(rows, float64(cols)*float64(m.Rank()), func(_, lo, hi int) {
		set.MulAT(out.RowRange(lo, hi), group.wt.ColRange(lo, hi), group.h, kernels.Store)
		if !asShare {
			return
		}
		strip := kernels.NewMat[float64](min(height, hi-lo), cols)
		for ; lo < hi; lo += height {
			others := strip.RowRange(0, min(height, hi-lo))
			set.MulAT(others, rest.wt.ColRange(lo, lo+others.Rows), rest.h, kernels.Store)
			for i := range others.Rows {
				toShares(out.Row(lo+i), others.Row(i), evenShare)
			}
		}
	})
	return result, nil
}

// toShares sets own to own/(own + others), or to even where both are 0.
func toShares(own, others []float64, even float64) {
	for j, other := range others {
		if total := own[j] + other; total > 0 {
			own[j] /= total
		} else {
			own[j] = even
		}
	}
}

// componentGroup holds some components of a model, one in each row.
type componentGroup struct{ wt, h kernels.Mat[float64] }

// split copies out the given components, or all if none is given, and the others.
func (m *Model) split(components []int) (group, rest componentGroup, err error) {
	chosen := slices.Repeat([]bool{len(components) == 0}, m.Rank())
	for _, k := range components {
		if k < 0 || k >= len(chosen) || chosen[k] {
			return group, rest, errorf(ErrOption, "components are %v, want different numbers from 0 to %d", components, len(chosen)-1)
		}
		chosen[k] = true
	}
	rows, cols := m.Dims()
	wt, h := kernels.NewMat[float64](len(chosen), rows), kernels.NewMat[float64](len(chosen), cols)
	front, back := 0, len(chosen)
	for k, in := range chosen {
		at := front
		if in {
			front++
		} else {
			back--
			at = back
		}
		mat.Col(wt.Row(at), k, m.W)
		copy(h.Row(at), m.H.RawRowView(k))
	}
	part := func(lo, hi int) componentGroup { return componentGroup{wt.RowRange(lo, hi), h.RowRange(lo, hi)} }
	return part(0, front), part(front, len(chosen)), nil
}

// rowsOf returns the rows of d as T, which for float64 is a view.
func rowsOf[T kernels.Float](d *mat.Dense) kernels.Mat[T] {
	lines, _ := matrix.AsDense[T](d).Lines()
	return lines
}
