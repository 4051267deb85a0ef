// The reductions, all in float64. REDUCE runs a body on eight vectors at a time,
// then on one, then on an odd element. A body takes its load, a byte offset and
// the number of a set of running results.
//
//	V0-V7  sums    V8-V15  sums of squares    V16-V19  minima    V20-V23  maxima

#define SUM(i)     (i)
#define SQUARES(i) (8+(i))
#define LOW(i)     (16+(i)%4)
#define HIGH(i)    (20+(i)%4)

// REPEAT runs step, which takes n elements, for as long as that many are left.
#define REPEAT(step, n, loop, done) \
	SUBS $n, COUNT;       \
	BLT  done;            \
loop:                         \
	step;                 \
	ADVANCE_XY((n*SIZE)); \
	SUBS $n, COUNT;       \
	BGE  loop;            \
done:                         \
	ADD  $n, COUNT

#define FOUR_VECTORS(BODY, i) \
	BODY(LOAD_TWO, (2*SIZE*i), i);       \
	BODY(LOAD_TWO, (2*SIZE*(i+1)), i+1); \
	BODY(LOAD_TWO, (2*SIZE*(i+2)), i+2); \
	BODY(LOAD_TWO, (2*SIZE*(i+3)), i+3)

// These act on the four registers from v on. FOLD_FOUR leaves its result in v.
#define CLEAR_FOUR(v)    MOVI_ZERO(v); MOVI_ZERO(v+1); MOVI_ZERO(v+2); MOVI_ZERO(v+3)
#define FOLD_FOUR(OP, v) OP(v+1, v, v); OP(v+3, v+2, v+2); OP(v+2, v, v)

#define FILL_FOUR(field, v) \
	ADD   $field, ARGS, TEMP; \
	VLD1R (TEMP), [V24.D2];   \
	MOV_BITS(24, v); MOV_BITS(24, v+1); MOV_BITS(24, v+2); MOV_BITS(24, v+3)

#define TOTAL_EIGHT(v) FOLD_FOUR(FADD64, v); FOLD_FOUR(FADD64, v+4); FADD64(v+4, v, v); FADDP64(v, v, v)

// The odd element comes after the totals, so that only lane 0 matters.
#define REDUCE(BODY, BEGIN, TOTALS) \
	MOVD  vectors_X(ARGS), X_PTR;                                                 \
	MOVD  vectors_Y(ARGS), Y_PTR;                                                 \
	LENGTH(vectors_X, COUNT);                                                     \
	BEGIN;                                                                        \
	REPEAT(FOUR_VECTORS(BODY, 0); FOUR_VECTORS(BODY, 4), 16, eights, eightsDone); \
	REPEAT(BODY(LOAD_TWO, 0, 0), 2, ones, onesDone);                              \
	TOTALS;                                                                       \
	CBZ   COUNT, done;                                                            \
	BODY(MOV1, 0, 0);                                                             \
done:                                                                                 \
	FMOVD F0, vectors_Sum(ARGS)

#define CLEAR_SUMS CLEAR_FOUR(SUM(0)); CLEAR_FOUR(SUM(4))
#define SUM_OF(BODY) REDUCE(BODY, CLEAR_SUMS, TOTAL_EIGHT(SUM(0))); RET

#define READ_XY(load, at) load at(X_PTR), F24; load at(Y_PTR), F25; WIDEN(24); WIDEN(25)

#define PRODUCT(load, at, i)            READ_XY(load, at); FMLA64(25, 24, SUM(i))
#define SQUARED_DIFFERENCE(load, at, i) READ_XY(load, at); FSUB64(25, 24, 24); FMLA64(24, 24, SUM(i))

// FMINNM and FMAXNM pass over a NaN only if it is quiet. Widening makes it so, as
// does FMAX.
#define SUMMARY_STEP(load, at, i) \
	load at(X_PTR), F24;              \
	WIDEN(24);                        \
	FLOAT64_ONLY(FMAX64(24, 24, 24)); \
	FADD64(24, SUM(i), SUM(i));       \
	FMLA64(24, 24, SQUARES(i));       \
	FMINNM64(24, LOW(i), LOW(i));     \
	FMAXNM64(24, HIGH(i), HIGH(i))

#define SUMMARY_BEGIN \
	CLEAR_SUMS;                                     \
	CLEAR_FOUR(SQUARES(0)); CLEAR_FOUR(SQUARES(4)); \
	FILL_FOUR(vectors_Min, LOW(0));                 \
	FILL_FOUR(vectors_Max, HIGH(0))

#define SUMMARY_TOTALS \
	TOTAL_EIGHT(SUM(0));                                            \
	TOTAL_EIGHT(SQUARES(0));                                        \
	FOLD_FOUR(FMINNM64, LOW(0)); FMINNMP64(LOW(0), LOW(0), LOW(0)); \
	FOLD_FOUR(FMAXNM64, HIGH(0)); FMAXNMP64(HIGH(0), HIGH(0), HIGH(0))

#define SUMMARIZE \
	REDUCE(SUMMARY_STEP, SUMMARY_BEGIN, SUMMARY_TOTALS); \
	FMOVD F8, vectors_SumSquares(ARGS);                  \
	FMOVD F16, vectors_Min(ARGS);                        \
	FMOVD F20, vectors_Max(ARGS);                        \
	RET
