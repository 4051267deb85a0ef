package mtx

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/matfile/internal/number"
	"github.com/nmf/nmf/matrix"
)

func (h *header) wantedEntry() string {
	if !h.coordinate {
		return "one number"
	}
	wanted := fmt.Sprintf("a row from 1 to %d, a column from 1 to %d", h.rows, h.cols)
	if h.pattern {
		return wanted + " and no value"
	}
	return wanted + " and a number"
}

type entries struct {
	row, col []int32
	values   []float64
}

// overread is the capacity that a text needs beyond its length, for loads of whole words.
const overread = 40

// parse replaces e by the entries of text, which ends in a line feed. It
// returns the number of lines parsed, and the line that stopped it, if any.
func (e *entries) parse(text []byte, h *header) (lines int, badLine []byte) {
	most := bytes.Count(text, []byte("\n"))
	e.row, e.col, e.values = slices.Grow(e.row[:0], most), slices.Grow(e.col[:0], most), slices.Grow(e.values[:0], most)
	for ; len(text) > 0; lines++ {
		if h.coordinate && !h.pattern {
			before := len(e.values)
			text = e.parseRegular(text, h)
			if lines += len(e.values) - before; len(text) == 0 {
				break
			}
		}
		line := text[:bytes.IndexByte(text, '\n')+1]
		if !e.parseLine(line, h) {
			return lines, line
		}
		text = text[len(line):]
	}
	return lines, nil
}

// parseRegular takes lines as long as they are two indices of up to 8 digits
// and a number, with single spaces between, and returns the rest. It expects
// the widths of the line before, and starts a line again when one differs: the
// CPU can then work on several lines at once.
func (e *entries) parseRegular(text []byte, h *header) []byte {
	n, room := len(e.values), min(cap(e.row), cap(e.col), cap(e.values))
	row, col, values := e.row[:room], e.col[:room], e.values[:room]
	at, second, third, last := 0, 0, 0, 0
	for at < len(text) && n < room {
		line := (*[overread]byte)(text[at : at+overread])
		i, digits := number.Digits(binary.LittleEndian.Uint64(line[:]))
		if second-digits != 1 {
			second = digits + 1
			continue
		}
		j, digits := number.Digits(binary.LittleEndian.Uint64(line[second&15:]))
		if third-digits != second+1 {
			third = second + digits + 1
			continue
		}
		if line[second-1] != ' ' || line[third-1] != ' ' || i-1 >= uint64(h.rows) || j-1 >= uint64(h.cols) {
			break
		}
		whole, digits := number.Digits(binary.LittleEndian.Uint64(line[third&31:]))
		if last-digits != third {
			last = third + digits
			continue
		}
		value, end := float64(int64(whole)), at+last
		if digits == 0 || line[last] != '\n' {
			if value, end = number.Scan(text, at+third, '.'); end == at+third || text[end] != '\n' {
				break
			}
		}
		row[n], col[n], values[n] = int32(i-1), int32(j-1), value
		at, n = end+1, n+1
	}
	e.row, e.col, e.values = row[:n], col[:n], values[:n]
	return text[at:]
}

// parseLine takes any line, and reports whether it is an entry, a comment or blank.
func (e *entries) parseLine(line []byte, h *header) bool {
	at := skipBlanks(line, 0)
	if line[at] == '\n' || line[at] == '%' {
		return true
	}
	if h.coordinate {
		var i, j uint64
		i, at = scanIndex(line, at)
		j, at = scanIndex(line, skipBlanks(line, at))
		if i-1 >= uint64(h.rows) || j-1 >= uint64(h.cols) || line[at] > ' ' {
			return false
		}
		e.row, e.col = append(e.row, int32(i-1)), append(e.col, int32(j-1))
	}
	rest := bytes.TrimSpace(line[at:])
	value, ok := 1.0, len(rest) == 0
	if !h.pattern {
		value, ok = number.Parse(rest, '.')
	}
	e.values = append(e.values, value)
	return ok
}

func skipBlanks(text []byte, at int) int {
	for text[at] <= ' ' && text[at] != '\n' {
		at++
	}
	return at
}

// scanIndex parses digits, and stops before they could overflow.
func scanIndex(text []byte, at int) (value uint64, end int) {
	for ; text[at]-'0' < 10 && value < 1<<49; at++ {
		value = 10*value + uint64(text[at]-'0')
	}
	return value, at
}

// matrix builds the whole matrix, with both halves of a symmetric one.
func (e *entries) matrix(h *header) (mat.Matrix, error) {
	if h.coordinate {
		for k := 0; h.mirror != 0 && k < h.entries; k++ {
			if i, j := e.row[k], e.col[k]; i != j {
				e.row, e.col, e.values = append(e.row, j), append(e.col, i), append(e.values, h.mirror*e.values[k])
			}
		}
		return matrix.NewCOO(h.rows, h.cols, e.row, e.col, e.values)
	}
	if h.mirror == 0 {
		return matrix.ColMajor(h.rows, h.cols, e.values)
	}
	n, lower := h.rows, e.values
	full := make([]float64, n*n)
	for j := range n {
		for i := j; i < n; i++ {
			if i > j || h.mirror > 0 {
				full[j*n+i], full[i*n+j], lower = lower[0], h.mirror*lower[0], lower[1:]
			}
		}
	}
	return matrix.ColMajor(n, n, full)
}
