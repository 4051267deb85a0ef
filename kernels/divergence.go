package kernels

import "github.com/nmf/nmf/kernels/internal/abi"

// LogDot returns Σ v·ln(q) over the entries with v > 0. It first clamps q to
// the positive normal numbers of T.
func (s *Set[T]) LogDot(v, q Mat[T]) float64 {
	v.check("LogDot: v", q.Rows, q.Cols)
	q.check("LogDot: q", v.Rows, v.Cols)
	return eachBlock(s.table.LogDot, &abi.Terms[T]{
		V: v.Data, VStride: v.Stride, Den: q.Data, DenStride: q.Stride, Rows: v.Rows, Cols: v.Cols,
	})
}

// BetaTerms forms the two parts of the gradient of a weighted β-divergence. On
// entry den holds the model WH. With m = max(den, floor) for a positive floor,
// and w the weight (1 if weight.Data is nil), it sets
//
//	num = w·(v/m)·m^(β-1)
//	den = w·m^(β-1)
//
// If measure is set it returns Σ w·d(v|m), and otherwise 0, where d(v|m) is
//
//	(v - m)²/2                                     for β = 2
//	v·ln(v/m) - v + m                              for β = 1
//	v/m - ln(v/m) - 1                              for β = 0
//	(v^β + (β-1)·m^β - β·v·m^(β-1)) / (β·(β-1))    otherwise
//
// The logarithm clamps as in [Set.LogDot]. An entry whose v is NaN (missing) or
// whose weight is 0 gives exact zeros.
func (s *Set[T]) BetaTerms(num, den, v, weight Mat[T], beta float64, floor T, measure bool) float64 {
	v.check("BetaTerms: v", v.Rows, v.Cols)
	num.check("BetaTerms: num", v.Rows, v.Cols)
	den.check("BetaTerms: den", v.Rows, v.Cols)
	if weight.Data != nil {
		weight.check("BetaTerms: weight", v.Rows, v.Cols)
	}
	t := abi.Terms[T]{
		Num: num.Data, Den: den.Data, V: v.Data, Weight: weight.Data,
		NumStride: num.Stride, DenStride: den.Stride, VStride: v.Stride, WeightStride: weight.Stride,
		Rows: v.Rows, Cols: v.Cols, Beta: float64(T(beta)), Floor: float64(floor), Measure: measure,
	}
	if t.Beta != 0 && !ordinaryPower(t.Beta) {
		return eachBlock(betaTermsGo[T], &t)
	}
	return eachBlock(s.table.BetaTerms, &t)
}

// eachBlock runs kernel over all piece by piece, and returns the total.
func eachBlock[T Float](kernel func(*abi.Terms[T]), all *abi.Terms[T]) (sum float64) {
	if all.Cols == 0 {
		return 0
	}
	t := *all
	for i := 0; i < all.Rows; i += t.Rows {
		t.Rows = min(all.Rows-i, max(1, vectorPiece/max(all.Cols, 16)))
		for j := 0; j < all.Cols; j += t.Cols {
			t.Cols = min(all.Cols-j, vectorPiece)
			t.V, t.Den = all.V[i*t.VStride+j:], all.Den[i*t.DenStride+j:]
			if all.Num != nil {
				t.Num = all.Num[i*t.NumStride+j:]
			}
			if all.Weight != nil {
				t.Weight = all.Weight[i*t.WeightStride+j:]
			}
			run(kernel, &t)
			sum += t.Sum
		}
	}
	return sum
}
