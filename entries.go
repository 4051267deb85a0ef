package nmf

import (
	"fmt"
	"math"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// clean checks the values of V and returns them as the solvers need them, with
// their summary. It copies them only to change the precision, to clip them, or
// to bring them into a range in which their powers cannot overflow.
func (l *loader[S, T]) clean(values kernels.Mat[S], locate locator) (kernels.Mat[T], kernels.Summary, error) {
	if l.summary == nil {
		l.summary = new(l.source.SummarizeMat(values))
	}
	summary := *l.summary
	if bad, want := l.faultIn(summary); bad != nil {
		if err := refuse("V", values, locate, bad, want); err != nil {
			return kernels.Mat[T]{}, summary, err
		}
	}
	if reachable, changed := l.withoutUnreachable(values, locate); changed {
		values, summary = reachable, l.source.SummarizeMat(reachable)
	}
	least, largest := math.Inf(-1), max(summary.Max, -summary.Min, 0)
	if summary.Min < 0 && l.Negatives == ClipNegatives {
		least, largest = 0, max(summary.Max, 0)
		count, _ := find(values, locate, func(v float64) bool { return v < 0 })
		l.warn("%s of V set to 0 for being negative", counted(count, "entry", "entries"))
	}
	if !l.unitsSet {
		l.units.root = l.rootFor(largest)
	}
	if same, ok := any(values).(kernels.Mat[T]); ok && least < 0 && l.units.root == 0 {
		return same, summary, nil
	}
	if err := fits(float64(pass.Size[T]()+pass.Size[S]())*float64(values.Rows*values.Cols), "V with its working copy"); err != nil {
		return kernels.Mat[T]{}, summary, err
	}
	scale := math.Ldexp(1, -l.units.root) // applied twice, as its square may not be finite
	copied := mapRows(l.machine, values, func(dst []T, src []S) {
		for i, v := range src {
			if float64(v) < least {
				v = 0
			}
			dst[i] = T(float64(v) * scale * scale)
		}
	})
	return copied, l.machine.SummarizeMat(copied), nil
}

// rootFor returns the root of the unit in which powers of V cannot overflow, as an exponent.
func (j *job[T]) rootFor(largest float64) int {
	room := 48.0 // binary orders of magnitude, which leave enough for sums and small entries
	if pass.Size[T]() == 8 {
		room = 512
	}
	if beta, exponent := j.Loss.Beta(), exponentOf(largest); math.Abs(float64(exponent))*max(2, beta, 1-beta) > room {
		return exponent / 2
	}
	return 0
}

// mapRows returns a matrix in the shape of src, which convert fills piece by piece.
func mapRows[S, T, M kernels.Float](m pass.Machine[M], src kernels.Mat[S], convert func(dst []T, src []S)) kernels.Mat[T] {
	dst := kernels.Mat[T]{Rows: src.Rows, Cols: src.Cols, Stride: src.Cols, Data: make([]T, src.Rows*src.Cols)}
	m.Pool.For(len(dst.Data), 16, func(_, lo, hi int) {
		for lo < hi {
			from := src.Row(lo / src.Cols)[lo%src.Cols:]
			from = from[:min(len(from), hi-lo)]
			convert(dst.Data[lo:lo+len(from)], from)
			lo += len(from)
		}
	})
	return dst
}

// faultIn returns a test for values of V that the options do not allow, and what
// is wanted instead, if the summary shows that there are any.
func (o *Options) faultIn(s kernels.Summary) (bad func(float64) bool, want string) {
	switch {
	case math.IsInf(s.Max, 1) || math.IsInf(s.Min, -1):
		return func(v float64) bool { return math.IsInf(v, 0) }, "a finite value"
	case s.Min < 0 && o.Negatives == RefuseNegatives:
		return func(v float64) bool { return v < 0 }, "a value >= 0, or negative entries clipped or kept"
	case s.Min <= 0 && o.Loss.Beta() <= 0:
		return func(v float64) bool { return v <= 0 }, o.wantPositive()
	case math.IsNaN(s.Sum) && o.Missing == MissingNone && o.Weights == nil && o.Sigma == nil:
		return math.IsNaN, wantNumber
	}
	return nil, ""
}

const wantNumber = "a number, or NaN taken as missing"

func (o *Options) wantPositive() string {
	return fmt.Sprintf("a value > 0, as the loss %v is undefined at zeros: add a small constant to V, or mark them as missing", o.Loss)
}

// refuseAbsentZeros reports the entries that a sparse V does not store.
func (l *loader[S, T]) refuseAbsentZeros(a kernels.CSR[S], byColumns bool) error {
	for line := range a.Rows {
		if index, _ := a.Row(line); len(index) < a.Cols {
			at := 0
			for at < len(index) && int(index[at]) == at {
				at++
			}
			i, j := denseLocator(byColumns)(line, at)
			return entryError("V", entry{i, j, 0}, int64(a.Rows)*int64(a.Cols)-int64(len(a.Index)), l.wantPositive())
		}
	}
	return nil
}

// An entry is a value with its row and column.
type entry struct {
	i, j  int
	value float64
}

// find returns the number of values that are bad, and the first of them in storage.
func find[S kernels.Float](values kernels.Mat[S], locate locator, bad func(float64) bool) (count int64, first entry) {
	for line := range values.Rows {
		for at, v := range values.Row(line) {
			if bad(float64(v)) {
				if count++; count == 1 {
					first.i, first.j = locate(line, at)
					first.value = float64(v)
				}
			}
		}
	}
	return count, first
}

// refuse returns an error if the named matrix has a bad value.
func refuse[S kernels.Float](name string, values kernels.Mat[S], locate locator, bad func(float64) bool, want string) error {
	if count, first := find(values, locate, bad); count > 0 {
		return entryError(name, first, count, want)
	}
	return nil
}

func entryError(name string, first entry, count int64, want string) error {
	return &EntryError{Matrix: name, Row: first.i, Col: first.j, Value: first.value, Count: count, want: want}
}

// counted returns a number with its noun, such as "1 entry".
func counted(count int64, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", count, many)
}
