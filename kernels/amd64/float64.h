// Instructions and sizes for float64.

#define DOUBLE
#define SIZE      8  // bytes in an element
#define LOG_SIZE  3
#define MANTISSA  52 // stored bits
#define CONSTANTS ·constants64(SB)

// See math.h.
#define LOG_SERIES LONG_LOG_SERIES
#define EXP_SERIES LONG_EXP_SERIES

#define MOVU      VMOVUPD
#define BROADCAST VBROADCASTSD
#define ADD       VADDPD
#define SUB       VSUBPD
#define MUL       VMULPD
#define DIV       VDIVPD
#define SQRT      VSQRTPD
#define MIN       VMINPD // with a NaN, MIN and MAX give their first operand
#define MAX       VMAXPD
#define AND       VANDPD
#define COMPARE   VCMPPD
#define FMA       VFMADD231PD // c += a·b
#define FMA_INTO  VFMADD213PD // c = c·b + a
#define FMS_INTO  VFMSUB213PD // c = c·b - a
#define FNMA      VFNMADD231PD // c -= a·b

// The same bits as integers.
#define ADD_BITS    VPADDQ
#define SUB_BITS    VPSUBQ
#define SHIFT_LEFT  VPSLLQ
#define SHIFT_RIGHT VPSRLQ

// One element.
#define MOV1     VMOVSD
#define ADD1     VADDSD
#define SUB1     VSUBSD
#define MUL1     VMULSD
#define DIV1     VDIVSD
#define MAX1     VMAXSD
#define COMPARE1 VUCOMISD

// A quad is four elements.
#define Q0  Y0
#define Q12 Y12
#define Q13 Y13
#define Q14 Y14
#define Q15 Y15

// SCALAR broadcasts a float64 in memory, rounded to an element. It may use X14.
#define SCALAR(mem, v) VBROADCASTSD mem, v

// WIDEN loads elements as float64, filling v; WIDEN1 loads one.
#define WIDEN(mem, v)  VMOVUPD mem, v
#define WIDEN1(mem, x) VMOVSD mem, x

// WIDEN_V0 turns V0 into float64 lanes with the same sum. It may use V1.
#define WIDEN_V0
