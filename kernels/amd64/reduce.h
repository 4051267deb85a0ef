// The reductions, all in float64. REDUCE runs a body on four vectors at a time,
// then on one, then on single elements. A body takes its loader, a byte offset,
// two scratch registers and the four running results.
//
//	DI  X    SI  Y    COUNT  elements left
//	V0-V3  sums    V4-V7  sums of squares    V8, V9  minima    V10, V11  maxima

#define WIDE_LANES (VBYTES/8)
#define WIDE_STEP  (WIDE_LANES*SIZE)

// REPEAT runs step, which takes n elements, for as long as that many are left.
#define REPEAT(step, n, loop, done) \
	SUBQ $n, COUNT;     \
	JLT  done;          \
loop:                       \
	step;               \
	ADDQ $(n*SIZE), DI; \
	ADDQ $(n*SIZE), SI; \
	SUBQ $n, COUNT;     \
	JGE  loop;          \
done:                       \
	ADDQ $n, COUNT

#define ONE_VECTOR(BODY) BODY(WIDEN, 0, V12, V13, V0, V4, V8, V10)
#define FOUR_VECTORS(BODY) \
	ONE_VECTOR(BODY);                                      \
	BODY(WIDEN, WIDE_STEP, V12, V13, V1, V5, V9, V11);     \
	BODY(WIDEN, (2*WIDE_STEP), V12, V13, V2, V6, V8, V10); \
	BODY(WIDEN, (3*WIDE_STEP), V12, V13, V3, V7, V9, V11)

#define ADD_FOUR(a, b, c, d) VADDPD b, a, a; VADDPD d, c, c; VADDPD c, a, a

// Min and Max come in as +Inf and -Inf where they matter.
#define REDUCE(BODY) \
	MOVQ         vectors_X(ARGS), DI;                             \
	MOVQ         vectors_Y(ARGS), SI;                             \
	LENGTH(vectors_X, COUNT);                                     \
	ZERO(V0); ZERO(V1); ZERO(V2); ZERO(V3);                       \
	ZERO(V4); ZERO(V5); ZERO(V6); ZERO(V7);                       \
	VBROADCASTSD vectors_Min(ARGS), V8;                           \
	VBROADCASTSD vectors_Max(ARGS), V10;                          \
	VMOVAPD      V8, V9;                                          \
	VMOVAPD      V10, V11;                                        \
	REPEAT(FOUR_VECTORS(BODY), (4*WIDE_LANES), fours, foursDone); \
	REPEAT(ONE_VECTOR(BODY), WIDE_LANES, ones, onesDone);         \
	ADD_FOUR(V0, V1, V2, V3); TOTAL(VADDPD, X0, Y0, Z0);          \
	ADD_FOUR(V4, V5, V6, V7); TOTAL(VADDPD, X4, Y4, Z4);          \
	VMINPD       V9, V8, V8; TOTAL(VMINPD, X8, Y8, Z8);           \
	VMAXPD       V11, V10, V10; TOTAL(VMAXPD, X10, Y10, Z10);     \
	REPEAT(BODY(WIDEN1, 0, X12, X13, X0, X4, X8, X10), 1, singles, singlesDone); \
	VMOVSD       X0, vectors_Sum(ARGS);                           \
	VMOVSD       X4, vectors_SumSquares(ARGS);                    \
	VMOVSD       X8, vectors_Min(ARGS);                           \
	VMOVSD       X10, vectors_Max(ARGS);                          \
	RETURN

#define DOT(load, at, x, y, sum, squares, low, high) \
	load(at(DI), x); load(at(SI), y); VFMADD231PD x, y, sum

#define SQUARED_DISTANCE(load, at, x, y, sum, squares, low, high) \
	load(at(DI), x); load(at(SI), y); VSUBPD y, x, x; VFMADD231PD x, x, sum

#define SUMMARIZE(load, at, x, y, sum, squares, low, high) \
	load(at(DI), x);           \
	VADDPD      x, sum, sum;   \
	VFMADD231PD x, x, squares; \
	VMINPD      low, x, low;   \
	VMAXPD      high, x, high
