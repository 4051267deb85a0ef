// Sweep: coordinate descent on the columns of X, one column to a lane.
//
// A group of components and a panel of X make one tile of tile.h, whose A is the
// group's coefficients and whose B is X. The tile then becomes new rows of X one
// by one, and each is passed on, still in registers, to the rows after it. That
// chain overlaps with the next panel, which does not depend on it. Each shape of tile
// has a function of its own, which leaves out the coefficients that are always 0.
// abi.Sweep has the formulas.

#define GROUP      R14 // the current abi.Group
#define COEFFS     R15 // its coefficients
#define ROWS_AFTER R9  // the rows of X after its own
#define GROUPS_END R11
#define ROUNDS     R10 // rounds still to do

// A tile's frame holds each slot's row of B, then of X.
#define SLOT_B(i) (8*i)(SP)
#define SLOT_X(i) (32+8*i)(SP)

#define FIND_ROW(matrix, stride, i, row) \
	MOVQ  group_First(GROUP), B_PTR; \
	ADDQ  $i, B_PTR;                 \
	IMULQ stride(ARGS), B_PTR;       \
	SHLQ  $LOG_SIZE, B_PTR;          \
	ADDQ  matrix(ARGS), B_PTR;       \
	MOVQ  B_PTR, row
#define FIND_ROWS(WIDTH, i, a, c0, c1, c2, c3) \
	FIND_ROW(sweep_B, sweep_BStride, i, SLOT_B(i)); \
	FIND_ROW(sweep_X, sweep_XStride, i, SLOT_X(i))

#define BEGIN(load, store, at, b, c) load(at(B_PTR)(AT*1), c); SUB V14, c, c
#define BEGIN_ROW(WIDTH, i, a, c0, c1, c2, c3) \
	MOVQ      SLOT_B(i), B_PTR;                      \
	BROADCAST ((const_groupL1+i)*SIZE)(COEFFS), V14; \
	WIDTH(BEGIN, c0, c1, c2, c3)

// TIMESn adds the row in the registers of B to a slot, with the slot's coefficient in
// the n-th four at A_PTR.
#define TIMES(n, WIDTH, i, c0, c1, c2, c3)  BROADCAST ((4*n+i)*SIZE)(A_PTR), V14; WIDTH(FMA_B, c0, c1, c2, c3)
#define TIMES0(WIDTH, i, a, c0, c1, c2, c3) TIMES(0, WIDTH, i, c0, c1, c2, c3)
#define TIMES1(WIDTH, i, a, c0, c1, c2, c3) TIMES(1, WIDTH, i, c0, c1, c2, c3)
#define TIMES2(WIDTH, i, a, c0, c1, c2, c3) TIMES(2, WIDTH, i, c0, c1, c2, c3)
#define TIMES3(WIDTH, i, a, c0, c1, c2, c3) TIMES(3, WIDTH, i, c0, c1, c2, c3)

#define LOAD_NEXT_B(load, store, at, b, c) load(at(B_PTR)(B_STRIDE*1), b)
#define ONE_ACROSS(ROWS, WIDTH, F)         WIDTH(LOAD_B, _, _, _, _); ROWS(F, WIDTH); ADDQ B_STRIDE, B_PTR
#define TWO_ACROSS(ROWS, WIDTH, F, G) \
	WIDTH(LOAD_B, _, _, _, _);      \
	ROWS(F, WIDTH);                 \
	WIDTH(LOAD_NEXT_B, _, _, _, _); \
	ROWS(G, WIDTH);                 \
	LEAQ (B_PTR)(B_STRIDE*2), B_PTR

// OTHER_ROWS adds the next COUNT rows of X to every slot.
#define OTHER_ROWS(ROWS, WIDTH, four, counted, one, done) \
	JMP   counted;                           \
	PCALIGN $32;                             \
four:                                            \
	TWO_ACROSS(ROWS, WIDTH, TIMES0, TIMES1); \
	TWO_ACROSS(ROWS, WIDTH, TIMES2, TIMES3); \
	ADDQ  $(16*SIZE), A_PTR;                 \
counted:                                         \
	SUBQ  $4, COUNT;                         \
	JGE   four;                              \
	TESTB $2, COUNT;                         \
	JEQ   one;                               \
	TWO_ACROSS(ROWS, WIDTH, TIMES0, TIMES1); \
	ADDQ  $(8*SIZE), A_PTR;                  \
one:                                             \
	TESTB $1, COUNT;                         \
	JEQ   done;                              \
	ONE_ACROSS(ROWS, WIDTH, TIMES0);         \
	ADDQ  $(4*SIZE), A_PTR;                  \
done:

// Of the group's own rows, each is added only to the slots before it.
#define OWN_ROWS1(WIDTH) ADDQ B_STRIDE, B_PTR
#define OWN_ROWS2(WIDTH) OWN_ROWS1(WIDTH); ONE_ACROSS(ROWS1, WIDTH, TIMES1)
#define OWN_ROWS3(WIDTH) OWN_ROWS2(WIDTH); ONE_ACROSS(ROWS2, WIDTH, TIMES2)
#define OWN_ROWS4(WIDTH) OWN_ROWS3(WIDTH); ONE_ACROSS(ROWS3, WIDTH, TIMES3)

#define SCALE_SLOT(load, store, at, b, c) MUL V14, c, b
#define CLAMP_SLOT(load, store, at, b, c) MAX b, V14, b; store(b, at(B_PTR)(AT*1))
#define SETTLE(WIDTH, i, a, c0, c1, c2, c3) \
	MOVQ      SLOT_X(i), B_PTR;                           \
	BROADCAST ((const_groupInverse+i)*SIZE)(COEFFS), V14; \
	WIDTH(SCALE_SLOT, c0, c1, c2, c3);                    \
	ZERO(V14);                                            \
	WIDTH(CLAMP_SLOT, c0, c1, c2, c3)

#define SETTLE1(W) ROW0(SETTLE, W)
#define SETTLE2(W) SETTLE1(W); ROW1(TIMES0, W); ROW1(SETTLE, W)
#define SETTLE3(W) \
	ROW0(SETTLE, W); ROW1(TIMES0, W); ROW2(TIMES0, W); \
	ROW1(SETTLE, W); ROW2(TIMES1, W);                  \
	ROW2(SETTLE, W)
#define SETTLE4(W) \
	ROW0(SETTLE, W); ROW1(TIMES0, W); ROW2(TIMES0, W); ROW3(TIMES0, W); \
	ROW1(SETTLE, W); ROW2(TIMES1, W); ROW3(TIMES1, W);                  \
	ROW2(SETTLE, W); ROW3(TIMES2, W);                                   \
	ROW3(SETTLE, W)

#define SWEEP_PANELS(name, size, ROWS, OWN_ROWS, SETTLE_ALL, WIDTH, vectors) \
TEXT name<>(SB), NOSPLIT, $64-0;                                \
	ROWS(FIND_ROWS, WIDTH);                                 \
panel:                                                          \
	ROWS(BEGIN_ROW, WIDTH);                                 \
	MOVQ sweep_X(ARGS), B_PTR;                              \
	ADDQ AT, B_PTR;                                         \
	LEAQ (const_groupAcross*SIZE)(COEFFS), A_PTR;           \
	MOVQ group_First(GROUP), COUNT;                         \
	OTHER_ROWS(ROWS, WIDTH, before4, before, before1, own); \
	OWN_ROWS(WIDTH);                                        \
	ADDQ $(4*size*SIZE), A_PTR;                             \
	MOVQ ROWS_AFTER, COUNT;                                 \
	OTHER_ROWS(ROWS, WIDTH, after4, after, after1, settle); \
	LEAQ (const_groupWithin*SIZE)(COEFFS), A_PTR;           \
	SETTLE_ALL(WIDTH);                                      \
	NEXT_PANEL(vectors, panel)

// SWEEP_WIDTH makes the functions for a width: one for each height, and name, which
// picks among them.
#define SWEEP_WIDTH(WIDTH, vectors, name, h1, h2, h3, h4) \
	SWEEP_PANELS(h1, 1, ROWS1, OWN_ROWS1, SETTLE1, WIDTH, vectors); \
	SWEEP_PANELS(h2, 2, ROWS2, OWN_ROWS2, SETTLE2, WIDTH, vectors); \
	SWEEP_PANELS(h3, 3, ROWS3, OWN_ROWS3, SETTLE3, WIDTH, vectors); \
	SWEEP_PANELS(h4, 4, ROWS4, OWN_ROWS4, SETTLE4, WIDTH, vectors); \
TEXT name<>(SB), NOSPLIT|NOFRAME, $0-0;                                 \
	GO_IF_HEIGHT(4, h4);                                            \
	GO_IF_HEIGHT(3, h3);                                            \
	GO_IF_HEIGHT(2, h2);                                            \
	JMP h1<>(SB)

	BYTES(sweep_XStride, B_STRIDE)
	IMUL3Q $group__size, (sweep_Groups+8)(ARGS), GROUPS_END
	ADDQ   sweep_Groups(ARGS), GROUPS_END
	MOVQ   sweep_Sweeps(ARGS), ROUNDS

round:
	MOVQ sweep_Groups(ARGS), GROUP
	MOVQ sweep_Coefficients(ARGS), COEFFS

group:
	MOVQ   group_Size(GROUP), HEIGHT
	MOVQ   sweep_Rank(ARGS), ROWS_AFTER
	SUBQ   group_First(GROUP), ROWS_AFTER
	SUBQ   HEIGHT, ROWS_AFTER
	MOVQ   sweep_N(ARGS), LEFT
	XORL   AT, AT
	AVX2_ONLY(CALL_IF_LEFT((3*LANES), sweepWide))
	COVER(sweepWhole, sweepRagged1, sweepRagged2, sweepRagged3, sweepRagged4)
	IMUL3Q $(4*SIZE), sweep_Rank(ARGS), COUNT
	LEAQ   (const_groupAcross*SIZE)(COEFFS)(COUNT*1), COEFFS
	ADDQ   $group__size, GROUP
	CMPQ   GROUP, GROUPS_END
	JNE    group
	DECQ   ROUNDS
	JNE    round
	RETURN

AVX2_ONLY(SWEEP_WIDTH(WHOLE3, 3, sweepWide, sweepWide1, sweepWide2, sweepWide3, sweepWide4))
SWEEP_WIDTH(PANEL, PANEL_VECTORS, sweepWhole, sweepWhole1, sweepWhole2, sweepWhole3, sweepWhole4)
SWEEP_WIDTH(RAGGED1, 1, sweepRagged1, sweep1x1, sweep2x1, sweep3x1, sweep4x1)
SWEEP_WIDTH(RAGGED2, 2, sweepRagged2, sweep1x2, sweep2x2, sweep3x2, sweep4x2)
AVX512_ONLY(SWEEP_WIDTH(RAGGED3, 3, sweepRagged3, sweep1x3, sweep2x3, sweep3x3, sweep4x3))
AVX512_ONLY(SWEEP_WIDTH(RAGGED4, 4, sweepRagged4, sweep1x4, sweep2x4, sweep3x4, sweep4x4))
