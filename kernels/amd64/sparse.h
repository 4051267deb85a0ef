// What the sparse kernels share: the walk over rows, and the checks. Each kernel
// ends with "failed: FAIL".

#define ENTRY     BX  // e
#define ROW_END   DX  // the first entry of the next row
#define OFFSETS   SI  // &Ptr[i+1]
#define INDEX     R8
#define VALUES    R9
#define X_ROW     DI
#define Y_BASE    R10
#define Y_STRIDE  R11
#define ROWS_LEFT R12
#define Y_ROWS    R14 // Cols

#define SPARSE_BEGIN \
	MOVQ sparse_Ptr(ARGS), OFFSETS;   \
	LENGTH(sparse_Ptr, ROWS_LEFT);    \
	DECQ ROWS_LEFT;                   \
	MOVQ sparse_Index(ARGS), INDEX;   \
	MOVQ sparse_Values(ARGS), VALUES; \
	MOVQ sparse_X(ARGS), X_ROW;       \
	MOVQ sparse_Y(ARGS), Y_BASE;      \
	BYTES(sparse_YStride, Y_STRIDE);  \
	MOVQ sparse_Cols(ARGS), Y_ROWS;   \
	XORL ENTRY, ENTRY

// OPEN_ROW reads and checks ROW_END, and jumps if the row is empty.
#define OPEN_ROW(empty) \
	ADDQ $8, OFFSETS;                     \
	MOVQ (OFFSETS), ROW_END;              \
	MOVQ sparse_Ptr(ARGS), COUNT;         \
	SUBQ (COUNT), ROW_END;                \
	CMPQ ROW_END, (sparse_Index+8)(ARGS); \
	JHI  failed;                          \
	CMPQ ROW_END, ENTRY;                  \
	JLT  failed;                          \
	JEQ  empty

// CLOSE_ROW goes on to the next row, or returns.
#define CLOSE_ROW(row) \
	MOVQ sparse_XStride(ARGS), COUNT; \
	LEAQ (X_ROW)(COUNT*SIZE), X_ROW;  \
	DECQ ROWS_LEFT;                   \
	JNE  row;                         \
	RETURN

// FIND checks the index of entry ENTRY+n against cols, and sets r to the offset of its
// row of Y.
#define FIND(n, cols, r) \
	MOVL  (4*n)(INDEX)(ENTRY*4), r; \
	CMPQ  r, cols;                  \
	JCC   failed;                   \
	IMULQ Y_STRIDE, r

// FULLn applies F(fma, load, store, byte offset, register) to n vectors. In SPANn the
// last is masked, which on AVX2 costs a gather about a sixth of its speed.
#define INNER(F, n, c) F(FMA_WHOLE, LOAD, STORE, (n*VBYTES), c)
#define LAST(F, n, c)  F(FMA_TAIL, LOAD_TAIL, STORE_TAIL, (n*VBYTES), c)
#define FULL1(F, a, b, c, d, e, f) INNER(F, 0, a)
#define FULL2(F, a, b, c, d, e, f) FULL1(F, a, b, c, d, e, f); INNER(F, 1, b)
#define FULL3(F, a, b, c, d, e, f) FULL2(F, a, b, c, d, e, f); INNER(F, 2, c)
#define FULL4(F, a, b, c, d, e, f) FULL3(F, a, b, c, d, e, f); INNER(F, 3, d)
#define FULL5(F, a, b, c, d, e, f) FULL4(F, a, b, c, d, e, f); INNER(F, 4, e)
#define FULL6(F, a, b, c, d, e, f) FULL5(F, a, b, c, d, e, f); INNER(F, 5, f)
#define SPAN1(F, a, b, c, d, e, f) LAST(F, 0, a)
#define SPAN2(F, a, b, c, d, e, f) FULL1(F, a, b, c, d, e, f); LAST(F, 1, b)
#define SPAN3(F, a, b, c, d, e, f) FULL2(F, a, b, c, d, e, f); LAST(F, 2, c)
#define SPAN4(F, a, b, c, d, e, f) FULL3(F, a, b, c, d, e, f); LAST(F, 3, d)
#define SPAN5(F, a, b, c, d, e, f) FULL4(F, a, b, c, d, e, f); LAST(F, 4, e)
#define SPAN6(F, a, b, c, d, e, f) FULL5(F, a, b, c, d, e, f); LAST(F, 5, f)

#define FMA_WHOLE(mem, b, c) FMA mem, b, c

// PICK_SPAN jumps to fn for a row of n full vectors up to 6, and to wn if the last is
// not full, given what SPLIT_TAIL left.
#define PICK_OF_SIX(whole, n1, n2, n3, n4, n5, n6) \
	CMPQ whole, $(1*VBYTES); JLT n1; JEQ n2; \
	CMPQ whole, $(3*VBYTES); JLT n3; JEQ n4; \
	CMPQ whole, $(5*VBYTES); JLT n5; JEQ n6
#define PICK_SPAN(whole) \
	TESTB $(LANES-1), sparse_Width(ARGS);       \
	JNE   ragged;                               \
	PICK_OF_SIX(whole, f1, f2, f3, f4, f5, f6); \
ragged:                                             \
	PICK_OF_SIX(whole, w1, w2, w3, w4, w5, w6)

// READ_AHEAD prefetches the indices, and an array with an element for each entry. The
// CPU does not do so far enough ahead while the gathers keep missing L1.
#define READ_AHEAD(array) PREFETCHT0 (256*4)(INDEX)(ENTRY*4); PREFETCHT0 (256*SIZE)(array)(ENTRY*SIZE)

#define FAIL MOVB $1, sparse_Failed(ARGS); RETURN
