// AVX2 only: the whole panels of Sweep for one group, three vectors wide and with the
// steps unrolled, for the reason that mulwhole.h gives. The registers are those of
// sweep.h. Each function takes panels while enough columns are LEFT, and advances
// AT. It overwrites the tail mask. The group's rows must be adjacent, so that the
// coefficients which are always 0 can be left out.

// The frame holds each slot's row of B, then of X, then the number of rows after the group.
#define SLOT_B(i)  (8*i)(SP)
#define SLOT_X(i)  (32+8*i)(SP)
#define ROWS_AFTER 64(SP)

#define FIND_ROW(matrix, stride, i, row) \
	MOVQ  (group_Rows+8*i)(GROUP), B_PTR; \
	IMULQ stride(ARGS), B_PTR;            \
	SHLQ  $LOG_SIZE, B_PTR;               \
	ADDQ  matrix(ARGS), B_PTR;            \
	MOVQ  B_PTR, row
#define FIND_ROWS(x, i, a, c0, c1, c2, c3) \
	FIND_ROW(sweep_B, sweep_BStride, i, SLOT_B(i)); \
	FIND_ROW(sweep_X, sweep_XStride, i, SLOT_X(i))

#define BEGIN_AT(load, store, at, b, c) load(at(B_PTR)(AT*1), c); SUB V14, c, c
#define BEGIN_WHOLE(x, i, a, c0, c1, c2, c3) \
	MOVQ      SLOT_B(i), B_PTR;                       \
	BROADCAST ((const_groupL1+i)*SIZE)(COEFFS), V14; \
	WHOLE3(BEGIN_AT, c0, c1, c2, c3)

// ACROSS adds row l of X, counted from B_PTR, to a slot; WITHIN adds the new row of slot t.
#define ACROSS(l, i, a, c0, c1, c2, c3) BROADCAST ((4*l+i)*SIZE)(A_PTR), V14; WHOLE3(FMA_B, c0, c1, c2, c3)
#define WITHIN(t, i, a, c0, c1, c2, c3) BROADCAST ((const_groupWithin+4*t+i)*SIZE)(COEFFS), V14; WHOLE3(FMA_B, c0, c1, c2, c3)
#define LOAD_NEXT_B(load, store, at, b, c) load(at(B_PTR)(B_STRIDE*1), b)
#define ONE_ACROSS(ROWS, l) WHOLE3(LOAD_B, _, _, _, _); ROWS(ACROSS, l); ADDQ B_STRIDE, B_PTR
#define TWO_ACROSS(ROWS, l) \
	WHOLE3(LOAD_B, _, _, _, _);      \
	ROWS(ACROSS, l);                 \
	WHOLE3(LOAD_NEXT_B, _, _, _, _); \
	ROWS(ACROSS, (l+1));             \
	LEAQ (B_PTR)(B_STRIDE*2), B_PTR

#define SCALE_SLOT(load, store, at, b, c) MUL V14, c, b
#define CLAMP_SLOT(load, store, at, b, c) MAX b, V14, b; store(b, at(B_PTR)(AT*1))
#define SETTLE_WHOLE(x, i, a, c0, c1, c2, c3) \
	MOVQ      SLOT_X(i), B_PTR;                            \
	BROADCAST ((const_groupInverse+i)*SIZE)(COEFFS), V14; \
	WHOLE3(SCALE_SLOT, c0, c1, c2, c3);                   \
	ZERO(V14);                                            \
	WHOLE3(CLAMP_SLOT, c0, c1, c2, c3)

#define SETTLE1 ROW0(SETTLE_WHOLE, _)
#define SETTLE2 SETTLE1; ROW1(WITHIN, 0); ROW1(SETTLE_WHOLE, _)
#define SETTLE3 \
	SETTLE1; ROW1(WITHIN, 0); ROW2(WITHIN, 0); \
	ROW1(SETTLE_WHOLE, _); ROW2(WITHIN, 1);    \
	ROW2(SETTLE_WHOLE, _)
#define SETTLE4 \
	SETTLE1; ROW1(WITHIN, 0); ROW2(WITHIN, 0); ROW3(WITHIN, 0); \
	ROW1(SETTLE_WHOLE, _); ROW2(WITHIN, 1); ROW3(WITHIN, 1);    \
	ROW2(SETTLE_WHOLE, _); ROW3(WITHIN, 2);                     \
	ROW3(SETTLE_WHOLE, _)

// OTHER_ROWS adds the next COUNT rows of X to every slot.
#define OTHER_ROWS(ROWS, four, counted, one, done) \
	JMP   counted;           \
	PCALIGN $32;             \
four:                            \
	TWO_ACROSS(ROWS, 0);     \
	TWO_ACROSS(ROWS, 2);     \
	ADDQ  $(16*SIZE), A_PTR; \
counted:                         \
	SUBQ  $4, COUNT;         \
	JGE   four;              \
	TESTB $2, COUNT;         \
	JEQ   one;               \
	TWO_ACROSS(ROWS, 0);     \
	ADDQ  $(8*SIZE), A_PTR;  \
one:                             \
	TESTB $1, COUNT;         \
	JEQ   done;              \
	ONE_ACROSS(ROWS, 0);     \
	ADDQ  $(4*SIZE), A_PTR;  \
done:

// Of the group's own rows, each is added only to the slots before it.
#define OWN_ROWS1 ADDQ B_STRIDE, B_PTR
#define OWN_ROWS2 OWN_ROWS1; ONE_ACROSS(ROWS1, 1)
#define OWN_ROWS3 OWN_ROWS2; ONE_ACROSS(ROWS2, 2)
#define OWN_ROWS4 OWN_ROWS3; ONE_ACROSS(ROWS3, 3)

#define SWEEP_WHOLE(size, ROWS, OWN_ROWS, SETTLE_ALL) \
	ROWS(FIND_ROWS, _);                                      \
	MOVQ sweep_Rank(ARGS), COUNT;                            \
	SUBQ group_Rows(GROUP), COUNT;                           \
	SUBQ $size, COUNT;                                       \
	MOVQ COUNT, ROWS_AFTER;                                  \
	JMP  more;                                               \
panel:                                                           \
	ROWS(BEGIN_WHOLE, _);                                    \
	MOVQ sweep_X(ARGS), B_PTR;                               \
	ADDQ AT, B_PTR;                                          \
	LEAQ (const_groupAcross*SIZE)(COEFFS), A_PTR;            \
	MOVQ group_Rows(GROUP), COUNT;                           \
	OTHER_ROWS(ROWS, before4, before, before1, own);         \
	OWN_ROWS;                                                \
	ADDQ $(4*size*SIZE), A_PTR;                              \
	MOVQ ROWS_AFTER, COUNT;                                  \
	OTHER_ROWS(ROWS, after4, after, after1, settle);         \
	SETTLE_ALL;                                              \
	NEXT_WHOLE_PANEL(3, more, panel)

TEXT sweepWhole1<>(SB), NOSPLIT, $72-0
	SWEEP_WHOLE(1, ROWS1, OWN_ROWS1, SETTLE1)

TEXT sweepWhole2<>(SB), NOSPLIT, $72-0
	SWEEP_WHOLE(2, ROWS2, OWN_ROWS2, SETTLE2)

TEXT sweepWhole3<>(SB), NOSPLIT, $72-0
	SWEEP_WHOLE(3, ROWS3, OWN_ROWS3, SETTLE3)

TEXT sweepWhole4<>(SB), NOSPLIT, $72-0
	SWEEP_WHOLE(4, ROWS4, OWN_ROWS4, SETTLE4)

TEXT sweepWhole<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVQ (group_Rows-8)(GROUP)(HEIGHT*8), COUNT
	SUBQ group_Rows(GROUP), COUNT
	CMPQ COUNT, HEIGHT
	JLT  2(PC)
	RET // a row between them is frozen
	GO_IF_HEIGHT(4, sweepWhole4<>(SB))
	GO_IF_HEIGHT(3, sweepWhole3<>(SB))
	GO_IF_HEIGHT(2, sweepWhole2<>(SB))
	JMP sweepWhole1<>(SB)
