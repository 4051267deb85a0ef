//go:build !purego

#include "float64.h"
#include "common.h"

TEXT ·mulF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "mul.h"

TEXT ·mulBTF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "mulbt.h"

TEXT ·triangleF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "triangle.h"

TEXT ·dotColumnsF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "columns.h"

TEXT ·transposeF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "transpose.h"

TEXT ·sparseMulF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "sparsemul.h"

TEXT ·sparseMulATF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "scatter.h"

TEXT ·sampledMulF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "sampled.h"

TEXT ·sweepF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "sweep.h"

TEXT ·sweepOneF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "sweepone.h"

TEXT ·betaTermsF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "beta.h"

TEXT ·logDotF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	LOG_DOT

TEXT ·mulRatioF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	ELEMENTWISE(MUL_RATIO, ADVANCE_RATIO)

TEXT ·mulAtLeastF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	ELEMENTWISE(MUL_AT_LEAST, ADVANCE_XY)

TEXT ·extrapolateF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	ELEMENTWISE(EXTRAPOLATE, ADVANCE_XY)

TEXT ·momentumStepF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	ELEMENTWISE(MOMENTUM_STEP, ADVANCE_ALL)

TEXT ·axpyF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	ELEMENTWISE(AXPY, ADVANCE_XY)

TEXT ·scaleF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	ELEMENTWISE(SCALE, ADVANCE_X)

TEXT ·divideF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	ELEMENTWISE(DIVIDE, ADVANCE_XY)

TEXT ·sqrtF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	ELEMENTWISE(SQUARE_ROOT, ADVANCE_X)

TEXT ·powF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	ELEMENTWISE(POW, ADVANCE_X)

TEXT ·dotF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	SUM_OF(PRODUCT)

TEXT ·squaredDistanceF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	SUM_OF(SQUARED_DIFFERENCE)

TEXT ·summarizeF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	SUMMARIZE

TEXT ·convertF64(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "convert.h"
