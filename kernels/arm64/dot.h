// A tile of dot products, for MulBT and SampledMul. Each register of tile.h holds
// the lanes of one sum: a row of A times one of four rows of B, or of just one.

#define B_ROW0 R21
#define B_ROW1 R22
#define B_ROW2 R23
#define B_ROW3 R24
#define DEPTH  R25 // bytes in a row

// FOUR_DOTS and ONE_DOT are widths as in tile.h, with a row of B for the offset.
#define ONE_DOT(EACH, a, c0, c1, c2, c3) EACH(0, B_ROW0, 24, a, c0)
#define FOUR_DOTS(EACH, a, c0, c1, c2, c3) \
	EACH(0, B_ROW0, 24, a, c0); EACH(1, B_ROW1, 25, a, c1); EACH(2, B_ROW2, 26, a, c2); EACH(3, B_ROW3, 27, a, c3)

// These take the next 16, 8 or 4 bytes of a row.
#define TAKE_B16(j, row, b, a, c) FMOVQ.P 16(row), F(b)
#define TAKE_B8(j, row, b, a, c)  FMOVD.P 8(row), F(b)
#define TAKE_B4(j, row, b, a, c)  FMOVS.P 4(row), F(b)

#define MULTIPLY(j, row, b, a, c) FMLA(a, b, c)
#define TAKE_A16(WIDTH, i, row, a, c0, c1, c2, c3) FMOVQ.P 16(row), F(a); WIDTH(MULTIPLY, a, c0, c1, c2, c3)
#define TAKE_A8(WIDTH, i, row, a, c0, c1, c2, c3)  FMOVD.P 8(row), F(a); WIDTH(MULTIPLY, a, c0, c1, c2, c3)
#define TAKE_A4(WIDTH, i, row, a, c0, c1, c2, c3)  FMOVS.P 4(row), F(a); WIDTH(MULTIPLY, a, c0, c1, c2, c3)

#define DOT_STEP(ROWS, WIDTH, TAKE_A, TAKE_B) WIDTH(TAKE_B, 0, 0, 0, 0, 0); ROWS(TAKE_A, WIDTH)

// EACH_STEP runs STEP over DEPTH bytes, which moves each row past them.
#define EACH_STEP(STEP, ROWS, WIDTH, loop, eight, four, done) \
	LSR  $4, DEPTH, COUNT;                             \
	CBZ  COUNT, eight;                                 \
loop:                                                      \
	STEP(ROWS, WIDTH, TAKE_A16, TAKE_B16);             \
	SUBS $1, COUNT;                                    \
	BNE  loop;                                         \
eight:                                                     \
	UNLESS_BIT(3, DEPTH, four);                        \
	STEP(ROWS, WIDTH, TAKE_A8, TAKE_B8);               \
four:                                                      \
	FLOAT32_ONLY(UNLESS_BIT(2, DEPTH, done));          \
	FLOAT32_ONLY(STEP(ROWS, WIDTH, TAKE_A4, TAKE_B4)); \
done:

// DOTS adds their products to the tile.
#define DOTS(ROWS, WIDTH, loop, eight, four, done) EACH_STEP(DOT_STEP, ROWS, WIDTH, loop, eight, four, done)

// TOTAL_ONE and TOTAL_FOUR add up the lanes of each sum, and run EACH as a width
// does on the results, which then lie side by side.
#define TOTAL_ONE(EACH, c0, c1, c2, c3) \
	FADDP(c0, c0, c0);               \
	FLOAT32_ONLY(FADDP(c0, c0, c0)); \
	EACH(MOV1, 0, 24, 0, c0)
#define TOTAL_FOUR(EACH, c0, c1, c2, c3) \
	FADDP(c1, c0, c0);               \
	FADDP(c3, c2, c2);               \
	FLOAT32_ONLY(FADDP(c2, c0, c0)); \
	EACH(FMOVQ, 0, 24, 0, c0);       \
	FLOAT64_ONLY(EACH(FMOVQ, 16, 25, 0, c2))
