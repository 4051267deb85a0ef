package mtx

import (
	"bufio"
	"encoding/binary"
	"io"
	"iter"
	"math"
	"os"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/matrix"
)

const (
	recordBytes = 16       // of an entry in the scratch file: row, column and value
	bucketBytes = 16 << 10 // that a band gathers between writes
)

// A Sorter puts the entries of a file of coordinates in order of rows, without
// holding them. One reading counts the entries of each row, and a second deals
// them out to the bands' places in a scratch file.
type Sorter struct {
	// Open starts a reading of the text, which has at most MaxBytes.
	Open     func() (io.Reader, error)
	MaxBytes float64

	Scratch     *os.File
	BandEntries int

	header *header
	bandOf []uint32 // by row
	bands  []band
}

type band struct {
	lo, hi  int   // rows
	at, end int64 // in the scratch file
	bucket  []byte
}

// Header reads the size of the matrix, and whether it is given by coordinates, as Bands needs.
func (s *Sorter) Header() (rows, cols int, coordinate bool, err error) {
	if _, err = s.begin(); err != nil {
		return 0, 0, false, err
	}
	return s.header.rows, s.header.cols, s.header.coordinate, nil
}

func (s *Sorter) begin() (*bufio.Reader, error) {
	text, err := s.Open()
	if err != nil {
		return nil, err
	}
	r := bufio.NewReaderSize(text, maxHeaderLine)
	h := &header{streamed: true}
	if err := h.read(r, s.MaxBytes); err != nil {
		return nil, err
	}
	if s.header != nil && *h != *s.header {
		return nil, errChanged
	}
	s.header = h
	return r, nil
}

var errChanged = fault.Invalid("the file changed while it was read")

// each reads the entries, with both halves of a symmetric matrix.
func (s *Sorter) each(visit func(i, j int32, v float64)) error {
	r, err := s.begin()
	if err != nil {
		return err
	}
	p := &pipeline{header: s.header, r: r, line: s.header.lines, take: func(e *entries) {
		for k, v := range e.values {
			if visit(e.row[k], e.col[k], v); s.header.mirror != 0 && e.row[k] != e.col[k] {
				visit(e.col[k], e.row[k], s.header.mirror*v)
			}
		}
	}}
	return p.readAll()
}

// Bands yields the matrix from the top down. It follows Header.
func (s *Sorter) Bands() iter.Seq2[mat.Matrix, error] {
	return func(yield func(mat.Matrix, error) bool) {
		err := s.count()
		if err == nil {
			err = s.deal()
		}
		if err != nil {
			yield(nil, err)
			return
		}
		var e entries
		var records []byte
		start := int64(0)
		for _, b := range s.bands {
			records = append(records[:0], make([]byte, b.end-start)...)
			if _, err := s.Scratch.ReadAt(records, start); err != nil {
				yield(nil, err)
				return
			}
			e.row, e.col, e.values, start = e.row[:0], e.col[:0], e.values[:0], b.end
			for at, order := 0, binary.LittleEndian; at < len(records); at += recordBytes {
				e.row, e.col = append(e.row, int32(order.Uint32(records[at:]))-int32(b.lo)), append(e.col, int32(order.Uint32(records[at+4:])))
				e.values = append(e.values, math.Float64frombits(order.Uint64(records[at+8:])))
			}
			if !yield(matrix.NewCOO(b.hi-b.lo, s.header.cols, e.row, e.col, e.values)) {
				return
			}
		}
	}
}

// count cuts the rows into bands.
func (s *Sorter) count() error {
	counts := make([]uint32, s.header.rows)
	if err := s.each(func(i, _ int32, _ float64) { counts[i]++ }); err != nil {
		return err
	}
	b := band{}
	for i, count := range counts {
		b.hi, b.end, counts[i] = i+1, b.end+recordBytes*int64(count), uint32(len(s.bands))
		if b.end-b.at >= recordBytes*int64(s.BandEntries) || b.hi == len(counts) {
			s.bands, b = append(s.bands, b), band{lo: b.hi, at: b.end, end: b.end}
		}
	}
	s.bandOf = counts
	return nil
}

// deal writes each entry among those of its band.
func (s *Sorter) deal() error {
	var failure error
	flush := func(b *band) {
		if failure == nil {
			_, failure = s.Scratch.WriteAt(b.bucket, b.at)
		}
		b.at, b.bucket = b.at+int64(len(b.bucket)), b.bucket[:0]
	}
	err := s.each(func(i, j int32, v float64) {
		b, order := &s.bands[s.bandOf[i]], binary.LittleEndian
		if b.bucket = order.AppendUint64(order.AppendUint32(order.AppendUint32(b.bucket, uint32(i)), uint32(j)), math.Float64bits(v)); len(b.bucket) >= bucketBytes {
			flush(b)
		}
	})
	for i := 0; i < len(s.bands) && err == nil; i++ {
		if flush(&s.bands[i]); s.bands[i].at != s.bands[i].end {
			err = errChanged
		}
	}
	if err != nil {
		return err
	}
	return failure
}
