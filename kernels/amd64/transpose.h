// Transpose: Dst[j,i] = Src[i,j], in blocks of 4 x 4. The last block of each
// direction steps back to overlap the one before, so nothing is masked.

#define SRC         SI
#define SRC_STRIDE  R8
#define SRC_STRIDE3 R9
#define DST         DI
#define DST_STRIDE  R10
#define DST_STRIDE3 R11
#define BLOCK_ROW   DX  // i
#define BLOCK_COL   BX  // j
#define LAST_ROW    R12 // the i and j of the last block
#define LAST_COL    R13
#define SRC_ROW     R14 // &Src[i,0]
#define DST_COL     R15 // &Dst[0,i]

#ifdef DOUBLE
// TWO_COLUMNS turns the two columns at byte offset at into the rows to0 and to1.
#define TWO_COLUMNS(at, to0, to1) \
	MOVU        at(SRC), X0;                        \
	MOVU        at(SRC)(SRC_STRIDE*1), X1;          \
	VINSERTF128 $1, at(SRC)(SRC_STRIDE*2), Y0, Y0;  \
	VINSERTF128 $1, at(SRC)(SRC_STRIDE3*1), Y1, Y1; \
	VUNPCKLPD   Y1, Y0, Y2;                         \
	VUNPCKHPD   Y1, Y0, Y3;                         \
	MOVU        Y2, to0;                            \
	MOVU        Y3, to1
#else
#define TWO_COLUMNS(at, to0, to1) \
	VMOVSD    at(SRC), X0;                    \
	VMOVSD    at(SRC)(SRC_STRIDE*2), X1;      \
	VMOVHPS   at(SRC)(SRC_STRIDE*1), X0, X0;  \
	VMOVHPS   at(SRC)(SRC_STRIDE3*1), X1, X1; \
	VSHUFPS   $0x88, X1, X0, X2;              \
	VSHUFPS   $0xDD, X1, X0, X3;              \
	MOVU      X2, to0;                        \
	MOVU      X3, to1
#endif

// ADVANCE moves n on by a block but not past last, and loops unless it was there.
#define ADVANCE(n, last, loop, done) \
	CMPQ    n, last; \
	JEQ     done;    \
	ADDQ    $4, n;   \
	CMPQ    n, last; \
	CMOVQGT last, n; \
	JMP     loop;    \
done:

	BYTES(transpose_SrcStride, SRC_STRIDE)
	BYTES(transpose_DstStride, DST_STRIDE)
	LEAQ (SRC_STRIDE)(SRC_STRIDE*2), SRC_STRIDE3
	LEAQ (DST_STRIDE)(DST_STRIDE*2), DST_STRIDE3
	MOVQ transpose_Rows(ARGS), LAST_ROW
	MOVQ transpose_Cols(ARGS), LAST_COL
	SUBQ $4, LAST_ROW
	SUBQ $4, LAST_COL
	XORL BLOCK_ROW, BLOCK_ROW

rows:
	MOVQ  BLOCK_ROW, SRC_ROW
	IMULQ SRC_STRIDE, SRC_ROW
	ADDQ  transpose_Src(ARGS), SRC_ROW
	MOVQ  transpose_Dst(ARGS), DST_COL
	LEAQ  (DST_COL)(BLOCK_ROW*SIZE), DST_COL
	XORL  BLOCK_COL, BLOCK_COL

block:
	LEAQ  (SRC_ROW)(BLOCK_COL*SIZE), SRC
	MOVQ  BLOCK_COL, DST
	IMULQ DST_STRIDE, DST
	ADDQ  DST_COL, DST
	TWO_COLUMNS(0, (DST), (DST)(DST_STRIDE*1))
	TWO_COLUMNS((2*SIZE), (DST)(DST_STRIDE*2), (DST)(DST_STRIDE3*1))
	ADVANCE(BLOCK_COL, LAST_COL, block, rowsDone)
	ADVANCE(BLOCK_ROW, LAST_ROW, rows, done)
	RETURN
