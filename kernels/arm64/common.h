// What every kernel uses.

#include "go_asm.h"
#include "textflag.h"
#include "encodings.h"

#define ARGS  R0 // the struct of package abi
#define LEFT  R1 // bytes of a row still to do
#define COUNT R2
#define TEMP  R3

// BYTES and LENGTH load a field of ARGS: a number of elements, as bytes, and the
// length of a slice.
#define BYTES(field, r)  MOVD field(ARGS), r; LSL $LOG_SIZE, r
#define LENGTH(field, r) MOVD (field+8)(ARGS), r

// SCALAR puts a float64 field of ARGS, rounded to an element, in every lane of v.
#define SCALAR(field, v) FMOVD field(ARGS), F(v); NARROW(v); DUP_LANE(v, v)

#define UNLESS_BIT(bit, r, label) TBZ $bit, r, label

// STAGE carries on in a new function, with all registers as they are. Labels are
// local to a function, so a macro that holds some can be used once in each stage.
#define STAGE(name) JMP name<>(SB); TEXT name<>(SB), NOSPLIT|NOFRAME, $0-0

#include "tile.h"
#include "dot.h"
#include "sparse.h"
#include "twins.h"
#include "math.h"
#include "vector.h"
#include "reduce.h"
#include "terms.h"
