package kerneltest

import "github.com/nmf/nmf/kernels"

// denseProducts is what a set and its prefetcher share.
type denseProducts[T kernels.Float] interface {
	Mul(c, a, b kernels.Mat[T], mode kernels.Mode)
	MulAT(c, a, b kernels.Mat[T], mode kernels.Mode)
	MulBT(c, a, b kernels.Mat[T], mode kernels.Mode)
	Quotient(c, v, a, b kernels.Mat[T], floor T)
}

// products is [trial.kernels], but half the time prefetches some other matrix.
func (t *trial[T]) products() denseProducts[T] {
	if pick(t, true, false) {
		return t.kernels()
	}
	next := t.matrix(t.random.IntN(9), t.random.IntN(50), t.ordinary)
	return t.kernels().Prefetching(next)
}

// product returns what a mode makes of c and the sum of n products.
func (t *trial[T]) product(mode kernels.Mode, c float64, n int, factors func(k int) (a, b float64)) approx {
	sign := 1.0
	switch mode {
	case kernels.Store:
		c = 0
	case kernels.Subtract:
		sign = -1
	}
	return t.sum(n+1, func(k int) approx {
		if k == n {
			return exact(c)
		}
		a, b := factors(k)
		return t.times(exact(sign*a), exact(b))
	})
}

func mul[T kernels.Float](t *trial[T]) {
	c, a, b, mode := t.matrix(t.M, t.N, t.signed), t.matrix(t.M, t.K, t.signed), t.matrix(t.K, t.N, t.signed), t.mode()
	t.expect("c", c, func(i, j int) approx {
		return t.product(mode, at(c, i, j), t.K, func(k int) (_, _ float64) { return at(a, i, k), at(b, k, j) })
	})
	t.products().Mul(c, a, b, mode)
}

func mulAT[T kernels.Float](t *trial[T]) {
	c, a, b, mode := t.matrix(t.M, t.N, t.signed), t.matrix(t.K, t.M, t.signed), t.matrix(t.K, t.N, t.signed), t.mode()
	t.expect("c", c, func(i, j int) approx {
		return t.product(mode, at(c, i, j), t.K, func(k int) (_, _ float64) { return at(a, k, i), at(b, k, j) })
	})
	t.products().MulAT(c, a, b, mode)
}

func mulBT[T kernels.Float](t *trial[T]) {
	c, a, b, mode := t.matrix(t.M, t.N, t.signed), t.matrix(t.M, t.K, t.signed), t.matrix(t.N, t.K, t.signed), t.mode()
	t.expect("c", c, func(i, j int) approx {
		return t.product(mode, at(c, i, j), t.K, func(k int) (_, _ float64) { return at(a, i, k), at(b, j, k) })
	})
	t.products().MulBT(c, a, b, mode)
}

func dotColumns[T kernels.Float](t *trial[T]) {
	c, a, b, mode := t.matrix(1, t.N, t.signed), t.matrix(t.K, t.N, t.signed), t.matrix(t.K, t.N, t.signed), t.mode()
	t.expect("c", c, func(_, j int) approx {
		return t.product(mode, at(c, 0, j), t.K, func(k int) (_, _ float64) { return at(a, k, j), at(b, k, j) })
	})
	t.kernels().DotColumns(c.Row(0), a, b, mode)
}

func gram[T kernels.Float](t *trial[T]) {
	q, x, mode := t.matrix(t.M, t.M, t.signed), t.matrix(t.M, t.K, t.signed), t.mode()
	t.expect("q", q, func(i, j int) approx {
		return t.product(mode, at(q, max(i, j), min(i, j)), t.K, func(k int) (_, _ float64) { return at(x, i, k), at(x, j, k) })
	})
	t.kernels().Gram(q, x, mode)
	for i := range t.M {
		for j := range i {
			t.compare("an entry above the diagonal", at(q, j, i), exact(at(q, i, j)))
		}
	}
}

func quotient[T kernels.Float](t *trial[T]) {
	c, v := t.matrix(t.M, t.N, t.signed), t.matrix(t.M, t.N, t.signed)
	a, b, floor := t.matrix(t.K, t.M, t.positive), t.matrix(t.K, t.N, t.positive), t.floor()
	t.expect("c", c, func(i, j int) approx {
		p := t.product(kernels.Store, 0, t.K, func(k int) (_, _ float64) { return at(a, k, i), at(b, k, j) })
		return t.over(exact(at(v, i, j)), p.atLeast(float64(floor)))
	})
	t.products().Quotient(c, v, a, b, floor)
}

func transpose[T kernels.Float](t *trial[T]) {
	dst, src := t.matrix(t.M, t.N, t.signed), t.matrix(t.N, t.M, t.signed)
	t.expect("dst", dst, func(i, j int) approx { return exact(at(src, j, i)) })
	t.kernels().Transpose(dst, src)
}

func sparseMul[T kernels.Float](t *trial[T]) {
	c, a, b, mode := t.matrix(t.M, t.N, t.signed), t.sparse(t.M, t.K), t.matrix(t.K, t.N, t.signed), t.mode()
	t.expect("c", c, func(i, j int) approx {
		index, values := a.Row(i)
		return t.product(mode, at(c, i, j), len(index), func(e int) (_, _ float64) {
			return float64(values[e]), at(b, int(index[e]), j)
		})
	})
	t.kernels().SparseMul(c, a, b, mode)
}

func sparseMulAT[T kernels.Float](t *trial[T]) {
	c, a, b, mode := t.matrix(t.K, t.N, t.signed), t.sparse(t.M, t.K), t.matrix(t.M, t.N, t.signed), t.mode()
	rows, values := make([][]int, t.K), make([][]T, t.K) // by column
	for i := range t.M {
		index, row := a.Row(i)
		for e, k := range index {
			rows[k], values[k] = append(rows[k], i), append(values[k], row[e])
		}
	}
	t.expect("c", c, func(k, j int) approx {
		return t.product(mode, at(c, k, j), len(rows[k]), func(e int) (_, _ float64) {
			return float64(values[k][e]), at(b, rows[k][e], j)
		})
	})
	t.kernels().SparseMulAT(c, a, b, mode)
}

// sampled makes the operands of a sampled product, whose dense rows have N
// entries. It expects finish of each entry's value and dot product.
func (t *trial[T]) sampled(finish func(value T, dot approx) approx) (dst []T, a kernels.CSR[T], x, y kernels.Mat[T]) {
	a, x, y = t.sparse(t.M, t.K), t.matrix(t.M, t.N, t.positive), t.matrix(t.K, t.N, t.positive)
	dst = t.vector(len(a.Index), t.signed)
	i := 0
	t.expectVector("dst", dst, func(e int) approx {
		for a.Ptr[i+1]-a.Ptr[0] <= e {
			i++
		}
		return finish(a.Values[e], t.product(kernels.Store, 0, t.N, func(k int) (_, _ float64) {
			return at(x, i, k), at(y, int(a.Index[e]), k)
		}))
	})
	return dst, a, x, y
}

func sampledMul[T kernels.Float](t *trial[T]) {
	dst, a, x, y := t.sampled(func(_ T, dot approx) approx { return dot })
	a.Values = nil
	t.kernels().SampledMul(dst, a, x, y)
}

func sampledQuotient[T kernels.Float](t *trial[T]) {
	floor := t.floor()
	dst, a, x, y := t.sampled(func(value T, dot approx) approx { return t.over(exact(value), dot.atLeast(float64(floor))) })
	t.kernels().SampledQuotient(dst, a, x, y, floor)
}
