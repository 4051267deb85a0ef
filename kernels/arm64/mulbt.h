// MulBT: C ∘= A·B', for a strip of up to 6 rows. Rows of B go four at a time, and
// the last few one by one. dot.h and tile.h have the registers.

#define STORE_DOTS(TOTAL, i, row, a, c0, c1, c2, c3)  TOTAL(STORE, c0, c1, c2, c3); NEXT_C_ROW(i)
#define UPDATE_DOTS(TOTAL, i, row, a, c0, c1, c2, c3) TOTAL(UPDATE, c0, c1, c2, c3); NEXT_C_ROW(i)

#define NEXT_B_ROW(j, row, b, a, c) MOVD B_PTR, row; ADD B_STRIDE, B_PTR

#define DOTS_OF_HEIGHT(ROWS, WIDTH, start, loop, eight, four, done) \
start: DOTS(ROWS, WIDTH, loop, eight, four, done); JMP finish

#define DOT_TILE(WIDTH, TOTAL) \
	MOVD product_A(ARGS), A_ROW0;                                       \
	MOVD product_C(ARGS), C_PTR;                                        \
	ADD  AT, C_PTR;                                                     \
	FIND_A_ROWS;                                                        \
	WIDTH(NEXT_B_ROW, 0, 0, 0, 0, 0);                                   \
	CLEAR_TILE(WIDTH);                                                  \
	DOTS_OF_HEIGHT(ROWS6, WIDTH, height6, loop6, eight6, four6, done6); \
	DOTS_OF_HEIGHT(ROWS5, WIDTH, height5, loop5, eight5, four5, done5); \
	DOTS_OF_HEIGHT(ROWS4, WIDTH, height4, loop4, eight4, four4, done4); \
	DOTS_OF_HEIGHT(ROWS3, WIDTH, height3, loop3, eight3, four3, done3); \
	DOTS_OF_HEIGHT(ROWS2, WIDTH, height2, loop2, eight2, four2, done2); \
	DOTS_OF_HEIGHT(ROW0, WIDTH, height1, loop1, eight1, four1, done1);  \
finish:                                                                     \
	CMP  $const_modeStore, MODE;                                        \
	BEQ  store;                                                         \
	ROWS6(UPDATE_DOTS, TOTAL);                                          \
store:                                                                      \
	ROWS6(STORE_DOTS, TOTAL)

#define FOUR_COLUMNS(WIDTH, bytes) DOT_TILE(WIDTH, TOTAL_FOUR)
#define ONE_COLUMN(WIDTH, bytes)   DOT_TILE(WIDTH, TOTAL_ONE)

	BYTES(product_AStride, A_STRIDE)
	BYTES(product_BStride, B_STRIDE)
	BYTES(product_CStride, C_STRIDE)
	BYTES(product_K, DEPTH)
	BYTES(product_N, LEFT)
	MOVD product_M(ARGS), HEIGHT
	MOVD product_B(ARGS), B_PTR
	MOVD ZR, AT
	LOAD_MODE(product_Mode)
	PANELS(mulBTFour, FOUR_COLUMNS, FOUR_DOTS, (4*SIZE))
	PANELS(mulBTOne, ONE_COLUMN, ONE_DOT, SIZE)
	RET
