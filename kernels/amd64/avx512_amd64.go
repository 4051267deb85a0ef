//go:build !purego

package amd64

import (
	"unsafe"

	"github.com/nmf/nmf/kernels/internal/abi"
)

// InstallAVX512 puts the AVX-512 kernels into the tables, over those of AVX2.
func InstallAVX512(single *abi.Table[float32], double *abi.Table[float64]) {
	setTiles(single, double, tiles{bytes: 64, mulVectors: 4, sweepVectors: 4, dotRows: 6, dotBytes: 20 << 10})
	single.Mul, double.Mul = mulAVX512F32, mulAVX512F64
	single.MulBT, double.MulBT = mulBTAVX512F32, mulBTAVX512F64
	single.Triangle, double.Triangle = triangleAVX512F32, triangleAVX512F64
	single.DotColumns, double.DotColumns = dotColumnsAVX512F32, dotColumnsAVX512F64
	single.SparseMul, double.SparseMul = byWidth(sparseMulAVX2F32, sparseMulAVX512F32), byWidth(sparseMulAVX2F64, sparseMulAVX512F64)
	single.SparseMulAT, double.SparseMulAT = byWidth(sparseMulATAVX2F32, sparseMulATAVX512F32), byWidth(sparseMulATAVX2F64, sparseMulATAVX512F64)
	single.SampledMul, double.SampledMul = byWidth(sampledMulAVX2F32, sampledMulAVX512F32), byWidth(sampledMulAVX2F64, sampledMulAVX512F64)
	single.Sweep, double.Sweep = sweepAVX512F32, sweepAVX512F64
	single.SweepOne, double.SweepOne = sweepOneAVX512F32, sweepOneAVX512F64
	single.BetaTerms, double.BetaTerms = betaTermsAVX512F32, betaTermsAVX512F64
	single.LogDot, double.LogDot = logDotAVX512F32, logDotAVX512F64
	single.MulRatio, double.MulRatio = mulRatioAVX512F32, mulRatioAVX512F64
	single.MulAtLeast, double.MulAtLeast = mulAtLeastAVX512F32, mulAtLeastAVX512F64
	single.Extrapolate, double.Extrapolate = extrapolateAVX512F32, extrapolateAVX512F64
	single.MomentumStep, double.MomentumStep = momentumStepAVX512F32, momentumStepAVX512F64
	single.Axpy, double.Axpy = axpyAVX512F32, axpyAVX512F64
	single.Scale, double.Scale = scaleAVX512F32, scaleAVX512F64
	single.Divide, double.Divide = divideAVX512F32, divideAVX512F64
	single.Sqrt, double.Sqrt = sqrtAVX512F32, sqrtAVX512F64
	single.Pow, double.Pow = powAVX512F32, powAVX512F64
	single.Dot, double.Dot = dotAVX512F32, dotAVX512F64
	single.SquaredDistance, double.SquaredDistance = squaredDistanceAVX512F32, squaredDistanceAVX512F64
	single.Summarize, double.Summarize = summarizeAVX512F32, summarizeAVX512F64
	single.Convert, double.Convert = convertAVX512F32, convertAVX512F64
}

// byWidth leaves rows of just half a vector to AVX2. A masked load of one would span two cache lines.
func byWidth[T abi.Float](narrow, wide func(*abi.Sparse[T])) func(*abi.Sparse[T]) {
	half := 32 / int(unsafe.Sizeof(T(0)))
	return func(args *abi.Sparse[T]) {
		if args.Width == half {
			narrow(args)
		} else {
			wide(args)
		}
	}
}

func mulAVX512F32(args *abi.Product[float32])
func mulBTAVX512F32(args *abi.Product[float32])
func triangleAVX512F32(args *abi.Triangle[float32])
func dotColumnsAVX512F32(args *abi.Product[float32])
func sparseMulAVX512F32(args *abi.Sparse[float32])
func sparseMulATAVX512F32(args *abi.Sparse[float32])
func sampledMulAVX512F32(args *abi.Sparse[float32])
func sweepAVX512F32(args *abi.Sweep[float32])
func sweepOneAVX512F32(args *abi.SweepOne[float32])
func betaTermsAVX512F32(args *abi.Terms[float32])
func logDotAVX512F32(args *abi.Terms[float32])
func mulRatioAVX512F32(args *abi.Vectors[float32])
func mulAtLeastAVX512F32(args *abi.Vectors[float32])
func extrapolateAVX512F32(args *abi.Vectors[float32])
func momentumStepAVX512F32(args *abi.Vectors[float32])
func axpyAVX512F32(args *abi.Vectors[float32])
func scaleAVX512F32(args *abi.Vectors[float32])
func divideAVX512F32(args *abi.Vectors[float32])
func sqrtAVX512F32(args *abi.Vectors[float32])
func powAVX512F32(args *abi.Vectors[float32])
func dotAVX512F32(args *abi.Vectors[float32])
func squaredDistanceAVX512F32(args *abi.Vectors[float32])
func summarizeAVX512F32(args *abi.Vectors[float32])
func convertAVX512F32(args *abi.Conversion[float32])

func mulAVX512F64(args *abi.Product[float64])
func mulBTAVX512F64(args *abi.Product[float64])
func triangleAVX512F64(args *abi.Triangle[float64])
func dotColumnsAVX512F64(args *abi.Product[float64])
func sparseMulAVX512F64(args *abi.Sparse[float64])
func sparseMulATAVX512F64(args *abi.Sparse[float64])
func sampledMulAVX512F64(args *abi.Sparse[float64])
func sweepAVX512F64(args *abi.Sweep[float64])
func sweepOneAVX512F64(args *abi.SweepOne[float64])
func betaTermsAVX512F64(args *abi.Terms[float64])
func logDotAVX512F64(args *abi.Terms[float64])
func mulRatioAVX512F64(args *abi.Vectors[float64])
func mulAtLeastAVX512F64(args *abi.Vectors[float64])
func extrapolateAVX512F64(args *abi.Vectors[float64])
func momentumStepAVX512F64(args *abi.Vectors[float64])
func axpyAVX512F64(args *abi.Vectors[float64])
func scaleAVX512F64(args *abi.Vectors[float64])
func divideAVX512F64(args *abi.Vectors[float64])
func sqrtAVX512F64(args *abi.Vectors[float64])
func powAVX512F64(args *abi.Vectors[float64])
func dotAVX512F64(args *abi.Vectors[float64])
func squaredDistanceAVX512F64(args *abi.Vectors[float64])
func summarizeAVX512F64(args *abi.Vectors[float64])
func convertAVX512F64(args *abi.Conversion[float64])
