// SampledMul: Values[e] = X[i,:]·Y[Index[e],:], or V[e] divided by that.
//
// Entries go four at a time, to share one horizontal sum. A row's last quad may
// run into the next rows, which then overwrite it; only the last three entries
// of all go one by one. A row of X of up to 6 vectors stays in registers. Wider
// ones and single entries take a loop, which sums in the same order. sparse.h has
// the other registers.
//
//	V0-V3  the four sums    V4-V9  the row of X    V12  the sum in progress    V13  Floor

#define Y_ROW0 R13
#define Y_ROW1 R14 // in place of Y_ROWS
#define Y_ROW2 R15
#define Y_ROW3 CX
#define ALONG  R10 // byte offset in the rows: the loop reads Y_BASE from ARGS instead

// The frame holds the parked mask, then the bytes of whole vectors in a row, then
// the last entry at which a quad can start.
#define ROW_WHOLE 32(SP)
#define LAST_QUAD 40(SP)

#define BEGIN_QUAD \
	CMPQ ENTRY, LAST_QUAD;      \
	JGT  single;                \
	MOVQ sparse_V(ARGS), COUNT; \
	READ_AHEAD(COUNT)

// WRITE_DOTS stores the n dot products in sums, or their quotients, and loops to
// the end of the row.
#define WRITE_DOTS(n, move, max, div, sums, floor, spare, write, loop) \
	CMPQ sparse_Mode(ARGS), $const_modeDivide; \
	JNE  write;                                \
	MOVQ sparse_V(ARGS), COUNT;                \
	move (COUNT)(ENTRY*SIZE), spare;           \
	max  sums, floor, sums;                    \
	div  sums, spare, sums;                    \
write:                                             \
	move sums, (VALUES)(ENTRY*SIZE);           \
	ADDQ $n, ENTRY;                            \
	CMPQ ENTRY, ROW_END;                       \
	JLT  loop
#define END_QUAD(write, loop) SUM_FOUR(V0, V1, V2, V3); WRITE_DOTS(4, MOVU, MAX, DIV, Q15, Q13, Q14, write, loop)

#define ROW_OF_X(SPAN, F)               SPAN(F, V4, V5, V6, V7, V8, V9)
#define HOLD_X(fma, load, store, at, x) load(at(X_ROW), x)
#define TIMES_X(fma, load, store, at, x) fma(at(Y_BASE)(COUNT*1), x, V12)
#define HELD_DOT(SPAN, n, sum)          FIND(n, Y_ROWS, COUNT); ZERO(V12); ROW_OF_X(SPAN, TIMES_X); MOVU V12, sum

#define HELD_ROWS(SPAN, unpark, row, quad, write, next) \
row:                                                  \
	OPEN_ROW(next);                               \
	unpark;                                       \
	ROW_OF_X(SPAN, HOLD_X);                       \
quad:                                                 \
	BEGIN_QUAD;                                   \
	unpark;                                       \
	HELD_DOT(SPAN, 0, V0); HELD_DOT(SPAN, 1, V1); \
	HELD_DOT(SPAN, 2, V2); HELD_DOT(SPAN, 3, V3); \
	END_QUAD(write, quad);                        \
next:                                                 \
	MOVQ ROW_END, ENTRY;                          \
	CLOSE_ROW(row)

#define FOUR_ROWS(F) F(0, Y_ROW0, V0); F(1, Y_ROW1, V1); F(2, Y_ROW2, V2); F(3, Y_ROW3, V3)
#define ONE_ROW(F)   F(0, Y_ROW0, V0)

#define START_DOT(n, y, sum)  FIND(n, sparse_Cols(ARGS), y); ADDQ sparse_Y(ARGS), y; ZERO(sum)
#define EXTEND_DOT(n, y, sum) FMA (y)(ALONG*1), V4, sum
#define END_DOT(n, y, sum)    FMA_TAIL((y)(ALONG*1), V4, sum)

#define LOOPED_DOTS(ROWS, loop, test) \
	ROWS(START_DOT);                 \
	XORL ALONG, ALONG;               \
	JMP  test;                       \
loop:                                    \
	MOVU (X_ROW)(ALONG*1), V4;       \
	ROWS(EXTEND_DOT);                \
	ADDQ $VBYTES, ALONG;             \
test:                                    \
	CMPQ ALONG, ROW_WHOLE;           \
	JLT  loop;                       \
	UNPARK_TAIL;                     \
	LOAD_TAIL((X_ROW)(ALONG*1), V4); \
	ROWS(END_DOT)

	MOVQ sparse_Width(ARGS), R13
	SPLIT_TAIL(R13)
	PARK_TAIL
	MOVQ R13, ROW_WHOLE
	LENGTH(sparse_Index, COUNT)
	SUBQ $4, COUNT
	MOVQ COUNT, LAST_QUAD
	SCALAR(sparse_Floor(ARGS), V13)
	SPARSE_BEGIN
	PICK_SPAN(R13)

row:
	OPEN_ROW(next)

quad:
	BEGIN_QUAD
	LOOPED_DOTS(FOUR_ROWS, quadLoop, quadTest)
	END_QUAD(quadWrite, quad)

next:
	MOVQ ROW_END, ENTRY
	CLOSE_ROW(row)

single:
	LOOPED_DOTS(ONE_ROW, singleLoop, singleTest)
	SUM_FOUR(V0, V1, V2, V3)
	WRITE_DOTS(1, MOV1, MAX1, DIV1, X15, X13, X14, singleWrite, single)
	JMP next

	HELD_ROWS(FULL1, NOTHING, f1, f1quad, f1write, f1next)
	HELD_ROWS(FULL2, NOTHING, f2, f2quad, f2write, f2next)
	HELD_ROWS(FULL3, NOTHING, f3, f3quad, f3write, f3next)
	HELD_ROWS(FULL4, NOTHING, f4, f4quad, f4write, f4next)
	HELD_ROWS(FULL5, NOTHING, f5, f5quad, f5write, f5next)
	HELD_ROWS(FULL6, NOTHING, f6, f6quad, f6write, f6next)

	HELD_ROWS(SPAN1, UNPARK_TAIL, w1, w1quad, w1write, w1next)
	HELD_ROWS(SPAN2, UNPARK_TAIL, w2, w2quad, w2write, w2next)
	HELD_ROWS(SPAN3, UNPARK_TAIL, w3, w3quad, w3write, w3next)
	HELD_ROWS(SPAN4, UNPARK_TAIL, w4, w4quad, w4write, w4next)
	HELD_ROWS(SPAN5, UNPARK_TAIL, w5, w5quad, w5write, w5next)
	HELD_ROWS(SPAN6, UNPARK_TAIL, w6, w6quad, w6write, w6next)

failed:
	FAIL
