package table

import (
	"bytes"
	"slices"
	"unicode"

	"github.com/nmf/nmf/internal/memory"
)

// A separator stands between cells. It cuts text into records, which are lines
// unless a quoted cell holds a line break, and records into cells.
// encoding/csv has neither runs of blanks nor a way to tell quoted cells.
type separator byte

// whitespace stands for any run of spaces and tabs.
const whitespace separator = ' '

type cell struct {
	text   []byte // without outer quotes or blanks; inner quotes are still escaped
	quoted bool
}

type record struct {
	text       []byte
	line       int
	afterBlank bool // an empty line or a row of empty cells comes just before
}

// pads reports whether c may surround a cell.
func (s separator) pads(c byte) bool { return c == ' ' || c == '\r' || c == '\t' && s != '\t' }

func (s separator) is(c byte) bool { return c == byte(s) || s == whitespace && c == '\t' }

func (s separator) isContent(c byte) bool { return c != '"' && !s.pads(c) && !s.is(c) }

func (s separator) skipPadding(text []byte, at int) int {
	for at < len(text) && s.pads(text[at]) {
		at++
	}
	return at
}

// records returns the records that are not blank. Line numbers count the line
// breaks inside cells, unless they are the rows of a spreadsheet.
func (s separator) records(text []byte, line int, spreadsheet bool) []record {
	all := memory.Make[record](bytes.Count(text, []byte("\n")) + 1)[:0]
	afterBlank, hasQuotes := false, bytes.IndexByte(text, '"') >= 0
	for at := 0; at < len(text); line++ {
		end, breaks := lineEnd(text, at), 0
		if hasQuotes {
			end, breaks = s.recordEnd(text, at, end)
		}
		r := record{text[at:end], line, afterBlank}
		for len(r.text) > 0 && s.pads(r.text[len(r.text)-1]) {
			r.text = r.text[:len(r.text)-1]
		}
		if afterBlank = !slices.ContainsFunc(r.text, s.isContent); !afterBlank {
			all = append(all, r)
		}
		if at = end + 1; !spreadsheet {
			line += breaks
		}
	}
	return all
}

func lineEnd(text []byte, at int) int {
	if n := bytes.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n
	}
	return len(text)
}

// recordEnd returns the end of the record whose first line is text[start:end],
// and the line breaks within it.
func (s separator) recordEnd(text []byte, start, end int) (_, breaks int) {
	for at := start; ; at++ {
		n := bytes.IndexByte(text[at:end], '"')
		if n < 0 {
			return end, breaks
		}
		at += n
		before := at
		for before > start && s.pads(text[before-1]) && !s.is(text[before-1]) {
			before--
		}
		if before == start || s.is(text[before-1]) {
			at = max(at, s.closingQuote(text, at))
		}
		if at > end {
			breaks += bytes.Count(text[end:at], []byte("\n"))
			end = lineEnd(text, at)
		}
	}
}

// closingQuote returns where the cell that opens with the quote at text[open]
// closes, or -1 if that quote is only a character of an unquoted cell.
func (s separator) closingQuote(text []byte, open int) int {
	for at := open + 1; ; at++ {
		n := bytes.IndexByte(text[at:], '"')
		if n < 0 {
			return -1
		}
		at += n
		switch next := s.skipPadding(text, at+1); {
		case s == whitespace && text[at-1] == '\\': // as R's write.table escapes
		case at+1 < len(text) && text[at+1] == '"':
			at++
		case next == len(text) || text[next] == '\n' || s.is(text[next]) || s.is(text[at+1]):
			return at
		default:
			return -1
		}
	}
}

// cell returns the cell at or after text[at], and the start of the next one,
// which is beyond len(text) after the last cell.
func (s separator) cell(text []byte, at int) (c cell, next int) {
	at = s.skipPadding(text, at)
	end := at
	if at < len(text) && text[at] == '"' {
		if closing := s.closingQuote(text, at); closing >= 0 {
			c, end = cell{text[at+1 : closing], true}, closing
		}
	}
	for end < len(text) && !s.is(text[end]) {
		end++
	}
	if !c.quoted {
		c.text = trim(text[at:end])
	}
	return c, end + 1
}

func (s separator) cells(text []byte) []cell {
	all := make([]cell, 0, bytes.Count(text, []byte{byte(s)})+1)
	for at := 0; at <= len(text); {
		var c cell
		c, at = s.cell(text, at)
		all = append(all, c)
	}
	return all
}

// trim removes white space, and the zero bytes that pad fixed-width exports.
func trim(text []byte) []byte {
	if n := len(text); n > 0 && text[0]-'!' <= '~'-'!' && text[n-1]-'!' <= '~'-'!' {
		return text
	}
	return bytes.TrimFunc(text, func(r rune) bool { return r == 0 || unicode.IsSpace(r) })
}

// withLineFeeds returns text, or a copy in which lone carriage returns are line feeds.
func withLineFeeds(text []byte) []byte {
	copied := false
	for at := 0; ; {
		n := bytes.IndexByte(text[at:], '\r')
		if n < 0 {
			return text
		}
		first := at + n
		for at = first; at < len(text) && text[at] == '\r'; {
			at++
		}
		for i := first; i < at && at < len(text) && text[at] != '\n'; i++ {
			if !copied {
				text, copied = bytes.Clone(text), true
			}
			text[i] = '\n'
		}
	}
}
