// Mul: C ∘= A·B, or C = V/max(A·B, Floor), for a strip of up to 6 rows. Each panel
// is one tile of tile.h, kept in registers for all K steps.
//
//	V31  the sign, or Floor

#define QUOTIENT_PTR    R21 // the panel of V
#define QUOTIENT_STRIDE R22

#define STORE_ROW(WIDTH, i, row, a, c0, c1, c2, c3)  WIDTH(STORE, a, c0, c1, c2, c3); NEXT_C_ROW(i)
#define UPDATE_ROW(WIDTH, i, row, a, c0, c1, c2, c3) WIDTH(UPDATE, a, c0, c1, c2, c3); NEXT_C_ROW(i)

#define QUOTIENT(move, at, b, a, c) \
	move at(QUOTIENT_PTR), F(b); \
	FMAX(31, c, c);              \
	FDIV(c, b, b);               \
	move F(b), at(C_PTR)
#define QUOTIENT_ROW(WIDTH, i, row, a, c0, c1, c2, c3) \
	WIDTH(QUOTIENT, a, c0, c1, c2, c3); \
	NEXT_C_ROW(i);                      \
	ADD QUOTIENT_STRIDE, QUOTIENT_PTR

#define MUL_TILE(WIDTH, bytes) \
	MOVD product_B(ARGS), B_PTR;        \
	MOVD product_C(ARGS), C_PTR;        \
	MOVD product_K(ARGS), COUNT;        \
	ADD  AT, B_PTR;                     \
	ADD  AT, C_PTR;                     \
	MOVD ZR, A_AT;                      \
	CLEAR_TILE(WIDTH);                  \
	STEPS(ROWS6, WIDTH, height6);       \
	STEPS(ROWS5, WIDTH, height5);       \
	STEPS(ROWS4, WIDTH, height4);       \
	STEPS(ROWS3, WIDTH, height3);       \
	STEPS(ROWS2, WIDTH, height2);       \
	STEPS(ROW0, WIDTH, height1);        \
finish:                                     \
	CMP  $const_modeStore, MODE;        \
	BEQ  store;                         \
	CMP  $const_modeDivide, MODE;       \
	BEQ  divide;                        \
	ROWS6(UPDATE_ROW, WIDTH);           \
store:                                      \
	ROWS6(STORE_ROW, WIDTH);            \
divide:                                     \
	MOVD product_V(ARGS), QUOTIENT_PTR; \
	ADD  AT, QUOTIENT_PTR;              \
	ROWS6(QUOTIENT_ROW, WIDTH)

	BYTES(product_AStride, A_STRIDE)
	BYTES(product_AStep, A_STEP)
	BYTES(product_BStride, B_STRIDE)
	BYTES(product_CStride, C_STRIDE)
	BYTES(product_VStride, QUOTIENT_STRIDE)
	BYTES(product_N, LEFT)
	MOVD product_M(ARGS), HEIGHT
	MOVD product_A(ARGS), A_ROW0
	FIND_A_ROWS
	LOAD_MODE(product_Mode)
	CMP  $const_modeDivide, MODE
	BNE  cover
	SCALAR(product_Floor, 31)

cover:
	MOVD ZR, AT
	COVER_ROW(MUL_TILE, mulPanel64, mulPanel48, mulPanel32, mulPanel16, mulPanel8, mulPanel4)
