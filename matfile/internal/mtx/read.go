package mtx

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matfile/internal/fault"
	"github.com/nmf/nmf/matfile/internal/number"
	"github.com/nmf/nmf/matrix"
)

// blockBytes of text are parsed at a time. No line of entries may be longer.
const blockBytes = 256 << 10

// Read reads a matrix from a text of at most maxBytes: a *matrix.Sparse from
// coordinates, a *matrix.Dense from an array.
func Read[T kernels.Float](text io.Reader, maxBytes float64) (mat.Matrix, error) {
	r := bufio.NewReader(text)
	h, err := readHeader(r, maxBytes)
	if err != nil {
		return nil, err
	}
	p := &pipeline[T]{header: h, r: r, line: h.lines, turn: make(chan struct{})}
	close(p.turn)
	room := h.entries
	if h.coordinate {
		room *= 1 + int(h.mirror*h.mirror)
		p.all.row, p.all.col = make([]int32, 0, room), make([]int32, 0, room)
	}
	p.all.values = make([]T, 0, room)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 1+h.entries>>14) {
		workers.Go(p.work)
	}
	workers.Wait()
	if p.err != nil {
		return nil, p.err
	}
	if len(p.all.values) < h.entries {
		return nil, fault.Invalid("line %d announces %d entries, but the file ends after %d", h.lines, h.entries, len(p.all.values))
	}
	return p.all.matrix(h)
}

// A pipeline's workers take turns to read a block of lines, parse their blocks
// at the same time, and take turns again to add their entries to the whole. One
// worker can thus be inflating a compressed file while the others parse.
type pipeline[T kernels.Float] struct {
	*header

	reading sync.Mutex
	r       io.Reader     // nil once nothing more is to be read
	partial []byte        // the line at which the last block was cut
	turn    chan struct{} // closed once the last block is added

	all  entries[T]
	line int // lines added
	err  error
}

func (p *pipeline[T]) work() {
	buffer := make([]byte, blockBytes+1)
	var block entries[T]
	for {
		p.reading.Lock()
		if p.r == nil {
			p.reading.Unlock()
			return
		}
		text, err := p.readBlock(buffer)
		turn, done := p.turn, make(chan struct{})
		p.turn = done
		p.reading.Unlock()

		lines, badLine := block.parse(text, p.header)
		<-turn
		p.line += lines
		switch {
		case p.err != nil:
		case err != nil:
			p.err = fault.Invalid("after line %d: %w", p.line, err)
		case badLine != nil:
			p.err = fault.Invalid("line %d is %.60q, want %s", p.line+1, bytes.TrimSpace(badLine), p.wantedEntry())
		case len(p.all.values)+len(block.values) > p.entries:
			p.err = fault.Invalid("line %d announces %d entries, but the file holds more", p.lines, p.entries)
		default:
			p.all.row, p.all.col = append(p.all.row, block.row...), append(p.all.col, block.col...)
			p.all.values = append(p.all.values, block.values...)
		}
		failed := p.err != nil
		close(done)
		if failed {
			return
		}
	}
}

// readBlock returns the next whole lines, each with its line feed.
func (p *pipeline[T]) readBlock(buffer []byte) (text []byte, err error) {
	n := copy(buffer, p.partial)
	for n < blockBytes && err == nil { // io.ReadFull would hide a stream that is cut short
		var more int
		more, err = p.r.Read(buffer[n:blockBytes])
		n += more
	}
	if err == io.EOF {
		p.r = nil
		return append(buffer[:n], '\n'), nil
	}
	end := bytes.LastIndexByte(buffer[:n], '\n') + 1
	if err == nil && end == 0 {
		err = bufio.ErrTooLong
	}
	if err != nil {
		p.r = nil
	}
	p.partial = append(p.partial[:0], buffer[end:n]...)
	return buffer[:end], err
}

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

type entries[T kernels.Float] struct {
	row, col []int32
	values   []T
}

// parse replaces e by the entries of text, which ends in a line feed. It
// returns the number of lines parsed, and the line that stopped it, if any.
func (e *entries[T]) parse(text []byte, h *header) (lines int, badLine []byte) {
	most := bytes.Count(text, []byte("\n"))
	row, col, values := slices.Grow(e.row[:0], most), slices.Grow(e.col[:0], most), slices.Grow(e.values[:0], most)
	for at := 0; at < len(text); at, lines = at+1, lines+1 {
		start := at
		if at = skipBlanks(text, at); text[at] == '\n' || text[at] == '%' {
			at += bytes.IndexByte(text[at:], '\n')
			continue
		}
		value, ok := 1.0, true
		if h.coordinate {
			var i, j uint64
			i, at = scanIndex(text, at)
			j, at = scanIndex(text, skipBlanks(text, at))
			ok = i-1 < uint64(h.rows) && j-1 < uint64(h.cols) && text[at] <= ' '
			row, col = append(row, int32(i-1)), append(col, int32(j-1))
		}
		if ok && !h.pattern {
			at = skipBlanks(text, at)
			if whole, end := scanIndex(text, at); text[end] == '\n' && end > at {
				value, at = float64(int64(whole)), end
			} else if value, end = number.Scan(text, at, '.'); end > at {
				at = end
			} else {
				end = at + bytes.IndexByte(text[at:], '\n')
				value, ok = number.Parse(bytes.TrimSpace(text[at:end]), '.')
				at = end
			}
		}
		if at = skipBlanks(text, at); !ok || text[at] != '\n' {
			return lines, text[start : at+bytes.IndexByte(text[at:], '\n')]
		}
		values = append(values, T(value))
	}
	e.row, e.col, e.values = row, col, values
	return lines, nil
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
func (e *entries[T]) matrix(h *header) (mat.Matrix, error) {
	if h.coordinate {
		for k := 0; h.mirror != 0 && k < h.entries; k++ {
			if i, j := e.row[k], e.col[k]; i != j {
				e.row, e.col, e.values = append(e.row, j), append(e.col, i), append(e.values, T(h.mirror)*e.values[k])
			}
		}
		return matrix.NewCOO(h.rows, h.cols, e.row, e.col, e.values)
	}
	if h.mirror == 0 {
		return matrix.ColMajor(h.rows, h.cols, e.values)
	}
	n, lower := h.rows, e.values
	full := make([]T, n*n)
	for j := range n {
		for i := j; i < n; i++ {
			if i > j || h.mirror > 0 {
				full[j*n+i], full[i*n+j], lower = lower[0], T(h.mirror)*lower[0], lower[1:]
			}
		}
	}
	return matrix.ColMajor(n, n, full)
}
