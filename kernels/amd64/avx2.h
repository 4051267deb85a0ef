// Registers, masks and shuffles of AVX2. Include a precision header first.

#define VBYTES     32 // bytes in a vector
#define LOG_VBYTES 5

// The assembler expands macros even in text that #ifdef skips, and gives up on
// long ones, so code for wider tiles goes through this macro.
#define AVX512_ONLY(code)
#define AVX2_ONLY(code) code

// HELD is a vector in memory that AVX-512 has a register to spare for: see math.h.
#define HELD(mem, v) mem

// The largest tiles: see tile.h and mulbt.h.
#define PANEL         WHOLE2
#define PANEL_VECTORS 2
#define ALL_DOTS      DOTS3
#define DOT_ROWS      3

#define V0  Y0
#define V1  Y1
#define V2  Y2
#define V3  Y3
#define V4  Y4
#define V5  Y5
#define V6  Y6
#define V7  Y7
#define V8  Y8
#define V9  Y9
#define V10 Y10
#define V11 Y11
#define V12 Y12
#define V13 Y13
#define V14 Y14
#define V15 Y15

// A tile of up to 4 rows has room for a third vector, in the registers of rows 4
// and 5 and of the tail mask: see tile.h.
#define V16 Y8
#define V18 Y9
#define V20 Y10
#define V22 Y11
#define V28 Y15

#define HALF0 X0
#define HALF1 X1
#define UPPER_HALF(v, half) VEXTRACTF128 $1, v, half

// SET_TAIL makes the _TAIL macros touch only the first n lanes. V15 holds the mask,
// and lanes that are left out load as zeros. Only AVX-512 uses the register tmp.
#define SET_TAIL(n, tmp)    FIRST_LANES(n, X15, Y15)
#define LOAD_TAIL(mem, v)   VMASKMOVPS mem, Y15, v
#define STORE_TAIL(v, mem)  VMASKMOVPS v, Y15, mem
#define FMA_TAIL(mem, b, c) LOAD_TAIL(mem, V14); FMA V14, b, c

// A kernel that needs V15 parks the mask in the first 32 bytes of its frame.
#define PARK_TAIL                VMOVUPS Y15, (SP)
#define UNPARK_TAIL              VMOVUPS (SP), Y15
#define LOAD_PARKED_TAIL(mem, v) VMOVUPS (SP), v; VMASKMOVPS mem, v, v

// COMPARE writes to MASK0. KEEP zeroes v where the mask is false, and
// REPLACE copies src to v where it is true.
#define MASK0 Y13
#define KEEP(mask, v)         AND mask, v, v
#define REPLACE(mask, src, v) VBLENDVPS mask, src, v, v

// FOLD combines the 128-bit parts of vector n into Xn, using V14.
#define FOLD(OP, x, y, z) VEXTRACTF128 $1, y, X14; OP X14, x, x

#ifdef DOUBLE
#define ROUND VROUNDPD

// JOIN_PAIRS takes pairs of partial sums in each 128-bit part of a and of b, and
// leaves the totals of a, then of b, in Q15.
#define JOIN_PAIRS(a, b) \
	VPERM2F128 $0x21, b, a, V15; \
	VBLENDPD   $0x0C, b, a, a;   \
	ADD        a, V15, V15
#else
#define ROUND VROUNDPS
#endif

// TIMES_2_TO sets y = x·2^n for a whole n, which it overwrites. It takes two steps, so
// that each factor is a normal number.
#define TIMES_2_TO(n, x, y) \
	ADD         constants_twiceBiased(TABLE), n, n; \
	SHIFT_RIGHT $1, n, y;                           \
	SUB_BITS    y, n, n;                            \
	SHIFT_LEFT  $MANTISSA, y, y;                    \
	SHIFT_LEFT  $MANTISSA, n, n;                    \
	MUL         x, y, y;                            \
	MUL         n, y, y
