// Triangle: the dot products of up to 5 rows with those before them and with themselves.
//
// Five rows leave AVX2 one register, so it reads the earlier ones from memory again.
// Nor is there room for the tail mask: the rows' tails are copied to the frame, and
// taken first. The rows are addressed as A is in tile.h.
//
//	V0-V14  the sums; the registers after those in use hold a vector of each row

#define SUMS_OUT DI

// A row's vector is loaded into its register x, and found again by OLD.
#define KEPT(mem, x)   x
#define REREAD(mem, x) HELD(mem, x)

#define TRIANGLE1(OLD, x0)     LOAD(A0, x0); FMA x0, x0, V0
#define TRIANGLE2(OLD, x0, x1) TRIANGLE1(OLD, x0); LOAD(A1, x1); FMA OLD(A0, x0), x1, V1; FMA x1, x1, V2
#define TRIANGLE3(OLD, x0, x1, x2) \
	TRIANGLE2(OLD, x0, x1); LOAD(A2, x2); FMA OLD(A0, x0), x2, V3; FMA OLD(A1, x1), x2, V4; FMA x2, x2, V5
#define TRIANGLE4(OLD, x0, x1, x2, x3) \
	TRIANGLE3(OLD, x0, x1, x2); LOAD(A3, x3); \
	FMA OLD(A0, x0), x3, V6; FMA OLD(A1, x1), x3, V7; FMA OLD(A2, x2), x3, V8; FMA x3, x3, V9
#define TRIANGLE5(OLD, x0, x1, x2, x3, x4) \
	TRIANGLE4(OLD, x0, x1, x2, x3); LOAD(A4, x4); \
	FMA OLD(A0, x0), x4, V10; FMA OLD(A1, x1), x4, V11; FMA OLD(A2, x2), x4, V12; FMA OLD(A3, x3), x4, V13; FMA x4, x4, V14

// SPARE is the register of one of five rows, which on AVX2 is the same for all.
#define SPARE(v) HELD(V15, v)

// TRIANGLE_STEPS takes the tails from the frame, then the whole vectors from X.
#define TRIANGLE_STEPS(TRIANGLE, start, loop) \
start:                                   \
	TRIANGLE;                        \
	TESTQ   LEFT, LEFT;              \
	JEQ     total;                   \
	MOVQ    triangle_X(ARGS), A_PTR; \
	MOVQ    B_STRIDE, A_STRIDE;      \
	SET_A_STRIDES;                   \
	ADDQ    A_PTR, LEFT;             \
	PCALIGN $64;                     \
loop:                                    \
	TRIANGLE;                        \
	ADDQ    $VBYTES, A_PTR;          \
	CMPQ    A_PTR, LEFT;             \
	JNE     loop;                    \
	JMP     total

#define PUT_FOUR(i, a, b, c, d) SUM_FOUR(a, b, c, d); MOVU Q15, (4*i*SIZE)(SUMS_OUT)

	MOVQ triangle_Cols(ARGS), LEFT
	SPLIT_TAIL(LEFT)
	MOVQ triangle_X(ARGS), B_PTR
	BYTES(triangle_Stride, B_STRIDE)
	MOVQ triangle_Rows(ARGS), HEIGHT
	MOVQ HEIGHT, COUNT
	LEAQ (SP), A_PTR

tail:
	LOAD_TAIL((B_PTR)(LEFT*1), V0)
	STORE(V0, (A_PTR))
	ADDQ B_STRIDE, B_PTR
	ADDQ $VBYTES, A_PTR
	LOOP(tail)

	LEAQ (SP), A_PTR
	MOVQ $VBYTES, A_STRIDE
	SET_A_STRIDES
	ZERO(V0); ZERO(V1); ZERO(V2); ZERO(V3); ZERO(V4); ZERO(V5); ZERO(V6); ZERO(V7)
	ZERO(V8); ZERO(V9); ZERO(V10); ZERO(V11); ZERO(V12); ZERO(V13); ZERO(V14)
	IF_HEIGHT(4, h4)
	IF_HEIGHT(3, h3)
	IF_HEIGHT(2, h2)
	IF_HEIGHT(1, h1)
	TRIANGLE_STEPS(TRIANGLE5(REREAD, SPARE(V16), SPARE(V17), SPARE(V18), SPARE(V19), V15), h5, h5loop)
	TRIANGLE_STEPS(TRIANGLE4(KEPT, V10, V11, V12, V13), h4, h4loop)
	TRIANGLE_STEPS(TRIANGLE3(KEPT, V10, V11, V12), h3, h3loop)
	TRIANGLE_STEPS(TRIANGLE2(KEPT, V10, V11), h2, h2loop)
	TRIANGLE_STEPS(TRIANGLE1(KEPT, V10), h1, h1loop)

total:
	MOVQ triangle_Sums(ARGS), SUMS_OUT
	STORE(V14, (SP))
	PUT_FOUR(0, V0, V1, V2, V3)
	PUT_FOUR(1, V4, V5, V6, V7)
	PUT_FOUR(2, V8, V9, V10, V11)
	LOAD((SP), V0)
	ZERO(V1)
	PUT_FOUR(3, V12, V13, V0, V1)
	RETURN
