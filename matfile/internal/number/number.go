// Package number parses decimal numbers in place, inside a larger text.
package number

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unsafe"
)

const (
	maxDigits     = 19 // always fit in a uint64
	maxExactPower = 22 // 10^22 is a float64
	maxFivePower  = 27 // 5^27 < 2^63
)

var powersOfTen, powersOfFive = func() (ten [maxExactPower + 1]float64, five [maxFivePower + 1]uint64) {
	for e := range ten {
		ten[e] = math.Pow10(e)
	}
	five[0] = 1
	for e := range maxFivePower {
		five[e+1] = 5 * five[e]
	}
	return ten, five
}()

// Scan parses the number that starts at text[start]: a sign, digits with at
// most one decimal mark, and an exponent. It returns the nearest float64 and
// the index after the number, which is start if there is no finite number.
func Scan(text []byte, start int, mark byte) (value float64, end int) {
	i := start
	if i < len(text) && (text[i] == '-' || text[i] == '+') {
		i++
	}
	first := i
	var mantissa uint64
	for ; i < len(text) && text[i]-'0' < 10; i++ {
		mantissa = 10*mantissa + uint64(text[i]-'0')
	}
	digits, exponent := i-first, 0
	if i < len(text) && text[i] == mark {
		i++
		fraction := i
		for i+8 <= len(text) {
			part, n := Digits(binary.LittleEndian.Uint64(text[i:]))
			if mantissa, i = mantissa*powersOfFive[n]<<n+part, i+n; n < 8 {
				break
			}
		}
		for ; i < len(text) && text[i]-'0' < 10; i++ {
			mantissa = 10*mantissa + uint64(text[i]-'0')
		}
		digits, exponent = digits+i-fraction, fraction-i
	}
	if digits == 0 {
		return 0, start
	}
	if digits > maxDigits {
		digits -= leadingZeros(text[first:i], mark)
	}
	if i < len(text) && text[i]|0x20 == 'e' {
		power, next := scanExponent(text, i)
		exponent, i = exponent+power, next
	}
	small := mantissa <= 1<<53
	switch {
	case digits > maxDigits:
		return scanSlowly(text, start, i, mark)
	case small && exponent == 0, mantissa == 0:
		value = float64(int64(mantissa))
	case small && -maxExactPower <= exponent && exponent < 0: // exact operands, one rounding
		value = float64(int64(mantissa)) / powersOfTen[-exponent]
	case small && 0 < exponent && exponent <= maxExactPower:
		value = float64(int64(mantissa)) * powersOfTen[exponent]
	case -maxFivePower <= exponent && exponent <= 0:
		value = divide(mantissa, -exponent)
	default:
		return scanSlowly(text, start, i, mark)
	}
	if text[start] == '-' {
		value = -value
	}
	return value, i
}

// Digits converts the digits with which eight characters start, the first in
// the lowest byte, and counts them. It joins neighbours into pairs, fours and
// the whole, with no branch to mispredict.
func Digits(word uint64) (value uint64, count int) {
	const ones = 0x0101010101010101
	word ^= '0' * ones
	count = bits.TrailingZeros64((word|(word+(0x80-10)*ones))&(0x80*ones)) >> 3
	word = (word << uint(64-8*count)) * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	return (word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff) * (10000<<32 + 1) >> 32, count
}

func leadingZeros(digits []byte, mark byte) (n int) {
	for _, c := range digits {
		if c == '0' {
			n++
		} else if c != mark {
			break
		}
	}
	return n
}

// scanExponent parses what follows the "e" at text[start], if it has digits.
func scanExponent(text []byte, start int) (power, end int) {
	i := start + 1
	if i < len(text) && (text[i] == '-' || text[i] == '+') {
		i++
	}
	first := i
	for ; i < len(text) && text[i]-'0' < 10; i++ {
		power = min(10*power+int(text[i]-'0'), 1e8)
	}
	if i == first {
		return 0, start
	}
	if text[first-1] == '-' {
		power = -power
	}
	return power, i
}

// divide returns mantissa / 10^e, correctly rounded, as mantissa / 5^e / 2^e.
// The quotient has 62 or 63 bits, and its last bit records any remainder so
// that the conversion to 53 bits never sees a false tie.
func divide(mantissa uint64, e int) float64 {
	up, down := bits.LeadingZeros64(mantissa), bits.LeadingZeros64(powersOfFive[e])
	m := mantissa << up
	quotient, remainder := bits.Div64(m>>2, m<<62, powersOfFive[e]<<down)
	quotient |= (remainder | -remainder) >> 63
	return float64(int64(quotient)) * math.Float64frombits(uint64(1023+down-up-62-e)<<52)
}

func scanSlowly(text []byte, start, end int, mark byte) (float64, int) {
	s := unsafe.String(&text[start], end-start)
	if mark != '.' {
		s = strings.Replace(s, string(rune(mark)), ".", 1)
	}
	value, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return 0, start
	}
	return value, end
}

// Parse parses a text that is one number, or a spelling of infinity or NaN.
func Parse(text []byte, mark byte) (value float64, ok bool) {
	if value, end := Scan(text, 0, mark); end > 0 {
		return value, end == len(text)
	}
	if len(text) > len("+infinity") {
		return 0, false
	}
	switch strings.ToLower(string(text)) {
	case "inf", "+inf", "infinity", "+infinity":
		return math.Inf(1), true
	case "-inf", "-infinity":
		return math.Inf(-1), true
	case "nan", "-nan":
		return math.NaN(), true
	}
	return 0, false
}

// Append appends the shortest text that reads back as v.
// Whole numbers get no exponent.
func Append(text []byte, v float64) []byte {
	if v == math.Trunc(v) && math.Abs(v) < 1e15 {
		return strconv.AppendInt(text, int64(v), 10)
	}
	return strconv.AppendFloat(text, v, 'g', -1, 64)
}
