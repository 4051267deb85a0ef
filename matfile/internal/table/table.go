// Package table reads and writes delimited text. It holds all the rules that
// find the numbers and the names in a table, which spreadsheets go through too.
package table

import (
	"bytes"
	"errors"
	"fmt"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/internal/memory"
)

// ErrNoNumbers reports a text that holds no table.
var ErrNoNumbers = errors.New("no table of numbers found")

// A Choice settles a question, or leaves it to the file.
type Choice int

// The choices.
const (
	Auto Choice = iota
	Yes
	No
)

// Options settle what a text leaves open. Zero values leave it to the text.
type Options struct {
	Header, Index      Choice // are there column names; is the first column row names
	Separator, Decimal byte   // a space as the separator means any white space
	MissingCode        string // a text that means missing
	Spreadsheet        bool   // places are rows rather than lines
}

// A Table is a row-major matrix with what was found around it.
type Table struct {
	Rows, Cols         int
	Values             []float64
	RowNames, ColNames []string
	Notes              []string
}

type reader struct {
	Options
	Table
	separator     separator
	roles         []role   // of the file's columns
	first, end    int      // the columns outside this range start empty
	names         []string // of the file's columns; nil without a header
	headerIsShort bool
	guessedNames  bool // the first column names the rows only because it starts with text
	firstRow      *row
}

// Read reads a table from UTF-8 text, or UTF-16 with a byte-order mark.
func Read(text []byte, opts Options) (*Table, error) {
	r := &reader{Options: opts, separator: separator(opts.Separator)}
	records, err := r.split(text)
	if err != nil {
		return nil, err
	}
	sample := r.sample(records)
	if err := r.findColumns(sample); err != nil {
		return nil, err
	}
	start, err := r.findHeader(sample)
	if err != nil {
		return nil, err
	}
	data := r.withoutRemarks(records[start:])
	if len(data) == 0 {
		return nil, fault.Invalid("%w below the header", ErrNoNumbers)
	}
	if err := r.findNameColumn(r.sample(data)); err != nil {
		return nil, err
	}
	if err := r.parseBody(data); err != nil {
		return nil, err
	}
	if r.trimMargins(data); r.Cols == 0 {
		return nil, fault.Invalid("%w: every column holds text", ErrNoNumbers)
	}
	r.noteOddities("row", r.RowNames, r.Cols, r.Cols, 1)
	r.noteOddities("column", r.ColNames, r.Rows, 1, r.Cols)
	return &r.Table, nil
}

// decode returns text as UTF-8 with line feeds.
func decode(text []byte) ([]byte, error) {
	if err := memory.Check(64*float64(bytes.Count(text, []byte("\n"))), "a text of %s", memory.Size(float64(len(text)))); err != nil {
		return nil, err
	}
	if len(text) > 0 && text[0] >= 0xef { // spares a copy of the many files with no byte-order mark
		var err error
		if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text); err != nil {
			return nil, fault.Invalid("%w", err)
		}
	}
	return withLineFeeds(bytes.TrimSuffix(text, []byte("\x1a"))), nil // DOS ends a file so
}

func (r *reader) split(text []byte) ([]record, error) {
	text, err := decode(text)
	if err != nil {
		return nil, err
	}
	line := 1
	end := lineEnd(text, 0)
	if hint := bytes.Trim(text[:end], "\"\r"); len(hint) == len("sep=,") && bytes.HasPrefix(hint, []byte("sep=")) { // for Excel
		if text, line = text[min(end+1, len(text)):], 2; r.separator == 0 {
			r.separator = separator(hint[len("sep=")])
		}
	}
	if r.separator == 0 {
		r.separator = guessSeparator(text)
	}
	return r.separator.records(text, line, r.Spreadsheet), nil
}

func (r *reader) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

func (r *reader) noteSkipped(rows []*row, why string) {
	const shown = 5
	for _, w := range rows[:min(len(rows), shown)] {
		r.note("%s skipped %s: %.60q", r.place(w.line), why, bytes.Trim(w.text, string(rune(r.separator))))
	}
	if len(rows) > shown {
		r.note("%d more lines skipped %s", len(rows)-shown, why)
	}
}

func (r *reader) place(line int) string {
	if r.Spreadsheet {
		return fmt.Sprint("row ", line)
	}
	return fmt.Sprint("line ", line)
}

func (r *reader) column(j int) string {
	if r.names != nil && r.names[j] != "" {
		return fmt.Sprintf("column %d (%.40q)", j+1, r.names[j])
	}
	return fmt.Sprint("column ", j+1)
}
