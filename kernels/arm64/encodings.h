// The vector instructions, built from register numbers. Go's assembler lacks those
// by lane, and for the others a macro cannot name a register by number and precision.
// Each has its name in the Arm manual, and Go's operand order, so that FSUB(m, n, d)
// is d = n - m. Lanes are elements of the precision header, or float64 where the name
// ends in 64.

#define ENCODE(op, m, n, d) WORD $((op) | (m)<<16 | (n)<<5 | (d))

#define SZ64 (1<<22)      // selects 64-bit lanes
#define SZ   (IS_DOUBLE<<22)

#define FADD(m, n, d)   ENCODE(0x4E20D400|SZ, m, n, d)
#define FSUB(m, n, d)   ENCODE(0x4EA0D400|SZ, m, n, d)
#define FMUL(m, n, d)   ENCODE(0x6E20DC00|SZ, m, n, d)
#define FDIV(m, n, d)   ENCODE(0x6E20FC00|SZ, m, n, d)
#define FMLA(m, n, d)   ENCODE(0x4E20CC00|SZ, m, n, d) // d += n·m
#define FMLS(m, n, d)   ENCODE(0x4EA0CC00|SZ, m, n, d) // d -= n·m
#define FMAX(m, n, d)   ENCODE(0x4E20F400|SZ, m, n, d) // FMAX and FMIN keep a NaN
#define FMIN(m, n, d)   ENCODE(0x4EA0F400|SZ, m, n, d)
#define FMINNM(m, n, d) ENCODE(0x4EA0C400|SZ, m, n, d) // passes over a quiet NaN
#define FADDP(m, n, d)  ENCODE(0x6E20D400|SZ, m, n, d) // sums of neighbours in n, then in m
#define FCMEQ(m, n, d)  ENCODE(0x4E20E400|SZ, m, n, d)
#define FCMGT(m, n, d)  ENCODE(0x6EA0E400|SZ, m, n, d) // all ones where n > m

#define FABS(n, d)   ENCODE(0x4EA0F800|SZ, 0, n, d)
#define FNEG(n, d)   ENCODE(0x6EA0F800|SZ, 0, n, d)
#define FSQRT(n, d)  ENCODE(0x6EA1F800|SZ, 0, n, d)
#define FRINTN(n, d) ENCODE(0x4E218800|SZ, 0, n, d) // to the nearest whole number
#define FCVTZS(n, d) ENCODE(0x4EA1B800|SZ, 0, n, d) // to an integer
#define SCVTF(n, d)  ENCODE(0x4E21D800|SZ, 0, n, d) // from an integer

// These take lane 0 of m for every lane.
#define FMLA_LANE(m, n, d) ENCODE(0x4F801000|SZ, m, n, d)
#define FMUL_LANE(m, n, d) ENCODE(0x4F809000|SZ, m, n, d)
#define DUP_LANE(m, d)     ENCODE(0x4E000400, SIZE, m, d)

#define FADD64(m, n, d)    ENCODE(0x4E20D400|SZ64, m, n, d)
#define FSUB64(m, n, d)    ENCODE(0x4EA0D400|SZ64, m, n, d)
#define FMUL64(m, n, d)    ENCODE(0x6E20DC00|SZ64, m, n, d)
#define FMLA64(m, n, d)    ENCODE(0x4E20CC00|SZ64, m, n, d)
#define FMAX64(m, n, d)    ENCODE(0x4E20F400|SZ64, m, n, d)
#define FMAXNM64(m, n, d)  ENCODE(0x4E20C400|SZ64, m, n, d)
#define FMINNM64(m, n, d)  ENCODE(0x4EA0C400|SZ64, m, n, d)
#define FADDP64(m, n, d)   ENCODE(0x6E20D400|SZ64, m, n, d)
#define FMAXNMP64(m, n, d) ENCODE(0x6E20C400|SZ64, m, n, d)
#define FMINNMP64(m, n, d) ENCODE(0x6EA0C400|SZ64, m, n, d)
#define FCVTL(n, d)        ENCODE(0x0E617800, 0, n, d) // the lower two float32 as float64
#define FCVTL2(n, d)       ENCODE(0x4E617800, 0, n, d) // the upper two
#define FCVTN(n, d)        ENCODE(0x0E616800, 0, n, d) // two float64 into the lower float32
#define FCVTN2(n, d)       ENCODE(0x4E616800, 0, n, d) // into the upper

// The same lanes as integers.
#define ADD_BITS(m, n, d) ENCODE(0x4EA08400|SZ, m, n, d)
#define SUB_BITS(m, n, d) ENCODE(0x6EA08400|SZ, m, n, d)
#define SHL(shift, n, d)  ENCODE(0x4F005400, 8*SIZE+(shift), n, d)
#define SSHR(shift, n, d) ENCODE(0x4F000400, 16*SIZE-(shift), n, d)

#define AND_BITS(m, n, d) ENCODE(0x4E201C00, m, n, d)
#define BIC_BITS(m, n, d) ENCODE(0x4E601C00, m, n, d) // d = n &^ m
#define BIT(m, n, d)      ENCODE(0x6EA01C00, m, n, d) // d = n where m is set
#define BIF(m, n, d)      ENCODE(0x6EE01C00, m, n, d) // d = n where m is clear
#define MOV_BITS(n, d)    ENCODE(0x4EA01C00, n, n, d)
#define MOVI_ZERO(d)      ENCODE(0x6F00E400, 0, 0, d)

// LDR_VECTOR loads from a multiple of 16 bytes past general register number n.
#define LDR_VECTOR(offset, n, d) ENCODE(0x3DC00000|((offset)/16)<<10, 0, n, d)
