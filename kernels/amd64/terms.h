// What LogDot and BetaTerms share: the walk over rows, and a float64 sum to which
// each vector of terms is added as soon as it is formed.
//
//	V12  the sum

#define V_ROW      SI
#define DEN_ROW    DI
#define NUM_ROW    R9
#define WEIGHT_ROW R10
#define TERM_ROWS  R11 // rows still to do
#define TERM_WHOLE DX

#define TERMS_BEGIN \
	MOVQ terms_V(ARGS), V_ROW;        \
	MOVQ terms_Den(ARGS), DEN_ROW;    \
	MOVQ terms_Num(ARGS), NUM_ROW;    \
	MOVQ terms_Rows(ARGS), TERM_ROWS; \
	MOVQ terms_Cols(ARGS), TERM_WHOLE; \
	LOAD_CONSTANTS;                   \
	SPLIT_TAIL(TERM_WHOLE);           \
	ZERO(V12)

#define NEXT_ROW(stride, row) MOVQ stride, COUNT; LEAQ (row)(COUNT*SIZE), row

// EACH_ROW runs BODY on every vector, and NEXT between rows. It leaves the sum in X12.
#define EACH_ROW(BODY, NEXT, row, loop, tail) \
row:                                               \
	EACH_VECTOR(BODY, TERM_WHOLE, loop, tail); \
	NEXT_ROW(terms_VStride(ARGS), V_ROW);      \
	NEXT_ROW(terms_DenStride(ARGS), DEN_ROW);  \
	NEXT;                                      \
	DECQ TERM_ROWS;                            \
	JNE  row;                                  \
	TOTAL(VADDPD, X12, Y12, Z12)

#define TERMS_END VMOVSD X12, terms_Sum(ARGS); RETURN

// LogDot: Σ v·ln(q) where v > 0.
#define LOG_TERM(load, store) \
	load((V_ROW)(AT*1), V0);                            \
	load((DEN_ROW)(AT*1), V1);                          \
	LOG(V1, V5);                                        \
	MUL     V0, V5, V5;                                 \
	COMPARE $GREATER, constants_zero(TABLE), V0, MASK0; \
	KEEP(MASK0, V5);                                    \
	ADD_WIDE(V12)

#define NOTHING
#define LOG_DOT TERMS_BEGIN; EACH_ROW(LOG_TERM, NOTHING, row, loop, tail); TERMS_END
