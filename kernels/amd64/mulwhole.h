// AVX2 only: the whole panels of Mul. Its tile is half that of AVX-512, so counting
// and branching weigh twice as much. Here each height has a function of its own,
// with the steps unrolled. Each takes panels while enough columns are LEFT, and
// advances AT. It overwrites the tail mask.

// The CPU does not see the stride of unrolled loads, so each step asks for the row
// of B that is eight steps on. For the last eight, that is in the next panel.
#define B_AHEAD     R15   // one of these two offsets
#define ROWS_AHEAD  (SP)
#define PANEL_AHEAD 8(SP)

#define SET_OFFSETS(vectors) \
	LEAQ    63(B_STRIDE*8), B_AHEAD;          \
	MOVQ    B_AHEAD, ROWS_AHEAD;              \
	XORL    B_AHEAD, B_AHEAD;                 \
	MOVQ    $8, COUNT;                        \
	SUBQ    product_K(ARGS), COUNT;           \
	CMOVQLT COUNT, B_AHEAD;                   \
	IMULQ   B_STRIDE, B_AHEAD;                \
	ADDQ    $(vectors*VBYTES+63), B_AHEAD;    \
	MOVQ    B_AHEAD, PANEL_AHEAD
#define PICK_OFFSET MOVQ ROWS_AHEAD, B_AHEAD; CMPQ COUNT, $8; CMOVQLT PANEL_AHEAD, B_AHEAD

#define MUL_B(load, store, at, b, c)           MUL b, V14, c
#define FIRST_ROW(WIDTH, i, a, c0, c1, c2, c3) BROADCAST a, V14; WIDTH(MUL_B, c0, c1, c2, c3)

#define ONE_STEP(ROWS, WIDTH, ROW) PREFETCHT0 (B_PTR)(B_AHEAD*1); STEP(ROWS, WIDTH, ROW)
#define TWO_STEPS(ROWS, WIDTH)     ONE_STEP(ROWS, WIDTH, FMA_ROW); ONE_STEP(ROWS, WIDTH, FMA_ROW)
#define FOUR_STEPS(ROWS, WIDTH)    TWO_STEPS(ROWS, WIDTH); TWO_STEPS(ROWS, WIDTH)

#define PUT_WHOLE(WIDTH, i, a, c0, c1, c2, c3)      WIDTH(PUT, c0, c1, c2, c3); ADDQ C_STRIDE, C_PTR
#define ADD_TO(load, store, at, b, c)               ADD at(C_PTR), c, c; store(c, at(C_PTR))
#define ADD_WHOLE(WIDTH, i, a, c0, c1, c2, c3)      WIDTH(ADD_TO, c0, c1, c2, c3); ADDQ C_STRIDE, C_PTR
#define TAKE_FROM(load, store, at, b, c)            load(at(C_PTR), V14); SUB c, V14, c; store(c, at(C_PTR))
#define SUBTRACT_WHOLE(WIDTH, i, a, c0, c1, c2, c3) WIDTH(TAKE_FROM, c0, c1, c2, c3); ADDQ C_STRIDE, C_PTR
#define QUOTIENT_WHOLE(WIDTH, i, a, c0, c1, c2, c3) WIDTH(QUOTIENT, c0, c1, c2, c3); ADDQ C_STRIDE, C_PTR; ADDQ V_STRIDE, V_PTR

// The first step starts the tile. The bits of K-1 then ask for 1, 2 and 4 steps, and
// the rest go by eights. AGAIN lets wider, and so fewer, panels prefetch as much. A small
// K leaves little time for jumps, so the way of a stored product has the fewest.
#define MUL_WHOLE(ROWS, WIDTH, vectors, AGAIN) \
	SET_OFFSETS(vectors);              \
	JMP   more;                        \
combine:                                   \
	IF_MODE(const_modeDivide, divide); \
	IF_MODE(const_modeAdd, add);       \
	ROWS(SUBTRACT_WHOLE, WIDTH);       \
	JMP   next;                        \
add:                                       \
	ROWS(ADD_WHOLE, WIDTH);            \
	JMP   next;                        \
divide:                                    \
	FIND_V_AND_FLOOR;                  \
	ROWS(QUOTIENT_WHOLE, WIDTH);       \
	JMP   next;                        \
few:                                       \
	TESTB $1, COUNT;                   \
	JEQ   two;                         \
	ONE_STEP(ROWS, WIDTH, FMA_ROW);    \
	TESTB $2, COUNT;                   \
	JEQ   four;                        \
two:                                       \
	TWO_STEPS(ROWS, WIDTH);            \
	JMP   four;                        \
panel:                                     \
	MOVQ  product_A(ARGS), A_PTR;      \
	MOVQ  product_B(ARGS), B_PTR;      \
	ADDQ  AT, B_PTR;                   \
	MOVQ  product_K(ARGS), COUNT;      \
	DECQ  COUNT;                       \
	PICK_OFFSET;                       \
	ONE_STEP(ROWS, WIDTH, FIRST_ROW);  \
	AGAIN;                             \
	TESTB $3, COUNT;                   \
	JNE   few;                         \
four:                                      \
	TESTB $4, COUNT;                   \
	JNE   half;                        \
	JMP   counted;                     \
	PCALIGN $64;                       \
eight:                                     \
	PICK_OFFSET;                       \
	FOUR_STEPS(ROWS, WIDTH);           \
	AGAIN;                             \
half:                                      \
	FOUR_STEPS(ROWS, WIDTH);           \
counted:                                   \
	PREFETCH_IF_ANY;                   \
	SUBQ  $8, COUNT;                   \
	JGE   eight;                       \
	FIND_C;                            \
	UNLESS_STORE(product_Mode, combine); \
	ROWS(PUT_WHOLE, WIDTH);            \
next:                                      \
	NEXT_WHOLE_PANEL(vectors, more, panel)

TEXT mulWhole1<>(SB), NOSPLIT, $16-0
	MUL_WHOLE(ROWS1, WHOLE3, 3, PREFETCH_IF_ANY)

TEXT mulWhole2<>(SB), NOSPLIT, $16-0
	MUL_WHOLE(ROWS2, WHOLE3, 3, PREFETCH_IF_ANY)

TEXT mulWhole3<>(SB), NOSPLIT, $16-0
	MUL_WHOLE(ROWS3, WHOLE3, 3, PREFETCH_IF_ANY)

TEXT mulWhole4<>(SB), NOSPLIT, $16-0
	MUL_WHOLE(ROWS4, WHOLE3, 3, PREFETCH_IF_ANY)

TEXT mulWhole5<>(SB), NOSPLIT, $16-0
	MUL_WHOLE(ROWS5, WHOLE2, 2, NOTHING)

TEXT mulWhole6<>(SB), NOSPLIT, $16-0
	MUL_WHOLE(ROWS6, WHOLE2, 2, NOTHING)

TEXT mulWhole<>(SB), NOSPLIT|NOFRAME, $0-0
	GO_IF_HEIGHT(6, mulWhole6<>(SB))
	GO_IF_HEIGHT(5, mulWhole5<>(SB))
	GO_IF_HEIGHT(4, mulWhole4<>(SB))
	GO_IF_HEIGHT(3, mulWhole3<>(SB))
	GO_IF_HEIGHT(2, mulWhole2<>(SB))
	JMP mulWhole1<>(SB)
