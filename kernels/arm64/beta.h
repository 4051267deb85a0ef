// BetaTerms: num = w·(v/m)·m^(β-1), den = w·m^(β-1) and Σ w·d(v|m), with a stage
// for each of β = 2, 1, 0 and any other, both with and without the sum.
//
// Without weights, WEIGHT_PTR stays on a vector of ones. Lanes past the end load a
// weight of 0, and so add nothing. terms.h and math.h have the other registers.
//
//	V0  v    V2  w                   V4  v/m        V6  num, then d
//	V1  m    V3  the entry counts    V5  m^(β-1)

#define NUM_ROW       R13
#define WEIGHT_ROW    R14
#define WEIGHT_PTR    R15
#define WEIGHT_STRIDE R16
#define WEIGHTED      R17 // all ones if there are weights, else 0
#define MEASURE       R19

#define BETA          24
#define BETA_LESS_ONE 25

#define OPEN_OUTPUT OPEN(NUM_ROW, terms_NumStride, NUM_PTR); MOVD WEIGHT_ROW, WEIGHT_PTR; ADD WEIGHT_STRIDE, WEIGHT_ROW
#define ADVANCE_BETA(n) ADVANCE_RATIO(n); AND $n, WEIGHTED, TEMP; ADD TEMP, WEIGHT_PTR

#define READ_ENTRY(load) \
	load(X_PTR, 0, 12);       \
	load(DEN_PTR, 1, 13);     \
	load(WEIGHT_PTR, 2, 14);  \
	BOTH(FMAX, FLOOR, 1, 1);  \
	BOTH(FCMEQ, 0, 0, 3);     \
	BOTH(FCMEQ, ZEROS, 2, 6); \
	BOTH(BIC_BITS, 6, 3, 3)

#define WRITE(store, x, ptr)         BOTH(FMUL, x, 2, 6); BOTH(AND_BITS, 3, 6, 6); store(6, 18, ptr)
#define WRITE_ENTRY(store, up, down) WRITE(store, up, NUM_PTR); WRITE(store, down, DEN_PTR)
#define ADD_LOSS                     BOTH(FMUL, 2, 6, 6); ADD_TERMS(6)

#define TERMS_2(load, store) READ_ENTRY(load); WRITE_ENTRY(store, 0, 1)

#define TERMS_1(load, store) \
	READ_ENTRY(load);         \
	BOTH(FDIV, 1, 0, 4);      \
	WRITE(store, 4, NUM_PTR); \
	BOTH(AND_BITS, 3, 2, 6);  \
	store(6, 18, DEN_PTR)

#define TERMS_0(load, store) \
	READ_ENTRY(load);       \
	BOTH(FDIV, 1, ONES, 5); \
	BOTH(FMUL, 5, 0, 4);    \
	BOTH(FMUL, 5, 4, 6);    \
	WRITE_ENTRY(store, 6, 5)

#define TERMS_ANY(load, store) \
	READ_ENTRY(load);           \
	POWER(1, BETA_LESS_ONE, 5); \
	BOTH(FDIV, 1, 0, 4);        \
	BOTH(FMUL, 5, 4, 6);        \
	WRITE_ENTRY(store, 6, 5)

// (v - m)², to be divided by β(β-1) at the end.
#define LOSS_2(load, store) \
	TERMS_2(load, store); \
	BOTH(FSUB, 1, 0, 6);  \
	BOTH(FMUL, 6, 6, 6);  \
	ADD_LOSS

// v·ln(q) - m·(q - 1), where q = v/m. Both terms share q's rounding, which cancels.
#define LOSS_1(load, store) \
	TERMS_1(load, store);   \
	LOG(4, 6);              \
	BOTH(FSUB, ONES, 4, 4); \
	BOTH(FMUL, 0, 6, 6);    \
	BOTH(FMLS, 1, 4, 6);    \
	ADD_LOSS

// (q - 1) - ln(q)
#define LOSS_0(load, store) \
	TERMS_0(load, store);   \
	LOG(4, 6);              \
	BOTH(FSUB, ONES, 4, 4); \
	BOTH(FSUB, 6, 4, 6);    \
	ADD_LOSS

// v^β - m^(β-1)·(m + β·(v - m)), to be divided by β(β-1) at the end.
#define LOSS_ANY(load, store) \
	TERMS_ANY(load, store); \
	POWER(0, BETA, 6);      \
	BOTH(FSUB, 1, 0, 0);    \
	BOTH(FMLA, BETA, 0, 1); \
	BOTH(FMLS, 5, 1, 6);    \
	ADD_LOSS

#define DIVIDE_SUM FMOVD terms_Beta(ARGS), F0; FNMSUBD F0, F0, F0, F0; FDIVD F0, F11

// BETA_STAGE takes the call if the flags say equal, unless SKIP jumps on Measure.
#define BETA_STAGE(name, SKIP, BODY, FINISH) \
	STAGE(name);                               \
	BNE  other;                                \
	SKIP MEASURE, other;                       \
	EACH_ROW(BODY, OPEN_OUTPUT, ADVANCE_BETA); \
	FINISH;                                    \
	TERMS_END;                                 \
other:

// BETA_STAGES takes the call if beta equals F0, which holds β.
#define BETA_STAGES(beta, plain, measured, TERMS, LOSS, FINISH) \
	FMOVD beta, F1;                          \
	FCMPD F1, F0;                            \
	BETA_STAGE(plain, CBNZ, TERMS, NOTHING); \
	BETA_STAGE(measured, CBZ, LOSS, FINISH)

	TERMS_BEGIN
	SCALAR(terms_Floor, FLOOR)
	SCALAR(terms_Beta, BETA)
	FSUB(ONES, BETA, BETA_LESS_ONE)
	FMOVD terms_Beta(ARGS), F0
	MOVBU terms_Measure(ARGS), MEASURE
	MOVD  terms_Num(ARGS), NUM_ROW
	MOVD  terms_Weight(ARGS), WEIGHT_ROW
	BYTES(terms_WeightStride, WEIGHT_STRIDE)
	MOVD  $-1, WEIGHTED
	CBNZ  WEIGHT_ROW, choose
	ADD   $constants_one, TABLE, WEIGHT_ROW
	MOVD  ZR, WEIGHT_STRIDE
	MOVD  ZR, WEIGHTED

choose:
	BETA_STAGES($(2.0), betaTerms2, betaLoss2, TERMS_2, LOSS_2, DIVIDE_SUM)
	BETA_STAGES($(1.0), betaTerms1, betaLoss1, TERMS_1, LOSS_1, NOTHING)
	BETA_STAGES(ZR, betaTerms0, betaLoss0, TERMS_0, LOSS_0, NOTHING)
	BETA_STAGES(F0, betaTermsAny, betaLossAny, TERMS_ANY, LOSS_ANY, DIVIDE_SUM)
	RET
