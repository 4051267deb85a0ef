// Transpose: blocks of 4 x 4. The last block of a row or column overlaps the one
// before it, so there are no tails.

#define SRC_STRIDE R4
#define DST_STRIDE R5
#define LAST_ROW   R6 // where the last block starts
#define LAST_COL   R7
#define BLOCK_ROW  R8
#define BLOCK_COL  R9
#define SRC_STRIP  R10 // row BLOCK_ROW of Src
#define DST_STRIP  R11 // column BLOCK_ROW of Dst
#define SRC_PTR    R12
#define DST_PTR    R13

#define TRANSPOSE_FLOAT32 \
	VLD1.P (SRC_PTR)(SRC_STRIDE), [V0.S4];                 \
	VLD1.P (SRC_PTR)(SRC_STRIDE), [V1.S4];                 \
	VLD1.P (SRC_PTR)(SRC_STRIDE), [V2.S4];                 \
	VLD1   (SRC_PTR), [V3.S4];                             \
	VZIP1  V2.S4, V0.S4, V4.S4; VZIP2 V2.S4, V0.S4, V5.S4; \
	VZIP1  V3.S4, V1.S4, V6.S4; VZIP2 V3.S4, V1.S4, V7.S4; \
	VZIP1  V6.S4, V4.S4, V0.S4; VZIP2 V6.S4, V4.S4, V1.S4; \
	VZIP1  V7.S4, V5.S4, V2.S4; VZIP2 V7.S4, V5.S4, V3.S4; \
	VST1.P [V0.S4], (DST_PTR)(DST_STRIDE);                 \
	VST1.P [V1.S4], (DST_PTR)(DST_STRIDE);                 \
	VST1.P [V2.S4], (DST_PTR)(DST_STRIDE);                 \
	VST1   [V3.S4], (DST_PTR)

#define TRANSPOSE_FLOAT64 \
	VLD1.P (SRC_PTR)(SRC_STRIDE), [V0.D2, V1.D2];            \
	VLD1.P (SRC_PTR)(SRC_STRIDE), [V2.D2, V3.D2];            \
	VLD1.P (SRC_PTR)(SRC_STRIDE), [V4.D2, V5.D2];            \
	VLD1   (SRC_PTR), [V6.D2, V7.D2];                        \
	VZIP1  V2.D2, V0.D2, V8.D2; VZIP1 V6.D2, V4.D2, V9.D2;   \
	VZIP2  V2.D2, V0.D2, V10.D2; VZIP2 V6.D2, V4.D2, V11.D2; \
	VZIP1  V3.D2, V1.D2, V12.D2; VZIP1 V7.D2, V5.D2, V13.D2; \
	VZIP2  V3.D2, V1.D2, V14.D2; VZIP2 V7.D2, V5.D2, V15.D2; \
	VST1.P [V8.D2, V9.D2], (DST_PTR)(DST_STRIDE);            \
	VST1.P [V10.D2, V11.D2], (DST_PTR)(DST_STRIDE);          \
	VST1.P [V12.D2, V13.D2], (DST_PTR)(DST_STRIDE);          \
	VST1   [V14.D2, V15.D2], (DST_PTR)

// NEXT_BLOCK goes round again unless position is at last, which it never passes.
#define NEXT_BLOCK(position, last, again) \
	ADD  $4, position, TEMP;   \
	CMP  last, TEMP;           \
	CSEL LT, TEMP, last, TEMP; \
	CMP  last, position;       \
	MOVD TEMP, position;       \
	BNE  again

	BYTES(transpose_SrcStride, SRC_STRIDE)
	BYTES(transpose_DstStride, DST_STRIDE)
	MOVD transpose_Rows(ARGS), LAST_ROW
	MOVD transpose_Cols(ARGS), LAST_COL
	SUB  $4, LAST_ROW
	SUB  $4, LAST_COL
	MOVD ZR, BLOCK_ROW

strip:
	MOVD transpose_Src(ARGS), SRC_STRIP
	MOVD transpose_Dst(ARGS), DST_STRIP
	MADD SRC_STRIDE, SRC_STRIP, BLOCK_ROW, SRC_STRIP
	ADD  BLOCK_ROW<<LOG_SIZE, DST_STRIP
	MOVD ZR, BLOCK_COL

block:
	ADD  BLOCK_COL<<LOG_SIZE, SRC_STRIP, SRC_PTR
	MADD DST_STRIDE, DST_STRIP, BLOCK_COL, DST_PTR
	FLOAT32_ONLY(TRANSPOSE_FLOAT32)
	FLOAT64_ONLY(TRANSPOSE_FLOAT64)
	NEXT_BLOCK(BLOCK_COL, LAST_COL, block)
	NEXT_BLOCK(BLOCK_ROW, LAST_ROW, strip)
	RET
