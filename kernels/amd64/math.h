// The vector logarithm and power. TABLE must hold CONSTANTS; see constants.go.

#define TABLE R8

// SPLIT writes a positive normal x as 2^e·m with √½ <= m < √2, leaving m in x.
// Adding 1 - √½ to the bits carries into the exponent just where m reaches √2.
#define SPLIT(x, e) \
	ADD_BITS    constants_carry(TABLE), x, x;    \
	SHIFT_RIGHT $MANTISSA, x, e;                    \
	ADD_BITS    constants_whole(TABLE), e, e;    \
	SUB         constants_biased(TABLE), e, e;   \
	AND         constants_mantissa(TABLE), x, x; \
	ADD_BITS    constants_rootHalf(TABLE), x, x

// SERIES sets sum to a polynomial in x, by Horner's rule.
#define TERM(series, k, x, sum) FMA_INTO (series+64*k)(TABLE), x, sum
#define TERMS4(series, k, x, sum) \
	TERM(series, (k+3), x, sum); TERM(series, (k+2), x, sum); TERM(series, (k+1), x, sum); TERM(series, k, x, sum)
#ifdef DOUBLE
#define LOG_SERIES(x, sum) \
	MOVU (constants_log+64*9)(TABLE), sum; TERM(constants_log, 8, x, sum); \
	TERMS4(constants_log, 4, x, sum); TERMS4(constants_log, 0, x, sum)
#define EXP_SERIES(x, sum) \
	MOVU (constants_exp+64*13)(TABLE), sum; TERM(constants_exp, 12, x, sum); \
	TERMS4(constants_exp, 8, x, sum); TERMS4(constants_exp, 4, x, sum); TERMS4(constants_exp, 0, x, sum)
#else
#define LOG_SERIES(x, sum) MOVU (constants_log+64*4)(TABLE), sum; TERMS4(constants_log, 0, x, sum)
#define EXP_SERIES(x, sum) \
	MOVU (constants_exp+64*8)(TABLE), sum; TERMS4(constants_exp, 4, x, sum); TERMS4(constants_exp, 0, x, sum)
#endif

// LOG_NEAR_ONE sets m = ln m = 2·atanh(s), where s = (m-1)/(m+1). As s² < 0.03, the
// terms left out are below a quarter of an ulp. It uses V8 and V9.
#define LOG_NEAR_ONE(m) \
	ADD constants_one(TABLE), m, V8; \
	SUB constants_one(TABLE), m, m;  \
	DIV V8, m, m;                       \
	MUL m, m, V8;                       \
	LOG_SERIES(V8, V9);                 \
	MUL V9, m, m

// LOG sets y = ln x, with x clamped to the positive normal numbers. A NaN gives
// NaN. It uses V7 to V9 and MASK1.
#define LOG(x, y) \
	MAX     constants_smallest(TABLE), x, y; \
	MIN     constants_largest(TABLE), y, y;  \
	SPLIT(y, V7);                               \
	LOG_NEAR_ONE(y);                            \
	FMA     constants_ln2(TABLE), V7, y;     \
	COMPARE $IS_NAN, x, x, MASK1;               \
	REPLACE(MASK1, x, y)

// POWER sets y = |x|^p for p other than 0, using V6 to V9 and MASK1.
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
