package kernels

import "github.com/nmf/nmf/kernels/internal/abi"

// portable returns the bottom layer: every kernel, in Go.
func portable[T Float]() abi.Table[T] {
	return abi.Table[T]{
		Lanes: 1,

		Mul: mulGo[T], MulRows: 4,
		MulBT: mulBTGo[T], MulBTRows: 4,
		Triangle:   triangleGo[T],
		DotColumns: dotColumnsGo[T],
		Transpose:  transposeGo[T], TransposeMin: 1,
		SparseMul: sparseMulGo[T], SparseMulAT: sparseMulATGo[T], SparseMulCols: 32,
		SampledMul: sampledMulGo[T],
		Sweep:      sweepGo[T], SweepCols: panelBytes / sizeOf[T](),
		SweepOne: sweepOneGo[T],

		MulRatio:        mulRatioGo[T],
		MulAtLeast:      mulAtLeastGo[T],
		Extrapolate:     extrapolateGo[T],
		MomentumStep:    momentumStepGo[T],
		Axpy:            func(v *abi.Vectors[T]) { axpyGo(v.X, T(v.Factor), v.Y) },
		Scale:           scaleGo[T],
		Divide:          func(v *abi.Vectors[T]) { divideGo(v.X, v.Y, T(v.Floor)) },
		Sqrt:            sqrtGo[T],
		Pow:             powGo[T],
		Dot:             dotGo[T],
		SquaredDistance: squaredDistanceGo[T],
		Summarize:       summarizeGo[T],

		Convert: convertGo[T],

		LogDot:    logDotGo[T],
		BetaTerms: betaTermsGo[T],
	}
}
