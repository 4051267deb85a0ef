// SweepOne: coordinate descent on one sample x, keeping its gradient g current.
// A step that leaves x[k] as it was, as most clamped ones do, skips the update.
//
//	X0  zero      X2  x[k], then scratch    X4  d, then d in every lane of V4
//	X1  q[k,k]    X3  the new x[k]          X5  the sum of d²·q[k,k]

#define SAMPLE    SI
#define GRADIENT  DI
#define Q_ROW     R8
#define Q_STRIDE  R9
#define COMPONENT R10 // k
#define Q_WHOLE   DX

#define FOLLOW(load, store) \
	load((GRADIENT)(AT*1), V6); \
	load((Q_ROW)(AT*1), V7);    \
	FMA V7, V4, V6;             \
	store(V6, (GRADIENT)(AT*1))

	MOVQ  sweepOne_X(ARGS), SAMPLE
	MOVQ  sweepOne_G(ARGS), GRADIENT
	MOVQ  sweepOne_First(ARGS), COMPONENT
	BYTES(sweepOne_QStride, Q_STRIDE)
	MOVQ  COMPONENT, Q_ROW
	IMULQ Q_STRIDE, Q_ROW
	ADDQ  sweepOne_Q(ARGS), Q_ROW
	LENGTH(sweepOne_X, Q_WHOLE)
	SPLIT_TAIL(Q_WHOLE)
	ZERO(X0)
	ZERO(X5)

step:
	MOV1      (Q_ROW)(COMPONENT*SIZE), X1
	COMPARE1  X0, X1
	JLS       next // not positive, or NaN
	MOV1      (SAMPLE)(COMPONENT*SIZE), X2
	MOV1      (GRADIENT)(COMPONENT*SIZE), X3
	DIV1      X1, X3, X3
	SUB1      X3, X2, X3
	MAX1      X3, X0, X3
	SUB1      X2, X3, X4
	COMPARE1  X0, X4
	JNE       move
	JPC       next // equal, and not because of a NaN

move:
	MOV1      X3, (SAMPLE)(COMPONENT*SIZE)
	MUL1      X4, X1, X2
	MUL1      X4, X2, X2
	ADD1      X2, X5, X5
	BROADCAST X4, V4
	EACH_VECTOR(FOLLOW, Q_WHOLE, loop, tail)

next:
	ADDQ Q_STRIDE, Q_ROW
	INCQ COMPONENT
	CMPQ COMPONENT, sweepOne_End(ARGS)
	JLT  step
	WIDEN(X5, X5)
	VMOVSD X5, sweepOne_Moved(ARGS)
	RETURN
