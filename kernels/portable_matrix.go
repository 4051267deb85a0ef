package kernels

import "github.com/nmf/nmf/kernels/internal/abi"

// begin readies c for the terms of a product, and returns their sign.
func begin[T Float](c []T, mode int) T {
	switch mode {
	case abi.Subtract:
		return -1
	case abi.Store, abi.Divide:
		clear(c)
	}
	return 1
}

// axpy4 adds four scaled rows to c, which it loads and stores once.
func axpy4[T Float](c []T, a0, a1, a2, a3 T, b0, b1, b2, b3 []T) {
	b0, b1, b2, b3 = b0[:len(c)], b1[:len(c)], b2[:len(c)], b3[:len(c)]
	for j := range c {
		c[j] += (a0*b0[j] + a1*b1[j]) + (a2*b2[j] + a3*b3[j])
	}
}

// addRows computes c += sign·Σ a[k*step]·b[k*stride:], for k below depth.
func addRows[T Float](c []T, sign T, a []T, step int, b []T, stride, depth int) {
	k := 0
	for ; k+4 <= depth; k += 4 {
		a, b := a[k*step:], b[k*stride:]
		axpy4(c, sign*a[0], sign*a[step], sign*a[2*step], sign*a[3*step], b, b[stride:], b[2*stride:], b[3*stride:])
	}
	for ; k < depth; k++ {
		axpyGo(c, sign*a[k*step], b[k*stride:])
	}
}

func mulGo[T Float](p *abi.Product[T]) {
	for i := range p.M {
		c := p.C[i*p.CStride:][:p.N]
		addRows(c, begin(c, p.Mode), p.A[i*p.AStride:], p.AStep, p.B, p.BStride, p.K)
		if p.Mode == abi.Divide {
			divideGo(c, p.V[i*p.VStride:], T(p.Floor))
		}
	}
}

// dot4 returns the dot products of a with four rows.
func dot4[T Float](a, b0, b1, b2, b3 []T) (s0, s1, s2, s3 T) {
	b0, b1, b2, b3 = b0[:len(a)], b1[:len(a)], b2[:len(a)], b3[:len(a)]
	for k, x := range a {
		s0 += x * b0[k]
		s1 += x * b1[k]
		s2 += x * b2[k]
		s3 += x * b3[k]
	}
	return
}

func mulBTGo[T Float](p *abi.Product[T]) {
	row := func(j int) []T { return p.B[min(j, p.N-1)*p.BStride:] }
	for j := 0; j < p.N; j += 4 {
		b0, b1, b2, b3 := row(j), row(j+1), row(j+2), row(j+3)
		for i := range p.M {
			var sums [4]T
			sums[0], sums[1], sums[2], sums[3] = dot4(p.A[i*p.AStride:][:p.K], b0, b1, b2, b3)
			c := p.C[i*p.CStride+j:][:min(4, p.N-j)]
			axpyGo(c, begin(c, p.Mode), sums[:])
		}
	}
}

func triangleGo[T Float](t *abi.Triangle[T]) {
	row := func(i int) []T { return t.X[min(i, t.Rows-1)*t.Stride:][:t.Cols] }
	for i := range t.Rows {
		sums := t.Sums[i*(i+1)/2:]
		for j := 0; j <= i; j += 4 {
			var four [4]T
			four[0], four[1], four[2], four[3] = dot4(row(i), row(j), row(j+1), row(j+2), row(j+3))
			copy(sums[j:i+1], four[:])
		}
	}
}

func transposeGo[T Float](t *abi.Transpose[T]) {
	if t.Rows < t.Cols { // keep the inner loop long
		for i := range t.Rows {
			dst, stride := t.Dst[i:], t.DstStride
			for j, x := range t.Src[i*t.SrcStride:][:t.Cols] {
				dst[j*stride] = x
			}
		}
		return
	}
	for j := range t.Cols {
		dst, src, stride := t.Dst[j*t.DstStride:][:t.Rows], t.Src[j:], t.SrcStride
		for i := range dst {
			dst[i] = src[i*stride]
		}
	}
}

// sparseRow returns the indices and values of row i, or sets p.Failed.
func sparseRow[T Float](p *abi.Sparse[T], i int) ([]int32, []T) {
	first, end := p.Ptr[i]-p.Ptr[0], p.Ptr[i+1]-p.Ptr[0]
	if p.Failed || end < first || end > len(p.Index) {
		p.Failed = true
		return nil, nil
	}
	for _, j := range p.Index[first:end] {
		if uint(uint32(j)) >= uint(p.Cols) {
			p.Failed = true
			return nil, nil
		}
	}
	return p.Index[first:end], p.Values[first:end]
}

func sparseMulGo[T Float](p *abi.Sparse[T]) {
	row := func(j int32) []T { return p.Y[int(j)*p.YStride:] }
	for i := range len(p.Ptr) - 1 {
		c := p.X[i*p.XStride:][:p.Width]
		sign := begin(c, p.Mode)
		j, a := sparseRow(p, i)
		for ; len(j) >= 4; j, a = j[4:], a[4:] {
			axpy4(c, sign*a[0], sign*a[1], sign*a[2], sign*a[3], row(j[0]), row(j[1]), row(j[2]), row(j[3]))
		}
		for e := range j {
			axpyGo(c, sign*a[e], row(j[e]))
		}
	}
}

func sparseMulATGo[T Float](p *abi.Sparse[T]) {
	sign := begin[T](nil, p.Mode)
	for i := range len(p.Ptr) - 1 {
		index, values := sparseRow(p, i)
		for e, j := range index {
			axpyGo(p.Y[int(j)*p.YStride:][:p.Width], sign*values[e], p.X[i*p.XStride:])
		}
	}
}

func sampledMulGo[T Float](p *abi.Sparse[T]) {
	for i := range len(p.Ptr) - 1 {
		x := p.X[i*p.XStride:][:p.Width]
		index, dst := sparseRow(p, i)
		last := len(index) - 1
		row := func(e int) []T { return p.Y[int(index[min(e, last)])*p.YStride:] }
		for e := 0; e <= last; e += 4 {
			dst[e], dst[min(e+1, last)], dst[min(e+2, last)], dst[min(e+3, last)] = dot4(x, row(e), row(e+1), row(e+2), row(e+3))
		}
	}
}

func sweepGo[T Float](p *abi.Sweep[T]) {
	var sums [abi.GroupSize][32]T
	for j := 0; j < p.N; j += len(sums[0]) {
		n := min(len(sums[0]), p.N-j)
		for range p.Sweeps {
			for g, group := range p.Groups {
				c := p.Coefficients[g*(abi.GroupAcross+p.Rank*abi.GroupSize):]
				for s := range group.Size {
					sum := sums[s][:n]
					for i, b := range p.B[(group.First+s)*p.BStride+j:][:n] {
						sum[i] = b - c[abi.GroupL1+s]
					}
					addRows(sum, 1, c[abi.GroupAcross+s:], abi.GroupSize, p.X[j:], p.XStride, p.Rank)
				}
				for t := range group.Size {
					x, inverse := p.X[(group.First+t)*p.XStride+j:][:n], c[abi.GroupInverse+t]
					for i, sum := range sums[t][:n] {
						x[i] = max(0, sum*inverse)
					}
					for s := t + 1; s < group.Size; s++ {
						axpyGo(sums[s][:n], c[abi.GroupWithin+t*abi.GroupSize+s], x)
					}
				}
			}
		}
	}
}

func sweepOneGo[T Float](p *abi.SweepOne[T]) {
	var moved T
	for k := p.First; k < p.End; k++ {
		q := p.Q[k*p.QStride:]
		if !(q[k] > 0) {
			continue
		}
		next := max(0, p.X[k]-p.G[k]/q[k])
		if d := next - p.X[k]; d != 0 {
			p.X[k] = next
			moved += d * q[k] * d
			axpyGo(p.G, d, q)
		}
	}
	p.Moved = float64(moved)
}
