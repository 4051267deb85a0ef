// SparseMul: X[i,:] ∘= Σ Values[e]·Y[Index[e],:], for rows of up to 6 vectors, the
// last of them masked.
//
// Entries go in turn to four sets of sums (two, for wide rows), so that their
// multiply-adds overlap. The loop can end after any entry, which costs a row one
// mispredicted branch and not two. sparse.h has the other registers.
//
//	V0-V11  the sums    V12  the entry's value in every lane    COUNT  its row of Y

#define SET0(WIDTH, F) WIDTH(F, V0, V1, V2, V3, V4, V5)
#define SET1(WIDTH, F) WIDTH(F, V6, V7, V8, V9, V10, V11)
#define SET2(WIDTH, F) WIDTH(F, V3, V4, V5, _, _, _)
#define SET3(WIDTH, F) WIDTH(F, V9, V10, V11, _, _, _)

#define CLEAR_SUM(fma, load, store, at, c) ZERO(c)
#define GATHER(fma, load, store, at, c)    fma(at(Y_BASE)(COUNT*1), V12, c)
#define DELIVER(fma, load, store, at, c)   COMBINE(load, store, c, at(X_ROW))

// TAKE adds one entry to a set, and compares ENTRY with ROW_END.
#define TAKE(SET, SPAN) \
	FIND(0, COUNT);                      \
	BROADCAST (VALUES)(ENTRY*SIZE), V12; \
	SET(SPAN, GATHER);                   \
	INCQ      ENTRY;                     \
	CMPQ      ENTRY, ROW_END

#define ADD_SET1 ADD V6, V0, V0; ADD V7, V1, V1; ADD V8, V2, V2; ADD V9, V3, V3; ADD V10, V4, V4; ADD V11, V5, V5

#define TWO_SETS(SPAN, loop, sum) \
loop:                              \
	READ_AHEAD(VALUES);        \
	TAKE(SET0, SPAN); JEQ sum; \
	TAKE(SET1, SPAN); JNE loop; \
sum:                               \
	ADD_SET1

#define FOUR_SETS(SPAN, loop, sum) \
loop:                               \
	READ_AHEAD(VALUES);         \
	TAKE(SET0, SPAN); JEQ sum;  \
	TAKE(SET1, SPAN); JEQ sum;  \
	TAKE(SET2, SPAN); JEQ sum;  \
	TAKE(SET3, SPAN); JNE loop; \
sum:                                \
	ADD_SET1;                   \
	ADD V3, V0, V0; ADD V4, V1, V1; ADD V5, V2, V2

#define SPARSE_ROWS(SETS, SPAN, row, loop, sum) \
row:                                 \
	SET0(SPAN6, CLEAR_SUM);      \
	SET1(SPAN6, CLEAR_SUM);      \
	OPEN_ROW(sum);               \
	SETS(SPAN, loop, sum);       \
	LOAD_MODE(sparse_Mode, R13); \
	SET0(SPAN, DELIVER);         \
	CLOSE_ROW(row)

	MOVQ sparse_Width(ARGS), R13
	SPLIT_TAIL(R13)
	SPARSE_BEGIN
	PICK_SPAN(R13)

	SPARSE_ROWS(FOUR_SETS, SPAN1, w1, w1loop, w1sum)
	SPARSE_ROWS(FOUR_SETS, SPAN2, w2, w2loop, w2sum)
	SPARSE_ROWS(FOUR_SETS, SPAN3, w3, w3loop, w3sum)
	SPARSE_ROWS(TWO_SETS, SPAN4, w4, w4loop, w4sum)
	SPARSE_ROWS(TWO_SETS, SPAN5, w5, w5loop, w5sum)
	SPARSE_ROWS(TWO_SETS, SPAN6, w6, w6loop, w6sum)

failed:
	FAIL
