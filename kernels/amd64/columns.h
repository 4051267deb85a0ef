// DotColumns: C[j] ∘= Σ A[k,j]·B[k,j], for a row of N elements.
//
// The row is covered by panels as in mul.h, each a tile of one row whose sums
// stay in registers for all K steps. tile.h has the other registers.

#define SUM_PTR R14 // the panel of C

#define START_SUM(load, store, at, b, c)   ZERO(c)
#define ADD_PRODUCT(load, store, at, b, c) load(at(A_PTR), V14); load(at(B_PTR), b); FMA b, V14, c
#define FINISH_SUM(load, store, at, b, c)  COMBINE(load, store, c, at(SUM_PTR))

#define COLUMN_TILE(WIDTH, start, loop) \
start:                                    \
	WIDTH(START_SUM, V0, V1, V2, V3);   \
loop:                                     \
	WIDTH(ADD_PRODUCT, V0, V1, V2, V3); \
	ADDQ A_STRIDE, A_PTR;               \
	ADDQ B_STRIDE, B_PTR;               \
	DECQ COUNT;                         \
	JNE  loop;                          \
	LOAD_MODE(product_Mode, A_PTR);     \
	WIDTH(FINISH_SUM, V0, V1, V2, V3);  \
	JMP  next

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
	PICK_WIDTH(w, r1, r2, r3, r4)

	COLUMN_TILE(PANEL, w, wloop)
	COLUMN_TILE(RAGGED1, r1, r1loop)
	COLUMN_TILE(RAGGED2, r2, r2loop)
	AVX512_ONLY(COLUMN_TILE(RAGGED3, r3, r3loop))
	AVX512_ONLY(COLUMN_TILE(RAGGED4, r4, r4loop))

next:
	ADDQ $(PANEL_VECTORS*VBYTES), AT
	SUBQ $PANEL_COLS, LEFT
	JGT  panel
	RETURN
