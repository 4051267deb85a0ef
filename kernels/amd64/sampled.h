// SampledMul: Values[e] = X[i,:]·Y[Index[e],:].
//
// Entries go four at a time, to share one horizontal sum. A row's last quad may
// run into the next rows, which then overwrite it; only the last three entries
// of all go one by one. sparse.h has the other registers.
//
//	V0-V3  the four sums    V4  a vector of X    V5  the tail of X's row

#define Y_ROW0 R13
#define Y_ROW1 R14
#define Y_ROW2 R15
#define Y_ROW3 CX
#define ALONG  R10 // byte offset in the rows: Y_BASE is read from ARGS instead

// The frame holds the parked mask, then the bytes of whole vectors in a row, then
// the last entry at which a quad can start.
#define ROW_WHOLE 32(SP)
#define LAST_QUAD 40(SP)

#define FOUR_ROWS(F) F(0, Y_ROW0, V0); F(1, Y_ROW1, V1); F(2, Y_ROW2, V2); F(3, Y_ROW3, V3)
#define ONE_ROW(F)   F(0, Y_ROW0, V0)

#define START_DOT(n, y, sum) \
	FIND(n, y);                          \
	ADDQ sparse_Y(ARGS), y;              \
	LOAD_PARKED_TAIL((y)(ALONG*1), sum); \
	MUL  V5, sum, sum
#define EXTEND_DOT(n, y, sum) FMA (y)(ALONG*1), V4, sum

// SAMPLE_DOTS leaves the dot products in Q15. It runs from the tail backwards.
#define SAMPLE_DOTS(ROWS, loop, done) \
	MOVQ  ROW_WHOLE, ALONG;     \
	ROWS(START_DOT);            \
	TESTQ ALONG, ALONG;         \
	JEQ   done;                 \
loop:                               \
	SUBQ  $VBYTES, ALONG;       \
	MOVU  (X_ROW)(ALONG*1), V4; \
	ROWS(EXTEND_DOT);           \
	JNE   loop;                 \
done:                               \
	SUM_FOUR(V0, V1, V2, V3)

	MOVQ sparse_Width(ARGS), Y_ROW0
	SPLIT_TAIL(Y_ROW0)
	PARK_TAIL
	MOVQ Y_ROW0, ROW_WHOLE
	LENGTH(sparse_Index, COUNT)
	SUBQ $4, COUNT
	MOVQ COUNT, LAST_QUAD
	SPARSE_BEGIN

row:
	OPEN_ROW(next)
	MOVQ ROW_WHOLE, ALONG
	LOAD_PARKED_TAIL((X_ROW)(ALONG*1), V5)

quad:
	CMPQ ENTRY, LAST_QUAD
	JGT  single
	MOVQ sparse_Soon(ARGS), COUNT
	READ_AHEAD(COUNT)
	SAMPLE_DOTS(FOUR_ROWS, quadLoop, quadDone)
	MOVU Q15, (VALUES)(ENTRY*SIZE)
	ADDQ $4, ENTRY
	CMPQ ENTRY, ROW_END
	JLT  quad

next:
	MOVQ ROW_END, ENTRY
	CLOSE_ROW(row)

single:
	SAMPLE_DOTS(ONE_ROW, singleLoop, singleDone)
	MOV1 X15, (VALUES)(ENTRY*SIZE)
	INCQ ENTRY
	CMPQ ENTRY, ROW_END
	JLT  single
	JMP  next

failed:
	FAIL
