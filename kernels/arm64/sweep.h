// Sweep: coordinate descent on the columns of X, one column to a lane.
//
// A group of components is one tile of tile.h, whose A is the group's coefficients
// and whose B is X. The tile then becomes new rows of X one by one, and each is
// passed on, still in registers, to the rows after it. abi.Sweep has the formulas.
// A group takes every panel in turn: they are independent, so the CPU can start one
// while it finishes the last.
//
//	V31  zero

#define UNSWEPT    R15 // bytes of a row that the group has yet to do
#define GROUP_SPAN R20 // bytes of coefficients in a group, where its steps leave A_AT
#define GROUP      R21 // the current abi.Group
#define GROUPS_END R22
#define ROUNDS     R23 // rounds still to do
#define X_PANEL    R24
#define RHS_PANEL  R25 // the panel of abi.Sweep's B
#define RHS_STRIDE R26

// ROW_OF points C_PTR at slot i's row of a panel.
#define ROW_OF(panel, stride, i) MOVD group_First(GROUP), TEMP; ADD $i, TEMP; MADD stride, panel, TEMP, C_PTR

// A_ROW0 points at the group's coefficients, and the next rows one element on each.
#define BEGIN(move, at, b, a, c) move at(C_PTR), F(c); FSUB(a, c, c)
#define BEGIN_ROW(WIDTH, i, row, a, c0, c1, c2, c3) \
	ROW_OF(RHS_PANEL, RHS_STRIDE, i);     \
	MOV1 (const_groupL1*SIZE)(row), F(a); \
	DUP_LANE(a, a);                       \
	WIDTH(BEGIN, a, c0, c1, c2, c3)

#define SETTLE(move, at, b, a, c) FMUL_LANE(a, c, b); FMAX(31, b, b); move F(b), at(C_PTR)
#define SETTLE_ROW(WIDTH, i, row, a, c0, c1, c2, c3) \
	ROW_OF(X_PANEL, B_STRIDE, i);              \
	MOV1 (const_groupInverse*SIZE)(row), F(a); \
	WIDTH(SETTLE, a, c0, c1, c2, c3);          \
	IF_HEIGHT(i+1, settled);                   \
	MOVD $((const_groupWithin+4*i)*SIZE), A_AT

// These pass a new row of X to the slots from 1, 2 or 3 on. Unused slots take it
// too, and are never read.
#define PASS_TO3(WIDTH) ROW3(FMA_ROW, WIDTH)
#define PASS_TO2(WIDTH) ROW2(FMA_ROW, WIDTH); PASS_TO3(WIDTH)
#define PASS_TO1(WIDTH) ROW1(FMA_ROW, WIDTH); PASS_TO2(WIDTH)

#define SWEEP_TILE(WIDTH) \
	MOVD sweep_Rank(ARGS), COUNT;                  \
	MOVD X_PANEL, B_PTR;                           \
	MOVD $(const_groupAcross*SIZE), A_AT;          \
	ROW0(BEGIN_ROW, WIDTH); IF_HEIGHT(1, height1); \
	ROW1(BEGIN_ROW, WIDTH); IF_HEIGHT(2, height2); \
	ROW2(BEGIN_ROW, WIDTH); IF_HEIGHT(3, height3); \
	ROW3(BEGIN_ROW, WIDTH);                        \
	STEPS(ROWS4, WIDTH, height4);                  \
	STEPS(ROWS3, WIDTH, height3);                  \
	STEPS(ROWS2, WIDTH, height2);                  \
	STEPS(ROW0, WIDTH, height1);                   \
finish:                                                \
	MOVD A_AT, GROUP_SPAN;                         \
	ROW0(SETTLE_ROW, WIDTH); PASS_TO1(WIDTH);      \
	ROW1(SETTLE_ROW, WIDTH); PASS_TO2(WIDTH);      \
	ROW2(SETTLE_ROW, WIDTH); PASS_TO3(WIDTH);      \
	ROW3(SETTLE_ROW, WIDTH);                       \
settled:

// SWEEP_PANELS sweeps all the panels of one width, and leaves AT and LEFT at the last.
#define SWEEP_PANELS(WIDTH, bytes) \
	MOVD sweep_Sweeps(ARGS), ROUNDS;       \
round:                                         \
	MOVD sweep_Groups(ARGS), GROUP;        \
	MOVD sweep_Coefficients(ARGS), A_ROW0; \
group:                                         \
	MOVD group_Size(GROUP), HEIGHT;        \
	ADD  $SIZE, A_ROW0, A_ROW1;            \
	ADD  $(2*SIZE), A_ROW0, A_ROW2;        \
	ADD  $(3*SIZE), A_ROW0, A_ROW3;        \
	MOVD sweep_X(ARGS), X_PANEL;           \
	MOVD sweep_B(ARGS), RHS_PANEL;         \
	ADD  AT, X_PANEL;                      \
	ADD  AT, RHS_PANEL;                    \
	MOVD LEFT, UNSWEPT;                    \
tile:                                          \
	SWEEP_TILE(WIDTH);                     \
	ADD  $bytes, X_PANEL;                  \
	ADD  $bytes, RHS_PANEL;                \
	SUB  $bytes, UNSWEPT;                  \
	CMP  $bytes, UNSWEPT;                  \
	BGE  tile;                             \
	ADD  GROUP_SPAN, A_ROW0;               \
	ADD  $group__size, GROUP;              \
	CMP  GROUPS_END, GROUP;                \
	BNE  group;                            \
	SUBS $1, ROUNDS;                       \
	BNE  round;                            \
	ADD  LEFT, AT;                         \
	ADD  $bytes, UNSWEPT, LEFT;            \
	SUB  LEFT, AT

	BYTES(sweep_XStride, B_STRIDE)
	BYTES(sweep_BStride, RHS_STRIDE)
	BYTES(sweep_N, LEFT)
	MOVD $(4*SIZE), A_STEP
	MOVD sweep_Groups(ARGS), GROUP
	LENGTH(sweep_Groups, COUNT)
	MOVD $group__size, TEMP
	MADD TEMP, GROUP, COUNT, GROUPS_END
	MOVI_ZERO(31)
	MOVD ZR, AT
	COVER_ROW(SWEEP_PANELS, sweepPanel64, sweepPanel48, sweepPanel32, sweepPanel16, sweepPanel8, sweepPanel4)
