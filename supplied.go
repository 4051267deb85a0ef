package nmf

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
	"github.com/nmf/nmf/solvers/start"
)

// supplied holds the caller's starting and frozen factors by side, with a row
// for each component. Those that were not given have no rows.
type supplied struct{ start, frozen [2]kernels.Mat[float64] }

// suppliedFactors checks the factors in the options.
func (o *Options) suppliedFactors() (s supplied, err error) {
	for _, f := range []struct {
		name   string
		matrix mat.Matrix
		side   pass.Side
		into   *[2]kernels.Mat[float64]
	}{
		{"W0", o.W0, pass.W, &s.start}, {"H0", o.H0, pass.H, &s.start},
		{"FrozenW", o.FrozenW, pass.W, &s.frozen}, {"FrozenH", o.FrozenH, pass.H, &s.frozen},
	} {
		if f.matrix == nil {
			continue
		}
		x, mayBeFree := linesOf(f.matrix, f.side == pass.W), f.into == &s.frozen
		for k := range x.Rows {
			row := pass.Fastest[float64]().Summarize(x.Row(k))
			if row.Min < 0 || row.Max > math.MaxFloat64 || math.IsNaN(row.Sum) && !mayBeFree {
				bad := func(v float64) bool { return v < 0 || math.IsInf(v, 0) || math.IsNaN(v) && !mayBeFree }
				return s, refuse(f.name, x, denseLocator(f.side == pass.W), bad, "a finite value >= 0")
			}
		}
		f.into[f.side] = x
	}
	return s, nil
}

// largest returns the exponent of the largest supplied entry of a component, if one is positive.
func (s *supplied) largest(side pass.Side, k int) (exponent int, ok bool) {
	for _, x := range [2]kernels.Mat[float64]{s.frozen[side], s.start[side]} {
		if k < x.Rows {
			if largest := pass.Fastest[float64]().Summarize(x.Row(k)).Max; largest > 0 {
				return exponentOf(largest), true
			}
		}
	}
	return 0, false
}

// adopt brings the supplied factors into the solvers' units, which it chooses so
// that both sides of each component have about the size of a random start.
func (j *job[T]) adopt(m pass.Machine[T], s supplied) {
	if !j.keepsOrder() {
		return
	}
	typical := exponentOf(4*start.Typical(j.data, j.rank)) + j.units.root
	j.given, j.units.lean = s.start, make([]int, j.rank)
	for k := range j.rank {
		w, hasW := s.largest(pass.W, k)
		switch h, hasH := s.largest(pass.H, k); {
		case hasW && hasH:
			j.units.lean[k] = (w - h) / 2
		case hasW:
			j.units.lean[k] = w - typical
		case hasH:
			j.units.lean[k] = typical - h
		}
	}
	for _, side := range pass.Sides {
		if s.frozen[side].Rows > 0 {
			j.frozen[side] = solvers.NewFrozen(j.inUnits(m, side, s.frozen[side]), j.rank)
		}
	}
	if j.Loss == Frobenius && j.multiplicative() && (hasZero(s.start[pass.W]) || hasZero(s.start[pass.H])) {
		j.warn("the starting factors have zeros, which solver %v cannot move", j.Solver)
	}
}

// keepsOrder reports whether the caller has given the components their places.
func (o *Options) keepsOrder() bool {
	return o.W0 != nil || o.H0 != nil || o.FrozenW != nil || o.FrozenH != nil
}

// inUnits returns a copy of the caller's factor x for the solvers.
func (j *job[T]) inUnits(m pass.Machine[T], side pass.Side, x kernels.Mat[float64]) kernels.Mat[T] {
	converted := kernels.NewMat[T](x.Rows, x.Cols)
	m.Pool.For(x.Rows, 16*float64(x.Cols), func(_, lo, hi int) {
		for k := lo; k < hi; k++ {
			exponent := -j.units.factor(side, k)
			most := min(max(exponent, -1000), 1000) // that a float64 can scale by
			if m.Kernels.Convert(converted.Row(k), x.Row(k), math.Ldexp(1, most)); most != exponent {
				m.Kernels.Scale(converted.Row(k), T(math.Ldexp(1, exponent-most)))
			}
		}
	})
	return converted
}

func hasZero(x kernels.Mat[float64]) bool {
	for k := range x.Rows {
		if pass.Fastest[float64]().Summarize(x.Row(k)).Min == 0 {
			return true
		}
	}
	return false
}
