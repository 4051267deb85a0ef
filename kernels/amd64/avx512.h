// Registers, masks and shuffles of AVX-512. The names are explained in avx2.h.

#define VBYTES     64
#define LOG_VBYTES 6

#define AVX512_ONLY(code) code
#define AVX2_ONLY(code)

#define HELD(mem, v) v

#define PANEL         WHOLE4
#define PANEL_VECTORS 4
#define ALL_DOTS      DOTS6
#define DOT_ROWS      6

#define V0  Z0
#define V1  Z1
#define V2  Z2
#define V3  Z3
#define V4  Z4
#define V5  Z5
#define V6  Z6
#define V7  Z7
#define V8  Z8
#define V9  Z9
#define V10 Z10
#define V11 Z11
#define V12 Z12
#define V13 Z13
#define V14 Z14
#define V15 Z15
#define V16 Z16
#define V17 Z17
#define V18 Z18
#define V19 Z19
#define V20 Z20
#define V21 Z21
#define V22 Z22
#define V23 Z23
#define V24 Z24
#define V25 Z25
#define V26 Z26
#define V27 Z27
#define V28 Z28
#define V29 Z29
#define V30 Z30
#define V31 Z31

#define HALF0 Y0
#define HALF1 Y1
#define UPPER_HALF(v, half) VEXTRACTF64X4 $1, v, half

// K1 holds the tail mask.
#define SET_TAIL(n, tmp)    XORL tmp, tmp; BTSL n, tmp; DECL tmp; KMOVW tmp, K1
#define LOAD_TAIL(mem, v)   MOVU.Z mem, K1, v
#define STORE_TAIL(v, mem)  MOVU v, K1, mem
#define FMA_TAIL(mem, b, c) FMA mem, b, K1, c

#define PARK_TAIL
#define UNPARK_TAIL
#define LOAD_PARKED_TAIL(mem, v) LOAD_TAIL(mem, v)

#define MASK0 K2
#define KEEP(mask, v)         MOVU.Z v, mask, v
#define REPLACE(mask, src, v) MOVU src, mask, v

#define FOLD(OP, x, y, z) \
	VEXTRACTF64X4 $1, z, Y14; \
	OP            Y14, y, y;  \
	VEXTRACTF128  $1, y, X14; \
	OP            X14, x, x

#ifdef DOUBLE
#define ROUND VRNDSCALEPD
#define TIMES_2_TO(n, x, y) VSCALEFPD n, x, y

#define JOIN_PAIRS(a, b) \
	VSHUFF64X2    $0x44, b, a, V15;     \
	VSHUFF64X2    $0xEE, b, a, a;       \
	ADD           a, V15, V15;          \
	VSHUFF64X2    $0xD8, V15, V15, V15; \
	VEXTRACTF64X4 $1, V15, Y14;         \
	ADD           Y14, Y15, Y15
#else
#define ROUND VRNDSCALEPS
#define TIMES_2_TO(n, x, y) VSCALEFPS n, x, y
#endif
