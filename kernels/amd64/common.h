// What all kernels share. Include a precision and an instruction-set header first.

#include "go_asm.h"
#include "textflag.h"

#define LANES (VBYTES/SIZE)

#define ARGS  AX // the argument struct; see package abi
#define AT    BX // byte offset of the current column
#define COUNT CX // a loop counter, or scratch

// Predicates of COMPARE. "COMPARE $LESS, b, a, mask" tests a < b.
#define EQUAL     0x00
#define NOT_EQUAL 0x04
#define NOT_NAN   0x07
#define LESS      0x11
#define GREATER   0x1E

#define NOTHING

#define ZERO(v)       VXORPS v, v, v
#define LOAD(mem, v)  MOVU mem, v
#define STORE(v, mem) MOVU v, mem
#define RETURN        VZEROUPPER; RET

// LENGTH reads the length of a slice; BYTES reads a stride or a size as bytes.
#define LENGTH(field, r) MOVQ (field+8)(ARGS), r
#define BYTES(field, r)  MOVQ field(ARGS), r; SHLQ $LOG_SIZE, r

// The element to which each 32-bit part of a vector belongs.
#define OWNER(part) DATA owners<>+(4*part)(SB)/4, $(4*part/SIZE)
OWNER(0); OWNER(1); OWNER(2); OWNER(3); OWNER(4); OWNER(5); OWNER(6); OWNER(7)
GLOBL owners<>(SB), RODATA|NOPTR, $32

// FIRST_LANES sets the first n elements of register v, whose low part is x, to
// all ones and the rest to zeros.
#define FIRST_LANES(n, x, v) VMOVD n, x; VPBROADCASTD x, v; VPCMPGTD owners<>(SB), v, v

// SPLIT_TAIL takes a length n >= 1, sets the tail mask to its last 1 to LANES
// elements, and leaves in n the bytes of whole vectors before them. It uses
// COUNT and AT.
#define SPLIT_TAIL(n) \
	DECQ n;                   \
	MOVQ n, COUNT;            \
	ANDQ $(LANES-1), COUNT;   \
	SUBQ COUNT, n;            \
	SHLQ $LOG_SIZE, n;        \
	INCQ COUNT;               \
	SET_TAIL(COUNT, AT)

// EACH_VECTOR runs BODY(load, store) at each offset AT of a row, for which
// SPLIT_TAIL gave whole.
#define EACH_VECTOR(BODY, whole, loop, tail) \
	XORL  AT, AT;       \
	TESTQ whole, whole; \
	JEQ   tail;         \
loop:                       \
	BODY(LOAD, STORE);  \
	ADDQ  $VBYTES, AT;  \
	CMPQ  AT, whole;    \
	JLT   loop;         \
tail:                       \
	BODY(LOAD_TAIL, STORE_TAIL)

// A product's mode as arithmetic without a branch: C = P·sign + (C AND keep).
#define MODE(mode, keep, sign) \
	DATA modes<>+(2*mode*SIZE)(SB)/SIZE, keep; \
	DATA modes<>+((2*mode+1)*SIZE)(SB)/SIZE, sign
MODE(const_modeStore, $0, $1.0)
MODE(const_modeAdd, $-1, $1.0)
MODE(const_modeSubtract, $-1, $-1.0)
GLOBL modes<>(SB), RODATA|NOPTR, $(6*SIZE)

// LOAD_MODE puts keep in V12 and sign in V13, using COUNT and tmp.
#define LOAD_MODE(field, tmp) \
	IMUL3Q    $(2*SIZE), field(ARGS), COUNT; \
	LEAQ      modes<>(SB), tmp;              \
	BROADCAST (tmp)(COUNT*1), V12;           \
	BROADCAST SIZE(tmp)(COUNT*1), V13

#define UNLESS_STORE(field, label) CMPQ field(ARGS), $const_modeStore; JNE label

// COMBINE applies the mode to the vector at mem, given the product p. It uses V14.
#define COMBINE(load, store, p, mem) \
	load(mem, V14);    \
	AND V12, V14, V14; \
	FMA V13, p, V14;   \
	store(V14, mem)

// SUM_FOUR leaves in Q15 the sums of the lanes of a, b, c and d. It overwrites
// them, and V14.
#ifdef DOUBLE
#define SUM_FOUR(a, b, c, d) \
	ADD_PAIRS(VUNPCKLPD, VUNPCKHPD, a, b, a); \
	ADD_PAIRS(VUNPCKLPD, VUNPCKHPD, c, d, c); \
	JOIN_PAIRS(a, c)
#else
#define SUM_FOUR(a, b, c, d) \
	ADD_PAIRS(VUNPCKLPS, VUNPCKHPS, a, b, a);   \
	ADD_PAIRS(VUNPCKLPS, VUNPCKHPS, c, d, c);   \
	ADD_PAIRS(VUNPCKLPD, VUNPCKHPD, a, c, V15); \
	FOLD(ADD, X15, Y15, Z15)
#endif
#define ADD_PAIRS(LOW, HIGH, a, b, sum) LOW b, a, V14; HIGH b, a, a; ADD V14, a, sum

// TOTAL combines the float64 lanes of vector n into the first lane of Xn.
#define TOTAL(OP, x, y, z) FOLD(OP, x, y, z); VUNPCKHPD x, x, X14; OP X14, x, x

#include "prefetch.h"
#include "tile.h"
#include "sparse.h"
#include "vector.h"
#include "batch.h"
#include "math.h"
#include "reduce.h"
#include "terms.h"
