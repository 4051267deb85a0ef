package gunzip

import (
	"math/bits"
	"slices"
)

const (
	tableBits   = 11
	tableSize   = 1 << tableBits
	longestCode = 15
	maxSymbols  = 288 // literals, the end of a block, and lengths
	maxRanges   = 32  // of distances
)

// An entry tells what a code means. From the lowest byte up it holds the bits
// of the code and its extra bits together, the bits of the code alone, and in
// two bytes the value to which the extra bits are added.
type entry uint32

// These flags share the second byte.
const (
	literal entry = 1 << (15 - iota)
	blockEnd
	invalid
)

func (e entry) bits() uint { return uint(e & 63) }

func (e entry) base() int { return int(e >> 16) }

// value adds to the base the extra bits of a word that starts with the code.
func (e entry) value(word uint64) int {
	return e.base() + int(word&(1<<e.bits()-1)>>(e>>8&15))
}

// The meanings of the three alphabets, as entries for codes of no bits.
var symbolMeanings, rangeMeanings, lengthMeanings = func() (symbols, ranges, lengths []entry) {
	for c := range entry(256) {
		symbols = append(symbols, c<<16|literal)
	}
	lengths = symbols[:len(lengthOrder)]
	symbols = append(appendRanges(append(symbols, blockEnd), 3, 28, 4), 258<<16, invalid, invalid)
	return symbols, append(appendRanges(nil, 1, 30, 2), invalid, invalid), lengths
}()

// appendRanges appends adjoining ranges of values. The first two groups of them
// have no extra bits, and each later group has one more.
func appendRanges(meanings []entry, base entry, count, group int) []entry {
	for i := range count {
		extra := entry(max(i/group-1, 0))
		meanings, base = append(meanings, base<<16|extra), base+1<<extra
	}
	return meanings
}

var (
	lengthOrder  = [...]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	fixedLengths = slices.Concat(run(8, 144), run(9, 112), run(7, 24), run(8, 8), run(5, maxRanges))
)

func run(length uint8, count int) []uint8 { return slices.Repeat([]uint8{length}, count) }

// A code is a canonical Huffman code.
type code struct {
	table   [tableSize]entry // by the next bits of input; 0 if the code is longer
	sorted  [maxSymbols]entry
	count   [longestCode + 1]int // of the codes of each length
	first   [longestCode + 1]int // the lowest of them
	offsets [longestCode + 1]int // its place in sorted
}

// build reports whether the lengths make a code. Unused codes decode as invalid.
func (c *code) build(lengths []uint8, meanings []entry) bool {
	*c = code{}
	for _, n := range lengths {
		c.count[n]++
	}
	for n := 2; n <= longestCode; n++ {
		c.first[n], c.offsets[n] = 2*(c.first[n-1]+c.count[n-1]), c.offsets[n-1]+c.count[n-1]
	}
	if c.first[longestCode]+c.count[longestCode] > 1<<longestCode {
		return false
	}
	var used [longestCode + 1]int
	for symbol, n := range lengths {
		if n == 0 {
			continue
		}
		e := meanings[symbol] + entry(n)<<8 + entry(n)
		c.sorted[c.offsets[n]+used[n]] = e
		reversed := bits.Reverse16(uint16(c.first[n]+used[n])) >> (16 - n)
		for i := int(reversed); n <= tableBits && i < tableSize; i += 1 << n {
			c.table[i] = e
		}
		used[n]++
	}
	return true
}

// findLong decodes a code that is too long for the table.
func (c *code) findLong(word uint64) entry {
	for n := tableBits + 1; n <= longestCode; n++ {
		if i := int(bits.Reverse16(uint16(word))>>(16-n)) - c.first[n]; 0 <= i && i < c.count[n] {
			return c.sorted[c.offsets[n]+i]
		}
	}
	return invalid
}

// readCodes reads the lengths of a block's codes, which are themselves coded.
func (r *Reader) readCodes() error {
	symbols, ranges, given := 257+r.take(5), 1+r.take(5), 4+r.take(4)
	var ofLengths [len(lengthOrder)]uint8
	for _, symbol := range lengthOrder[:given] {
		ofLengths[symbol] = uint8(r.take(3))
	}
	if !r.symbols.build(ofLengths[:], lengthMeanings) {
		return errDamaged
	}
	lengths := make([]uint8, 0, maxSymbols+maxRanges)
	for len(lengths) < symbols+ranges {
		e := r.symbols.table[peek(r.in, r.bit)%tableSize]
		r.bit += e.bits()
		switch n := e.base(); {
		case e == 0 || n == 16 && len(lengths) == 0:
			return errDamaged
		case n == 16:
			lengths = append(lengths, run(lengths[len(lengths)-1], 3+r.take(2))...)
		case n == 17:
			lengths = append(lengths, run(0, 3+r.take(3))...)
		case n == 18:
			lengths = append(lengths, run(0, 11+r.take(7))...)
		default:
			lengths = append(lengths, uint8(n))
		}
	}
	if len(lengths) > symbols+ranges {
		return errDamaged
	}
	return r.setCodes(lengths, symbols)
}

// setCodes takes the lengths of the codes of so many symbols, and then of the distances.
func (r *Reader) setCodes(lengths []uint8, symbols int) error {
	if !r.symbols.build(lengths[:symbols], symbolMeanings) || !r.ranges.build(lengths[symbols:], rangeMeanings) {
		return errDamaged
	}
	return nil
}
