// What LogDot and BetaTerms share: the walk over rows, and a float64 sum to which
// each batch adds its terms.

#define V_ROW      SI
#define DEN_ROW    DI
#define NUM_ROW    R9
#define WEIGHT_ROW R10
#define TERM_ROWS  R11 // rows still to do
#define TERM_WHOLE DX
#define TERM_SUM   HELD((SP), V31) // the first 32 bytes of the frame

#define IN(row, at) at(row)(AT*1)

#define TERMS_BEGIN \
	MOVQ terms_V(ARGS), V_ROW;         \
	MOVQ terms_Den(ARGS), DEN_ROW;     \
	MOVQ terms_Num(ARGS), NUM_ROW;     \
	MOVQ terms_Rows(ARGS), TERM_ROWS;  \
	MOVQ terms_Cols(ARGS), TERM_WHOLE; \
	LOAD_CONSTANTS;                    \
	SPLIT_TAIL(TERM_WHOLE);            \
	ZERO(V0);                          \
	MOVU V0, TERM_SUM

// ADD_TERMS adds each a of a batch to the sum.
#define ADD_TERMS(sum) sum; WIDEN_V0; VADDPD TERM_SUM, V0, V0; MOVU V0, TERM_SUM

#define NEXT_ROW(stride, row) MOVQ stride, COUNT; LEAQ (row)(COUNT*SIZE), row

// EACH_ROW runs BODY on every batch, and NEXT between rows. It leaves the sum in X0.
#define EACH_ROW(BODY, NEXT) \
row:                                              \
	EACH_BATCH(BODY, TERM_WHOLE);             \
	NEXT_ROW(terms_VStride(ARGS), V_ROW);     \
	NEXT_ROW(terms_DenStride(ARGS), DEN_ROW); \
	NEXT;                                     \
	DECQ TERM_ROWS;                           \
	JNE  row;                                 \
	MOVU TERM_SUM, V0;                        \
	TOTAL(VADDPD, X0, Y0, Z0)

#define TERMS_END VMOVSD X0, terms_Sum(ARGS); RETURN

// LogDot: Σ v·ln(q) where v > 0.
#define READ_Q(load, store, at, a, b) load(IN(DEN_ROW, at), a)
#define TIMES_V(load, store, at, a, b) \
	load(IN(V_ROW, at), b);                  \
	MUL     b, a, a;                         \
	COMPARE $GREATER, ZEROS(HELD), b, MASK0; \
	KEEP(MASK0, a)
#define LOG_DOT_BATCH(BATCH, sum) BATCH(READ_Q); LOG(BATCH); BATCH(TIMES_V); ADD_TERMS(sum)

#define LOG_DOT TERMS_BEGIN; EACH_ROW(LOG_DOT_BATCH, NOTHING); TERMS_END
