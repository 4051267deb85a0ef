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
