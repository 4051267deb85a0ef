// BetaTerms: num = w·(v/m)·m^(β-1), den = w·m^(β-1) and Σ w·d(v|m), with a loop
// for each of β = 2, 1, 0 and any other, both with and without the sum.
//
// Without weights, WEIGHT_ROW is a vector of ones, and WEIGHTED pins the offset
// into it at 0. Masked lanes load a weight of 0, and so add nothing. terms.h has
// the other registers.
//
//	V0  v    V2  w      V4  m^(β-1)         V10  Floor    MASK0  the entry counts
//	V1  m    V3  v/m    V5  num, then d     V11  β

#define WEIGHTED    R12 // all ones if there are weights, else 0
#define WEIGHT_STEP R13 // their stride, or 0

#define READ_ENTRY(load) \
	load((V_ROW)(AT*1), V0);         \
	load((DEN_ROW)(AT*1), V1);       \
	MOVQ    AT, COUNT;               \
	ANDQ    WEIGHTED, COUNT;         \
	load((WEIGHT_ROW)(COUNT*1), V2); \
	MAX     V1, V10, V1;             \
	COMPARE $NOT_NAN, V0, V0, MASK0; \
	KEEP(MASK0, V2);                 \
	COMPARE $NOT_EQUAL, constants_zero(TABLE), V2, MASK0

#define WEIGH(x)                       MUL x, V2, V5; KEEP(MASK0, V5)
#define WRITE_ENTRY(store, up, down)   WEIGH(up); store(V5, (NUM_ROW)(AT*1)); WEIGH(down); store(V5, (DEN_ROW)(AT*1))
#define ADD_LOSS(d)                    WEIGH(d); ADD_WIDE(V12)

#define TERMS2(load, store) READ_ENTRY(load); WRITE_ENTRY(store, V0, V1)

#define TERMS1(load, store) \
	READ_ENTRY(load); \
	DIV V1, V0, V3;   \
	WRITE_ENTRY(store, V3, constants_one(TABLE))

#define TERMS0(load, store) \
	READ_ENTRY(load);              \
	MOVU ONE(HELD), V4; \
	DIV  V1, V4, V4;               \
	MUL  V4, V0, V3;               \
	MUL  V4, V3, V5;               \
	WRITE_ENTRY(store, V5, V4)

#define TERMS_ANY(load, store) \
	READ_ENTRY(load);                  \
	SUB ONE(HELD), V11, V5; \
	POWER(V1, V5, V4);                 \
	DIV V1, V0, V3;                    \
	MUL V4, V3, V5;                    \
	WRITE_ENTRY(store, V5, V4)

// (v - m)², to be divided by β(β-1) at the end.
#define LOSS2(load, store) \
	TERMS2(load, store); \
	SUB V1, V0, V5;      \
	MUL V5, V5, V5;      \
	ADD_LOSS(V5)

// v·ln(q) - m·(q - 1), where q = v/m. Both terms share q's rounding, which cancels.
#define LOSS1(load, store) \
	TERMS1(load, store);               \
	LOG(V3, V5);                       \
	SUB  ONE(HELD), V3, V3; \
	MUL  V0, V5, V5;                   \
	FNMA V1, V3, V5;                   \
	ADD_LOSS(V5)

// (q - 1) - ln(q)
#define LOSS0(load, store) \
	TERMS0(load, store);              \
	LOG(V3, V5);                      \
	SUB ONE(HELD), V3, V3; \
	SUB V5, V3, V5;                   \
	ADD_LOSS(V5)

// v^β - m^(β-1)·(m + β·(v - m)), to be divided by β(β-1) at the end.
#define LOSS_ANY(load, store) \
	TERMS_ANY(load, store); \
	POWER(V0, V11, V5);     \
	SUB  V1, V0, V0;        \
	FMA  V11, V0, V1;       \
	FNMA V4, V1, V5;        \
	ADD_LOSS(V5)

#define NEXT_OUTPUT NEXT_ROW(terms_NumStride(ARGS), NUM_ROW); NEXT_ROW(WEIGHT_STEP, WEIGHT_ROW)
#define BETA_ROWS(BODY, row, loop, tail, then) EACH_ROW(BODY, NEXT_OUTPUT, row, loop, tail); JMP then

// PICK_BETA jumps if β is 2, 1 or 0. It compares bits; doubling drops a zero's sign.
#define PICK_BETA(two, one, zero) \
	MOVQ $0x4000000000000000, COUNT; CMPQ COUNT, terms_Beta(ARGS); JEQ two; \
	MOVQ $0x3FF0000000000000, COUNT; CMPQ COUNT, terms_Beta(ARGS); JEQ one; \
	MOVQ terms_Beta(ARGS), COUNT; ADDQ COUNT, COUNT; JEQ zero

	TERMS_BEGIN
	SCALAR(terms_Floor(ARGS), V10)
	SCALAR(terms_Beta(ARGS), V11)
	MOVQ    terms_Weight(ARGS), WEIGHT_ROW
	MOVQ    terms_WeightStride(ARGS), WEIGHT_STEP
	MOVQ    $-1, WEIGHTED
	TESTQ   WEIGHT_ROW, WEIGHT_ROW
	JNE     choose
	LEAQ    constants_one(TABLE), WEIGHT_ROW
	XORL    WEIGHT_STEP, WEIGHT_STEP
	XORL    WEIGHTED, WEIGHTED

choose:
	CMPB terms_Measure(ARGS), $0
	JNE  measure
	PICK_BETA(t2, t1, t0)
	BETA_ROWS(TERMS_ANY, t, tloop, ttail, done)
	BETA_ROWS(TERMS2, t2, t2loop, t2tail, done)
	BETA_ROWS(TERMS1, t1, t1loop, t1tail, done)
	BETA_ROWS(TERMS0, t0, t0loop, t0tail, done)

measure:
	PICK_BETA(l2, l1, l0)
	BETA_ROWS(LOSS_ANY, l, lloop, ltail, divide)
	BETA_ROWS(LOSS2, l2, l2loop, l2tail, divide)
	BETA_ROWS(LOSS1, l1, l1loop, l1tail, done)
	BETA_ROWS(LOSS0, l0, l0loop, l0tail, done)

divide:
	VMOVSD      terms_Beta(ARGS), X0
	VFMSUB213SD X0, X0, X0
	VDIVSD      X0, X12, X12

done:
	TERMS_END
