// SweepOne: coordinate descent on one sample x, keeping its gradient g current.
// A step that leaves x[k] as it was, as most clamped ones do, skips the update,
// which is the AXPY of vector.h.
//
//	F2  q[k,k]    F3  x[k]    F4  the new x[k]    F6  the sum of d²·q[k,k]    FACTOR  d

#define SAMPLE_PTR R10
#define GRADIENT   R11
#define Q_ROW      R12
#define Q_STRIDE   R13
#define COMPONENT  R14 // k
#define END        R15

	MOVD sweepOne_X(ARGS), SAMPLE_PTR
	MOVD sweepOne_G(ARGS), GRADIENT
	MOVD sweepOne_Q(ARGS), Q_ROW
	MOVD sweepOne_First(ARGS), COMPONENT
	MOVD sweepOne_End(ARGS), END
	BYTES(sweepOne_QStride, Q_STRIDE)
	MADD Q_STRIDE, Q_ROW, COMPONENT, Q_ROW
	LENGTH(sweepOne_X, LEFT)
	LSL  $LOG_SIZE, LEFT
	MOVI_ZERO(ZEROS)
	MOVI_ZERO(6)

step:
	MOV1     (Q_ROW)(COMPONENT<<LOG_SIZE), F2
	COMPARE1 F(ZEROS), F2
	BLE      next // not positive, or NaN
	MOV1     (SAMPLE_PTR)(COMPONENT<<LOG_SIZE), F3
	MOV1     (GRADIENT)(COMPONENT<<LOG_SIZE), F4
	DIV1     F2, F4
	SUB1     F4, F3, F4
	MAX1     F(ZEROS), F4
	SUB1     F3, F4, F(FACTOR)
	COMPARE1 F(ZEROS), F(FACTOR)
	BEQ      next
	MOV1     F4, (SAMPLE_PTR)(COMPONENT<<LOG_SIZE)
	MUL1     F(FACTOR), F2
	MUL1     F(FACTOR), F2
	ADD1     F2, F6
	DUP_LANE(FACTOR, FACTOR)
	MOVD     GRADIENT, X_PTR
	MOVD     Q_ROW, Y_PTR
	EACH_VECTOR(AXPY, ADVANCE_XY)

next:
	ADD   Q_STRIDE, Q_ROW
	ADD   $1, COMPONENT
	CMP   END, COMPONENT
	BLT   step
	WIDEN(6)
	FMOVD F6, sweepOne_Moved(ARGS)
	RET
