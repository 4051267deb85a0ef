// SparseMul: X[i,:] ∘= Σ Values[e]·Y[Index[e],:], for rows of up to 6 vectors.
//
// Entries go in turn to four sets of sums (two, for wide rows), so that their
// multiply-adds overlap. They go eight at a time while more than eight are left, and
// the last loop can end after any entry. sparse.h has the other registers.
//
//	V0-V11  the sums    V12  the entry's value in every lane    COUNT  its row of Y

#define LAST_EIGHT R15 // the first of the row's last eight entries

#define SET0(WIDTH, F) WIDTH(F, V0, V1, V2, V3, V4, V5)
#define SET1(WIDTH, F) WIDTH(F, V6, V7, V8, V9, V10, V11)
#define SET2(WIDTH, F) WIDTH(F, V3, V4, V5, _, _, _)
#define SET3(WIDTH, F) WIDTH(F, V9, V10, V11, _, _, _)

#define CLEAR_SUM(fma, load, store, at, c) ZERO(c)
#define GATHER(fma, load, store, at, c)    fma(at(Y_BASE)(COUNT*1), V12, c)
#define PUT_SUM(fma, load, store, at, c)   store(c, at(X_ROW))
#define DELIVER(fma, load, store, at, c)   COMBINE(load, store, c, at(X_ROW))

// TAKE adds entry ENTRY+n to a set. TAKE_NEXT then moves on, and compares ENTRY with ROW_END.
#define TAKE(n, SET, SPAN)   FIND(n, Y_ROWS, COUNT); BROADCAST (n*SIZE)(VALUES)(ENTRY*SIZE), V12; SET(SPAN, GATHER)
#define TAKE_NEXT(SET, SPAN) TAKE(0, SET, SPAN); INCQ ENTRY; CMPQ ENTRY, ROW_END

// JOIN_TWO and JOIN_FOUR add the sets up in the first.
#define JOIN(fma, load, store, at, add) add
#define PLUS(a, b)                      ADD a, b, b
#define JOIN_TWO(SPAN)  SPAN(JOIN, PLUS(V6, V0), PLUS(V7, V1), PLUS(V8, V2), PLUS(V9, V3), PLUS(V10, V4), PLUS(V11, V5))
#define JOIN_FOUR(SPAN) \
	JOIN_TWO(SPAN);                                                  \
	SPAN(JOIN, PLUS(V9, V3), PLUS(V10, V4), PLUS(V11, V5), _, _, _); \
	SPAN(JOIN, PLUS(V3, V0), PLUS(V4, V1), PLUS(V5, V2), _, _, _)

// Entries n to n+3 go to sets SET0, SET1, THIRD and FOURTH.
#define TAKE_FOUR(n, SPAN, THIRD, FOURTH) TAKE(n, SET0, SPAN); TAKE((n+1), SET1, SPAN); TAKE((n+2), THIRD, SPAN); TAKE((n+3), FOURTH, SPAN)

#define SPARSE_ROWS(SPAN, THIRD, FOURTH, JOIN_SETS, row, eight, loop, sum, combine) \
row:                                       \
	SET0(SPAN, CLEAR_SUM);             \
	SET1(SPAN, CLEAR_SUM);             \
	THIRD(SPAN, CLEAR_SUM);            \
	FOURTH(SPAN, CLEAR_SUM);           \
	OPEN_ROW(sum);                     \
	LEAQ -8(ROW_END), LAST_EIGHT;      \
	CMPQ ENTRY, LAST_EIGHT;            \
	JGE  loop;                         \
eight:                                     \
	READ_AHEAD(VALUES);                \
	TAKE_FOUR(0, SPAN, THIRD, FOURTH); \
	TAKE_FOUR(4, SPAN, THIRD, FOURTH); \
	ADDQ $8, ENTRY;                    \
	CMPQ ENTRY, LAST_EIGHT;            \
	JLT  eight;                        \
loop:                                      \
	READ_AHEAD(VALUES);                \
	TAKE_NEXT(SET0, SPAN); JEQ sum;    \
	TAKE_NEXT(SET1, SPAN); JEQ sum;    \
	TAKE_NEXT(THIRD, SPAN); JEQ sum;   \
	TAKE_NEXT(FOURTH, SPAN); JNE loop; \
sum:                                       \
	JOIN_SETS(SPAN);                   \
	UNLESS_STORE(sparse_Mode, combine); \
	SET0(SPAN, PUT_SUM);               \
	CLOSE_ROW(row);                    \
combine:                                   \
	LOAD_MODE(sparse_Mode, R13);       \
	SET0(SPAN, DELIVER);               \
	CLOSE_ROW(row)

#define FOUR_SETS(SPAN, row, eight, loop, sum, combine) SPARSE_ROWS(SPAN, SET2, SET3, JOIN_FOUR, row, eight, loop, sum, combine)
#define TWO_SETS(SPAN, row, eight, loop, sum, combine)  SPARSE_ROWS(SPAN, SET0, SET1, JOIN_TWO, row, eight, loop, sum, combine)

	MOVQ sparse_Width(ARGS), R13
	SPLIT_TAIL(R13)
	SPARSE_BEGIN
	PICK_SPAN(R13)

	FOUR_SETS(FULL1, f1, f1eight, f1loop, f1sum, f1combine)
	FOUR_SETS(FULL2, f2, f2eight, f2loop, f2sum, f2combine)
	FOUR_SETS(FULL3, f3, f3eight, f3loop, f3sum, f3combine)
	TWO_SETS(FULL4, f4, f4eight, f4loop, f4sum, f4combine)
	TWO_SETS(FULL5, f5, f5eight, f5loop, f5sum, f5combine)
	TWO_SETS(FULL6, f6, f6eight, f6loop, f6sum, f6combine)

	FOUR_SETS(SPAN1, w1, w1eight, w1loop, w1sum, w1combine)
	FOUR_SETS(SPAN2, w2, w2eight, w2loop, w2sum, w2combine)
	FOUR_SETS(SPAN3, w3, w3eight, w3loop, w3sum, w3combine)
	TWO_SETS(SPAN4, w4, w4eight, w4loop, w4sum, w4combine)
	TWO_SETS(SPAN5, w5, w5eight, w5loop, w5sum, w5combine)
	TWO_SETS(SPAN6, w6, w6eight, w6loop, w6sum, w6combine)

failed:
	FAIL
