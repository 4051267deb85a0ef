// Sweep: coordinate descent on the columns of X, one column to a lane.
//
// A group of components and a panel of X make one tile of tile.h, whose A is the
// group's coefficients and whose B is X. The tile then becomes new rows of X one
// by one, and each is passed on, still in registers, to the rows after it. That
// chain overlaps with the next panel, which does not depend on it. abi.Sweep has
// the formulas.
//
//	V8  zero

#define GROUP  R14 // the current abi.Group
#define COEFFS R15 // its coefficients
#define ROUNDS R10 // rounds still to do

#define GROUPS_END (SP)

// ROW_OF points B_PTR at the panel in slot i's row of a matrix.
#define ROW_OF(matrix, stride, i) \
	MOVQ  (group_Rows+8*i)(GROUP), B_PTR; \
	IMULQ stride(ARGS), B_PTR;            \
	LEAQ  (AT)(B_PTR*SIZE), B_PTR;        \
	ADDQ  matrix(ARGS), B_PTR

#define BEGIN(load, store, at, b, c) load(at(B_PTR), c); SUB V14, c, c
#define BEGIN_ROW(WIDTH, i, a, c0, c1, c2, c3) \
	ROW_OF(sweep_B, sweep_BStride, i);               \
	BROADCAST ((const_groupL1+i)*SIZE)(COEFFS), V14; \
	WIDTH(BEGIN, c0, c1, c2, c3);                    \
	MOVQ sweep_X(ARGS), B_PTR;                       \
	ADDQ AT, B_PTR

#define SETTLE(load, store, at, b, c) MUL V14, c, b; MAX b, V8, b; store(b, at(B_PTR))
#define SETTLE_ROW(WIDTH, i, a, c0, c1, c2, c3) \
	ROW_OF(sweep_X, sweep_XStride, i);                    \
	BROADCAST ((const_groupInverse+i)*SIZE)(COEFFS), V14; \
	WIDTH(SETTLE, c0, c1, c2, c3);                        \
	IF_HEIGHT((i+1), next);                               \
	LEAQ ((const_groupWithin+4*i)*SIZE)(COEFFS), A_PTR

#define SWEEP_TILE(WIDTH, start, h1, h2, h3, h4, finish) \
start:                                            \
	ROW0(BEGIN_ROW, WIDTH); IF_HEIGHT(1, h1); \
	ROW1(BEGIN_ROW, WIDTH); IF_HEIGHT(2, h2); \
	ROW2(BEGIN_ROW, WIDTH); IF_HEIGHT(3, h3); \
	ROW3(BEGIN_ROW, WIDTH);                   \
	STEPS(ROWS4, WIDTH, LOOP, h4, finish);    \
	STEPS(ROWS3, WIDTH, LOOP, h3, finish);    \
	STEPS(ROWS2, WIDTH, LOOP, h2, finish);    \
	STEPS(ROWS1, WIDTH, LOOP, h1, finish);    \
finish:                                           \
	ROW0(SETTLE_ROW, WIDTH); ROW1(FMA_ROW, WIDTH); ROW2(FMA_ROW, WIDTH); ROW3(FMA_ROW, WIDTH); \
	ROW1(SETTLE_ROW, WIDTH); ROW2(FMA_ROW, WIDTH); ROW3(FMA_ROW, WIDTH);                       \
	ROW2(SETTLE_ROW, WIDTH); ROW3(FMA_ROW, WIDTH);                                             \
	ROW3(SETTLE_ROW, WIDTH)

#define SET_TAIL_OF_X MOVQ sweep_N(ARGS), LEFT; SET_LAST_TAIL
#define UNROLLED_GROUP \
	CALL  sweepWhole<>(SB); \
	TESTQ LEFT, LEFT;       \
	JEQ   next;             \
	SET_LAST_TAIL;          \
	ZERO(V8)

	MOVQ   $SIZE, A_STRIDE
	MOVQ   $(3*SIZE), A_STRIDE3
	MOVQ   $(4*SIZE), A_STEP
	BYTES(sweep_XStride, B_STRIDE)
	IMUL3Q $group__size, (sweep_Groups+8)(ARGS), GROUP
	ADDQ   sweep_Groups(ARGS), GROUP
	MOVQ   GROUP, GROUPS_END
	AVX512_ONLY(SET_TAIL_OF_X)
	MOVQ   sweep_Sweeps(ARGS), ROUNDS

	// A short group leaves rows of the tile unused, where a stray subnormal would be slow.
	ROWS5(CLEAR_ROW, PANEL)

round:
	MOVQ sweep_Groups(ARGS), GROUP
	MOVQ sweep_Coefficients(ARGS), COEFFS

group:
	MOVQ group_Size(GROUP), HEIGHT
	MOVQ sweep_N(ARGS), LEFT
	XORL AT, AT
	AVX2_ONLY(UNROLLED_GROUP)

panel:
	MOVQ sweep_Rank(ARGS), COUNT
	LEAQ (const_groupAcross*SIZE)(COEFFS), A_PTR
	PICK_WIDTH(w, r1, r2, r3, r4)

	SWEEP_TILE(PANEL, w, wh1, wh2, wh3, wh4, wfinish)
	SWEEP_TILE(RAGGED1, r1, r1h1, r1h2, r1h3, r1h4, r1finish)
	SWEEP_TILE(RAGGED2, r2, r2h1, r2h2, r2h3, r2h4, r2finish)
	AVX512_ONLY(SWEEP_TILE(RAGGED3, r3, r3h1, r3h2, r3h3, r3h4, r3finish))
	AVX512_ONLY(SWEEP_TILE(RAGGED4, r4, r4h1, r4h2, r4h3, r4h4, r4finish))

next:
	ADDQ   $(PANEL_VECTORS*VBYTES), AT
	SUBQ   $PANEL_COLS, LEFT
	JGT    panel
	IMUL3Q $(4*SIZE), sweep_Rank(ARGS), COUNT
	LEAQ   (const_groupAcross*SIZE)(COEFFS)(COUNT*1), COEFFS
	ADDQ   $group__size, GROUP
	CMPQ   GROUP, GROUPS_END
	JNE    group
	DECQ   ROUNDS
	JNE    round
	RETURN
