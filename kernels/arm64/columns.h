// DotColumns: C[j] ∘= Σ A[k,j]·B[k,j], for a row of N elements. Each panel is a
// tile of one row; see tile.h.

#define ADD_PRODUCT(move, at, b, a, c) move at(A_ROW0), F(a); move at(B_PTR), F(b); FMLA(a, b, c)

#define COLUMN_TILE(WIDTH, bytes) \
	MOVD product_A(ARGS), A_ROW0;       \
	MOVD product_B(ARGS), B_PTR;        \
	MOVD product_C(ARGS), C_PTR;        \
	MOVD product_K(ARGS), COUNT;        \
	ADD  AT, A_ROW0;                    \
	ADD  AT, B_PTR;                     \
	ADD  AT, C_PTR;                     \
	ROW0(CLEAR_ROW, WIDTH);             \
loop:                                       \
	WIDTH(ADD_PRODUCT, 28, 0, 1, 2, 3); \
	ADD  A_STRIDE, A_ROW0;              \
	ADD  B_STRIDE, B_PTR;               \
	SUBS $1, COUNT;                     \
	BNE  loop;                          \
	FINISH_ROW(WIDTH)

	BYTES(product_AStride, A_STRIDE)
	BYTES(product_BStride, B_STRIDE)
	BYTES(product_N, LEFT)
	LOAD_MODE(product_Mode)
	MOVD ZR, AT
	COVER_ROW(COLUMN_TILE, columnsPanel64, columnsPanel48, columnsPanel32, columnsPanel16, columnsPanel8, columnsPanel4)
