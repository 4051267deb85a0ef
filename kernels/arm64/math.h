// The vector logarithm and power, on twins. MATH_BEGIN must have run.
//
//	V7-V10  scratch    V28  zero    V29  one    V30, V31  constants in passing

#define TABLE R4
#define ZEROS 28
#define ONES  29

#define CONSTANT(offset, v) LDR_VECTOR(offset, 4, v) // from TABLE

#define MATH_BEGIN MOVD CONSTANTS, TABLE; MOVI_ZERO(ZEROS); CONSTANT(constants_one, ONES)

// BOTH_WITH is BOTH with a constant for m.
#define BOTH_WITH(OP, constant, n, d) CONSTANT(constant, 31); BOTH(OP, 31, n, d)

// SPLIT writes a positive normal x as 2^e·m with √½ <= m < √2, leaving m in x. Less
// the bits of √½, those of x have e for their exponent. It uses V9.
#define SPLIT(x, e) \
	BOTH_WITH(SUB_BITS, constants_rootHalf, x, e); \
	BOTH_SHIFT(SSHR, MANTISSA, e, e);              \
	BOTH_SHIFT(SHL, MANTISSA, e, 9);               \
	BOTH(SUB_BITS, 9, x, x);                       \
	BOTH_UNARY(SCVTF, e, e)

// A series sets y to a polynomial in x, by Horner's rule. FMLA overwrites its addend,
// so each coefficient is loaded where the next sum will be: in V10 and y by turns.
#define COEFFICIENT(series, k, v) CONSTANT(series+const_vectorBytes*(k), v); CONSTANT(series+const_vectorBytes*(k), TWIN(v))
#define TERM(series, k, x, from, to) COEFFICIENT(series, k, to); BOTH(FMLA, x, from, to)
#define LAST_TWO(series, k, x, y) COEFFICIENT(series, k+1, 10); TERM(series, k, x, 10, y)
#define TERMS2(series, k, x, y) TERM(series, k+1, x, y, 10); TERM(series, k, x, 10, y)
#define TERMS4(series, k, x, y) TERMS2(series, k+2, x, y); TERMS2(series, k, x, y)

#define LOG_SERIES(x, y) \
	FLOAT64_ONLY(LAST_TWO(constants_log, 6, x, y); TERMS4(constants_log, 2, x, y)); \
	FLOAT32_ONLY(LAST_TWO(constants_log, 2, x, y));                                 \
	TERMS2(constants_log, 0, x, y)
#define EXP_SERIES(x, y) \
	FLOAT64_ONLY(LAST_TWO(constants_exp, 10, x, y); TERMS4(constants_exp, 6, x, y)); \
	FLOAT32_ONLY(COEFFICIENT(constants_exp, 6, y));                                  \
	TERMS2(constants_exp, 4, x, y);                                                  \
	TERMS4(constants_exp, 0, x, y)

// LOG_NEAR_ONE sets y = ln V7 = 2·atanh(s), where s = (V7-1)/(V7+1). It keeps V8.
#define LOG_NEAR_ONE(y) \
	BOTH(FADD, ONES, 7, 9); \
	BOTH(FSUB, ONES, 7, 7); \
	BOTH(FDIV, 9, 7, 7);    \
	BOTH(FMUL, 7, 7, 9);    \
	LOG_SERIES(9, y);       \
	BOTH(FMUL, 7, y, y)

// LOG sets y = ln x, with x clamped to the positive normal numbers. A NaN gives NaN.
#define LOG(x, y) \
	BOTH_WITH(FMAX, constants_smallest, x, 7); \
	BOTH_WITH(FMIN, constants_largest, 7, 7);  \
	SPLIT(7, 8);                               \
	LOG_NEAR_ONE(y);                           \
	BOTH_WITH(FMLA, constants_ln2, 8, y);      \
	BOTH(FCMEQ, x, x, 7);                      \
	BOTH(BIF, 7, x, y)

// TIMES_2_TO multiplies y, which is near 1, by 2^n. Half of n goes straight into
// y's exponent, and multiplying by the rest rounds, overflows and underflows.
#define TIMES_2_TO(n, y) \
	BOTH_WITH(FMAX, constants_minScale, n, n); \
	BOTH_WITH(FMIN, constants_maxScale, n, n); \
	BOTH_UNARY(FCVTZS, n, n);                  \
	BOTH_SHIFT(SSHR, 1, n, 7);                 \
	BOTH(SUB_BITS, 7, n, n);                   \
	BOTH_SHIFT(SHL, MANTISSA, 7, 7);           \
	BOTH_SHIFT(SHL, MANTISSA, n, n);           \
	BOTH(ADD_BITS, 7, y, y);                   \
	BOTH(ADD_BITS, ONES, n, n);                \
	BOTH(FMUL, n, y, y)

// POWER sets y = |x|^p, for a shared p other than 0.
//
// With |x| = 2^e·m, the result is 2^n·2^f, where n is p·e + p·log2(m) rounded. A
// fused p·e - n keeps f accurate however large e is. A subnormal x is scaled up
// first. Zero, infinity and NaN, which doubling does not enlarge, give themselves;
// for p < 0, subtracting their bits from those of infinity swaps the first two.
#define POWER(x, p, y) \
	BOTH_UNARY(FABS, x, 7);                              \
	CONSTANT(constants_smallest, 30);                    \
	BOTH(FCMGT, 7, 30, 10);                              \
	BOTH_WITH(FMUL, constants_lift, 7, 8);               \
	BOTH(BIT, 10, 8, 7);                                 \
	SPLIT(7, 8);                                         \
	BOTH_WITH(AND_BITS, constants_liftExponent, 10, 10); \
	BOTH(FSUB, 10, 8, 8);                                \
	LOG_NEAR_ONE(y);                                     \
	CONSTANT(constants_log2E, 30);                       \
	FMUL(p, 30, 30);                                     \
	BOTH(FMUL, 30, y, y);                                \
	BOTH_UNARY(MOV_BITS, y, 9);                          \
	BOTH(FMLA, p, 8, 9);                                 \
	BOTH_UNARY(FRINTN, 9, 9);                            \
	BOTH_UNARY(FNEG, 9, 7);                              \
	BOTH(FMLA, p, 8, 7);                                 \
	BOTH(FADD, y, 7, 7);                                 \
	EXP_SERIES(7, y);                                    \
	TIMES_2_TO(9, y);                                    \
	BOTH_UNARY(FABS, x, 7);                              \
	BOTH(FADD, 7, 7, 8);                                 \
	BOTH(FCMGT, 7, 8, 8);                                \
	CONSTANT(constants_infinity, 31);                    \
	BOTH(SUB_BITS, 7, 31, 9);                            \
	FCMGT(p, ZEROS, 30);                                 \
	BOTH(BIT, 30, 9, 7);                                 \
	BOTH(BIF, 8, 7, y)
