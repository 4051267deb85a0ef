// The element-wise kernels. ELEMENTWISE runs a body, given load and store, on
// each vector of the slices; abi.Table has the formulas.
//
//	V10  Factor    V11  Eps    V12  Floor    V9  zero

#define X_AT      (DI)(AT*1)
#define Y_AT      (SI)(AT*1)
#define NUM_AT    (R9)(AT*1)
#define DEN_AT    (R10)(AT*1)
#define FLOORS_AT (R11)(AT*1)

#define ELEMENTWISE(BODY) \
	MOVQ vectors_X(ARGS), DI;          \
	MOVQ vectors_Y(ARGS), SI;          \
	MOVQ vectors_Num(ARGS), R9;        \
	MOVQ vectors_Den(ARGS), R10;       \
	MOVQ vectors_Floors(ARGS), R11;    \
	MOVQ CONSTANTS, TABLE;             \
	SCALAR(vectors_Factor(ARGS), V10); \
	SCALAR(vectors_Eps(ARGS), V11);    \
	SCALAR(vectors_Floor(ARGS), V12);  \
	ZERO(V9);                          \
	LENGTH(vectors_X, DX);             \
	SPLIT_TAIL(DX);                    \
	EACH_VECTOR(BODY, DX, loop, tail); \
	RETURN

// TIMES_RATIO sets V0 = x·(num/(den + eps)), or 0 where x is.
#define TIMES_RATIO(load) \
	load(X_AT, V0);                    \
	load(NUM_AT, V1);                  \
	load(DEN_AT, V2);                  \
	COMPARE $NOT_EQUAL, V9, V0, MASK0; \
	ADD     V11, V2, V2;               \
	DIV     V2, V1, V1;                \
	MUL     V1, V0, V0;                \
	KEEP(MASK0, V0)

#define MUL_RATIO(load, store) TIMES_RATIO(load); store(V0, X_AT)

#define MUL_AT_LEAST(load, store) load(X_AT, V0); load(Y_AT, V1); MUL V1, V0, V0; MAX V0, V12, V0; store(V0, X_AT)

#define EXTRAPOLATE(load, store) \
	load(X_AT, V0);       \
	load(Y_AT, V1);       \
	store(V0, Y_AT);      \
	SUB      V1, V0, V1;  \
	FMA_INTO V0, V10, V1; \
	MAX      V1, V9, V1;  \
	store(V1, X_AT)

// V0 is n and V1 is prev. Their ratio is taken as larger over smaller, so that one
// push V2 serves both directions; MIN turns 0/0 into 4.
#define MOMENTUM_STEP(load, store) \
	TIMES_RATIO(load);                      \
	load(FLOORS_AT, V1);                    \
	MUL      V12, V1, V1;                   \
	MAX      V0, V1, V0;                    \
	load(Y_AT, V1);                         \
	store(V0, Y_AT);                        \
	MAX      V1, V0, V2;                    \
	MIN      V1, V0, V3;                    \
	DIV      V3, V2, V2;                    \
	MIN      constants_four(TABLE), V2, V2; \
	SUB      constants_one(TABLE), V2, V2;  \
	FMA_INTO constants_one(TABLE), V10, V2; \
	COMPARE  $GREATER, V1, V0, MASK0;       \
	MUL      V2, V0, V3;                    \
	DIV      V2, V0, V0;                    \
	REPLACE(MASK0, V3, V0);                 \
	store(V0, X_AT)

#define AXPY(load, store)        load(X_AT, V0); load(Y_AT, V1); FMA V1, V10, V0; store(V0, X_AT)
#define SCALE(load, store)       load(X_AT, V0); MUL V10, V0, V0; store(V0, X_AT)
#define DIVIDE(load, store)      load(X_AT, V0); load(Y_AT, V1); MAX V0, V12, V0; DIV V0, V1, V0; store(V0, X_AT)
#define SQUARE_ROOT(load, store) load(X_AT, V0); SQRT V0, V0; store(V0, X_AT)
