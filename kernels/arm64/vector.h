// The element-wise kernels, on twins; abi.Table has the formulas.

#define X_PTR      R5
#define Y_PTR      R6
#define NUM_PTR    R7
#define DEN_PTR    R8
#define FLOORS_PTR R9

#define FACTOR 24
#define EPS    25
#define FLOOR  26

#define ADVANCE_X(n)     ADD $n, X_PTR
#define ADVANCE_XY(n)    ADVANCE_X(n); ADD $n, Y_PTR
#define ADVANCE_RATIO(n) ADVANCE_X(n); ADD $n, NUM_PTR; ADD $n, DEN_PTR
#define ADVANCE_ALL(n)   ADVANCE_RATIO(n); ADD $n, Y_PTR; ADD $n, FLOORS_PTR

#define ELEMENTWISE(BODY, ADVANCE) \
	MOVD vectors_X(ARGS), X_PTR;           \
	MOVD vectors_Y(ARGS), Y_PTR;           \
	MOVD vectors_Num(ARGS), NUM_PTR;       \
	MOVD vectors_Den(ARGS), DEN_PTR;       \
	MOVD vectors_Floors(ARGS), FLOORS_PTR; \
	MATH_BEGIN;                            \
	SCALAR(vectors_Factor, FACTOR);        \
	SCALAR(vectors_Eps, EPS);              \
	SCALAR(vectors_Floor, FLOOR);          \
	LENGTH(vectors_X, LEFT);               \
	LSL  $LOG_SIZE, LEFT;                  \
	EACH_VECTOR(BODY, ADVANCE);            \
	RET

// TIMES_RATIO sets V0 = x·(num/(den + eps)), or 0 where x is.
#define TIMES_RATIO(load) \
	load(X_PTR, 0, 12);       \
	load(NUM_PTR, 1, 13);     \
	load(DEN_PTR, 2, 14);     \
	BOTH(FADD, EPS, 2, 2);    \
	BOTH(FDIV, 2, 1, 1);      \
	BOTH(FCMEQ, ZEROS, 0, 3); \
	BOTH(FMUL, 1, 0, 0);      \
	BOTH(BIC_BITS, 3, 0, 0)

#define MUL_RATIO(load, store) TIMES_RATIO(load); store(0, 12, X_PTR)

#define MUL_AT_LEAST(load, store) \
	load(X_PTR, 0, 12);      \
	load(Y_PTR, 1, 13);      \
	BOTH(FMUL, 1, 0, 0);     \
	BOTH(FMAX, FLOOR, 0, 0); \
	store(0, 12, X_PTR)

#define EXTRAPOLATE(load, store) \
	load(X_PTR, 0, 12);       \
	load(Y_PTR, 1, 13);       \
	store(0, 12, Y_PTR);      \
	BOTH(FSUB, 1, 0, 1);      \
	BOTH(FMLA, FACTOR, 1, 0); \
	BOTH(FMAX, ZEROS, 0, 0);  \
	store(0, 12, X_PTR)

// V0 is n and V1 is prev. Their ratio is taken as larger over smaller, so that one
// push V3 serves both directions; FMINNM turns 0/0 into 4.
#define MOMENTUM_STEP(load, store) \
	TIMES_RATIO(load);                       \
	load(FLOORS_PTR, 1, 13);                 \
	BOTH(FMUL, FLOOR, 1, 1);                 \
	BOTH(FMAX, 1, 0, 0);                     \
	load(Y_PTR, 1, 13);                      \
	store(0, 12, Y_PTR);                     \
	BOTH(FMAX, 1, 0, 2);                     \
	BOTH(FMIN, 1, 0, 3);                     \
	BOTH(FDIV, 3, 2, 2);                     \
	BOTH_WITH(FMINNM, constants_four, 2, 2); \
	BOTH(FSUB, ONES, 2, 2);                  \
	BOTH_UNARY(MOV_BITS, ONES, 3);           \
	BOTH(FMLA, FACTOR, 2, 3);                \
	BOTH(FCMGT, 1, 0, 1);                    \
	BOTH(FMUL, 3, 0, 2);                     \
	BOTH(FDIV, 3, 0, 0);                     \
	BOTH(BIT, 1, 2, 0);                      \
	store(0, 12, X_PTR)

#define AXPY(load, store)        load(X_PTR, 0, 12); load(Y_PTR, 1, 13); BOTH(FMLA, FACTOR, 1, 0); store(0, 12, X_PTR)
#define SCALE(load, store)       load(X_PTR, 0, 12); BOTH(FMUL, FACTOR, 0, 0); store(0, 12, X_PTR)
#define SQUARE_ROOT(load, store) load(X_PTR, 0, 12); BOTH_UNARY(FSQRT, 0, 0); store(0, 12, X_PTR)
#define POW(load, store)         load(X_PTR, 0, 12); POWER(0, FACTOR, 1); store(1, 13, X_PTR)

#define DIVIDE(load, store) \
	load(X_PTR, 0, 12);      \
	load(Y_PTR, 1, 13);      \
	BOTH(FMAX, FLOOR, 0, 0); \
	BOTH(FDIV, 0, 1, 0);     \
	store(0, 12, X_PTR)
