// Element-wise code works on two vectors at once, to overlap their long chains of
// dependent instructions. It is written for V0 to V11, and BOTH repeats each
// instruction on their twins, V12 to V23. V24 to V31 are shared.

#define TWIN(v) ((v) + 12*(1-(v)/24))

#define BOTH(OP, m, n, d)        OP(m, n, d); OP(TWIN(m), TWIN(n), TWIN(d))
#define BOTH_UNARY(OP, n, d)     OP(n, d); OP(TWIN(n), TWIN(d))
#define BOTH_SHIFT(OP, by, n, d) OP(by, n, d); OP(by, TWIN(n), TWIN(d))

// A body is given one of these loads, and its store. Lanes past the end read as 0.
#define LOAD32(ptr, v, twin)  FMOVQ (ptr), F(v); FMOVQ 16(ptr), F(twin)
#define LOAD16(ptr, v, twin)  FMOVQ (ptr), F(v); MOVI_ZERO(twin)
#define LOAD8(ptr, v, twin)   FMOVD (ptr), F(v); MOVI_ZERO(twin)
#define LOAD4(ptr, v, twin)   FMOVS (ptr), F(v); MOVI_ZERO(twin)
#define STORE32(v, twin, ptr) FMOVQ F(v), (ptr); FMOVQ F(twin), 16(ptr)
#define STORE16(v, twin, ptr) FMOVQ F(v), (ptr)
#define STORE8(v, twin, ptr)  FMOVD F(v), (ptr)
#define STORE4(v, twin, ptr)  FMOVS F(v), (ptr)

// EACH_VECTOR runs BODY(load, store) over LEFT bytes. ADVANCE(bytes) moves its pointers.
#define EACH_VECTOR(BODY, ADVANCE) \
	LSR  $5, LEFT, COUNT;                    \
	CBZ  COUNT, sixteen;                     \
loop:                                            \
	BODY(LOAD32, STORE32); ADVANCE(32);      \
	SUBS $1, COUNT;                          \
	BNE  loop;                               \
sixteen:                                         \
	UNLESS_BIT(4, LEFT, eight);              \
	BODY(LOAD16, STORE16); ADVANCE(16);      \
eight:                                           \
	UNLESS_BIT(3, LEFT, four);               \
	BODY(LOAD8, STORE8); ADVANCE(8);         \
four:                                            \
	FLOAT32_ONLY(UNLESS_BIT(2, LEFT, done)); \
	FLOAT32_ONLY(BODY(LOAD4, STORE4));       \
done:
