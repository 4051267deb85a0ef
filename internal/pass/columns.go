package pass

import (
	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/kernels"
)

// Column copies column j of V into dst.
func (m Machine[T]) Column(dst []float64, d *Data[T], j int) {
	if d.isSparse {
		clear(dst)
		index, values := d.sparse[H].Row(j)
		for e, i := range index {
			dst[i] = float64(values[e])
		}
		return
	}
	first, step, cost := j, d.dense.Stride, 200.0 // a cache miss
	if d.major == H {
		first, step, cost = j*d.dense.Stride, 1, 4
	}
	m.Pool.For(len(dst), cost, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			dst[i] = float64(d.dense.Data[first+i*step])
		}
	})
}

// ColumnMoments returns the sum and the sum of squares of each column of V,
// worked out in float64 in one pass.
func (m Machine[T]) ColumnMoments(d *Data[T]) (sums, squares []float64) {
	if !d.isSparse && d.major == W {
		return m.momentsAcrossRows(d.dense)
	}
	n := d.Len[H]
	sums, squares = make([]float64, n), make([]float64, n)
	m.Pool.For(n, 100+d.Cost(1)/float64(n), func(_, lo, hi int) {
		for j := lo; j < hi; j++ {
			var values []T
			if d.isSparse {
				_, values = d.sparse[H].Row(j)
			} else {
				values = d.dense.Row(j)
			}
			s := m.Kernels.Summarize(values)
			sums[j], squares[j] = s.Sum, s.SumSquares
		}
	})
	return sums, squares
}

// momentsAcrossRows cuts a into tiles. Each band of rows has its own partial sums.
func (m Machine[T]) momentsAcrossRows(a kernels.Mat[T]) (sums, squares []float64) {
	const tileCols = 16 << 10
	chunks := parallel.Chunks(8*float64(a.Rows)*float64(a.Cols), 32)
	bands := min(chunks, max(1, a.Rows/256))
	strips := max(chunks/bands, a.Cols/tileCols)
	parts := make([]float64, 2*bands*a.Cols)
	part := func(i int) []float64 { return parts[i*a.Cols:][:a.Cols] }
	m.Pool.Run(bands*strips, func(_, tile int) {
		band := tile / strips
		top, bottom := parallel.Span(a.Rows, bands, band, 4)
		lo, hi := parallel.Span(a.Cols, strips, tile%strips, lineUnit)
		m.addMoments(part(2 * band)[lo:hi], part(2*band + 1)[lo:hi], a.View(top, lo, bottom-top, hi-lo))
	})
	sums, squares = part(0), part(1)
	for band := 1; band < bands; band++ {
		for j, s := range part(2 * band) {
			sums[j] += s
		}
		for j, s := range part(2*band + 1) {
			squares[j] += s
		}
	}
	return sums, squares
}

// addMoments takes a few rows at a time, which keeps it near the speed of memory.
// The kernels work in T, so they cannot serve float32, whose squares may overflow.
func (m Machine[T]) addMoments(sums, squares []float64, a kernels.Mat[T]) {
	n, i := len(sums), 0
	if wide, ok := any(a).(kernels.Mat[float64]); ok {
		set, ones := m.As[float64]().Kernels, RowOf([]float64{1, 1, 1, 1, 1, 1, 1, 1})
		for ; i+ones.Cols <= a.Rows; i += ones.Cols {
			for lo := 0; lo < n; lo += longRow {
				rows := viewOf(wide, span{i, i + ones.Cols}, span{lo, lo + longRow})
				set.DotColumns(squares[lo:][:rows.Cols], rows, rows, kernels.Add)
				set.Mul(RowOf(sums[lo:][:rows.Cols]), ones, rows, kernels.Add)
			}
		}
	}
	squares = squares[:n]
	for ; i+4 <= a.Rows; i += 4 {
		first, second, third, fourth := a.Row(i)[:n], a.Row(i + 1)[:n], a.Row(i + 2)[:n], a.Row(i + 3)[:n]
		for j := range sums {
			w, x, y, z := float64(first[j]), float64(second[j]), float64(third[j]), float64(fourth[j])
			sums[j] += (w + x) + (y + z)
			squares[j] += (w*w + x*x) + (y*y + z*z)
		}
	}
	for ; i < a.Rows; i++ {
		for j, v := range a.Row(i) {
			sums[j] += float64(v)
			squares[j] += float64(v) * float64(v)
		}
	}
}

// SignedSquaredError is [SquaredError] for a complete V and factors of either
// sign. That one takes WH as positive.
func SignedSquaredError[T kernels.Float](m Machine[T], d *Data[T], x [2]kernels.Mat[T]) float64 {
	if d.isSparse {
		return SquaredError(m, d, x)
	}
	const height, width = 12, 2048
	down, across := x[d.major], x[d.major.Other()]
	bands, strips := (down.Cols+height-1)/height, (across.Cols+width-1)/width
	tiles, scratch := bands*strips, m.NewScratch(height, min(width, across.Cols))
	sums := make([]float64, parallel.Chunks(d.Cost(down.Rows), tiles))
	m.Pool.Run(len(sums), func(worker, chunk int) {
		total := 0.0
		for tile, end := parallel.Span(tiles, len(sums), chunk, 1); tile < end; tile++ {
			top, left := tile/strips*height, tile%strips*width
			fitted := scratch.Get(worker, min(height, down.Cols-top), min(width, across.Cols-left))
			given := d.dense.View(top, left, fitted.Rows, fitted.Cols)
			m.Kernels.Prefetching(given).MulAT(fitted, down.ColRange(top, top+fitted.Rows), across.ColRange(left, left+fitted.Cols), kernels.Store)
			for i := range fitted.Rows {
				total += m.Kernels.SquaredDistance(fitted.Row(i), given.Row(i))
			}
		}
		sums[chunk] = total
	})
	return sum(sums) / 2
}
