// The walk of the kernels with a logarithm or a power. One vector's chain of
// operations is too long for the CPU to overlap with the next one's, so a body is cut
// into stages, and each stage takes six vectors before the next stage begins.
//
//	V0-V11  a and b: what each vector keeps between stages
//	T0-T2   scratch, or a constant for the length of a stage

#define T0 V12
#define T1 V13 // MASK0 on AVX2
#define T2 V14

// A batch applies a stage F(load, store, byte offset, a, b) to each of its vectors.
#define BATCH_OF_TAIL(F) F(LOAD_TAIL, STORE_TAIL, 0, V0, V1)
#define BATCH_OF_ONE(F)  F(LOAD, STORE, 0, V0, V1)
#define BATCH_OF_SIX(F) \
	BATCH_OF_ONE(F);                    \
	F(LOAD, STORE, VBYTES, V2, V3);     \
	F(LOAD, STORE, (2*VBYTES), V4, V5); \
	F(LOAD, STORE, (3*VBYTES), V6, V7); \
	F(LOAD, STORE, (4*VBYTES), V8, V9); \
	F(LOAD, STORE, (5*VBYTES), V10, V11)

// ADD_SIX leaves the sum of each a in V0.
#define ADD_SIX ADD V2, V0, V0; ADD V6, V4, V4; ADD V10, V8, V8; ADD V4, V0, V0; ADD V8, V0, V0

// EACH_BATCH runs BODY(batch, code that sums it) along a row, for which SPLIT_TAIL
// gave whole. It uses AT and COUNT.
#define EACH_BATCH(BODY, whole) \
	XORL AT, AT;                  \
	JMP  sixLeft;                 \
six:                                  \
	BODY(BATCH_OF_SIX, ADD_SIX);  \
	ADDQ $(6*VBYTES), AT;         \
sixLeft:                              \
	LEAQ (6*VBYTES)(AT), COUNT;   \
	CMPQ COUNT, whole;            \
	JLE  six;                     \
	JMP  oneLeft;                 \
one:                                  \
	BODY(BATCH_OF_ONE, NOTHING);  \
	ADDQ $VBYTES, AT;             \
oneLeft:                              \
	CMPQ AT, whole;               \
	JLT  one;                     \
	BODY(BATCH_OF_TAIL, NOTHING)

// KEEP_SCALAR rounds a float64 in memory to an element, which it leaves in X0 and in slot.
#define KEEP_SCALAR(mem, slot) SCALAR(mem, V0); MOV1 X0, slot
