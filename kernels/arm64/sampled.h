// SampledMul: Values[e] = X[i,:]·Y[Index[e],:].
//
// Entries go four at a time, as a tile of dot.h. A row's last four may run into
// the next rows, which then overwrite them; only the last three entries of all go
// one by one. sparse.h has the other registers.

#define X_ROW R4

#define FIND_B_ROW(j, row, b, a, c) MOVWU (4*j)(TEMP), row; FIND(row)

#define SAMPLE(WIDTH, TOTAL, loop, eight, four, done) \
	ADD  ENTRY<<2, INDICES, TEMP;               \
	ADD  ENTRY<<LOG_SIZE, VALUES, C_PTR;        \
	MOVD X_ROW, A_ROW0;                         \
	WIDTH(FIND_B_ROW, 0, 0, 0, 0, 0);           \
	ROW0(CLEAR_ROW, WIDTH);                     \
	DOTS(ROW0, WIDTH, loop, eight, four, done); \
	TOTAL(STORE, 0, 1, 2, 3)

	SPARSE_BEGIN
	FIRST_ROW
	MOVD sparse_X(ARGS), X_ROW
	MOVD sparse_Y(ARGS), Y_BASE
	BYTES(sparse_Width, DEPTH)

row:
	OPEN_ROW(next)

quad:
	SUB ENTRY, ENTRIES, TEMP
	CMP $4, TEMP
	BLT single
	SAMPLE(FOUR_DOTS, TOTAL_FOUR, quadLoop, quadEight, quadFour, quadDone)
	ADD $4, ENTRY
	CMP ROW_END, ENTRY
	BLT quad

next:
	MOVD ROW_END, ENTRY
	ADD  X_STRIDE, X_ROW
	SUBS $1, SPARSE_ROWS
	BNE  row
	RET

single:
	SAMPLE(ONE_DOT, TOTAL_ONE, singleLoop, singleEight, singleFour, singleDone)
	ADD $1, ENTRY
	CMP ROW_END, ENTRY
	BLT single
	JMP next

failed:
	FAIL
