package nmf

import (
	"math"
	"slices"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// markUnreachable finds the lines on which a wholly frozen factor is zero, such
// as words that a model never saw. For β <= 1 the loss of a positive entry there
// is infinite, whatever the other factor is.
func (j *job[T]) markUnreachable(s supplied) {
	for side, known := range s.frozen {
		if known.Rows < j.rank || j.Loss.Beta() > 1 {
			continue
		}
		means := make([]float64, known.Cols)
		for k := range known.Rows {
			pass.Fastest[float64]().Axpy(means, 1/float64(j.rank), known.Row(k))
		}
		if slices.Contains(means, 0) {
			j.unreachable[side] = make([]bool, len(means))
			for i, mean := range means {
				j.unreachable[side][i] = mean == 0
			}
		}
	}
}

// withoutUnreachable leaves the entries on such lines out of the loss: as zeros
// where those cost nothing, and else as missing.
func (l *loader[S, T]) withoutUnreachable(values kernels.Mat[S], locate locator) (_ kernels.Mat[S], changed bool) {
	rows, cols := l.unreachable[pass.W], l.unreachable[pass.H]
	if rows == nil && cols == nil {
		return values, false
	}
	count, nothing := int64(0), S(0)
	if l.Loss.Beta() <= 0 {
		nothing = S(math.NaN())
	}
	for line := range values.Rows {
		for at, v := range values.Row(line) {
			if i, j := locate(line, at); v > 0 && (rows != nil && rows[i] || cols != nil && cols[j]) {
				if count++; count == 1 {
					values = values.Clone()
				}
				values.Row(line)[at] = nothing
			}
		}
	}
	if count > 0 {
		l.warn("%s of V left out: the fixed factor is zero there, so the loss %v would be infinite", counted(count, "entry", "entries"), l.Loss)
	}
	return values, count > 0
}
