package nmf

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// A component says how one component of the solver's factors enters the model.
type component struct {
	index int
	size  float64    // its part of the sum of WH
	scale [2]float64 // by side, from the solver's numbers to the model's
}

// finish turns the factors of p into a model.
func (j *job[T]) finish(p *solvers.Problem[T], result solvers.Result) (*Model, error) {
	factors := pass.NewFactors(p.Machine, p.X)
	components, charges := j.arrange(factors), solvers.NewCharges(p, factors)
	model := &Model{
		W: exportW(p.Machine, p.X[pass.W], components), H: exportH(p.Machine, p.X[pass.H], components),
		Objective: Objective{
			Loss: j.Loss, Missing: j.Missing, Negatives: j.Negatives, Structure: j.Structure.kept(),
			PenaltyW: j.PenaltyW, PenaltyH: j.PenaltyH, RawPenalties: j.RawPenalties,
			RatesW: j.finalRates(charges, pass.W, components), RatesH: j.finalRates(charges, pass.H, components),
		},
		Report: j.report(p, result, components, charges.Value()),
	}
	j.restoreFrozen(model)
	for _, c := range components {
		if !isFinite(c.size) || !isFinite(c.scale[pass.W]) || !isFinite(c.scale[pass.H]) {
			return nil, j.overflow()
		}
	}
	if j.units.root > 0 && !isFinite(max(mat.Max(model.W), mat.Max(model.H))) {
		return nil, j.overflow()
	}
	if !isFinite(model.Report.Objective) {
		return nil, errorf(ErrRange, "the loss %v of this V is too large for a 64-bit number: divide V by a constant", j.Loss)
	}
	for i, point := range model.Report.Trace { // an early point may overflow, and JSON has no infinity
		model.Report.Trace[i].Objective = min(point.Objective, math.MaxFloat64)
	}
	return model, nil
}

// arrange puts the components in order and gives the columns of W length 1,
// as far as the options allow.
func (j *job[T]) arrange(f *pass.Factors[T]) []component {
	moments := pass.NewMoments(f, [2][]T{})
	sumsW, squaresW := moments.Of(pass.W)
	sumsH, _ := moments.Of(pass.H)
	pinned := max(j.frozen[pass.W].Known.Rows, j.frozen[pass.H].Known.Rows)
	if j.penalty.Any() && j.penalty.Hold == 0 || j.smoothing.Raw != nil {
		pinned = j.rank
	}
	components := make([]component, j.rank)
	for k := range components {
		c := component{index: k, size: sumsW[k] * sumsH[k]}
		if length := math.Sqrt(squaresW[k]); k < pinned {
			c.scale = [2]float64{math.Ldexp(1, j.units.factor(pass.W, k)), math.Ldexp(1, j.units.factor(pass.H, k))}
		} else if (c.size > 0 || j.unitsSet) && length > 0 { // earlier batches may use a part that this one does not
			c.scale = [2]float64{1 / length, math.Ldexp(length, 2*j.units.root)}
		}
		components[k] = c
	}
	if !j.ordered {
		slices.SortStableFunc(components, func(a, b component) int { return cmp.Compare(b.size, a.size) })
	}
	return components
}

func exportW[T kernels.Float](m pass.Machine[T], x kernels.Mat[T], components []component) *mat.Dense {
	const block = 256 // lines whose rows of W stay in cache while their columns are filled
	rank := len(components)
	w := make([]float64, x.Cols*rank)
	m.Pool.For(x.Cols, 32*float64(rank), func(_, lo, hi int) {
		for ; lo < hi; lo += block {
			for k, c := range components {
				column, scale := w[lo*rank+k:], c.scale[pass.W]
				for i, v := range x.Row(c.index)[lo:min(lo+block, hi)] {
					column[i*rank] = float64(v) * scale
				}
			}
		}
	})
	return mat.NewDense(x.Cols, rank, w)
}

func exportH[T kernels.Float](m pass.Machine[T], x kernels.Mat[T], components []component) *mat.Dense {
	h := mat.NewDense(len(components), x.Cols, nil)
	m.Pool.For(x.Cols, 16*float64(len(components)), func(_, lo, hi int) {
		for k, c := range components {
			row, scale := h.RawRowView(k)[lo:hi], c.scale[pass.H]
			for i, v := range x.Row(c.index)[lo:hi] {
				row[i] = float64(v) * scale
			}
		}
	})
	return h
}

// restoreFrozen puts back the caller's own values, which float32 may have rounded.
func (j *job[T]) restoreFrozen(model *Model) {
	if pass.Size[T]() == 8 {
		return
	}
	for side, known := range [2]mat.Matrix{j.FrozenW, j.FrozenH} {
		if known == nil {
			continue
		}
		values, factor := linesOf(known, false), [2]*mat.Dense{model.W, model.H}[side]
		for i := range values.Rows {
			row := factor.RawRowView(i)
			for k, v := range values.Row(i) {
				if !math.IsNaN(v) {
					row[k] = v
				}
			}
		}
	}
}

// finalRates returns the penalty's rates on a side of the model.
func (j *job[T]) finalRates(charges *solvers.Charges[T], side pass.Side, components []component) []Penalty {
	rates := charges.RatesOn(side)
	if rates == nil {
		return nil
	}
	final := make([]Penalty, len(components))
	for k, c := range components {
		if mantissa, exponent := math.Frexp(c.scale[side]); mantissa > 0 {
			rate := Penalty{rates[c.index].L1 / mantissa, rates[c.index].L2 / mantissa / mantissa}
			final[k] = rate.converted(-exponent, -j.units.term())
		}
	}
	return final
}

// shares returns each component's part of the sum of WH.
func shares(components []component) []float64 {
	shares := make([]float64, len(components))
	for k, c := range components {
		shares[k] = c.size
	}
	if total := floats.Sum(shares); total > 0 {
		floats.Scale(1/total, shares)
	}
	return shares
}
