// The register tile: up to 6 rows of up to 4 vectors, which sum products.
//
// NEON has no masks. A row is covered by panels of four vectors, then by narrower
// ones, down to one element. A load of 8 or 4 bytes clears the rest of its
// register, so the same arithmetic serves every width.
//
//	V0-V23  the tile    V24-V27  a row of B    V28-V30  elements of A    V31  a constant

#define AT       R4 // byte offset of the panel in its row
#define HEIGHT   R5
#define MODE     R6
#define A_ROW0   R7
#define A_ROW1   R8
#define A_ROW2   R9
#define A_ROW3   R10
#define A_ROW4   R11
#define A_ROW5   R12
#define A_AT     R13 // byte offset in each row of A
#define A_STEP   R14
#define A_STRIDE R15
#define B_PTR    R16
#define B_STRIDE R17
#define C_PTR    R19
#define C_STRIDE R20

// A width runs EACH(move, byte offset, register of B, register of A, sum) on each
// vector of one row of the tile.
#define BYTES4(EACH, a, c0, c1, c2, c3)  EACH(FMOVS, 0, 24, a, c0)
#define BYTES8(EACH, a, c0, c1, c2, c3)  EACH(FMOVD, 0, 24, a, c0)
#define BYTES16(EACH, a, c0, c1, c2, c3) EACH(FMOVQ, 0, 24, a, c0)
#define BYTES32(EACH, a, c0, c1, c2, c3) BYTES16(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 16, 25, a, c1)
#define BYTES48(EACH, a, c0, c1, c2, c3) BYTES32(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 32, 26, a, c2)
#define BYTES64(EACH, a, c0, c1, c2, c3) BYTES48(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 48, 27, a, c3)

// A row runs EACH(width, index, row of A, register of A, four sums).
#define ROW0(EACH, WIDTH) EACH(WIDTH, 0, A_ROW0, 28, 0, 1, 2, 3)
#define ROW1(EACH, WIDTH) EACH(WIDTH, 1, A_ROW1, 29, 4, 5, 6, 7)
#define ROW2(EACH, WIDTH) EACH(WIDTH, 2, A_ROW2, 30, 8, 9, 10, 11)
#define ROW3(EACH, WIDTH) EACH(WIDTH, 3, A_ROW3, 28, 12, 13, 14, 15)
#define ROW4(EACH, WIDTH) EACH(WIDTH, 4, A_ROW4, 29, 16, 17, 18, 19)
#define ROW5(EACH, WIDTH) EACH(WIDTH, 5, A_ROW5, 30, 20, 21, 22, 23)

#define ROWS2(EACH, WIDTH) ROW0(EACH, WIDTH); ROW1(EACH, WIDTH)
#define ROWS3(EACH, WIDTH) ROWS2(EACH, WIDTH); ROW2(EACH, WIDTH)
#define ROWS4(EACH, WIDTH) ROWS3(EACH, WIDTH); ROW3(EACH, WIDTH)
#define ROWS5(EACH, WIDTH) ROWS4(EACH, WIDTH); ROW4(EACH, WIDTH)
#define ROWS6(EACH, WIDTH) ROWS5(EACH, WIDTH); ROW5(EACH, WIDTH)

#define IF_HEIGHT(n, label) CMP $(n), HEIGHT; BEQ label

// FIND_A_ROWS steps on from A_ROW0. Rows past HEIGHT are never read.
#define FIND_A_ROWS \
	ADD A_STRIDE, A_ROW0, A_ROW1; \
	ADD A_STRIDE, A_ROW1, A_ROW2; \
	ADD A_STRIDE, A_ROW2, A_ROW3; \
	ADD A_STRIDE, A_ROW3, A_ROW4; \
	ADD A_STRIDE, A_ROW4, A_ROW5

#define CLEAR(move, at, b, a, c)                    MOVI_ZERO(c)
#define CLEAR_ROW(WIDTH, i, row, a, c0, c1, c2, c3) WIDTH(CLEAR, a, c0, c1, c2, c3)

#define LOAD_B(move, at, b, a, c)                 move at(B_PTR), F(b)
#define FMA(move, at, b, a, c)                    FMLA_LANE(a, b, c)
#define FMA_ROW(WIDTH, i, row, a, c0, c1, c2, c3) MOV1 (row)(A_AT), F(a); WIDTH(FMA, a, c0, c1, c2, c3)

// STEPS adds COUNT outer products to the tile, and goes to finish.
#define STEPS(ROWS, WIDTH, loop) \
loop:                                 \
	WIDTH(LOAD_B, 0, 0, 0, 0, 0); \
	ROWS(FMA_ROW, WIDTH);         \
	ADD  B_STRIDE, B_PTR;         \
	ADD  A_STEP, A_AT;            \
	SUBS $1, COUNT;               \
	BNE  loop;                    \
	JMP  finish

// CLEAR_TILE clears HEIGHT rows, and goes to the label for that height unless it is 6.
#define CLEAR_TILE(WIDTH) \
	ROW0(CLEAR_ROW, WIDTH); IF_HEIGHT(1, height1); \
	ROW1(CLEAR_ROW, WIDTH); IF_HEIGHT(2, height2); \
	ROW2(CLEAR_ROW, WIDTH); IF_HEIGHT(3, height3); \
	ROW3(CLEAR_ROW, WIDTH); IF_HEIGHT(4, height4); \
	ROW4(CLEAR_ROW, WIDTH); IF_HEIGHT(5, height5); \
	ROW5(CLEAR_ROW, WIDTH)

// LOAD_MODE sets MODE, and V31 to the sign that UPDATE gives a product.
#define LOAD_MODE(field) \
	MOVD field(ARGS), MODE;         \
	MOV1 $(1.0), F31;               \
	MOV1 $(-1.0), F30;              \
	CMP  $const_modeSubtract, MODE; \
	SELECT1 EQ, F30, F31, F31

#define STORE(move, at, b, a, c)  move F(c), at(C_PTR)
#define UPDATE(move, at, b, a, c) move at(C_PTR), F(b); FMLA_LANE(31, c, b); move F(b), at(C_PTR)

// NEXT_C_ROW leaves the tile if row i was its last.
#define NEXT_C_ROW(i) IF_HEIGHT(i+1, next); ADD C_STRIDE, C_PTR

// FINISH_ROW puts a tile of one row into C, as MODE says.
#define FINISH_ROW(WIDTH) \
	CMP $const_modeStore, MODE;   \
	BEQ store;                    \
	WIDTH(UPDATE, 0, 0, 1, 2, 3); \
	JMP finished;                 \
store:                                \
	WIDTH(STORE, 0, 0, 1, 2, 3);  \
finished:

// PANELS runs TILE while that many bytes are LEFT, and returns if none remain.
// TILE ends by reaching the label next.
#define PANELS(name, TILE, WIDTH, bytes) \
	STAGE(name);        \
panel:                      \
	CMP  $bytes, LEFT;  \
	BLT  narrower;      \
	TILE(WIDTH, bytes); \
next:                       \
	ADD  $bytes, AT;    \
	SUB  $bytes, LEFT;  \
	CBNZ LEFT, panel;   \
	RET;                \
narrower:

// COVER_ROW runs TILE on LEFT bytes from AT on, and returns. The other arguments
// name its stages.
#define COVER_ROW(TILE, w64, w48, w32, w16, w8, w4) \
	PANELS(w64, TILE, BYTES64, 64);            \
	PANELS(w48, TILE, BYTES48, 48);            \
	PANELS(w32, TILE, BYTES32, 32);            \
	PANELS(w16, TILE, BYTES16, 16);            \
	PANELS(w8, TILE, BYTES8, 8);               \
	FLOAT32_ONLY(PANELS(w4, TILE, BYTES4, 4)); \
	RET
