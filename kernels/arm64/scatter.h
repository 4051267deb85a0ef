// SparseMulAT: Y[Index[e],:] ∘= Values[e]·X[i,:], for up to 12 vectors of a row.
//
// The row of X stays in V0 to V11, with the mode's sign. sparse.h and tile.h have
// the other registers.

#define HOLD_SIGNED(move, at, b, a, c) move at(C_PTR), F(c); FMUL_LANE(31, c, c)
#define SCATTER(move, at, b, a, c)     move at(TEMP), F(b); FMLA_LANE(a, c, b); move F(b), at(TEMP)

#define SCATTER_PASS(WIDTH, bytes) \
	BEGIN_PASS;                        \
row:                                       \
	OPEN_ROW(finish);                  \
	WIDTH(HOLD_SIGNED, 0, 0, 1, 2, 3); \
	EACH_ENTRY(WIDTH, SCATTER);        \
finish:                                    \
	END_PASS

	SPARSE_BEGIN
	LOAD_MODE(sparse_Mode)
	BYTES(sparse_Width, LEFT)
	MOVD ZR, AT
	PANELS(scatterPanel192, SCATTER_PASS, BYTES192, 192)
	PANELS(scatterPanel128, SCATTER_PASS, BYTES128, 128)
	PANELS(scatterPanel96, SCATTER_PASS, BYTES96, 96)
	PANELS(scatterPanel80, SCATTER_PASS, BYTES80, 80)
	COVER_ROW(SCATTER_PASS, scatterPanel64, scatterPanel48, scatterPanel32, scatterPanel16, scatterPanel8, scatterPanel4)
