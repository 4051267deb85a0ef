// The vector logarithm and power, as stages of batch.h. They need LOAD_CONSTANTS first.

#define TABLE R8 // see constants_amd64.go

// The logarithm would be bound by loads, so AVX-512 holds its constants in registers.
#define ONE(F)       F(constants_one(TABLE), V16)
#define CARRY(F)     F(constants_carry(TABLE), V17)
#define WHOLE(F)     F(constants_whole(TABLE), V18)
#define BIASED(F)    F(constants_biased(TABLE), V19)
#define FRACTION(F)  F(constants_mantissa(TABLE), V20)
#define ROOT_HALF(F) F(constants_rootHalf(TABLE), V21)
#define ZEROS(F)     F(constants_zero(TABLE), V22)
#define LOG0(F)      F((constants_log+64*0)(TABLE), V23)
#define LOG1(F)      F((constants_log+64*1)(TABLE), V24)
#define LOG2(F)      F((constants_log+64*2)(TABLE), V25)
#define LOG3(F)      F((constants_log+64*3)(TABLE), V26)
#define LOG4(F)      F((constants_log+64*4)(TABLE), V27)
#define LOG5(F)      F((constants_log+64*5)(TABLE), V28)
#define LOG6(F)      F((constants_log+64*6)(TABLE), V29)
#define LOG7(F)      F((constants_log+64*7)(TABLE), V30)

#define HOLD_CONSTANTS \
	ONE(LOAD); CARRY(LOAD); WHOLE(LOAD); BIASED(LOAD); FRACTION(LOAD); ROOT_HALF(LOAD); ZEROS(LOAD); \
	LOG0(LOAD); LOG1(LOAD); LOG2(LOAD); LOG3(LOAD); LOG4(LOAD); LOG5(LOAD); LOG6(LOAD); LOG7(LOAD)
#define LOAD_CONSTANTS MOVQ CONSTANTS, TABLE; AVX512_ONLY(HOLD_CONSTANTS)

// SPLIT writes a positive normal x as 2^n·m with √½ <= m < √2, and sets e = n + BIASED.
// Adding 1 - √½ to the bits carries into the exponent just where m reaches √2.
#define SPLIT(x, m, e) \
	ADD_BITS    CARRY(HELD), x, m;    \
	SHIFT_RIGHT $MANTISSA, m, e;      \
	ADD_BITS    WHOLE(HELD), e, e;    \
	AND         FRACTION(HELD), m, m; \
	ADD_BITS    ROOT_HALF(HELD), m, m

// ln m = 2·atanh(s), where s = (m-1)/(m+1). TO_RATIO turns m into s, using T0.
#define TO_RATIO(m) ADD ONE(HELD), m, T0; SUB ONE(HELD), m, m; DIV T0, m, m

// LOG_SERIES sets T1 = ln(m)/s, using T0.
#define LOG_TERM(k) FMA_INTO k(HELD), T0, T1
#define LOG_TERMS3  LOG_TERM(LOG2); LOG_TERM(LOG1); LOG_TERM(LOG0)
#define SHORT_LOG_SERIES(s) MUL s, s, T0; MOVU LOG3(HELD), T1; LOG_TERMS3
#define LONG_LOG_SERIES(s) \
	MUL s, s, T0; MOVU LOG7(HELD), T1; LOG_TERM(LOG6); LOG_TERM(LOG5); LOG_TERM(LOG4); LOG_TERM(LOG3); LOG_TERMS3

// EXP_SERIES sets T0 = 2^f, for |f| <= ½.
#define EXP_FIRST(k)     MOVU (constants_exp+64*k)(TABLE), T0
#define EXP_TERM(k, f)   FMA_INTO (constants_exp+64*k)(TABLE), f, T0
#define EXP_TERMS3(k, f) EXP_TERM((k+2), f); EXP_TERM((k+1), f); EXP_TERM(k, f)
#define SHORT_EXP_SERIES(f) EXP_FIRST(6); EXP_TERMS3(3, f); EXP_TERMS3(0, f)
#define LONG_EXP_SERIES(f) \
	EXP_FIRST(11); EXP_TERM(10, f); EXP_TERM(9, f); EXP_TERMS3(6, f); EXP_TERMS3(3, f); EXP_TERMS3(0, f)

// LOG sets a = ln a, with a clamped to the positive normal numbers. A NaN gives NaN,
// which reaches the exponent as 0·NaN.
#define LOG(BATCH) \
	LOAD(constants_smallest(TABLE), T1); \
	LOAD(constants_largest(TABLE), T2);  \
	BATCH(LOG_SPLIT);                    \
	LOAD(constants_ln2(TABLE), T2);      \
	BATCH(LOG_JOIN)

#define LOG_SPLIT(load, store, at, a, b) \
	MAX a, T1, a;           \
	MIN a, T2, T0;          \
	SPLIT(T0, a, b);        \
	SUB BIASED(HELD), b, b; \
	FMA ZEROS(HELD), T0, b; \
	TO_RATIO(a)

#define LOG_JOIN(load, store, at, a, b) LOG_SERIES(a); MUL T2, b, b; FMA_INTO b, T1, a

// POWER sets a = |a|^p, for an element p in memory that is not 0.
//
// With |a| = 2^e·m, the result is 2^n·2^f, where n is p·e + p·log2(m) rounded. A
// fused p·e - n keeps f accurate however large e is.
#define POWER(BATCH, p) \
	BATCH(POWER_SPLIT);                       \
	BROADCAST p, T2;                          \
	MUL       constants_log2E(TABLE), T2, T2; \
	BATCH(POWER_LOG);                         \
	BROADCAST p, T2;                          \
	LOAD(constants_minusOne(TABLE), T1);      \
	BATCH(POWER_ROUND);                       \
	BATCH(POWER_EXP)

// A subnormal is scaled up first. Zero gets e = -∞, and infinity and NaN are their own e.
#define POWER_SPLIT(load, store, at, a, b) \
	AND     constants_magnitude(TABLE), a, a;           \
	COMPARE $LESS, constants_smallest(TABLE), a, MASK0; \
	MUL     constants_lift(TABLE), a, T0;               \
	REPLACE(MASK0, T0, a);                              \
	MOVU    BIASED(HELD), T0;                           \
	REPLACE(MASK0, constants_liftedBiased(TABLE), T0);  \
	COMPARE $EQUAL, ZEROS(HELD), a, MASK0;              \
	REPLACE(MASK0, constants_infinity(TABLE), T0);      \
	SUB     constants_largest(TABLE), a, T2;            \
	SPLIT(a, a, b);                                     \
	MAX     T2, b, b;                                   \
	SUB     T0, b, b;                                   \
	TO_RATIO(a)

#define POWER_LOG(load, store, at, a, b) LOG_SERIES(a); MUL T2, a, a; MUL T1, a, a

// Where n is clamped the result overflows or underflows, for any f >= -1.
#define POWER_ROUND(load, store, at, a, b) \
	MOVU     b, T0;                           \
	FMA_INTO a, T2, b;                        \
	MIN      constants_maxScale(TABLE), b, b; \
	MAX      constants_minScale(TABLE), b, b; \
	ROUND    $0, b, b;                        \
	FMS_INTO b, T2, T0;                       \
	ADD      T0, a, a;                        \
	MAX      a, T1, a

#define POWER_EXP(load, store, at, a, b) EXP_SERIES(a); TIMES_2_TO(b, T0, a)

// Pow: X = X^Factor. The frame holds the exponent.
#define READ_X(load, store, at, a, b)  load(at X_AT, a)
#define WRITE_X(load, store, at, a, b) store(a, at X_AT)
#define POW_BATCH(BATCH, sum)          BATCH(READ_X); POWER(BATCH, (SP)); BATCH(WRITE_X)
#define POW \
	MOVQ vectors_X(ARGS), DI;                \
	LOAD_CONSTANTS;                          \
	KEEP_SCALAR(vectors_Factor(ARGS), (SP)); \
	LENGTH(vectors_X, DX);                   \
	SPLIT_TAIL(DX);                          \
	EACH_BATCH(POW_BATCH, DX);               \
	RETURN
