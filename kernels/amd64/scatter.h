// SparseMulAT: Y[Index[e],:] ∘= Values[e]·X[i,:], for rows of up to 6 vectors.
//
// sparse.h has the other registers.
//
//	V0-V5  the row of X, with the mode's sign    V12  the entry's value    COUNT  its row of Y

#define HELD_ROW(SPAN, F)                      SPAN(F, V0, V1, V2, V3, V4, V5)
#define HOLD_SIGNED(fma, load, store, at, x)   load(at(X_ROW), x); MUL V13, x, x
#define SCATTER(fma, load, store, at, x)       load(at(Y_BASE)(COUNT*1), V14); FMA V12, x, V14; store(V14, at(Y_BASE)(COUNT*1))

// FETCH_AHEAD prefetches the row of a later entry, if there is one. Its index is not
// checked yet, which is safe, as a prefetch cannot fault.
#define FETCH(fma, load, store, at, x) PREFETCHT0 at(Y_BASE)(COUNT*1)
#define FETCH_AHEAD(SPAN) \
	LEAQ    24(ENTRY), COUNT;              \
	CMPQ    COUNT, (sparse_Index+8)(ARGS); \
	CMOVQGE ENTRY, COUNT;                  \
	MOVL    (INDEX)(COUNT*4), COUNT;       \
	IMULQ   Y_STRIDE, COUNT;               \
	HELD_ROW(SPAN, FETCH)

#define SCATTER_ROWS(SPAN, row, loop, next) \
row:                                         \
	OPEN_ROW(next);                      \
	HELD_ROW(SPAN, HOLD_SIGNED);         \
loop:                                        \
	READ_AHEAD(VALUES);                  \
	FETCH_AHEAD(SPAN);                   \
	FIND(0, Y_ROWS, COUNT);              \
	BROADCAST (VALUES)(ENTRY*SIZE), V12; \
	HELD_ROW(SPAN, SCATTER);             \
	INCQ      ENTRY;                     \
	CMPQ      ENTRY, ROW_END;            \
	JNE       loop;                      \
next:                                        \
	CLOSE_ROW(row)

	LOAD_MODE(sparse_Mode, R13)
	MOVQ sparse_Width(ARGS), R13
	SPLIT_TAIL(R13)
	SPARSE_BEGIN
	PICK_SPAN(R13)

	SCATTER_ROWS(FULL1, f1, f1loop, f1next)
	SCATTER_ROWS(FULL2, f2, f2loop, f2next)
	SCATTER_ROWS(FULL3, f3, f3loop, f3next)
	SCATTER_ROWS(FULL4, f4, f4loop, f4next)
	SCATTER_ROWS(FULL5, f5, f5loop, f5next)
	SCATTER_ROWS(FULL6, f6, f6loop, f6next)

	SCATTER_ROWS(SPAN1, w1, w1loop, w1next)
	SCATTER_ROWS(SPAN2, w2, w2loop, w2next)
	SCATTER_ROWS(SPAN3, w3, w3loop, w3next)
	SCATTER_ROWS(SPAN4, w4, w4loop, w4next)
	SCATTER_ROWS(SPAN5, w5, w5loop, w5next)
	SCATTER_ROWS(SPAN6, w6, w6loop, w6next)

failed:
	FAIL
