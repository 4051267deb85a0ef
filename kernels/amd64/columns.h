// DotColumns: C[j] ∘= Σ A[k,j]·B[k,j], for a row of N elements.
//
// The row is covered by panels as in mul.h, each a tile of one row whose sums
// stay in registers for all K steps. tile.h has the other registers.

#define SUM_PTR R14 // the panel of C

#define START_SUM(load, store, at, b, c)   ZERO(c)
#define ADD_PRODUCT(load, store, at, b, c) load(at(A_PTR), V14); load(at(B_PTR), b); FMA b, V14, c
#define FINISH_SUM(load, store, at, b, c)  COMBINE(load, store, c, at(SUM_PTR))

#define COLUMN_TILE(WIDTH, FETCH, start, loop) \
start:                                    \
	WIDTH(START_SUM, V0, V1, V2, V3);   \
loop:                                     \
	FETCH;                              \
	WIDTH(ADD_PRODUCT, V0, V1, V2, V3); \
	ADDQ A_STRIDE, A_PTR;               \
	ADDQ B_STRIDE, B_PTR;               \
	DECQ COUNT;                         \
	JNE  loop;                          \
	LOAD_MODE(product_Mode, A_PTR);     \
	WIDTH(FINISH_SUM, V0, V1, V2, V3);  \
	JMP  next

// PICK_WIDTH jumps to the width that suits the columns LEFT.
#define PICK_WIDTH(whole, ragged1, ragged2, ragged3, ragged4) \
	CMPQ LEFT, $PANEL_COLS; JGE whole;            \
	CMPQ LEFT, $LANES;      JLE ragged1;          \
	AVX512_ONLY(CMPQ_LEFT(3*LANES); JGT ragged4); \
	AVX512_ONLY(CMPQ_LEFT(2*LANES); JGT ragged3); \
	JMP  ragged2
#define CMPQ_LEFT(n) CMPQ LEFT, $(n)

// AVX2 too takes four vectors while it can, and asks for the next four of A.
#define FOUR_SUMS(F, c0, c1, c2, c3) WHOLE2(F, c0, c1, c2, c3); F(LOAD, STORE, (2*VBYTES), V12, c2); F(LOAD, STORE, (3*VBYTES), V13, c3)
#define IF_FOUR_LEFT                 CMPQ LEFT, $(4*LANES); JGE four
#define FOUR_AHEAD                   PREFETCHT0 191(A_PTR); PREFETCHT0 255(A_PTR)
#define FOUR_TILE \
four:                          \
	ADDQ $(2*VBYTES), AT;  \
	SUBQ $(2*LANES), LEFT; \
	COLUMN_TILE(FOUR_SUMS, FOUR_AHEAD, wide, wideloop)

	BYTES(product_AStride, A_STRIDE)
	BYTES(product_BStride, B_STRIDE)
	MOVQ product_N(ARGS), LEFT
	SET_LAST_TAIL
	XORL AT, AT

panel:
	MOVQ product_A(ARGS), A_PTR
	MOVQ product_B(ARGS), B_PTR
	MOVQ product_C(ARGS), SUM_PTR
	ADDQ AT, A_PTR
	ADDQ AT, B_PTR
	ADDQ AT, SUM_PTR
	MOVQ product_K(ARGS), COUNT
	AVX2_ONLY(IF_FOUR_LEFT)
	PICK_WIDTH(w, r1, r2, r3, r4)

	AVX2_ONLY(FOUR_TILE)
	COLUMN_TILE(PANEL, NOTHING, w, wloop)
	COLUMN_TILE(RAGGED1, NOTHING, r1, r1loop)
	COLUMN_TILE(RAGGED2, NOTHING, r2, r2loop)
	AVX512_ONLY(COLUMN_TILE(RAGGED3, NOTHING, r3, r3loop))
	AVX512_ONLY(COLUMN_TILE(RAGGED4, NOTHING, r4, r4loop))

next:
	ADDQ $(PANEL_VECTORS*VBYTES), AT
	SUBQ $PANEL_COLS, LEFT
	JGT  panel
	RETURN
