// BetaTerms: num = w·(v/m)·m^(β-1), den = w·m^(β-1) and Σ w·d(v|m), with a function
// for each of β = 2, 1, 0 and any other, both with and without the sum.
//
// Without weights, WEIGHT_ROW is a batch of ones, and WEIGHTED pins the offset into
// it at 0. Masked lanes load a weight of 0, and so add nothing. What a and b cannot
// keep between stages waits in num or den. terms.h has the other registers.

#define WEIGHTED    R12 // all ones if there are weights, else 0
#define WEIGHT_STEP R13 // their stride, or 0

// The frame holds the sum, then these elements.
#define FLOOR         32(SP)
#define BETA          40(SP)
#define BETA_LESS_ONE 48(SP)

// MODEL sets m, using T0.
#define MODEL(load, at, m)    load(IN(DEN_ROW, at), m); BROADCAST FLOOR, T0; MAX m, T0, m
#define READ_ENTRY(load, at, v) MODEL(load, at, T2); load(IN(V_ROW, at), v)

// WRITE_ENTRY weighs up into num, and T2 into den. It leaves w in T0 and, for WEIGH,
// whether the entry counts in MASK0.
#define WEIGH(x) MUL T0, x, x; KEEP(MASK0, x)
#define WRITE_ENTRY(load, store, at, up) \
	load(IN(V_ROW, at), T0);                    \
	COMPARE $NOT_NAN, T0, T0, MASK0;            \
	load(at(WEIGHT_ROW)(COUNT*1), T0);          \
	KEEP(MASK0, T0);                            \
	COMPARE $NOT_EQUAL, ZEROS(HELD), T0, MASK0; \
	WEIGH(up);                                  \
	store(up, IN(NUM_ROW, at));                 \
	WEIGH(T2);                                  \
	store(T2, IN(DEN_ROW, at))

// WRITE_BATCH runs the last stage, and WRITE_LOSS one that also leaves w·d in a.
#define WRITE_BATCH(BATCH, F)     MOVQ AT, COUNT; ANDQ WEIGHTED, COUNT; BATCH(F)
#define WRITE_LOSS(BATCH, F, sum) WRITE_BATCH(BATCH, F); ADD_TERMS(sum)

// β = 2: d = (v - m)², to be divided by β(β-1) at the end.
#define WRITE_TERMS2(load, store, at, a, b) READ_ENTRY(load, at, b); WRITE_ENTRY(load, store, at, b)
#define WRITE_LOSS2(load, store, at, a, b) \
	READ_ENTRY(load, at, b);         \
	SUB T2, b, a;                    \
	MUL a, a, a;                     \
	WRITE_ENTRY(load, store, at, b); \
	WEIGH(a)
#define TERMS2(BATCH, sum) WRITE_BATCH(BATCH, WRITE_TERMS2)
#define LOSS2(BATCH, sum)  WRITE_LOSS(BATCH, WRITE_LOSS2, sum)

// β = 1: d = v·ln(q) - m·(q - 1), where q = v/m. Both terms share q's rounding, which cancels.
#define RATIO1(load, at, q)             READ_ENTRY(load, at, q); DIV T2, q, q
#define WRITE_RATIO1(load, store, at, q) MOVU ONE(HELD), T2; WRITE_ENTRY(load, store, at, q)
#define WRITE_TERMS1(load, store, at, a, b) RATIO1(load, at, b); WRITE_RATIO1(load, store, at, b)
#define KEEP_RATIO1(load, store, at, a, b)  RATIO1(load, at, a); store(a, IN(NUM_ROW, at))
#define WRITE_LOSS1(load, store, at, a, b) \
	READ_ENTRY(load, at, b);          \
	MUL  b, a, a;                     \
	load(IN(NUM_ROW, at), b);         \
	SUB  ONE(HELD), b, T0;            \
	FNMA T2, T0, a;                   \
	WRITE_RATIO1(load, store, at, b); \
	WEIGH(a)
#define TERMS1(BATCH, sum) WRITE_BATCH(BATCH, WRITE_TERMS1)
#define LOSS1(BATCH, sum)  BATCH(KEEP_RATIO1); LOG(BATCH); WRITE_LOSS(BATCH, WRITE_LOSS1, sum)

// β = 0: d = (q - 1) - ln(q). T2 is 1/m.
#define RATIO0(load, at, q)              READ_ENTRY(load, at, q); MOVU ONE(HELD), T0; DIV T2, T0, T2; MUL T2, q, q
#define WRITE_RATIO0(load, store, at, q) MUL T2, q, q; WRITE_ENTRY(load, store, at, q)
#define WRITE_TERMS0(load, store, at, a, b) RATIO0(load, at, b); WRITE_RATIO0(load, store, at, b)
#define KEEP_INVERSE(load, store, at, a, b) RATIO0(load, at, a); store(T2, IN(DEN_ROW, at))
#define WRITE_LOSS0(load, store, at, a, b) \
	load(IN(DEN_ROW, at), T2);        \
	load(IN(V_ROW, at), b);           \
	MUL T2, b, b;                     \
	SUB ONE(HELD), b, T0;             \
	SUB a, T0, a;                     \
	WRITE_RATIO0(load, store, at, b); \
	WEIGH(a)
#define TERMS0(BATCH, sum) WRITE_BATCH(BATCH, WRITE_TERMS0)
#define LOSS0(BATCH, sum)  BATCH(KEEP_INVERSE); LOG(BATCH); WRITE_LOSS(BATCH, WRITE_LOSS0, sum)

// Any β: d = v^β - m^(β-1)·(m + β·(v - m)), to be divided by β(β-1) at the end.
#define READ_MODEL(load, store, at, a, b) MODEL(load, at, a)
#define READ_V(load, store, at, a, b)     load(IN(V_ROW, at), a)
#define KEEP_POWER(load, store, at, a, b) store(a, IN(NUM_ROW, at))
#define SLOPE(BATCH)                      BATCH(READ_MODEL); POWER(BATCH, BETA_LESS_ONE)
#define TIMES_SLOPE(slope, v)             DIV T2, v, v; MUL slope, v, v; MOVU slope, T2
#define WRITE_TERMS_ANY(load, store, at, a, b) READ_ENTRY(load, at, b); TIMES_SLOPE(a, b); WRITE_ENTRY(load, store, at, b)
#define WRITE_LOSS_ANY(load, store, at, a, b) \
	READ_ENTRY(load, at, b);         \
	SUB       T2, b, T0;             \
	BROADCAST BETA, T1;              \
	FMA_INTO  T2, T1, T0;            \
	TIMES_SLOPE(a, b);               \
	load(IN(NUM_ROW, at), a);        \
	FNMA      T2, T0, a;             \
	WRITE_ENTRY(load, store, at, b); \
	WEIGH(a)
#define TERMS_ANY(BATCH, sum) SLOPE(BATCH); WRITE_BATCH(BATCH, WRITE_TERMS_ANY)
#define LOSS_ANY(BATCH, sum) \
	BATCH(READ_V); POWER(BATCH, BETA); BATCH(KEEP_POWER); SLOPE(BATCH); WRITE_LOSS(BATCH, WRITE_LOSS_ANY, sum)

#define NEXT_OUTPUT NEXT_ROW(terms_NumStride(ARGS), NUM_ROW); NEXT_ROW(WEIGHT_STEP, WEIGHT_ROW)
#define OVER_BETAS  VMOVSD terms_Beta(ARGS), X1; VFMSUB213SD X1, X1, X1; VDIVSD X1, X0, X0

#define BETA_ROWS(BODY, finish) \
	TERMS_BEGIN;                           \
	KEEP_SCALAR(terms_Floor(ARGS), FLOOR); \
	KEEP_SCALAR(terms_Beta(ARGS), BETA);   \
	SUB1 constants_one(TABLE), X0, X0;     \
	MOV1 X0, BETA_LESS_ONE;                \
	EACH_ROW(BODY, NEXT_OUTPUT);           \
	finish;                                \
	TERMS_END

TEXT betaTerms2<>(SB), NOSPLIT, $56-0
	BETA_ROWS(TERMS2, NOTHING)

TEXT betaTerms1<>(SB), NOSPLIT, $56-0
	BETA_ROWS(TERMS1, NOTHING)

TEXT betaTerms0<>(SB), NOSPLIT, $56-0
	BETA_ROWS(TERMS0, NOTHING)

TEXT betaTermsAny<>(SB), NOSPLIT, $56-0
	BETA_ROWS(TERMS_ANY, NOTHING)

TEXT betaLoss2<>(SB), NOSPLIT, $56-0
	BETA_ROWS(LOSS2, OVER_BETAS)

TEXT betaLoss1<>(SB), NOSPLIT, $56-0
	BETA_ROWS(LOSS1, NOTHING)

TEXT betaLoss0<>(SB), NOSPLIT, $56-0
	BETA_ROWS(LOSS0, NOTHING)

TEXT betaLossAny<>(SB), NOSPLIT, $56-0
	BETA_ROWS(LOSS_ANY, OVER_BETAS)

// PICK_BETA compares bits; doubling drops a zero's sign.
#define PICK_BETA(two, one, zero, any) \
	MOVQ $0x4000000000000000, COUNT; CMPQ COUNT, terms_Beta(ARGS); JNE 2(PC); JMP two; \
	MOVQ $0x3FF0000000000000, COUNT; CMPQ COUNT, terms_Beta(ARGS); JNE 2(PC); JMP one; \
	MOVQ terms_Beta(ARGS), COUNT; ADDQ COUNT, COUNT; JNE 2(PC); JMP zero;              \
	JMP  any

TEXT betaTerms<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVQ  terms_Weight(ARGS), WEIGHT_ROW
	MOVQ  terms_WeightStride(ARGS), WEIGHT_STEP
	MOVQ  $-1, WEIGHTED
	TESTQ WEIGHT_ROW, WEIGHT_ROW
	JNE   choose
	MOVQ  CONSTANTS, WEIGHT_ROW
	ADDQ  $constants_ones, WEIGHT_ROW
	XORL  WEIGHT_STEP, WEIGHT_STEP
	XORL  WEIGHTED, WEIGHTED

choose:
	CMPB terms_Measure(ARGS), $0
	JNE  measure
	PICK_BETA(betaTerms2<>(SB), betaTerms1<>(SB), betaTerms0<>(SB), betaTermsAny<>(SB))

measure:
	PICK_BETA(betaLoss2<>(SB), betaLoss1<>(SB), betaLoss0<>(SB), betaLossAny<>(SB))
