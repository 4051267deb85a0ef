//go:build !purego

#include "float32.h"
#include "common.h"

TEXT ·mulF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "mul.h"

TEXT ·mulBTF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "mulbt.h"

TEXT ·triangleF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "triangle.h"

TEXT ·dotColumnsF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "columns.h"

TEXT ·transposeF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "transpose.h"

TEXT ·sparseMulF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "sparsemul.h"

TEXT ·sparseMulATF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "scatter.h"

TEXT ·sampledMulF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "sampled.h"

TEXT ·sweepF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "sweep.h"

TEXT ·sweepOneF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "sweepone.h"

TEXT ·betaTermsF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "beta.h"

TEXT ·logDotF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	LOG_DOT

TEXT ·mulRatioF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	ELEMENTWISE(MUL_RATIO, ADVANCE_RATIO)

TEXT ·mulAtLeastF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	ELEMENTWISE(MUL_AT_LEAST, ADVANCE_XY)

TEXT ·extrapolateF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	ELEMENTWISE(EXTRAPOLATE, ADVANCE_XY)

TEXT ·momentumStepF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	ELEMENTWISE(MOMENTUM_STEP, ADVANCE_ALL)

TEXT ·axpyF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	ELEMENTWISE(AXPY, ADVANCE_XY)

TEXT ·scaleF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	ELEMENTWISE(SCALE, ADVANCE_X)

TEXT ·divideF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	ELEMENTWISE(DIVIDE, ADVANCE_XY)

TEXT ·sqrtF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	ELEMENTWISE(SQUARE_ROOT, ADVANCE_X)

TEXT ·powF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	ELEMENTWISE(POW, ADVANCE_X)

TEXT ·dotF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	SUM_OF(PRODUCT)

TEXT ·squaredDistanceF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	SUM_OF(SQUARED_DIFFERENCE)

TEXT ·summarizeF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
	SUMMARIZE

TEXT ·convertF32(SB), NOSPLIT, $0-8
	MOVD args+0(FP), ARGS
#include "convert.h"
