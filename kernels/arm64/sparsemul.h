// SparseMul: X[i,:] ∘= Σ Values[e]·Y[Index[e],:], for up to 12 vectors of a row.
//
// All the whole vectors take one pass over the entries, with their sums in V0 to
// V11. A ragged end takes another pass, or two. sparse.h and tile.h have the other
// registers.

#define GATHER(move, at, b, a, c) move at(TEMP), F(b); FMLA_LANE(a, b, c)

#define SPARSE_PASS(WIDTH, bytes) \
	BEGIN_PASS;                \
row:                               \
	ROW0(CLEAR_ROW, WIDTH);    \
	OPEN_ROW(finish);          \
	EACH_ENTRY(WIDTH, GATHER); \
finish:                            \
	FINISH_ROW(WIDTH);         \
	END_PASS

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
