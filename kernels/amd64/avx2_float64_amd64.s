//go:build !purego

#include "float64.h"
#include "avx2.h"
#include "common.h"

TEXT ·mulAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
#include "mul.h"

TEXT ·mulBTAVX2F64(SB), NOSPLIT, $80-8
	MOVQ args+0(FP), ARGS
#include "mulbt.h"

TEXT ·triangleAVX2F64(SB), NOSPLIT, $160-8
	MOVQ args+0(FP), ARGS
#include "triangle.h"

TEXT ·dotColumnsAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
#include "columns.h"

TEXT ·transposeAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
#include "transpose.h"

TEXT ·sparseMulAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
#include "sparsemul.h"

TEXT ·sparseMulATAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
#include "scatter.h"

TEXT ·sampledMulAVX2F64(SB), NOSPLIT, $48-8
	MOVQ args+0(FP), ARGS
#include "sampled.h"

TEXT ·sweepAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
#include "sweep.h"

TEXT ·sweepOneAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
#include "sweepone.h"

TEXT ·betaTermsAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	JMP  betaTerms<>(SB)

TEXT ·logDotAVX2F64(SB), NOSPLIT, $32-8
	MOVQ args+0(FP), ARGS
	LOG_DOT

TEXT ·mulRatioAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	ELEMENTWISE(MUL_RATIO)

TEXT ·mulAtLeastAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	ELEMENTWISE(MUL_AT_LEAST)

TEXT ·extrapolateAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	ELEMENTWISE(EXTRAPOLATE)

TEXT ·momentumStepAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	ELEMENTWISE(MOMENTUM_STEP)

TEXT ·axpyAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	ELEMENTWISE(AXPY)

TEXT ·scaleAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	ELEMENTWISE(SCALE)

TEXT ·divideAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	ELEMENTWISE(DIVIDE)

TEXT ·sqrtAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	ELEMENTWISE(SQUARE_ROOT)

TEXT ·powAVX2F64(SB), NOSPLIT, $8-8
	MOVQ args+0(FP), ARGS
	POW

TEXT ·dotAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	REDUCE(DOT)

TEXT ·squaredDistanceAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	REDUCE(SQUARED_DISTANCE)

TEXT ·summarizeAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), ARGS
	REDUCE(SUMMARIZE)

#include "beta.h"
