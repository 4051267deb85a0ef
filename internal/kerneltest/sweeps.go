package kerneltest

import (
	"math"
	"slices"

	"github.com/nmf/nmf/kernels"
)

// gramMatrix returns a symmetric matrix whose diagonal dominates, so that errors
// do not grow in a sweep. Some of the diagonal is not positive.
func (t *trial[T]) gramMatrix(rank int) kernels.Mat[T] {
	q := t.matrix(rank, rank, t.ordinary)
	if t.misuse {
		return q
	}
	for k := range rank {
		q.Row(k)[k] = 8*T(rank) + q.Row(k)[k]
		if t.random.IntN(12) == 0 {
			q.Row(k)[k] = T(pick(t, 0, -1, math.NaN()))
		}
		for l := range k {
			q.Row(k)[l] *= T(pick(t, 1, -1))
			q.Row(l)[k] = q.Row(k)[l]
		}
	}
	return q
}

// sweep takes M as the rank.
func sweep[T kernels.Float](t *trial[T]) {
	x, q, sweeps := t.matrix(t.M, t.N, t.positive), t.gramMatrix(t.M), pick(t, 0, 1, 1, 1, 2, 3)
	b := t.matrix(t.M, t.N, func() T { return t.positive() * T(t.M*pick(t, 8, 8, -1)) })
	l1, frozen := t.vector(t.M, t.ordinary), make([]bool, t.spoilLength(t.M))
	for k := range frozen {
		frozen[k] = t.random.IntN(4) == 0
	}
	l1, frozen = pick(t, l1, nil), pick(t, frozen, nil)
	changes := func(k int) bool { return at(q, k, k) > 0 && (frozen == nil || !frozen[k]) }

	columns := make([][]approx, t.N)
	t.expect("x", x, func(k, j int) approx {
		if !changes(k) || sweeps == 0 {
			return exact(at(x, k, j))
		}
		if columns[j] == nil {
			columns[j] = t.sweepColumn(x.ColRange(j, j+1), b.ColRange(j, j+1), q, l1, changes, sweeps)
		}
		return columns[j][k]
	})
	plan := kernels.NewSweepPlan[T](t.M)
	plan.Prepare(q, l1, frozen)
	t.kernels().Sweep(x, b, plan, sweeps)
}

func (t *trial[T]) sweepColumn(start, b, q kernels.Mat[T], l1 []T, changes func(k int) bool, sweeps int) []approx {
	x := make([]approx, t.M)
	for k := range x {
		x[k] = exact(at(start, k, 0))
	}
	for step := range sweeps * t.M {
		k := step % t.M
		if slices.ContainsFunc(x, func(a approx) bool { return !finite(a.value + a.slack) }) {
			return slices.Repeat([]approx{anything}, t.M)
		}
		if !changes(k) {
			continue
		}
		sum := t.sum(t.M+1, func(l int) approx {
			switch {
			case l == k:
				return exact(at(b, k, 0))
			case l < t.M:
				return t.times(exact(-at(q, k, l)), x[l])
			case l1 != nil:
				return exact(-l1[k])
			}
			return approx{}
		})
		x[k] = t.times(sum, t.over(exact(1.0), exact(at(q, k, k)))).atLeast(0)
	}
	return x
}

// sweepOne takes N as the rank.
func sweepOne[T kernels.Float](t *trial[T]) {
	x, q, sweeps := t.vector(t.N, t.positive), t.gramMatrix(t.N), pick(t, 0, 1, 1, 2)
	g := t.vector(t.N, func() T { return t.signed() * T(t.N) })
	var wantX, wantG []approx
	var wantMoved approx
	if !t.misuse {
		wantX, wantG, wantMoved = t.sweepSample(x, g, q, sweeps)
	}
	t.expectVector("x", x, func(k int) approx { return wantX[k] })
	t.expectVector("g", g, func(k int) approx { return wantG[k] })
	t.compare("moved", float64(t.kernels().SweepOne(x, g, q, sweeps)), wantMoved)
}

func (t *trial[T]) sweepSample(start, gradient []T, q kernels.Mat[T], sweeps int) (x, g []approx, moved approx) {
	for k := range start {
		x, g = append(x, exact(start[k])), append(g, exact(gradient[k]))
	}
	for range sweeps {
		moved = t.sum(len(x), func(k int) approx {
			diagonal := exact(at(q, k, k))
			if !(diagonal.value > 0) {
				return approx{}
			}
			next := t.plus(x[k], t.over(g[k], diagonal).negated()).atLeast(0)
			d := t.plus(next, x[k].negated())
			x[k] = next
			for l := range g {
				g[l] = t.plus(g[l], t.times(d, exact(at(q, k, l))))
			}
			return t.times(t.times(d, diagonal), d)
		})
	}
	return x, g, moved
}
