// MulBT: C ∘= A·B'.
//
// A tile is the dot products of up to 3 (AVX2) or 6 (AVX-512) rows of A with 4 rows of
// B, each summed in its own vector. All of A passes by those 4 rows while they are in
// L1, as they may be short, far apart and unaligned. Where B runs out, its last row
// stands in for the missing ones and the store is masked. A is addressed as in tile.h.
//
//	V0-V11, V16-V27   the tile
//	V12-V14, V28-V30  a vector of each row of A
//	V15               a vector of a row of B

#define B_ROW0    DI
#define B_ROW1    R11
#define B_ROW2    R12
#define B_ROW3    R15

// The frame holds the parked mask, then these.
#define WHOLE_STEPS 32(SP) // the whole vectors in a row
#define COLUMN_OUT  40(SP) // the first entry of C for these rows of B
#define DOT_OUT     48(SP) // that for the tile
#define TILE_A      56(SP) // its first row of A
#define TILE_HEIGHT 64(SP)
#define A_LEFT      72(SP) // the rows of A after it

#define DOTS1(F, x) F(x, 1, A0, V12, V0, V1, V2, V3)
#define DOTS2(F, x) DOTS1(F, x); F(x, 2, A1, V13, V4, V5, V6, V7)
#define DOTS3(F, x) DOTS2(F, x); F(x, 3, A2, V14, V8, V9, V10, V11)
#define DOTS4(F, x) DOTS3(F, x); F(x, 4, A3, V28, V16, V17, V18, V19)
#define DOTS5(F, x) DOTS4(F, x); F(x, 5, A4, V29, V20, V21, V22, V23)
#define DOTS6(F, x) DOTS5(F, x); F(x, 6, A5, V30, V24, V25, V26, V27)

#define DOT_CLEAR(x, n, mem, a, c0, c1, c2, c3)   ZERO(c0); ZERO(c1); ZERO(c2); ZERO(c3)
#define DOT_LOAD(load, n, mem, a, c0, c1, c2, c3) load(mem, a)
#define DOT_FMA0(x, n, mem, a, c0, c1, c2, c3)    FMA V15, a, c0
#define DOT_FMA1(x, n, mem, a, c0, c1, c2, c3)    FMA V15, a, c1
#define DOT_FMA2(x, n, mem, a, c0, c1, c2, c3)    FMA V15, a, c2
#define DOT_FMA3(x, n, mem, a, c0, c1, c2, c3)    FMA V15, a, c3

#define DOT_ROWS_OF_B(DOTS, load, at) \
	load(at(B_ROW0)(AT*1), V15); DOTS(DOT_FMA0, _); \
	load(at(B_ROW1)(AT*1), V15); DOTS(DOT_FMA1, _); \
	load(at(B_ROW2)(AT*1), V15); DOTS(DOT_FMA2, _); \
	load(at(B_ROW3)(AT*1), V15); DOTS(DOT_FMA3, _)
#define DOT_STEP(DOTS, load) DOTS(DOT_LOAD, load); DOT_ROWS_OF_B(DOTS, load, 0)

// AVX2 first takes eight steps at a time. Its tile is half that of AVX-512, so counting
// and branching weigh twice as much.
#define DOT_LOAD_AT(at, n, mem, a, c0, c1, c2, c3) LOAD(at mem, a)
#define DOT_STEP_AT(DOTS, i) DOTS(DOT_LOAD_AT, (i*VBYTES)); DOT_ROWS_OF_B(DOTS, LOAD, (i*VBYTES))
#define DOT_FOUR(DOTS, i)    DOT_STEP_AT(DOTS, i); DOT_STEP_AT(DOTS, (i+1)); DOT_STEP_AT(DOTS, (i+2)); DOT_STEP_AT(DOTS, (i+3))
#define DOT_EIGHTS(DOTS, eight, counted) \
	JMP     counted;            \
	PCALIGN $64;                \
eight:                              \
	DOT_FOUR(DOTS, 0);          \
	DOT_FOUR(DOTS, 4);          \
	ADDQ    $(8*VBYTES), A_PTR; \
	ADDQ    $(8*VBYTES), AT;    \
	PREFETCH_IF_ANY;            \
counted:                            \
	SUBQ    $8, COUNT;          \
	JGE     eight;              \
	ADDQ    $8, COUNT

#define DOT_TILE(DOTS, start, eight, counted, loop, tail) \
start:                                    \
	DOTS(DOT_CLEAR, _);               \
	AVX2_ONLY(DOT_EIGHTS(DOTS, eight, counted)); \
	TESTQ COUNT, COUNT;               \
	JEQ   tail;                       \
loop:                                     \
	DOT_STEP(DOTS, LOAD);             \
	ADDQ  $VBYTES, A_PTR;             \
	ADDQ  $VBYTES, AT;                \
	PREFETCHING_LOOP(loop);           \
tail:                                     \
	TESTB $(LANES-1), product_K(ARGS); \
	JEQ   finish;                     \
	DOT_STEP(DOTS, LOAD_PARKED_TAIL); \
	JMP   finish

// Each applies the mode to the quad of C at A_PTR, given the sums in Q15. The
// mask of a partial quad is in V0, which is free by then.
#define WHOLE_QUAD \
	AND  (A_PTR), Q12, Q14; \
	FMA  Q13, Q15, Q14;     \
	MOVU Q14, (A_PTR)
#define PARTIAL_QUAD \
	FIRST_LANES(LEFT, X0, Q0);   \
	VMASKMOVPS (A_PTR), Q0, Q14; \
	AND        Q12, Q14, Q14;    \
	FMA        Q13, Q15, Q14;    \
	VMASKMOVPS Q14, Q0, (A_PTR)

#define DOT_FINISH(QUAD, n, mem, a, c0, c1, c2, c3) \
	SUM_FOUR(c0, c1, c2, c3); \
	QUAD;                     \
	IF_HEIGHT(n, next);       \
	ADDQ AT, A_PTR

// ROW_AFTER sets row to the one after prev, if more than n are LEFT.
#define ROW_AFTER(prev, n, row) \
	LEAQ    (prev)(AT*1), row; \
	CMPQ    LEFT, $n;          \
	CMOVQLE prev, row

	BYTES(product_AStride, A_STRIDE)
	SET_A_STRIDES
	MOVQ product_K(ARGS), LEFT
	SPLIT_TAIL(LEFT)
	PARK_TAIL
	MOVQ product_K(ARGS), LEFT
	SHRQ $(LOG_VBYTES-LOG_SIZE), LEFT
	MOVQ LEFT, WHOLE_STEPS
	MOVQ product_N(ARGS), LEFT
	MOVQ product_B(ARGS), B_ROW0
	MOVQ product_C(ARGS), A_PTR
	MOVQ A_PTR, COLUMN_OUT

column:
	BYTES(product_BStride, AT)
	ROW_AFTER(B_ROW0, 1, B_ROW1)
	ROW_AFTER(B_ROW1, 2, B_ROW2)
	ROW_AFTER(B_ROW2, 3, B_ROW3)
	MOVQ COLUMN_OUT, A_PTR
	MOVQ A_PTR, DOT_OUT
	MOVQ product_A(ARGS), A_PTR
	MOVQ product_M(ARGS), COUNT

// A lone last row would wait on its own sums, so it shares with the tile before it.
tile:
	MOVQ    A_PTR, TILE_A
	MOVQ    $DOT_ROWS, HEIGHT
	MOVQ    $(DOT_ROWS-1), AT
	CMPQ    COUNT, $(DOT_ROWS+1)
	CMOVQEQ AT, HEIGHT
	CMOVQLT COUNT, HEIGHT
	SUBQ    HEIGHT, COUNT
	MOVQ    COUNT, A_LEFT
	MOVQ    HEIGHT, TILE_HEIGHT
	MOVQ    WHOLE_STEPS, COUNT
	XORL    AT, AT
	IF_HEIGHT(1, h1)
	IF_HEIGHT(2, h2)
	AVX512_ONLY(IF_HEIGHT(3, h3))
	AVX512_ONLY(IF_HEIGHT(4, h4))
	AVX512_ONLY(IF_HEIGHT(5, h5))
	AVX512_ONLY(DOT_TILE(DOTS6, h6, h6eight, h6counted, h6loop, h6tail))
	AVX512_ONLY(DOT_TILE(DOTS5, h5, h5eight, h5counted, h5loop, h5tail))
	AVX512_ONLY(DOT_TILE(DOTS4, h4, h4eight, h4counted, h4loop, h4tail))
	DOT_TILE(DOTS3, h3, h3eight, h3counted, h3loop, h3tail)
	DOT_TILE(DOTS2, h2, h2eight, h2counted, h2loop, h2tail)
	DOT_TILE(DOTS1, h1, h1eight, h1counted, h1loop, h1tail)

finish:
	MOVQ TILE_HEIGHT, HEIGHT
	LOAD_MODE(product_Mode, AT)
	BYTES(product_CStride, AT)
	MOVQ DOT_OUT, A_PTR
	CMPQ LEFT, $4
	JLT  partial
	ALL_DOTS(DOT_FINISH, WHOLE_QUAD)

partial:
	ALL_DOTS(DOT_FINISH, PARTIAL_QUAD)

next:
	ADDQ  AT, A_PTR
	MOVQ  A_PTR, DOT_OUT
	MOVQ  HEIGHT, A_PTR
	IMULQ A_STRIDE, A_PTR
	ADDQ  TILE_A, A_PTR
	MOVQ  A_LEFT, COUNT
	TESTQ COUNT, COUNT
	JNE   tile
	MOVQ  product_BStride(ARGS), AT
	LEAQ  (B_ROW3)(AT*SIZE), B_ROW0
	ADDQ  $(4*SIZE), COLUMN_OUT
	SUBQ  $4, LEFT
	JGT   column
	RETURN
