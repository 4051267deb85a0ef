//go:build !purego

package amd64

import "github.com/nmf/nmf/kernels/internal/abi"

// InstallAVX2 puts the AVX2 kernels into the tables.
func InstallAVX2(single *abi.Table[float32], double *abi.Table[float64]) {
	setTiles(single, double, tiles{bytes: 32, mulVectors: 2, sweepVectors: 6, dotRows: 3, dotBytes: 96 << 10})
	single.Mul, double.Mul = mulAVX2F32, mulAVX2F64
	single.MulBT, double.MulBT = mulBTAVX2F32, mulBTAVX2F64
	single.Triangle, double.Triangle = triangleAVX2F32, triangleAVX2F64
	single.DotColumns, double.DotColumns = dotColumnsAVX2F32, dotColumnsAVX2F64
	single.Transpose, double.Transpose = transposeAVX2F32, transposeAVX2F64
	single.SparseMul, double.SparseMul = sparseMulAVX2F32, sparseMulAVX2F64
	single.SparseMulAT, double.SparseMulAT = sparseMulATAVX2F32, sparseMulATAVX2F64
	single.SampledMul, double.SampledMul = sampledMulAVX2F32, sampledMulAVX2F64
	single.Sweep, double.Sweep = sweepAVX2F32, sweepAVX2F64
	single.SweepOne, double.SweepOne = sweepOneAVX2F32, sweepOneAVX2F64
	single.BetaTerms, double.BetaTerms = betaTermsAVX2F32, betaTermsAVX2F64
	single.LogDot, double.LogDot = logDotAVX2F32, logDotAVX2F64
	single.MulRatio, double.MulRatio = mulRatioAVX2F32, mulRatioAVX2F64
	single.MulAtLeast, double.MulAtLeast = mulAtLeastAVX2F32, mulAtLeastAVX2F64
	single.Extrapolate, double.Extrapolate = extrapolateAVX2F32, extrapolateAVX2F64
	single.MomentumStep, double.MomentumStep = momentumStepAVX2F32, momentumStepAVX2F64
	single.Axpy, double.Axpy = axpyAVX2F32, axpyAVX2F64
	single.Scale, double.Scale = scaleAVX2F32, scaleAVX2F64
	single.Divide, double.Divide = divideAVX2F32, divideAVX2F64
	single.Sqrt, double.Sqrt = sqrtAVX2F32, sqrtAVX2F64
	single.Pow, double.Pow = powAVX2F32, powAVX2F64
	single.Dot, double.Dot = dotAVX2F32, dotAVX2F64
	single.SquaredDistance, double.SquaredDistance = squaredDistanceAVX2F32, squaredDistanceAVX2F64
	single.Summarize, double.Summarize = summarizeAVX2F32, summarizeAVX2F64
	single.Convert, double.Convert = convertAVX2F32, convertAVX2F64
}

func mulAVX2F32(args *abi.Product[float32])
func mulBTAVX2F32(args *abi.Product[float32])
func triangleAVX2F32(args *abi.Triangle[float32])
func dotColumnsAVX2F32(args *abi.Product[float32])
func transposeAVX2F32(args *abi.Transpose[float32])
func sparseMulAVX2F32(args *abi.Sparse[float32])
func sparseMulATAVX2F32(args *abi.Sparse[float32])
func sampledMulAVX2F32(args *abi.Sparse[float32])
func sweepAVX2F32(args *abi.Sweep[float32])
func sweepOneAVX2F32(args *abi.SweepOne[float32])
func betaTermsAVX2F32(args *abi.Terms[float32])
func logDotAVX2F32(args *abi.Terms[float32])
func mulRatioAVX2F32(args *abi.Vectors[float32])
func mulAtLeastAVX2F32(args *abi.Vectors[float32])
func extrapolateAVX2F32(args *abi.Vectors[float32])
func momentumStepAVX2F32(args *abi.Vectors[float32])
func axpyAVX2F32(args *abi.Vectors[float32])
func scaleAVX2F32(args *abi.Vectors[float32])
func divideAVX2F32(args *abi.Vectors[float32])
func sqrtAVX2F32(args *abi.Vectors[float32])
func powAVX2F32(args *abi.Vectors[float32])
func dotAVX2F32(args *abi.Vectors[float32])
func squaredDistanceAVX2F32(args *abi.Vectors[float32])
func summarizeAVX2F32(args *abi.Vectors[float32])
func convertAVX2F32(args *abi.Conversion[float32])

func mulAVX2F64(args *abi.Product[float64])
func mulBTAVX2F64(args *abi.Product[float64])
func triangleAVX2F64(args *abi.Triangle[float64])
func dotColumnsAVX2F64(args *abi.Product[float64])
func transposeAVX2F64(args *abi.Transpose[float64])
func sparseMulAVX2F64(args *abi.Sparse[float64])
func sparseMulATAVX2F64(args *abi.Sparse[float64])
func sampledMulAVX2F64(args *abi.Sparse[float64])
func sweepAVX2F64(args *abi.Sweep[float64])
func sweepOneAVX2F64(args *abi.SweepOne[float64])
func betaTermsAVX2F64(args *abi.Terms[float64])
func logDotAVX2F64(args *abi.Terms[float64])
func mulRatioAVX2F64(args *abi.Vectors[float64])
func mulAtLeastAVX2F64(args *abi.Vectors[float64])
func extrapolateAVX2F64(args *abi.Vectors[float64])
func momentumStepAVX2F64(args *abi.Vectors[float64])
func axpyAVX2F64(args *abi.Vectors[float64])
func scaleAVX2F64(args *abi.Vectors[float64])
func divideAVX2F64(args *abi.Vectors[float64])
func sqrtAVX2F64(args *abi.Vectors[float64])
func powAVX2F64(args *abi.Vectors[float64])
func dotAVX2F64(args *abi.Vectors[float64])
func squaredDistanceAVX2F64(args *abi.Vectors[float64])
func summarizeAVX2F64(args *abi.Vectors[float64])
func convertAVX2F64(args *abi.Conversion[float64])
