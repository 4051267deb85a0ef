// Instructions and sizes for float32. The names are explained in float64.h.

#define SIZE      4
#define LOG_SIZE  2
#define MANTISSA  23
#define CONSTANTS ·constants32(SB)

#define LOG_SERIES SHORT_LOG_SERIES
#define EXP_SERIES SHORT_EXP_SERIES

#define MOVU      VMOVUPS
#define BROADCAST VBROADCASTSS
#define ADD       VADDPS
#define SUB       VSUBPS
#define MUL       VMULPS
#define DIV       VDIVPS
#define SQRT      VSQRTPS
#define MIN       VMINPS
#define MAX       VMAXPS
#define AND       VANDPS
#define COMPARE   VCMPPS
#define FMA       VFMADD231PS
#define FMA_INTO  VFMADD213PS
#define FMS_INTO  VFMSUB213PS
#define FNMA      VFNMADD231PS

#define ADD_BITS    VPADDD
#define SUB_BITS    VPSUBD
#define SHIFT_LEFT  VPSLLD
#define SHIFT_RIGHT VPSRLD

#define MOV1     VMOVSS
#define ADD1     VADDSS
#define SUB1     VSUBSS
#define MUL1     VMULSS
#define DIV1     VDIVSS
#define MAX1     VMAXSS
#define COMPARE1 VUCOMISS

#define Q0  X0
#define Q12 X12
#define Q13 X13
#define Q14 X14
#define Q15 X15

#define SCALAR(mem, v) VMOVSD mem, X14; VCVTSD2SS X14, X14, X14; VBROADCASTSS X14, v

#define WIDEN(mem, v)  VCVTPS2PD mem, v
#define WIDEN1(mem, x) VMOVSS mem, x; VCVTPS2PD x, x

#define WIDEN_V0 \
	UPPER_HALF(V0, HALF1); \
	VCVTPS2PD HALF0, V0;   \
	VCVTPS2PD HALF1, V1;   \
	VADDPD    V1, V0, V0
