//go:build !purego

package arm64

import "github.com/nmf/nmf/kernels/internal/abi"

// Install puts the NEON kernels into the tables.
func Install(single *abi.Table[float32], double *abi.Table[float64]) {
	setTiles(single, 4)
	setTiles(double, 2)
	single.Mul, double.Mul = mulF32, mulF64
	single.MulBT, double.MulBT = mulBTF32, mulBTF64
	single.Triangle, double.Triangle = triangleF32, triangleF64
	single.DotColumns, double.DotColumns = dotColumnsF32, dotColumnsF64
	single.Transpose, double.Transpose = transposeF32, transposeF64
	single.SparseMul, double.SparseMul = sparseMulF32, sparseMulF64
	single.SparseMulAT, double.SparseMulAT = sparseMulATF32, sparseMulATF64
	single.SampledMul, double.SampledMul = sampledMulF32, sampledMulF64
	single.Sweep, double.Sweep = sweepF32, sweepF64
	single.SweepOne, double.SweepOne = sweepOneF32, sweepOneF64
	single.BetaTerms, double.BetaTerms = betaTermsF32, betaTermsF64
	single.LogDot, double.LogDot = logDotF32, logDotF64
	single.MulRatio, double.MulRatio = mulRatioF32, mulRatioF64
	single.MulAtLeast, double.MulAtLeast = mulAtLeastF32, mulAtLeastF64
	single.Extrapolate, double.Extrapolate = extrapolateF32, extrapolateF64
	single.MomentumStep, double.MomentumStep = momentumStepF32, momentumStepF64
	single.Axpy, double.Axpy = axpyF32, axpyF64
	single.Scale, double.Scale = scaleF32, scaleF64
	single.Divide, double.Divide = divideF32, divideF64
	single.Sqrt, double.Sqrt = sqrtF32, sqrtF64
	single.Pow, double.Pow = powF32, powF64
	single.Dot, double.Dot = dotF32, dotF64
	single.SquaredDistance, double.SquaredDistance = squaredDistanceF32, squaredDistanceF64
	single.Summarize, double.Summarize = summarizeF32, summarizeF64
	single.Convert, double.Convert = convertF32, convertF64
}

func mulF32(args *abi.Product[float32])
func mulBTF32(args *abi.Product[float32])
func triangleF32(args *abi.Triangle[float32])
func dotColumnsF32(args *abi.Product[float32])
func transposeF32(args *abi.Transpose[float32])
func sparseMulF32(args *abi.Sparse[float32])
func sparseMulATF32(args *abi.Sparse[float32])
func sampledMulF32(args *abi.Sparse[float32])
func sweepF32(args *abi.Sweep[float32])
func sweepOneF32(args *abi.SweepOne[float32])
func betaTermsF32(args *abi.Terms[float32])
func logDotF32(args *abi.Terms[float32])
func mulRatioF32(args *abi.Vectors[float32])
func mulAtLeastF32(args *abi.Vectors[float32])
func extrapolateF32(args *abi.Vectors[float32])
func momentumStepF32(args *abi.Vectors[float32])
func axpyF32(args *abi.Vectors[float32])
func scaleF32(args *abi.Vectors[float32])
func divideF32(args *abi.Vectors[float32])
func sqrtF32(args *abi.Vectors[float32])
func powF32(args *abi.Vectors[float32])
func dotF32(args *abi.Vectors[float32])
func squaredDistanceF32(args *abi.Vectors[float32])
func summarizeF32(args *abi.Vectors[float32])
func convertF32(args *abi.Conversion[float32])

func mulF64(args *abi.Product[float64])
func mulBTF64(args *abi.Product[float64])
func triangleF64(args *abi.Triangle[float64])
func dotColumnsF64(args *abi.Product[float64])
func transposeF64(args *abi.Transpose[float64])
func sparseMulF64(args *abi.Sparse[float64])
func sparseMulATF64(args *abi.Sparse[float64])
func sampledMulF64(args *abi.Sparse[float64])
func sweepF64(args *abi.Sweep[float64])
func sweepOneF64(args *abi.SweepOne[float64])
func betaTermsF64(args *abi.Terms[float64])
func logDotF64(args *abi.Terms[float64])
func mulRatioF64(args *abi.Vectors[float64])
func mulAtLeastF64(args *abi.Vectors[float64])
func extrapolateF64(args *abi.Vectors[float64])
func momentumStepF64(args *abi.Vectors[float64])
func axpyF64(args *abi.Vectors[float64])
func scaleF64(args *abi.Vectors[float64])
func divideF64(args *abi.Vectors[float64])
func sqrtF64(args *abi.Vectors[float64])
func powF64(args *abi.Vectors[float64])
func dotF64(args *abi.Vectors[float64])
func squaredDistanceF64(args *abi.Vectors[float64])
func summarizeF64(args *abi.Vectors[float64])
func convertF64(args *abi.Conversion[float64])
