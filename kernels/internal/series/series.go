// Package series holds the constants of the vector logarithm and power, laid out
// for the assembly back ends, which find the fields by name in go_asm.h.
package series

import "math"

// VectorBytes is the size of the widest register.
const VectorBytes = 64

// A vector repeats one element.
type vector [VectorBytes / 8]uint64

// Constants is the table for one element type.
type Constants struct {
	zero, one, minusOne, four, ln2, log2E, infinity vector

	smallest, largest  vector // the positive normal numbers
	lift, liftExponent vector // a power of two that makes a subnormal normal
	minScale, maxScale vector // exponents whose halves are both normal
	whole              vector // 2^MANTISSA: its low bits count in ones
	biased             vector // whole plus the exponent's bias
	liftedBiased       vector // biased plus liftExponent
	twiceBiased        vector // whole plus twice the bias
	rootHalf           vector

	carry, mantissa, magnitude vector // bits: those of 1 less those of √½, and two masks

	// What these leave out is under a tenth of an ulp. Float32 has 4 and 7 terms.
	log [8]vector  // ln((1+s)/(1-s)) = s·Σ log[k]·s^2k, for |s| <= 3 - 2√2
	exp [12]vector // 2^f = Σ exp[k]·f^k, for |f| <= ½

	ones [6]vector // the weights of a batch that has none
}

// The two tables.
//
//lint:file-ignore U1000 used from assembly
var (
	Float32 = newConstants(23, 127, 4, 7, 1<<32|1, func(x float64) uint64 { return uint64(math.Float32bits(float32(x))) })
	Float64 = newConstants(52, 1023, 8, 12, 1, math.Float64bits)
)

// newConstants fills the table for a format with the given mantissa bits, exponent
// bias and lengths of the series. Multiplying an element's bits by repeat fills a uint64.
func newConstants(mantissa, bias, logTerms, expTerms int, repeat uint64, bitsOf func(float64) uint64) *Constants {
	bits := func(b uint64) (v vector) {
		for i := range v {
			v[i] = b * repeat
		}
		return v
	}
	number := func(x float64) vector { return bits(bitsOf(x)) }
	whole, infinity, fraction := math.Ldexp(1, mantissa), bitsOf(math.Inf(1)), uint64(1)<<mantissa-1
	c := &Constants{
		one: number(1), minusOne: number(-1), four: number(4),
		ln2: number(math.Ln2), log2E: number(math.Log2E), infinity: bits(infinity),
		smallest: bits(fraction + 1), largest: bits(infinity - 1),
		lift: number(whole), liftExponent: number(float64(mantissa)),
		minScale: number(float64(4 - 2*bias)), maxScale: number(float64(2*bias - 4)),
		whole: number(whole), biased: number(whole + float64(bias)),
		liftedBiased: number(whole + float64(bias+mantissa)), twiceBiased: number(whole + float64(2*bias)),
		rootHalf: number(math.Sqrt2 / 2), carry: bits(bitsOf(1) - bitsOf(math.Sqrt2/2)),
		mantissa: bits(fraction), magnitude: bits(infinity | fraction),
	}
	for i := range c.ones {
		c.ones[i] = c.one
	}
	log, exp := []float64{2}, []float64{1}
	for k := 1; k < 16; k++ {
		log, exp = append(log, 2/float64(2*k+1)), append(exp, exp[k-1]*math.Ln2/float64(k))
	}
	// The first terms stay as they are, which keeps 2^0 exact.
	economize(log[1:], logTerms-1, 0, 17-12*math.Sqrt2)
	economize(exp[1:], expTerms-1, -0.5, 0.5)
	for k, x := range log[:logTerms] {
		c.log[k] = number(x)
	}
	for k, x := range exp[:expTerms] {
		c.exp[k] = number(x)
	}
	return c
}

// economize makes the first terms of the polynomial p stand for all of it on [lo, hi].
// It cancels each further term with the interval's Chebyshev polynomial of that degree.
func economize(p []float64, terms int, lo, hi float64) {
	for n := len(p) - 1; n >= terms; n-- {
		chebyshev := make([]float64, n+1)
		chebyshev[n] = p[n]
		for i := range n {
			root := (lo+hi)/2 + (hi-lo)/2*math.Cos(math.Pi*(float64(i)+0.5)/float64(n))
			for k := n - 1 - i; k < n; k++ {
				chebyshev[k] -= root * chebyshev[k+1]
			}
		}
		for k, x := range chebyshev {
			p[k] -= x
		}
	}
}
