// Package gunzip inflates a gzip file that is held in memory (RFC 1951 and
// 1952). Inflating is the one step of reading counts that cannot be shared
// between cores, and often takes longer than their fit. With the whole input at
// hand it can go by words, where the streaming libraries go by bytes.
package gunzip

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/nmf/nmf/internal/memory"
)

// MaxRatio is the most that the deflate method can expand its input.
const MaxRatio = 1032

// CheckRatio refuses a decompression bomb: much data that was packed more
// tightly than real matrices can be.
func CheckRatio(packed, inflated float64) error {
	const anyRatioUpTo, limit = 256e6, 500
	if inflated <= anyRatioUpTo || inflated <= limit*packed {
		return nil
	}
	return fmt.Errorf("%s inflate to %s, and above %s the limit is %d times: if that is intended, unpack the file first",
		memory.Size(packed), memory.Size(inflated), memory.Size(anyRatioUpTo), limit)
}

const (
	windowBytes = 32 << 10 // how far back a match can reach
	batchBytes  = 96 << 10 // inflated at a time
	slackBytes  = 512      // for the longest match, copied in whole words
)

var errDamaged = errors.New("the compressed data is damaged")

// A Reader gives the inflated content of all the members of a gzip file.
type Reader struct {
	in  []byte
	bit uint // the next bit of in, which may run past its end

	out         [windowBytes + batchBytes + slackBytes]byte
	first       int     // of the bytes in out that matches can refer to
	next, end   int     // out[next:end] is inflated but not yet read
	sum, length uint32  // of this member
	total       float64 // bytes of all members

	step            func() error // what the stream needs next
	lastBlock       bool
	stored          int // bytes left in a stored block
	symbols, ranges code
	header          gzip.Reader
	err             error
}

// NewReader returns a reader of the content of a gzip file.
func NewReader(file []byte) *Reader {
	r := &Reader{in: file}
	r.step = r.startMember
	return r
}

func (r *Reader) Read(p []byte) (int, error) {
	for r.next == r.end && r.err == nil {
		if drop := r.end - windowBytes; drop >= batchBytes {
			copy(r.out[:], r.out[drop:r.end])
			r.first, r.next, r.end = max(r.first-drop, 0), windowBytes, windowBytes
		}
		if r.err = r.step(); r.bit > 8*uint(len(r.in)) {
			r.err, r.end = io.ErrUnexpectedEOF, r.next
		}
		r.sum = crc32.Update(r.sum, crc32.IEEETable, r.out[r.next:r.end])
		r.length += uint32(r.end - r.next)
		if r.total += float64(r.end - r.next); r.err == nil {
			r.err = CheckRatio(float64(r.bit/8), r.total)
		}
	}
	if r.next == r.end {
		return 0, r.err
	}
	n := copy(p, r.out[r.next:r.end])
	r.next += n
	return n, nil
}

// peek returns at least 57 bits from the given one on, with zeros after the end.
func peek(in []byte, bit uint) uint64 {
	rest := in[min(bit/8, uint(len(in))):]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return binary.LittleEndian.Uint64(rest) >> (bit % 8)
}

func (r *Reader) take(bits uint) int {
	r.bit += bits
	return int(peek(r.in, r.bit-bits) & (1<<bits - 1))
}

func (r *Reader) alignToByte() { r.bit = (r.bit + 7) &^ 7 }

func (r *Reader) startMember() error {
	rest := bytes.NewReader(r.in[r.bit/8:])
	if err := r.header.Reset(rest); err != nil { // io.EOF after the last member
		return err
	}
	r.bit = 8 * uint(len(r.in)-rest.Len())
	r.first, r.sum, r.length, r.lastBlock, r.step = r.end, 0, 0, false, r.startBlock
	return nil
}

func (r *Reader) endMember() error {
	r.alignToByte()
	if uint32(r.take(32)) != r.sum || uint32(r.take(32)) != r.length {
		return gzip.ErrChecksum
	}
	r.step = r.startMember
	return nil
}

func (r *Reader) startBlock() error {
	if r.lastBlock {
		return r.endMember()
	}
	r.lastBlock, r.step = r.take(1) == 1, r.decodeBlock
	switch r.take(2) {
	case 0:
		r.alignToByte()
		if r.stored, r.step = r.take(16), r.copyBlock; r.stored^r.take(16) == 0xffff {
			return nil
		}
	case 1:
		return r.setCodes(fixedLengths, maxSymbols)
	case 2:
		return r.readCodes()
	}
	return errDamaged
}

func (r *Reader) copyBlock() error {
	n := min(r.stored, windowBytes+batchBytes-r.end)
	copy(r.out[r.end:r.end+n], r.in[r.bit/8:])
	r.end, r.bit = r.end+n, r.bit+8*uint(n)
	if r.stored -= n; r.stored == 0 {
		r.step = r.startBlock
	}
	return nil
}

// decodeBlock inflates until the block ends or the batch is full.
func (r *Reader) decodeBlock() error {
	for r.decodeCommon(); r.end < windowBytes+batchBytes; r.decodeCommon() {
		symbol, length := r.decode(&r.symbols)
		switch {
		case symbol&literal != 0:
			r.out[r.end] = byte(length)
			r.end++
			continue
		case symbol&blockEnd != 0:
			r.step = r.startBlock
			return nil
		}
		ranged, distance := r.decode(&r.ranges)
		from := r.end - distance
		if (symbol|ranged)&invalid != 0 || from < r.first {
			return errDamaged
		}
		for stop := r.end + length; r.end < stop; { // a match that overlaps itself repeats
			r.end += copy(r.out[r.end:stop], r.out[from:r.end])
		}
	}
	return nil
}

func (r *Reader) decode(c *code) (e entry, value int) {
	word := peek(r.in, r.bit)
	if e = c.table[word%tableSize]; e == 0 {
		e = c.findLong(word)
	}
	r.bit += e.bits()
	return e, e.value(word)
}

// decodeCommon takes literals and short matches, with codes that are in the
// tables, until it meets anything else. It calls nothing, so that its state
// stays in registers. A literal and a match take at most 11 + 16 + 24 bits, so
// one load serves both. Entries that are neither have the value 0.
func (r *Reader) decodeCommon() {
	bit, end := r.bit, r.end
	for end < windowBytes+batchBytes && bit/8+8 <= uint(len(r.in)) {
		word := binary.LittleEndian.Uint64(r.in[bit/8:bit/8+8]) >> (bit % 8)
		symbol := r.symbols.table[word%tableSize]
		if symbol&literal != 0 {
			r.out[end] = byte(symbol.base())
			word, bit, end = word>>symbol.bits(), bit+symbol.bits(), end+1
			if symbol = r.symbols.table[word%tableSize]; symbol&literal != 0 {
				r.out[end] = byte(symbol.base())
				bit, end = bit+symbol.bits(), end+1
				continue
			}
		}
		length := symbol.value(word)
		word >>= symbol.bits()
		ranged := r.ranges.table[word%tableSize]
		distance := ranged.value(word)
		from := end - distance
		if uint(length-1) >= 16 || distance < length || from < r.first {
			break
		}
		*(*[16]byte)(r.out[end : end+16]) = *(*[16]byte)(r.out[from : from+16])
		bit, end = bit+symbol.bits()+ranged.bits(), end+length
	}
	r.bit, r.end = bit, end
}
