// The register tile of the broadcast kernels, Mul and Sweep: up to 6 rows of up
// to 2 (AVX2) or 4 (AVX-512) vectors. One step adds a column of A times a row of B.
//
//	V0-V11, V16-V27     the tile
//	V12, V13, V28, V29  the row of B
//	V14                 an entry of A in every lane

#define A_PTR     SI  // the column of A
#define A_STRIDE  R8  // bytes between rows of A,
#define A_STRIDE3 R9  // times 3
#define A_STRIDE5 R10 // and times 5
#define A_STEP    R11 // bytes between columns of A
#define B_PTR     DI  // the row of B
#define B_STRIDE  R12
#define HEIGHT    DX  // rows in the tile
#define LEFT      R13 // columns still to do

#define SET_A_STRIDES \
	LEAQ (A_STRIDE)(A_STRIDE*2), A_STRIDE3; \
	LEAQ (A_STRIDE)(A_STRIDE*4), A_STRIDE5

#define A0 (A_PTR)
#define A1 (A_PTR)(A_STRIDE*1)
#define A2 (A_PTR)(A_STRIDE*2)
#define A3 (A_PTR)(A_STRIDE3*1)
#define A4 (A_PTR)(A_STRIDE*4)
#define A5 (A_PTR)(A_STRIDE5*1)

// ROWi applies F to a width, the row's number, its entry of A and its registers.
#define ROW0(F, WIDTH) F(WIDTH, 0, A0, V0, V1, V16, V17)
#define ROW1(F, WIDTH) F(WIDTH, 1, A1, V2, V3, V18, V19)
#define ROW2(F, WIDTH) F(WIDTH, 2, A2, V4, V5, V20, V21)
#define ROW3(F, WIDTH) F(WIDTH, 3, A3, V6, V7, V22, V23)
#define ROW4(F, WIDTH) F(WIDTH, 4, A4, V8, V9, V24, V25)
#define ROW5(F, WIDTH) F(WIDTH, 5, A5, V10, V11, V26, V27)

// ROWSn does so for the first n rows.
#define ROWS1(F, WIDTH) ROW0(F, WIDTH)
#define ROWS2(F, WIDTH) ROWS1(F, WIDTH); ROW1(F, WIDTH)
#define ROWS3(F, WIDTH) ROWS2(F, WIDTH); ROW2(F, WIDTH)
#define ROWS4(F, WIDTH) ROWS3(F, WIDTH); ROW3(F, WIDTH)
#define ROWS5(F, WIDTH) ROWS4(F, WIDTH); ROW4(F, WIDTH)
#define ROWS6(F, WIDTH) ROWS5(F, WIDTH); ROW5(F, WIDTH)

// A width applies F(load, store, byte offset, register of B, register of the
// tile) to each vector of a row. WHOLEn is n vectors, and in RAGGEDn the last
// one is masked.
#define WHOLE1(F, c0, c1, c2, c3)  F(LOAD, STORE, 0, V12, c0)
#define WHOLE2(F, c0, c1, c2, c3)  WHOLE1(F, c0, c1, c2, c3); F(LOAD, STORE, VBYTES, V13, c1)
#define WHOLE3(F, c0, c1, c2, c3)  WHOLE2(F, c0, c1, c2, c3); F(LOAD, STORE, (2*VBYTES), V28, c2)
#define WHOLE4(F, c0, c1, c2, c3)  WHOLE3(F, c0, c1, c2, c3); F(LOAD, STORE, (3*VBYTES), V29, c3)
#define RAGGED1(F, c0, c1, c2, c3) F(LOAD_TAIL, STORE_TAIL, 0, V12, c0)
#define RAGGED2(F, c0, c1, c2, c3) WHOLE1(F, c0, c1, c2, c3); F(LOAD_TAIL, STORE_TAIL, VBYTES, V13, c1)
#define RAGGED3(F, c0, c1, c2, c3) WHOLE2(F, c0, c1, c2, c3); F(LOAD_TAIL, STORE_TAIL, (2*VBYTES), V28, c2)
#define RAGGED4(F, c0, c1, c2, c3) WHOLE3(F, c0, c1, c2, c3); F(LOAD_TAIL, STORE_TAIL, (3*VBYTES), V29, c3)

#define PANEL_COLS (PANEL_VECTORS*LANES)

// SET_LAST_TAIL sets the mask for the last vector of a row of LEFT elements, using
// COUNT and B_PTR.
#define SET_LAST_TAIL LEAQ -1(LEFT), COUNT; ANDQ $(LANES-1), COUNT; INCQ COUNT; SET_TAIL(COUNT, B_PTR)

// COVER calls a function for the whole panels among the columns LEFT, then one for
// the rest. Each such function ends with NEXT_PANEL.
#define COVER(whole, ragged1, ragged2, ragged3, ragged4) \
	CALL_IF_LEFT(PANEL_COLS, whole);                 \
	TESTQ LEFT, LEFT;                                \
	JEQ   covered;                                   \
	SET_LAST_TAIL;                                   \
	AVX512_ONLY(CALL_IF_LEFT((3*LANES+1), ragged4)); \
	AVX512_ONLY(CALL_IF_LEFT((2*LANES+1), ragged3)); \
	CALL_IF_LEFT((LANES+1), ragged2);                \
	CALL_IF_LEFT(1, ragged1);                        \
covered:
#define CALL_IF_LEFT(n, function) CMPQ LEFT, $n; JLT 2(PC); CALL function<>(SB)

// NEXT_PANEL steps past a panel, and takes another if enough columns are LEFT. If not,
// it returns.
#define NEXT_PANEL(vectors, panel) \
	ADDQ $(vectors*VBYTES), AT;  \
	SUBQ $(vectors*LANES), LEFT; \
	CMPQ LEFT, $(vectors*LANES); \
	JGE  panel;                  \
	RET

// IF_HEIGHT jumps if the tile has n rows.
#define IF_HEIGHT(n, label)       CMPQ HEIGHT, $n; JEQ label
#define GO_IF_HEIGHT(n, function) CMPQ HEIGHT, $n; JNE 2(PC); JMP function<>(SB)

#define LOAD_B(load, store, at, b, c) load(at(B_PTR), b)
#define FMA_B(load, store, at, b, c)  FMA b, V14, c
