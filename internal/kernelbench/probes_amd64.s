//go:build !purego

#include "textflag.h"

// ROUNDS repeats twelve independent instructions CX times. Both operands hold bits
// that make an ordinary number in either precision.
#define ROUNDS(TWELVE, OP, operand) \
	VZEROALL;                        \
	MOVQ         $0x3FF3C0CA3F9E0652, AX; \
	VMOVQ        AX, X12;            \
	VBROADCASTSD X12, operand;       \
loop:                                    \
	TWELVE(OP);                      \
	DECQ         CX;                 \
	JNE          loop;               \
	VZEROUPPER

#define FOUR(OP, x, a, b, c, d) OP x, x, a; OP x, x, b; OP x, x, c; OP x, x, d
#define TWELVE_Y(OP) FOUR(OP, Y12, Y0, Y1, Y2, Y3); FOUR(OP, Y12, Y4, Y5, Y6, Y7); FOUR(OP, Y12, Y8, Y9, Y10, Y11)
#define TWELVE_Z(OP) FOUR(OP, Z12, Z0, Z1, Z2, Z3); FOUR(OP, Z12, Z4, Z5, Z6, Z7); FOUR(OP, Z12, Z8, Z9, Z10, Z11)

// READ runs loads, which cover 256 bytes, over the CX elements at SI.
#define READ(loads) \
loop:                  \
	loads;         \
	ADDQ $256, SI; \
	SUBQ $32, CX;  \
	JGT  loop;     \
	VZEROUPPER

#define LOAD_FOUR(at, step, v) VMOVUPD at(SI), v; VMOVUPD (at+step)(SI), v; VMOVUPD (at+2*step)(SI), v; VMOVUPD (at+3*step)(SI), v
#define LOADS_Y LOAD_FOUR(0, 32, Y0); LOAD_FOUR(128, 32, Y0)
#define LOADS_Z LOAD_FOUR(0, 64, Z0)

TEXT ·fmaAVX2(SB), NOSPLIT, $0-8
	MOVQ rounds+0(FP), CX
	ROUNDS(TWELVE_Y, VFMADD231PD, Y12)
	RET

TEXT ·divideAVX2F32(SB), NOSPLIT, $0-8
	MOVQ rounds+0(FP), CX
	ROUNDS(TWELVE_Y, VDIVPS, Y12)
	RET

TEXT ·divideAVX2F64(SB), NOSPLIT, $0-8
	MOVQ rounds+0(FP), CX
	ROUNDS(TWELVE_Y, VDIVPD, Y12)
	RET

TEXT ·readAVX2(SB), NOSPLIT, $0-24
	MOVQ memory_base+0(FP), SI
	MOVQ memory_len+8(FP), CX
	READ(LOADS_Y)
	RET

TEXT ·fmaAVX512(SB), NOSPLIT, $0-8
	MOVQ rounds+0(FP), CX
	ROUNDS(TWELVE_Z, VFMADD231PD, Z12)
	RET

TEXT ·divideAVX512F32(SB), NOSPLIT, $0-8
	MOVQ rounds+0(FP), CX
	ROUNDS(TWELVE_Z, VDIVPS, Z12)
	RET

TEXT ·divideAVX512F64(SB), NOSPLIT, $0-8
	MOVQ rounds+0(FP), CX
	ROUNDS(TWELVE_Z, VDIVPD, Z12)
	RET

TEXT ·readAVX512(SB), NOSPLIT, $0-24
	MOVQ memory_base+0(FP), SI
	MOVQ memory_len+8(FP), CX
	READ(LOADS_Z)
	RET
