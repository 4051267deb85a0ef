// What LogDot and BetaTerms share: the walk over rows, and a float64 sum to which
// each vector of terms is added as soon as it is formed. The pointers are those of
// vector.h, with X_PTR in V.
//
//	V11 and its twin  the sum

#define V_ROW     R10
#define DEN_ROW   R11
#define TERM_ROWS R12 // rows still to do

#define TERMS_BEGIN \
	MOVD terms_V(ARGS), V_ROW;        \
	MOVD terms_Den(ARGS), DEN_ROW;    \
	MOVD terms_Rows(ARGS), TERM_ROWS; \
	BYTES(terms_Cols, LEFT);          \
	MATH_BEGIN;                       \
	MOVI_ZERO(11);                    \
	MOVI_ZERO(TWIN(11))

// OPEN points ptr at a row, and moves the row on by a stride in ARGS.
#define OPEN(row, stride, ptr) MOVD row, ptr; MOVD stride(ARGS), TEMP; ADD TEMP<<LOG_SIZE, row

// EACH_ROW runs BODY on every vector, after OPEN_MORE for each row. It leaves the
// sum in F11.
#define EACH_ROW(BODY, OPEN_MORE, ADVANCE) \
row:                                             \
	OPEN(V_ROW, terms_VStride, X_PTR);       \
	OPEN(DEN_ROW, terms_DenStride, DEN_PTR); \
	OPEN_MORE;                               \
	EACH_VECTOR(BODY, ADVANCE);              \
	SUBS $1, TERM_ROWS;                      \
	BNE  row;                                \
	FADD64(TWIN(11), 11, 11);                \
	FADDP64(11, 11, 11)

// ADD_TERMS adds x to the sum where V3 is set.
#define ADD_TERMS(x) BOTH(AND_BITS, 3, x, x); BOTH(ADD_WIDE, x, 7, 11)

#define TERMS_END FMOVD F11, terms_Sum(ARGS); RET

// LogDot: Σ v·ln(q) where v > 0.
#define LOG_TERM(load, store) \
	load(X_PTR, 0, 12);       \
	load(DEN_PTR, 1, 13);     \
	LOG(1, 6);                \
	BOTH(FMUL, 0, 6, 6);      \
	BOTH(FCMGT, ZEROS, 0, 3); \
	ADD_TERMS(6)

#define NOTHING
#define ADVANCE_LOG(n) ADVANCE_X(n); ADD $n, DEN_PTR
#define LOG_DOT TERMS_BEGIN; EACH_ROW(LOG_TERM, NOTHING, ADVANCE_LOG); TERMS_END
