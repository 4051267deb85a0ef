package nmf

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// SampleErrors returns, for each column of the v that m was fitted to, the
// length of its residual and its own length: ‖v − Wh‖ and ‖v‖. Like
// [Report.RelativeError] they count the observed entries, under their weights.
// Of opts it uses Weights, Sigma, Threads and Backend. WH is never formed whole.
func (m *Model) SampleErrors(v mat.Matrix, opts Options) (residuals, lengths []float64, err error) {
	if v, err = m.prepared(v, &opts); err != nil {
		return nil, nil, err
	}
	rows, cols := m.Dims()
	for i, given := range []mat.Matrix{v, opts.Weights, opts.Sigma} {
		if size := sizeOf(given); (i == 0 || given != nil) && size != [2]int{rows, cols} {
			return nil, nil, errorf(ErrShape, "the matrix is %d x %d, want %d x %d like WH", size[0], size[1], rows, cols)
		}
	}
	set, err := kernels.For[float64](opts.Backend)
	if err != nil {
		return nil, nil, errorf(ErrOption, "%w", err)
	}
	s := &sampleSums{
		set: set, model: m, opts: &opts, lowest: math.Inf(-1),
		residuals: make([]float64, cols), lengths: make([]float64, cols),
	}
	if m.Objective.Negatives == ClipNegatives {
		s.lowest = 0
	}
	if matrix.IsFloat32(v) {
		err = sumSamples[float32](s, v)
	} else {
		err = sumSamples[float64](s, v)
	}
	if err != nil {
		return nil, nil, err
	}
	for j := range cols {
		s.residuals[j], s.lengths[j] = math.Sqrt(max(0, s.residuals[j])), math.Sqrt(s.lengths[j])
	}
	return s.residuals, s.lengths, nil
}

// sampleSums gathers weighted sums of squares by column.
type sampleSums struct {
	set                *kernels.Set[float64]
	model              *Model
	opts               *Options
	lowest             float64 // entries below it were clipped
	residuals, lengths []float64
}

func (s *sampleSums) weighted() bool { return s.opts.Weights != nil || s.opts.Sigma != nil }

func (s *sampleSums) weight(i, j int) float64 {
	if s.opts.Weights != nil {
		return s.opts.Weights.At(i, j)
	}
	sigma := s.opts.Sigma.At(i, j)
	return 1 / (sigma * sigma)
}

// add counts an entry of column j, unless it is missing.
func (s *sampleSums) add(j int, v, fitted, weight float64) {
	if v < s.lowest {
		v = s.lowest
	}
	if v == v && weight > 0 {
		s.residuals[j] += weight * (v - fitted) * (v - fitted)
		s.lengths[j] += weight * v * v
	}
}

func sumSamples[T kernels.Float](s *sampleSums, v mat.Matrix) error {
	absent := s.model.Objective.Missing == MissingAbsent
	if weights := cmp.Or(s.opts.Weights, s.opts.Sigma); weights != nil && matrix.IsSparse(weights) && !absent {
		pattern, err := matrix.AsSparse[float64](weights)
		if err == nil { // only its entries were observed
			pattern.DoNonZero(func(i, j int, _ float64) { s.add(j, v.At(i, j), s.model.Predict(i, j), s.weight(i, j)) })
		}
		return err
	}
	if !matrix.IsSparse(v) || s.weighted() && !absent {
		sumDenseSamples(s, matrix.AsDense[T](v))
		return nil
	}
	sparse, err := matrix.AsSparse[T](v)
	if err == nil {
		sumSparseSamples(s, sparse)
	}
	return err
}

// sumDenseSamples forms WH tile by tile, in the orientation of v.
func sumDenseSamples[T kernels.Float](s *sampleSums, v *matrix.Dense[T]) {
	const tileLines, tileLength = 32, 512
	all, _, _ := s.model.split(nil)
	lines, byColumns := v.Lines()
	pool := parallel.NewPool(s.opts.Threads)
	defer pool.Close()
	pool.For(all.h.Cols, float64(all.wt.Cols), func(_, lo, hi int) {
		var block kernels.Mat[T]
		across, along := all.wt, all.h.ColRange(lo, hi)
		if byColumns {
			block, across, along = lines.RowRange(lo, hi), along, across
		} else {
			block = lines.ColRange(lo, hi)
		}
		scratch := kernels.NewMat[float64](tileLines, tileLength)
		for a := 0; a < block.Rows; a += tileLines {
			for b := 0; b < block.Cols; b += tileLength {
				tile := scratch.View(0, 0, min(tileLines, block.Rows-a), min(tileLength, block.Cols-b))
				s.set.MulAT(tile, across.ColRange(a, a+tile.Rows), along.ColRange(b, b+tile.Cols), kernels.Store)
				for line := range tile.Rows {
					i, j := a+line, lo+b
					if byColumns {
						i, j = b, lo+a+line
					}
					addLine(s, i, j, byColumns, block.Row(a + line)[b:], tile.Row(line))
				}
			}
		}
	})
}

// addLine counts the entries from (i, j) on, down a column or along a row.
func addLine[T kernels.Float](s *sampleSums, i, j int, down bool, values []T, fitted []float64) {
	values = values[:len(fitted)]
	switch weighted := s.weighted(); {
	case weighted || s.lowest == 0:
		for e, v := range values {
			row, col, weight := i, j+e, 1.0
			if down {
				row, col = i+e, j
			}
			if weighted {
				weight = s.weight(row, col)
			}
			s.add(col, float64(v), fitted[e], weight)
		}
	case down:
		residual, length := s.residuals[j], s.lengths[j]
		for e, v := range values {
			if x := float64(v); x == x {
				residual, length = residual+(x-fitted[e])*(x-fitted[e]), length+x*x
			}
		}
		s.residuals[j], s.lengths[j] = residual, length
	default:
		residuals, lengths := s.residuals[j:][:len(values)], s.lengths[j:][:len(values)]
		for e, v := range values {
			if x := float64(v); x == x {
				residuals[e] += (x - fitted[e]) * (x - fitted[e])
				lengths[e] += x * x
			}
		}
	}
}

// sumSparseSamples visits the stored entries. Where the others are zeros, they
// add ‖Wh‖² less the squares of Wh at the stored ones.
func sumSparseSamples[T kernels.Float](s *sampleSums, v *matrix.Sparse[T]) {
	w, ht := rowsOf[float64](s.model.W), rowsOf[float64](mat.DenseCopyOf(s.model.H.T()))
	lines, byColumns := v.Lines()
	own, other := w, ht
	if byColumns {
		own, other = ht, w
	}
	weighted, zeros := s.weighted(), s.model.Objective.Missing != MissingAbsent
	scratch := make([]float64, lines.Cols)
	for line := range lines.Rows {
		index, values := lines.Row(line)
		fitted := scratch[:len(index)]
		pattern := kernels.CSR[float64]{Rows: 1, Cols: lines.Cols, Ptr: lines.Ptr[line : line+2], Index: index, Values: fitted}
		s.set.SampledMul(fitted, pattern, own.RowRange(line, line+1), other)
		for e, at := range index {
			i, j, weight := line, int(at), 1.0
			if byColumns {
				i, j = j, i
			}
			if weighted {
				weight = s.weight(i, j)
			}
			s.add(j, float64(values[e]), fitted[e], weight)
			if zeros {
				s.residuals[j] -= fitted[e] * fitted[e]
			}
		}
	}
	if zeros {
		gram, product := kernels.NewMat[float64](w.Cols, w.Cols), kernels.NewMat[float64](ht.Rows, ht.Cols)
		s.set.MulAT(gram, w, w, kernels.Store)
		s.set.Mul(product, ht, gram, kernels.Store)
		for j := range ht.Rows {
			s.residuals[j] += s.set.Dot(product.Row(j), ht.Row(j))
		}
	}
}
