// The walk over Product.Prefetch that Mul and MulBT make while they compute.

#define LINE       R14
#define LINES_LEFT DX

#define AHEAD(field) (product_Prefetch+field)(ARGS)

// prefetch asks for the next Lines cache lines. It overwrites LINE and LINES_LEFT.
TEXT prefetch<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVQ AHEAD(prefetch_Next), LINE
	CMPQ LINE, AHEAD(prefetch_End)
	JCC  done
	MOVQ AHEAD(prefetch_Lines), LINES_LEFT

line:
	PREFETCHT1 (LINE)
	ADDQ       $64, LINE
	CMPQ       LINE, AHEAD(prefetch_RowEnd)
	JCC        nextRow

counted:
	DECQ LINES_LEFT
	JNE  line
	MOVQ LINE, AHEAD(prefetch_Next)

done:
	RET

nextRow:
	MOVQ AHEAD(prefetch_RowEnd), LINE
	ADDQ AHEAD(prefetch_Stride), LINE
	MOVQ LINE, AHEAD(prefetch_RowEnd)
	SUBQ AHEAD(prefetch_RowBytes), LINE
	ANDQ $-64, LINE
	JMP  counted

#define PREFETCH_IF_ANY MOVQ AHEAD(prefetch_Next), LINE; CMPQ LINE, AHEAD(prefetch_End); JCC 2(PC); CALL prefetch<>(SB)

// LOOP and PREFETCHING_LOOP go back until COUNT has run out.
#define LOOP(loop) DECQ COUNT; JNE loop
#define PREFETCHING_LOOP(loop) \
	DECQ  COUNT;                          \
	TESTB $(const_prefetchSteps-1), COUNT; \
	JNE   loop;                           \
	CALL  prefetch<>(SB);                 \
	TESTQ COUNT, COUNT;                   \
	JNE   loop
