// Mul: C ∘= A·B, or C = V/max(A·B, Floor), for a strip of up to 6 rows.
//
// The strip is covered by panels, the last of which may be ragged. Each is one
// tile, kept in registers for all K steps. tile.h has the register map; to
// finish a tile, the registers that walked A and B hold the strides of C and V.

#define C_PTR    R14
#define V_PTR    R15
#define C_STRIDE A_PTR
#define V_STRIDE B_PTR

#define CLEAR(load, store, at, b, c)           ZERO(c)
#define CLEAR_ROW(WIDTH, i, a, c0, c1, c2, c3) WIDTH(CLEAR, c0, c1, c2, c3)

#define FIND_C MOVQ product_C(ARGS), C_PTR; ADDQ AT, C_PTR; BYTES(product_CStride, C_STRIDE)
#define FIND_V_AND_FLOOR \
	BYTES(product_VStride, V_STRIDE); \
	MOVQ product_V(ARGS), V_PTR;      \
	ADDQ AT, V_PTR;                   \
	SCALAR(product_Floor(ARGS), V12)

#define IF_MODE(mode, label) CMPQ product_Mode(ARGS), $mode; JEQ label
#define ROW_DONE(i)          IF_HEIGHT((i+1), next); ADDQ C_STRIDE, C_PTR

#define PUT(load, store, at, b, c)           store(c, at(C_PTR))
#define PUT_ROW(WIDTH, i, a, c0, c1, c2, c3) WIDTH(PUT, c0, c1, c2, c3); ROW_DONE(i)

#define UPDATE(load, store, at, b, c)           COMBINE(load, store, c, at(C_PTR))
#define UPDATE_ROW(WIDTH, i, a, c0, c1, c2, c3) WIDTH(UPDATE, c0, c1, c2, c3); ROW_DONE(i)

// V12 holds the floor.
#define QUOTIENT(load, store, at, b, c) \
	MAX c, V12, c;        \
	load(at(V_PTR), V14); \
	DIV c, V14, c;        \
	store(c, at(C_PTR))
#define QUOTIENT_ROW(WIDTH, i, a, c0, c1, c2, c3) \
	WIDTH(QUOTIENT, c0, c1, c2, c3); \
	ROW_DONE(i);                     \
	ADDQ V_STRIDE, V_PTR

#define MUL_STEPS(ROWS, WIDTH, loop, finish) STEPS(ROWS, WIDTH, PREFETCHING_LOOP, loop, finish)

#define MUL_TILE(WIDTH, start, h1, h2, h3, h4, h5, h6, finish, put, divide) \
start:                                                  \
	ROW0(CLEAR_ROW, WIDTH); IF_HEIGHT(1, h1);       \
	ROW1(CLEAR_ROW, WIDTH); IF_HEIGHT(2, h2);       \
	ROW2(CLEAR_ROW, WIDTH); IF_HEIGHT(3, h3);       \
	ROW3(CLEAR_ROW, WIDTH); IF_HEIGHT(4, h4);       \
	ROW4(CLEAR_ROW, WIDTH); IF_HEIGHT(5, h5);       \
	ROW5(CLEAR_ROW, WIDTH);                         \
	MUL_STEPS(ROWS6, WIDTH, h6, finish);            \
	MUL_STEPS(ROWS5, WIDTH, h5, finish);            \
	MUL_STEPS(ROWS4, WIDTH, h4, finish);            \
	MUL_STEPS(ROWS3, WIDTH, h3, finish);            \
	MUL_STEPS(ROWS2, WIDTH, h2, finish);            \
	MUL_STEPS(ROWS1, WIDTH, h1, finish);            \
finish:                                                 \
	MOVQ product_M(ARGS), HEIGHT;                   \
	FIND_C;                                         \
	IF_MODE(const_modeStore, put);                  \
	IF_MODE(const_modeDivide, divide);              \
	LOAD_MODE(product_Mode, V_PTR);                 \
	ROWS6(UPDATE_ROW, WIDTH);                       \
put:                                                    \
	ROWS6(PUT_ROW, WIDTH);                          \
divide:                                                 \
	FIND_V_AND_FLOOR;                               \
	ROWS6(QUOTIENT_ROW, WIDTH)

#define FIRST_PANEL XORL AT, AT
#define UNROLLED_PANELS \
	FIRST_PANEL;                  \
	CALL  mulWhole<>(SB);         \
	MOVQ  product_M(ARGS), HEIGHT; \
	TESTQ LEFT, LEFT;             \
	JEQ   next

	BYTES(product_AStride, A_STRIDE)
	BYTES(product_AStep, A_STEP)
	BYTES(product_BStride, B_STRIDE)
	SET_A_STRIDES
	MOVQ product_M(ARGS), HEIGHT
	MOVQ product_N(ARGS), LEFT
	AVX2_ONLY(UNROLLED_PANELS)
	SET_LAST_TAIL
	AVX512_ONLY(FIRST_PANEL)

panel:
	MOVQ product_A(ARGS), A_PTR
	MOVQ product_B(ARGS), B_PTR
	ADDQ AT, B_PTR
	MOVQ product_K(ARGS), COUNT
	PICK_WIDTH(w, r1, r2, r3, r4)

	MUL_TILE(PANEL, w, wh1, wh2, wh3, wh4, wh5, wh6, wfinish, wput, wdivide)
	MUL_TILE(RAGGED1, r1, r1h1, r1h2, r1h3, r1h4, r1h5, r1h6, r1finish, r1put, r1divide)
	MUL_TILE(RAGGED2, r2, r2h1, r2h2, r2h3, r2h4, r2h5, r2h6, r2finish, r2put, r2divide)
	AVX512_ONLY(MUL_TILE(RAGGED3, r3, r3h1, r3h2, r3h3, r3h4, r3h5, r3h6, r3finish, r3put, r3divide))
	AVX512_ONLY(MUL_TILE(RAGGED4, r4, r4h1, r4h2, r4h3, r4h4, r4h5, r4h6, r4finish, r4put, r4divide))

next:
	ADDQ $(PANEL_VECTORS*VBYTES), AT
	SUBQ $PANEL_COLS, LEFT
	JGT  panel
	RETURN
