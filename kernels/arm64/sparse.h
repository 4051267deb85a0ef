// The walk over sparse rows, with the checks that abi.Sparse asks for. They go to
// the label failed. These registers are those of rows that a tile of one row lacks.

#define OFFSETS     R8  // the end of the current row, in Ptr
#define SPARSE_ROWS R9  // rows still to do
#define ENTRY       R10
#define ROW_END     R11
#define INDICES     R12
#define VALUES      R13
#define COLS        R14
#define X_STRIDE    R15
#define Y_BASE      R16
#define Y_STRIDE    R17
#define ORIGIN      R20 // Ptr[0]
#define ENTRIES     R26 // len(Index)

#define SPARSE_BEGIN \
	MOVD sparse_Index(ARGS), INDICES; \
	MOVD sparse_Values(ARGS), VALUES; \
	MOVD sparse_Cols(ARGS), COLS;     \
	LENGTH(sparse_Index, ENTRIES);    \
	BYTES(sparse_XStride, X_STRIDE);  \
	BYTES(sparse_YStride, Y_STRIDE)

#define FIRST_ROW \
	MOVD   sparse_Ptr(ARGS), OFFSETS; \
	MOVD.P 8(OFFSETS), ORIGIN;        \
	LENGTH(sparse_Ptr, SPARSE_ROWS);  \
	SUB    $1, SPARSE_ROWS;           \
	MOVD   ZR, ENTRY

// OPEN_ROW sets ROW_END, and jumps if the row is empty. Read as unsigned, a
// negative offset is too large.
#define OPEN_ROW(empty) \
	MOVD.P 8(OFFSETS), ROW_END; \
	SUB    ORIGIN, ROW_END;     \
	CMP    ENTRIES, ROW_END;    \
	BHI    failed;              \
	CMP    ENTRY, ROW_END;      \
	BLO    failed;              \
	BEQ    empty

// FIND turns the column index in row into the address of that row of Y.
#define FIND(row) CMP COLS, row; BHS failed; MADD Y_STRIDE, Y_BASE, row, row

#define FAIL MOVD $1, TEMP; MOVB TEMP, sparse_Failed(ARGS); RET

// The widths of tile.h go on, for a tile of one row.
#define BYTES80(EACH, a, c0, c1, c2, c3)  BYTES64(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 64, 24, a, 4)
#define BYTES96(EACH, a, c0, c1, c2, c3)  BYTES80(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 80, 25, a, 5)
#define BYTES112(EACH, a, c0, c1, c2, c3) BYTES96(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 96, 26, a, 6)
#define BYTES128(EACH, a, c0, c1, c2, c3) BYTES112(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 112, 27, a, 7)
#define BYTES144(EACH, a, c0, c1, c2, c3) BYTES128(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 128, 24, a, 8)
#define BYTES160(EACH, a, c0, c1, c2, c3) BYTES144(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 144, 25, a, 9)
#define BYTES176(EACH, a, c0, c1, c2, c3) BYTES160(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 160, 26, a, 10)
#define BYTES192(EACH, a, c0, c1, c2, c3) BYTES176(EACH, a, c0, c1, c2, c3); EACH(FMOVQ, 176, 27, a, 11)

// A pass takes one panel through all the rows, with its row of X at C_PTR. The
// label row comes after BEGIN_PASS.
#define BEGIN_PASS \
	MOVD sparse_X(ARGS), C_PTR;  \
	MOVD sparse_Y(ARGS), Y_BASE; \
	ADD  AT, C_PTR;              \
	ADD  AT, Y_BASE;             \
	FIRST_ROW

// EACH_ENTRY runs EACH along a width, with the entry's value in V28 and its row of Y at TEMP.
#define EACH_ENTRY(WIDTH, EACH) \
entry:                                        \
	MOVWU (INDICES)(ENTRY<<2), TEMP;      \
	MOV1  (VALUES)(ENTRY<<LOG_SIZE), F28; \
	FIND(TEMP);                           \
	WIDTH(EACH, 28, 0, 1, 2, 3);          \
	ADD   $1, ENTRY;                      \
	CMP   ROW_END, ENTRY;                 \
	BNE   entry

#define END_PASS \
	ADD  X_STRIDE, C_PTR; \
	SUBS $1, SPARSE_ROWS; \
	BNE  row;             \
	JMP  next;            \
failed:                       \
	FAIL
