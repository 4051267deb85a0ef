//go:build !purego

#include "float64.h"
#include "avx512.h"
#include "common.h"

TEXT ·mulAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
#include "mul.h"

TEXT ·mulBTAVX512F64(SB), NOSPLIT, $80-8
	MOVQ args+0(FP), ARGS
#include "mulbt.h"

TEXT ·triangleAVX512F64(SB), NOSPLIT, $320-8
	MOVQ args+0(FP), ARGS
#include "triangle.h"

TEXT ·dotColumnsAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
#include "columns.h"

TEXT ·sparseMulAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
#include "sparsemul.h"

TEXT ·sparseMulATAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
#include "scatter.h"

TEXT ·sampledMulAVX512F64(SB), NOSPLIT, $48-8
	MOVQ args+0(FP), ARGS
#include "sampled.h"

TEXT ·sweepAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
#include "sweep.h"

TEXT ·sweepOneAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
#include "sweepone.h"

TEXT ·betaTermsAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	JMP  betaTerms<>(SB)

TEXT ·logDotAVX512F64(SB), NOSPLIT, $32-8
	MOVQ args+0(FP), ARGS
	LOG_DOT

TEXT ·mulRatioAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	ELEMENTWISE(MUL_RATIO)

TEXT ·mulAtLeastAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	ELEMENTWISE(MUL_AT_LEAST)

TEXT ·extrapolateAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	ELEMENTWISE(EXTRAPOLATE)

TEXT ·momentumStepAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	ELEMENTWISE(MOMENTUM_STEP)

TEXT ·axpyAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	ELEMENTWISE(AXPY)

TEXT ·scaleAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	ELEMENTWISE(SCALE)

TEXT ·divideAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	ELEMENTWISE(DIVIDE)

TEXT ·sqrtAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	ELEMENTWISE(SQUARE_ROOT)

TEXT ·powAVX512F64(SB), NOSPLIT, $8-8
	MOVQ args+0(FP), ARGS
	POW

TEXT ·dotAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	REDUCE(DOT)

TEXT ·squaredDistanceAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	REDUCE(SQUARED_DISTANCE)

TEXT ·summarizeAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	REDUCE(SUMMARIZE)

#include "beta.h"
