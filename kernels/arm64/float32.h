// Instructions and sizes for float32. The names are explained in float64.h.

#define IS_DOUBLE 0
#define SIZE      4
#define LOG_SIZE  2
#define MANTISSA  23
#define CONSTANTS ·constants32(SB)

#define FLOAT32_ONLY(code) code
#define FLOAT64_ONLY(code)

#define MOV1     FMOVS
#define ADD1     FADDS
#define SUB1     FSUBS
#define MUL1     FMULS
#define DIV1     FDIVS
#define MAX1     FMAXS
#define COMPARE1 FCMPS
#define SELECT1  FCSELS

#define NARROW(v) FCVTDS F(v), F(v)

#define WIDEN(v) FCVTL(v, v)
#define LOAD_TWO FMOVD

#define ADD_WIDE(x, spare, sum) FCVTL2(x, spare); FCVTL(x, x); FADD64(spare, x, x); FADD64(x, sum, sum)

#define STORE_EIGHT_WIDE(p) FCVTN(0, 0); FCVTN2(1, 0); FCVTN(2, 1); FCVTN2(3, 1); VST1.P [V0.S4, V1.S4], 32(p)
