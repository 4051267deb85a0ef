package kernels

import "github.com/nmf/nmf/kernels/internal/abi"

// DotColumns computes c[j] ∘= Σ_k a[k,j]·b[k,j]. It is the inner product of
// many small problems that lie side by side, one to a column. With one row it
// is the entrywise product.
func (s *Set[T]) DotColumns(c []T, a, b Mat[T], mode Mode) {
	a.check("DotColumns: a", b.Rows, len(c))
	b.check("DotColumns: b", a.Rows, len(c))
	if trivial(&Mat[T]{1, len(c), len(c), c}, a.Rows, mode) {
		return
	}
	const width = 1 << 10
	p := abi.Product[T]{AStride: a.Stride, BStride: b.Stride, M: 1}
	for k := 0; k < a.Rows; k += p.K {
		p.K, p.Mode = min(a.Rows-k, mulDepth), mode.at(k)
		for j := 0; j < len(c); j += width {
			p.C, p.A, p.B, p.N = c[j:], a.from(k, j), b.from(k, j), min(len(c)-j, width)
			run(s.table.DotColumns, &p)
		}
	}
}

func dotColumnsGo[T Float](p *abi.Product[T]) {
	c, sign := p.C[:p.N], T(1)
	switch p.Mode {
	case abi.Store:
		clear(c)
	case abi.Subtract:
		sign = -1
	}
	for k := range p.K {
		a, b := p.A[k*p.AStride:][:len(c)], p.B[k*p.BStride:][:len(c)]
		for j := range c {
			c[j] += sign * a[j] * b[j]
		}
	}
}
