//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Convert: Dst = Src·Scale, rounded to an element. It takes four vectors of
// float64 at a time, then one, then single elements.
//
//	DI  Dst    SI  Src    CX  elements left    vector 1  Scale

// A PUT stores vector v of float64, whose lower half is named half.
#define PUT_F64(v, half, mem)        VMOVUPD v, mem
#define PUT_F32_AVX2(v, half, mem)   VCVTPD2PSY v, half; VMOVUPS half, mem
#define PUT_F32_AVX512(v, half, mem) VCVTPD2PS v, half; VMOVUPS half, mem
#define PUT_ONE_F64                  VMOVSD X0, (DI)
#define PUT_ONE_F32                  VCVTSD2SS X0, X0, X0; VMOVSS X0, (DI)

#define VECTOR(i, size, lanes, v, half, scale, PUT) \
	VMULPD (i*lanes*8)(SI), scale, v; \
	PUT(v, half, (i*lanes*size)(DI))

// REPEAT runs step, which takes n elements, for as long as that many are left.
#define REPEAT(step, n, size, loop, done) \
	SUBQ $n, CX;        \
	JLT  done;          \
loop:                       \
	step;               \
	ADDQ $(n*8), SI;    \
	ADDQ $(n*size), DI; \
	SUBQ $n, CX;        \
	JGE  loop;          \
done:                       \
	ADDQ $n, CX

#define FOUR_VECTORS(size, lanes, v, half, scale, PUT) \
	VECTOR(0, size, lanes, v, half, scale, PUT); \
	VECTOR(1, size, lanes, v, half, scale, PUT); \
	VECTOR(2, size, lanes, v, half, scale, PUT); \
	VECTOR(3, size, lanes, v, half, scale, PUT)

#define ELEMENT(PUT_ONE) VMULSD (SI), X1, X0; PUT_ONE

#define CONVERT(size, lanes, v, half, scale, PUT, PUT_ONE) \
	MOVQ         conversion_Dst(AX), DI;                                                      \
	MOVQ         conversion_Src(AX), SI;                                                      \
	MOVQ         (conversion_Dst+8)(AX), CX;                                                  \
	VBROADCASTSD conversion_Scale(AX), scale;                                                 \
	REPEAT(FOUR_VECTORS(size, lanes, v, half, scale, PUT), (4*lanes), size, fours, foursDone); \
	REPEAT(VECTOR(0, size, lanes, v, half, scale, PUT), lanes, size, ones, onesDone);         \
	REPEAT(ELEMENT(PUT_ONE), 1, size, singles, singlesDone);                                  \
	VZEROUPPER;                                                                               \
	RET

TEXT ·convertAVX2F32(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), AX
	CONVERT(4, 4, Y0, X0, Y1, PUT_F32_AVX2, PUT_ONE_F32)

TEXT ·convertAVX2F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), AX
	CONVERT(8, 4, Y0, X0, Y1, PUT_F64, PUT_ONE_F64)

TEXT ·convertAVX512F32(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), AX
	CONVERT(4, 8, Z0, Y0, Z1, PUT_F32_AVX512, PUT_ONE_F32)

TEXT ·convertAVX512F64(SB), NOSPLIT, $0-8
	MOVQ args+0(FP), AX
	CONVERT(8, 8, Z0, Y0, Z1, PUT_F64, PUT_ONE_F64)
