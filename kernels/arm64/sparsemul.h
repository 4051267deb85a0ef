// SparseMul: X[i,:] ∘= Σ Values[e]·Y[Index[e],:], for up to 12 vectors of a row.
//
// All the whole vectors take one pass over the entries, with their sums in V0 to
// V11. A ragged end takes another pass, or two. sparse.h and tile.h have the other
// registers.

// The widths of tile.h go on, for a tile of one row.
#define BYTES80(EACH, a, c0, c1, c2, c3)  BYTES64(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 64, 24, a, 4)
#define BYTES96(EACH, a, c0, c1, c2, c3)  BYTES80(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 80, 25, a, 5)
#define BYTES112(EACH, a, c0, c1, c2, c3) BYTES96(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 96, 26, a, 6)
#define BYTES128(EACH, a, c0, c1, c2, c3) BYTES112(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 112, 27, a, 7)
#define BYTES144(EACH, a, c0, c1, c2, c3) BYTES128(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 128, 24, a, 8)
#define BYTES160(EACH, a, c0, c1, c2, c3) BYTES144(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 144, 25, a, 9)
#define BYTES176(EACH, a, c0, c1, c2, c3) BYTES160(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 160, 26, a, 10)
#define BYTES192(EACH, a, c0, c1, c2, c3) BYTES176(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 176, 27, a, 11)

#define GATHER(move, at, b, a, c) move at(TEMP), F(b); FMLA_LANE(a, b, c)

#define SPARSE_PASS(WIDTH, bytes) \
	MOVD  sparse_X(ARGS), C_PTR;          \
	MOVD  sparse_Y(ARGS), Y_BASE;         \
	ADD   AT, C_PTR;                      \
	ADD   AT, Y_BASE;                     \
	FIRST_ROW;                            \
row:                                          \
	ROW0(CLEAR_ROW, WIDTH);               \
	OPEN_ROW(finish);                     \
entry:                                        \
	MOVWU (INDICES)(ENTRY<<2), TEMP;      \
	MOV1  (VALUES)(ENTRY<<LOG_SIZE), F28; \
	FIND(TEMP);                           \
	WIDTH(GATHER, 28, 0, 1, 2, 3);        \
	ADD   $1, ENTRY;                      \
	CMP   ROW_END, ENTRY;                 \
	BNE   entry;                          \
finish:                                       \
	FINISH_ROW(WIDTH);                    \
	ADD   X_STRIDE, C_PTR;                \
	SUBS  $1, SPARSE_ROWS;                \
	BNE   row;                            \
	JMP   next;                           \
failed:                                       \
	FAIL

	SPARSE_BEGIN
	LOAD_MODE(sparse_Mode)
	BYTES(sparse_Width, LEFT)
	MOVD ZR, AT
	PANELS(sparsePanel192, SPARSE_PASS, BYTES192, 192)
	PANELS(sparsePanel176, SPARSE_PASS, BYTES176, 176)
	PANELS(sparsePanel160, SPARSE_PASS, BYTES160, 160)
	PANELS(sparsePanel144, SPARSE_PASS, BYTES144, 144)
	PANELS(sparsePanel128, SPARSE_PASS, BYTES128, 128)
	PANELS(sparsePanel112, SPARSE_PASS, BYTES112, 112)
	PANELS(sparsePanel96, SPARSE_PASS, BYTES96, 96)
	PANELS(sparsePanel80, SPARSE_PASS, BYTES80, 80)
	COVER_ROW(SPARSE_PASS, sparsePanel64, sparsePanel48, sparsePanel32, sparsePanel16, sparsePanel8, sparsePanel4)
