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
	zero, half, one, four, ln2, log2E, infinity vector

	smallest, largest  vector // the positive normal numbers
	lift, liftExponent vector // a power of two that makes a subnormal normal
	minScale, maxScale vector // exponents whose halves are both normal
	whole              vector // 2^MANTISSA: its low bits count in ones
	biased             vector // whole plus the exponent's bias
	rootHalf           vector

	carry, mantissa, magnitude vector // bits: those of 1 less those of √½, and two masks

	log [10]vector // ln((1+s)/(1-s)) = s·Σ log[k]·s^2k
	exp [14]vector // 2^f = Σ exp[k]·f^k
}

// The two tables.
//
//lint:file-ignore U1000 used from assembly
var (
	Float32 = newConstants(23, 127, 1<<32|1, func(x float64) uint64 { return uint64(math.Float32bits(float32(x))) })
	Float64 = newConstants(52, 1023, 1, math.Float64bits)
)

// newConstants fills the table for a format with the given mantissa bits and
// exponent bias. Multiplying an element's bits by repeat fills a uint64.
func newConstants(mantissa, bias int, repeat uint64, bitsOf func(float64) uint64) *Constants {
	bits := func(b uint64) (v vector) {
		for i := range v {
			v[i] = b * repeat
		}
		return v
	}
	number := func(x float64) vector { return bits(bitsOf(x)) }
	whole, infinity, fraction := math.Ldexp(1, mantissa), bitsOf(math.Inf(1)), uint64(1)<<mantissa-1
	c := &Constants{
		half: number(0.5), one: number(1), four: number(4),
		ln2: number(math.Ln2), log2E: number(math.Log2E), infinity: bits(infinity),
		smallest: bits(fraction + 1), largest: bits(infinity - 1),
		lift: number(whole), liftExponent: number(float64(mantissa)),
		minScale: number(float64(4 - 2*bias)), maxScale: number(float64(2*bias - 4)),
		whole: number(whole), biased: number(whole + float64(bias)),
		rootHalf: number(math.Sqrt2 / 2), carry: bits(bitsOf(1) - bitsOf(math.Sqrt2/2)),
		mantissa: bits(fraction), magnitude: bits(infinity | fraction),
	}
	for k := range c.log {
		c.log[k] = number(2 / float64(2*k+1))
	}
	term := 1.0
	for k := range c.exp {
		c.exp[k] = number(term)
		term *= math.Ln2 / float64(k+1)
	}
	return c
}
