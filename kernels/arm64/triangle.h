// Triangle: the dot products of up to 5 rows with those before them and with themselves.
// The rows are addressed as A is in tile.h, and taken as in dot.h.
//
//	V0-V14  the sums    V15  zero    V24-V28  a vector of each row

#define TRIANGLE1(TAKE) TAKE(0, A_ROW0, 24, 0, 0); FMLA(24, 24, 0)
#define TRIANGLE2(TAKE) TRIANGLE1(TAKE); TAKE(1, A_ROW1, 25, 0, 0); FMLA(24, 25, 1); FMLA(25, 25, 2)
#define TRIANGLE3(TAKE) TRIANGLE2(TAKE); TAKE(2, A_ROW2, 26, 0, 0); FMLA(24, 26, 3); FMLA(25, 26, 4); FMLA(26, 26, 5)
#define TRIANGLE4(TAKE) \
	TRIANGLE3(TAKE); TAKE(3, A_ROW3, 27, 0, 0); FMLA(24, 27, 6); FMLA(25, 27, 7); FMLA(26, 27, 8); FMLA(27, 27, 9)
#define TRIANGLE5(TAKE) \
	TRIANGLE4(TAKE); TAKE(4, A_ROW4, 28, 0, 0); \
	FMLA(24, 28, 10); FMLA(25, 28, 11); FMLA(26, 28, 12); FMLA(27, 28, 13); FMLA(28, 28, 14)

#define TRIANGLE_STEP(TRIANGLE, WIDTH, TAKE_A, TAKE_B) TRIANGLE(TAKE_B)
#define TRIANGLE_OF(TRIANGLE, start, loop, eight, four, done) \
start: EACH_STEP(TRIANGLE_STEP, TRIANGLE, _, loop, eight, four, done); JMP total

#define ZERO_FOUR(a, b, c, d) MOVI_ZERO(a); MOVI_ZERO(b); MOVI_ZERO(c); MOVI_ZERO(d)
#define PUT_FOUR(a, b, c, d)  TOTAL_FOUR(STORE, a, b, c, d); ADD $(4*SIZE), C_PTR

	MOVD triangle_X(ARGS), A_ROW0
	BYTES(triangle_Stride, A_STRIDE)
	BYTES(triangle_Cols, DEPTH)
	MOVD triangle_Rows(ARGS), HEIGHT
	FIND_A_ROWS
	ZERO_FOUR(0, 1, 2, 3)
	ZERO_FOUR(4, 5, 6, 7)
	ZERO_FOUR(8, 9, 10, 11)
	ZERO_FOUR(12, 13, 14, 15)
	IF_HEIGHT(4, height4)
	IF_HEIGHT(3, height3)
	IF_HEIGHT(2, height2)
	IF_HEIGHT(1, height1)
	TRIANGLE_OF(TRIANGLE5, height5, loop5, eight5, four5, done5)
	TRIANGLE_OF(TRIANGLE4, height4, loop4, eight4, four4, done4)
	TRIANGLE_OF(TRIANGLE3, height3, loop3, eight3, four3, done3)
	TRIANGLE_OF(TRIANGLE2, height2, loop2, eight2, four2, done2)
	TRIANGLE_OF(TRIANGLE1, height1, loop1, eight1, four1, done1)

total:
	MOVD triangle_Sums(ARGS), C_PTR
	PUT_FOUR(0, 1, 2, 3)
	PUT_FOUR(4, 5, 6, 7)
	PUT_FOUR(8, 9, 10, 11)
	PUT_FOUR(12, 13, 14, 15)
	RET
