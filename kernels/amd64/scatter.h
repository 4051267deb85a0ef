// SparseMulAT: Y[Index[e],:] ∘= Values[e]·X[i,:], for rows of up to 6 vectors.
//
// Rows of whole vectors have loops of their own, as masked stores are slow on
// some CPUs. sparse.h has the other registers.
//
//	V0-V5  the row of X, with the mode's sign    V12  the entry's value    COUNT  its row of Y

#define HELD_ROW(SPAN, F)                      SPAN(F, V0, V1, V2, V3, V4, V5)
#define HOLD_SIGNED(fma, load, store, at, x)   load(at(X_ROW), x); MUL V13, x, x
#define SCATTER(fma, load, store, at, x)       load(at(Y_BASE)(COUNT*1), V14); FMA V12, x, V14; store(V14, at(Y_BASE)(COUNT*1))
#define SCATTER_WHOLE(fma, load, store, at, x) SCATTER(fma, LOAD, STORE, at, x)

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

#define SCATTER_ENTRIES(SPAN, F, loop, next) \
loop:                                        \
	READ_AHEAD(VALUES);                  \
	FETCH_AHEAD(SPAN);                   \
	FIND(0, COUNT);                      \
	BROADCAST (VALUES)(ENTRY*SIZE), V12; \
	HELD_ROW(SPAN, F);                   \
	INCQ      ENTRY;                     \
	CMPQ      ENTRY, ROW_END;            \
	JNE       loop;                      \
	JMP       next

#define SCATTER_ROWS(SPAN, row, ragged, whole, next) \
row:                                                       \
	OPEN_ROW(next);                                    \
	HELD_ROW(SPAN, HOLD_SIGNED);                       \
	TESTQ $(LANES-1), sparse_Width(ARGS);              \
	JEQ   whole;                                       \
	SCATTER_ENTRIES(SPAN, SCATTER, ragged, next);      \
	SCATTER_ENTRIES(SPAN, SCATTER_WHOLE, whole, next); \
next:                                                      \
	CLOSE_ROW(row)

	LOAD_MODE(sparse_Mode, R13)
	MOVQ sparse_Width(ARGS), R13
	SPLIT_TAIL(R13)
	SPARSE_BEGIN
	PICK_SPAN(R13)

	SCATTER_ROWS(SPAN1, w1, w1ragged, w1whole, w1next)
	SCATTER_ROWS(SPAN2, w2, w2ragged, w2whole, w2next)
	SCATTER_ROWS(SPAN3, w3, w3ragged, w3whole, w3next)
	SCATTER_ROWS(SPAN4, w4, w4ragged, w4whole, w4next)
	SCATTER_ROWS(SPAN5, w5, w5ragged, w5whole, w5next)
	SCATTER_ROWS(SPAN6, w6, w6ragged, w6whole, w6next)

failed:
	FAIL
