package mtx

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"runtime"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/internal/memory"
)

// blockBytes of text are parsed at a time. No line of entries may be longer.
const blockBytes = 128 << 10

// Read reads a matrix from a text of at most maxBytes: a *matrix.Sparse from
// coordinates, a *matrix.Dense from an array.
func Read(text io.Reader, maxBytes float64) (mat.Matrix, error) {
	r := bufio.NewReaderSize(text, maxHeaderLine)
	h := &header{}
	if err := h.read(r, maxBytes); err != nil {
		return nil, err
	}
	p := &pipeline{header: h, r: r, line: h.lines}
	var all entries
	room := h.entries
	if h.coordinate {
		room *= 1 + int(h.mirror*h.mirror)
		all.row, all.col = memory.Make[int32](room)[:0], memory.Make[int32](room)[:0]
	}
	all.values = memory.Make[float64](room)[:0]
	p.take = func(e *entries) {
		all.row, all.col = append(all.row, e.row...), append(all.col, e.col...)
		all.values = append(all.values, e.values...)
	}
	if err := p.readAll(); err != nil {
		return nil, err
	}
	return all.matrix(h)
}

func (p *pipeline) readAll() error {
	if p.run(); p.err == nil && p.taken < p.entries {
		return fault.Invalid("line %d announces %d entries, but the file ends after %d", p.lines, p.entries, p.taken)
	}
	return p.err
}

// A pipeline reads blocks of lines on one core, which may have to inflate them.
// The other cores parse the blocks, and take turns to add them to the whole.
type pipeline struct {
	*header
	r       io.Reader
	partial []byte // the line at which the last block was cut
	failed  atomic.Bool

	take  func(*entries)
	taken int
	line  int // lines added
	err   error
}

type block struct {
	entries
	buffer []byte
}

func (p *pipeline) run() {
	idle := make(chan *block, 2*runtime.GOMAXPROCS(0))
	for range cap(idle) {
		idle <- &block{}
	}
	added := make(chan struct{}) // closed once all the blocks so far are added
	close(added)
	for more := true; more && !p.failed.Load(); {
		b := <-idle
		text, err := p.readBlock(b)
		turn, done := added, make(chan struct{})
		more, added = err == nil, done
		go func() {
			lines, badLine := b.parse(text, p.header)
			if <-turn; p.err == nil {
				p.line += lines
				p.err = p.add(&b.entries, badLine, err)
				p.failed.Store(p.err != nil)
			}
			idle <- b
			close(done)
		}()
	}
	<-added
}

func (p *pipeline) add(e *entries, badLine []byte, readErr error) error {
	switch {
	case readErr != nil && readErr != io.EOF:
		return fault.Invalid("after line %d: %w", p.line, readErr)
	case badLine != nil:
		return fault.Invalid("line %d is %.60q, want %s", p.line+1, bytes.TrimSpace(badLine), p.wantedEntry())
	case p.taken+len(e.values) > p.entries:
		return fault.Invalid("line %d announces %d entries, but the file holds more", p.lines, p.entries)
	}
	p.taken += len(e.values)
	p.take(e)
	return nil
}

// readBlock returns the next whole lines, each with its line feed, and io.EOF
// with the last of them.
func (p *pipeline) readBlock(b *block) (text []byte, err error) {
	if b.buffer == nil {
		b.buffer = make([]byte, blockBytes+1+overread)
	}
	n := copy(b.buffer, p.partial)
	for n < blockBytes && err == nil { // io.ReadFull would hide a stream that is cut short
		var more int
		more, err = p.r.Read(b.buffer[n:blockBytes])
		n += more
	}
	if err == io.EOF {
		return append(b.buffer[:n], '\n'), err
	}
	end := bytes.LastIndexByte(b.buffer[:n], '\n') + 1
	if err == nil && end == 0 {
		err = fmt.Errorf("the next line is longer than %d bytes", blockBytes)
	}
	p.partial = append(p.partial[:0], b.buffer[end:n]...)
	return b.buffer[:end], err
}
