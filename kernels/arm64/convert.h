// Convert: Dst = Src·Scale, rounded to an element. It takes eight elements at a
// time, then single ones. X_PTR is Dst, Y_PTR is Src, and V4 holds Scale.

	MOVD  conversion_Dst(ARGS), X_PTR
	MOVD  conversion_Src(ARGS), Y_PTR
	LENGTH(conversion_Dst, COUNT)
	ADD   $conversion_Scale, ARGS, TEMP
	VLD1R (TEMP), [V4.D2]
	SUBS  $8, COUNT
	BLT   rest

eights:
	VLD1.P 64(Y_PTR), [V0.D2, V1.D2, V2.D2, V3.D2]
	FMUL64(4, 0, 0); FMUL64(4, 1, 1); FMUL64(4, 2, 2); FMUL64(4, 3, 3)
	STORE_EIGHT_WIDE(X_PTR)
	SUBS   $8, COUNT
	BGE    eights

rest:
	ADDS $8, COUNT
	BEQ  done

singles:
	FMOVD.P 8(Y_PTR), F0
	FMULD   F4, F0
	NARROW(0)
	MOV1    F0, (X_PTR)
	ADD     $SIZE, X_PTR
	SUBS    $1, COUNT
	BNE     singles

done:
	RET
