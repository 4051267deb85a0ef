// The COUNT steps of a tile of Mul, of which the first starts the tile. They keep the
// pace of prefetch.h.

#define MUL_B(load, store, at, b, c)           MUL b, V14, c
#define FIRST_ROW(WIDTH, i, a, c0, c1, c2, c3) BROADCAST a, V14; WIDTH(MUL_B, c0, c1, c2, c3)
#define FMA_ROW(WIDTH, i, a, c0, c1, c2, c3)   BROADCAST a, V14; WIDTH(FMA_B, c0, c1, c2, c3)

#define STEP(ROWS, WIDTH, ROW) \
	WIDTH(LOAD_B, _, _, _, _); \
	ROWS(ROW, WIDTH);          \
	ADDQ B_STRIDE, B_PTR;      \
	ADDQ A_STEP, A_PTR

// AVX-512 takes them in a plain loop, in which the CPU sees the stride of B and fetches
// ahead. Unrolled, it is slower while the next block comes from memory.
#define LOOPED_STEPS(ROWS, WIDTH) \
	STEP(ROWS, WIDTH, FIRST_ROW); \
	JMP stepped;                  \
	PCALIGN $64;                  \
step:                                 \
	STEP(ROWS, WIDTH, FMA_ROW);   \
stepped:                              \
	PREFETCHING_LOOP(step)

// The tile of AVX2 is half as large, so counting and branching weigh twice as much, and
// it is unrolled. Each step then asks for the row of B that is eight steps on. For the
// last eight, that is in the next panel.
#define B_AHEAD     R15 // one of these two offsets
#define ROWS_AHEAD  (SP)
#define PANEL_AHEAD 8(SP)

#define SET_OFFSETS(vectors) \
	LEAQ    63(B_STRIDE*8), B_AHEAD;       \
	MOVQ    B_AHEAD, ROWS_AHEAD;           \
	XORL    B_AHEAD, B_AHEAD;              \
	MOVQ    $8, COUNT;                     \
	SUBQ    product_K(ARGS), COUNT;        \
	CMOVQLT COUNT, B_AHEAD;                \
	IMULQ   B_STRIDE, B_AHEAD;             \
	ADDQ    $(vectors*VBYTES+63), B_AHEAD; \
	MOVQ    B_AHEAD, PANEL_AHEAD
#define PICK_OFFSET MOVQ ROWS_AHEAD, B_AHEAD; CMPQ COUNT, $8; CMOVQLT PANEL_AHEAD, B_AHEAD

#define ONE_STEP(ROWS, WIDTH, ROW) PREFETCHT0 (B_PTR)(B_AHEAD*1); STEP(ROWS, WIDTH, ROW)
#define TWO_STEPS(ROWS, WIDTH)     ONE_STEP(ROWS, WIDTH, FMA_ROW); ONE_STEP(ROWS, WIDTH, FMA_ROW)
#define FOUR_STEPS(ROWS, WIDTH)    TWO_STEPS(ROWS, WIDTH); TWO_STEPS(ROWS, WIDTH)

// After the first step, the bits of the count ask for 1, 2 and 4 steps, and the rest go
// by eights. AGAIN lets wider, and so fewer, panels prefetch as much.
#define UNROLLED_STEPS(ROWS, WIDTH, AGAIN) \
	DECQ  COUNT;                      \
	PICK_OFFSET;                      \
	ONE_STEP(ROWS, WIDTH, FIRST_ROW); \
	AGAIN;                            \
	TESTB $3, COUNT;                  \
	JNE   few;                        \
four:                                     \
	TESTB $4, COUNT;                  \
	JNE   half;                       \
	JMP   counted;                    \
	PCALIGN $64;                      \
eight:                                    \
	PICK_OFFSET;                      \
	FOUR_STEPS(ROWS, WIDTH);          \
	AGAIN;                            \
half:                                     \
	FOUR_STEPS(ROWS, WIDTH);          \
counted:                                  \
	PREFETCH_IF_ANY;                  \
	SUBQ  $8, COUNT;                  \
	JGE   eight

// FEW_STEPS is the part of it that lies out of line.
#define FEW_STEPS(ROWS, WIDTH) \
few:                                    \
	TESTB $1, COUNT;                \
	JEQ   two;                      \
	ONE_STEP(ROWS, WIDTH, FMA_ROW); \
	TESTB $2, COUNT;                \
	JEQ   four;                     \
two:                                    \
	TWO_STEPS(ROWS, WIDTH);         \
	JMP   four
