// The vector logarithm and power, which need LOAD_CONSTANTS first.

#define TABLE R8 // see constants_amd64.go

// The logarithm would be bound by loads, so AVX-512 holds its constants in registers.
#define ONE(F)       F(constants_one(TABLE), V16)
#define CARRY(F)     F(constants_carry(TABLE), V17)
#define WHOLE(F)     F(constants_whole(TABLE), V18)
#define BIASED(F)    F(constants_biased(TABLE), V19)
#define FRACTION(F)  F(constants_mantissa(TABLE), V20)
#define ROOT_HALF(F) F(constants_rootHalf(TABLE), V21)
#define LOG0(F)      F((constants_log+64*0)(TABLE), V22)
#define LOG1(F)      F((constants_log+64*1)(TABLE), V23)
#define LOG2(F)      F((constants_log+64*2)(TABLE), V24)
#define LOG3(F)      F((constants_log+64*3)(TABLE), V25)
#define LOG4(F)      F((constants_log+64*4)(TABLE), V26)
#define LOG5(F)      F((constants_log+64*5)(TABLE), V27)
#define LOG6(F)      F((constants_log+64*6)(TABLE), V28)
#define LOG7(F)      F((constants_log+64*7)(TABLE), V29)
#define LOG8(F)      F((constants_log+64*8)(TABLE), V30)
#define LOG9(F)      F((constants_log+64*9)(TABLE), V31)

#define HOLD_CONSTANTS \
	ONE(LOAD); CARRY(LOAD); WHOLE(LOAD); BIASED(LOAD); FRACTION(LOAD); ROOT_HALF(LOAD); \
	LOG0(LOAD); LOG1(LOAD); LOG2(LOAD); LOG3(LOAD); LOG4(LOAD);                         \
	LOG5(LOAD); LOG6(LOAD); LOG7(LOAD); LOG8(LOAD); LOG9(LOAD)
#define LOAD_CONSTANTS MOVQ CONSTANTS, TABLE; AVX512_ONLY(HOLD_CONSTANTS)

// SPLIT writes a positive normal x as 2^e·m with √½ <= m < √2, leaving m in x.
// Adding 1 - √½ to the bits carries into the exponent just where m reaches √2.
#define SPLIT(x, e) \
	ADD_BITS    CARRY(HELD), x, x;    \
	SHIFT_RIGHT $MANTISSA, x, e;      \
	ADD_BITS    WHOLE(HELD), e, e;    \
	SUB         BIASED(HELD), e, e;   \
	AND         FRACTION(HELD), x, x; \
	ADD_BITS    ROOT_HALF(HELD), x, x

// TERMS4 takes four steps of Horner's rule on the series of 2^x.
#define TERM(k, x, sum)   FMA_INTO (constants_exp+64*k)(TABLE), x, sum
#define TERMS4(k, x, sum) TERM((k+3), x, sum); TERM((k+2), x, sum); TERM((k+1), x, sum); TERM(k, x, sum)

// LOG_SERIES sets V9 = Σ log[k]·s^2k, using V8 and V14. The long one runs as two
// chains, of its odd and its even terms.
#define LONG_LOG_SERIES(s) \
	MUL      s, s, V8;                                         \
	MUL      V8, V8, V8;                                       \
	MOVU     LOG9(HELD), V9;                                   \
	MOVU     LOG8(HELD), V14;                                  \
	FMA_INTO LOG7(HELD), V8, V9; FMA_INTO LOG6(HELD), V8, V14; \
	FMA_INTO LOG5(HELD), V8, V9; FMA_INTO LOG4(HELD), V8, V14; \
	FMA_INTO LOG3(HELD), V8, V9; FMA_INTO LOG2(HELD), V8, V14; \
	FMA_INTO LOG1(HELD), V8, V9;                               \
	MUL      s, s, V8;                                         \
	FMA      V14, V8, V9;                                      \
	FMA_INTO LOG0(HELD), V8, V9
#define SHORT_LOG_SERIES(s) \
	MUL      s, s, V8;           \
	MOVU     LOG4(HELD), V9;     \
	FMA_INTO LOG3(HELD), V8, V9; \
	FMA_INTO LOG2(HELD), V8, V9; \
	FMA_INTO LOG1(HELD), V8, V9; \
	FMA_INTO LOG0(HELD), V8, V9

// EXP_SERIES sets sum = 2^x, for |x| <= ½.
#define LONG_EXP_SERIES(x, sum) \
	MOVU (constants_exp+64*13)(TABLE), sum; TERM(12, x, sum); TERMS4(8, x, sum); TERMS4(4, x, sum); TERMS4(0, x, sum)
#define SHORT_EXP_SERIES(x, sum) MOVU (constants_exp+64*8)(TABLE), sum; TERMS4(4, x, sum); TERMS4(0, x, sum)

// LOG_NEAR_ONE sets m = ln m = 2·atanh(s), where s = (m-1)/(m+1). As s² < 0.03, the
// terms left out are below a quarter of an ulp. It uses V8, V9 and V14.
#define LOG_NEAR_ONE(m) \
	ADD ONE(HELD), m, V8; \
	SUB ONE(HELD), m, m;  \
	DIV V8, m, m;         \
	LOG_SERIES(m);        \
	MUL V9, m, m

// LOG sets y = ln x, with x clamped to the positive normal numbers. A NaN gives
// NaN. It uses V7 to V9, V14 and MASK1.
#define LOG(x, y) \
	MAX     constants_smallest(TABLE), x, y; \
	MIN     constants_largest(TABLE), y, y;  \
	SPLIT(y, V7);                            \
	COMPARE $IS_NAN, x, x, MASK1;            \
	REPLACE(MASK1, x, V7);                   \
	LOG_NEAR_ONE(y);                         \
	FMA     constants_ln2(TABLE), V7, y

// POWER sets y = |x|^p for p other than 0, using V6 to V9, V14 and MASK1.
//
// With |x| = 2^e·m, the result is 2^n·2^f, where n is p·e + p·log2(m) rounded. A
// fused p·e - n keeps f accurate however large e is. A subnormal x is scaled up
// first. Zero, infinity and NaN give themselves; for p < 0, subtracting their
// bits from those of infinity swaps the first two and keeps a NaN.
#define POWER(x, p, y) \
	AND      constants_magnitude(TABLE), x, V6;            \
	COMPARE  $LESS, constants_smallest(TABLE), V6, MASK1;  \
	MUL      constants_lift(TABLE), V6, V8;                \
	REPLACE(MASK1, V8, V6);                                   \
	SPLIT(V6, V7);                                            \
	SUB      constants_liftExponent(TABLE), V7, V8;        \
	REPLACE(MASK1, V8, V7);                                   \
	LOG_NEAR_ONE(V6);                                         \
	MUL      constants_log2E(TABLE), p, V8;                \
	MUL      V8, V6, V6;                                      \
	MOVU     V6, V8;                                          \
	FMA      p, V7, V8;                                       \
	ROUND    $0, V8, V8;                                      \
	FMS_INTO V8, p, V7;                                       \
	ADD      V6, V7, V7;                                      \
	EXP_SERIES(V7, y);                                        \
	TIMES_2_TO(V8, y, V9);                                    \
	AND      constants_magnitude(TABLE), x, V6;            \
	MOVU     constants_infinity(TABLE), V7;                \
	SUB_BITS V6, V7, V7;                                      \
	COMPARE  $LESS, constants_zero(TABLE), p, MASK1;       \
	REPLACE(MASK1, V7, V6);                                   \
	ADD      x, x, V7;                                        \
	COMPARE  $EQUAL_OR_NAN, x, V7, MASK1;                     \
	REPLACE(MASK1, V6, y)
