package pass

import (
	"slices"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/kernels"
)

// scatterChunks is enough to scatter a thousand million entries a second, which
// is more than a disk delivers. Each takes the room of H.
const scatterChunks = 4

// A scatter sums H's products over sparse bands that are read once, which is
// quicker than to transpose each. Every chunk of a band has sums of its own.
type scatter[T kernels.Float] struct {
	Machine[T]
	sums    []kernels.Mat[T] // each with a padded row for each column of V
	results []float64
	terms   [][]T // by worker
}

// newScatter returns nil unless b is sparse and streamed.
func newScatter[T kernels.Float](f *Factors[T], b *Bands[T]) *scatter[T] {
	if !b.Sparse || !b.Streamed {
		return nil
	}
	return &scatter[T]{f.Machine, newMats[T](scatterChunks, b.Cols, f.padded()), make([]float64, scatterChunks), make([][]T, f.Pool.Threads())}
}

// add adds to the sums the product of a band with its rows of W, which are those
// of w. If terms is set, it gives the values that stand for each run of entries,
// and add returns the total of its results.
func (s *scatter[T]) add(band kernels.CSR[T], w kernels.Mat[T], terms func(dst []T, run kernels.CSR[T], w kernels.Mat[T]) float64) float64 {
	bounds := parallel.Balanced(band.Rows, len(s.sums), 1, func(i int) float64 { return float64(band.Ptr[i] + i) })
	s.Pool.Run(len(s.sums), func(worker, chunk int) {
		total := 0.0
		for lo, hi, end := bounds[chunk], 0, bounds[chunk+1]; lo < end; lo = hi {
			hi = runEnd(band.Ptr[:end+1], lo)
			run := band.RowRange(lo, hi)
			if terms != nil {
				dst := slices.Grow(s.terms[worker][:0], len(run.Values))[:len(run.Values)]
				total += terms(dst, run, w.RowRange(lo, hi))
				run.Values, s.terms[worker] = dst, dst
			}
			s.Kernels.SparseMulAT(s.sums[chunk], run, w.RowRange(lo, hi), kernels.Add)
		}
		s.results[chunk] = total
	})
	return sum(s.results)
}

// drain moves the sums to dst, which has the shape of H.
func (s *scatter[T]) drain(dst kernels.Mat[T]) {
	s.Pool.For(dst.Cols, 16*float64(dst.Rows*len(s.sums)), func(_, lo, hi int) {
		total := s.sums[0].RowRange(lo, hi)
		for _, part := range s.sums[1:] {
			s.AddTo(total, part.RowRange(lo, hi))
			part.RowRange(lo, hi).Clear()
		}
		s.Kernels.Transpose(dst.ColRange(lo, hi), total.ColRange(0, dst.Rows))
		total.Clear()
	})
}
