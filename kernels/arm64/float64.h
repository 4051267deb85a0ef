// Instructions and sizes for float64.

#define IS_DOUBLE 1
#define SIZE      8 // bytes in an element
#define LOG_SIZE  3
#define MANTISSA  52 // stored bits
#define CONSTANTS ·constants64(SB)

#define FLOAT32_ONLY(code)
#define FLOAT64_ONLY(code) code

// One element. A load clears the other lanes.
#define MOV1     FMOVD
#define ADD1     FADDD
#define SUB1     FSUBD
#define MUL1     FMULD
#define DIV1     FDIVD
#define MAX1     FMAXD
#define COMPARE1 FCMPD
#define SELECT1  FCSELD

// NARROW rounds the float64 in lane 0 to an element.
#define NARROW(v)

// WIDEN turns the first two lanes into float64, and LOAD_TWO loads those.
#define WIDEN(v)
#define LOAD_TWO FMOVQ

// ADD_WIDE adds the lanes of x to the float64 lanes of sum. It may use x and spare.
#define ADD_WIDE(x, spare, sum) FADD64(x, sum, sum)

// STORE_EIGHT_WIDE stores the float64 lanes of V0-V3 as elements, and advances p.
#define STORE_EIGHT_WIDE(p) VST1.P [V0.D2, V1.D2, V2.D2, V3.D2], 64(p)
