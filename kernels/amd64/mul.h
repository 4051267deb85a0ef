// Mul: C ∘= A·B, or C = V/max(A·B, Floor), for a strip of up to 6 rows.
//
// The strip is covered by panels, the last of which may be ragged. Each is one tile,
// kept in registers for all K steps, and each shape of tile has a function of its own.
// tile.h has the register map; to finish a tile, the registers that walked A and B
// hold the strides of C and V.

#define C_PTR    R14
#define V_PTR    R15
#define C_STRIDE A_PTR
#define V_STRIDE B_PTR

#include "mulsteps.h"

#define FIND_C MOVQ product_C(ARGS), C_PTR; ADDQ AT, C_PTR; BYTES(product_CStride, C_STRIDE)
#define FIND_V_AND_FLOOR \
	BYTES(product_VStride, V_STRIDE); \
	MOVQ product_V(ARGS), V_PTR;      \
	ADDQ AT, V_PTR;                   \
	SCALAR(product_Floor(ARGS), V12)

#define IF_MODE(mode, label) CMPQ product_Mode(ARGS), $mode; JEQ label

// What each mode does with a vector of the tile. V12 holds the floor.
#define PUT(load, store, at, b, c)       store(c, at(C_PTR))
#define ADD_TO(load, store, at, b, c)    load(at(C_PTR), V14); ADD c, V14, c; store(c, at(C_PTR))
#define TAKE_FROM(load, store, at, b, c) load(at(C_PTR), V14); SUB c, V14, c; store(c, at(C_PTR))
#define QUOTIENT(load, store, at, b, c)  MAX c, V12, c; load(at(V_PTR), V14); DIV c, V14, c; store(c, at(C_PTR))

#define PUT_ROW(WIDTH, i, a, c0, c1, c2, c3)      WIDTH(PUT, c0, c1, c2, c3); ADDQ C_STRIDE, C_PTR
#define ADD_ROW(WIDTH, i, a, c0, c1, c2, c3)      WIDTH(ADD_TO, c0, c1, c2, c3); ADDQ C_STRIDE, C_PTR
#define SUBTRACT_ROW(WIDTH, i, a, c0, c1, c2, c3) WIDTH(TAKE_FROM, c0, c1, c2, c3); ADDQ C_STRIDE, C_PTR
#define QUOTIENT_ROW(WIDTH, i, a, c0, c1, c2, c3) WIDTH(QUOTIENT, c0, c1, c2, c3); ADDQ C_STRIDE, C_PTR; ADDQ V_STRIDE, V_PTR

// A small K leaves little time for jumps, so the way of a stored product has the fewest.
#define MUL_PANELS(name, ROWS, WIDTH, vectors, AGAIN) \
TEXT name<>(SB), NOSPLIT, $16-0;                      \
	AVX2_ONLY(SET_OFFSETS(vectors));              \
	JMP  panel;                                   \
combine:                                              \
	IF_MODE(const_modeDivide, divide);            \
	IF_MODE(const_modeAdd, add);                  \
	ROWS(SUBTRACT_ROW, WIDTH);                    \
	JMP  next;                                    \
add:                                                  \
	ROWS(ADD_ROW, WIDTH);                         \
	JMP  next;                                    \
divide:                                               \
	FIND_V_AND_FLOOR;                             \
	ROWS(QUOTIENT_ROW, WIDTH);                    \
	JMP  next;                                    \
	AVX2_ONLY(FEW_STEPS(ROWS, WIDTH));            \
panel:                                                \
	MOVQ product_A(ARGS), A_PTR;                  \
	MOVQ product_B(ARGS), B_PTR;                  \
	ADDQ AT, B_PTR;                               \
	MOVQ product_K(ARGS), COUNT;                  \
	AVX2_ONLY(UNROLLED_STEPS(ROWS, WIDTH, AGAIN)); \
	AVX512_ONLY(LOOPED_STEPS(ROWS, WIDTH));       \
	FIND_C;                                       \
	UNLESS_STORE(product_Mode, combine);          \
	ROWS(PUT_ROW, WIDTH);                         \
next:                                                 \
	NEXT_PANEL(vectors, panel)

// MUL_LOW and MUL_WIDTH make the functions for a width: one for each height up to 4 or 6,
// and name, which picks among them.
#define MUL_LOW(WIDTH, vectors, AGAIN, name, h1, h2, h3, h4) \
	MUL_PANELS(h1, ROWS1, WIDTH, vectors, AGAIN); \
	MUL_PANELS(h2, ROWS2, WIDTH, vectors, AGAIN); \
	MUL_PANELS(h3, ROWS3, WIDTH, vectors, AGAIN); \
	MUL_PANELS(h4, ROWS4, WIDTH, vectors, AGAIN); \
TEXT name<>(SB), NOSPLIT|NOFRAME, $0-0;               \
	MOVQ product_M(ARGS), HEIGHT;                 \
	GO_IF_HEIGHT(4, h4);                          \
	GO_IF_HEIGHT(3, h3);                          \
	GO_IF_HEIGHT(2, h2);                          \
	GO_IF_HEIGHT(1, h1)
#define MUL_WIDTH(WIDTH, vectors, name, h1, h2, h3, h4, h5, h6) \
	MUL_PANELS(h5, ROWS5, WIDTH, vectors, NOTHING);         \
	MUL_PANELS(h6, ROWS6, WIDTH, vectors, NOTHING);         \
	MUL_LOW(WIDTH, vectors, NOTHING, name, h1, h2, h3, h4); \
	GO_IF_HEIGHT(5, h5);                                    \
	JMP h6<>(SB)

	BYTES(product_AStride, A_STRIDE)
	BYTES(product_AStep, A_STEP)
	BYTES(product_BStride, B_STRIDE)
	SET_A_STRIDES
	MOVQ product_N(ARGS), LEFT
	XORL AT, AT
	AVX2_ONLY(CALL_IF_LEFT((3*LANES), mulWide))
	COVER(mulWhole, mulRagged1, mulRagged2, mulRagged3, mulRagged4)
	RETURN

// AVX2 has room for a third vector in up to 4 rows. A higher tile returns at once.
AVX2_ONLY(MUL_LOW(WHOLE3, 3, PREFETCH_IF_ANY, mulWide, mulWide1, mulWide2, mulWide3, mulWide4); RET)
MUL_WIDTH(PANEL, PANEL_VECTORS, mulWhole, mulWhole1, mulWhole2, mulWhole3, mulWhole4, mulWhole5, mulWhole6)
MUL_WIDTH(RAGGED1, 1, mulRagged1, mul1x1, mul2x1, mul3x1, mul4x1, mul5x1, mul6x1)
MUL_WIDTH(RAGGED2, 2, mulRagged2, mul1x2, mul2x2, mul3x2, mul4x2, mul5x2, mul6x2)
AVX512_ONLY(MUL_WIDTH(RAGGED3, 3, mulRagged3, mul1x3, mul2x3, mul3x3, mul4x3, mul5x3, mul6x3))
AVX512_ONLY(MUL_WIDTH(RAGGED4, 4, mulRagged4, mul1x4, mul2x4, mul3x4, mul4x4, mul5x4, mul6x4))
