package table

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/matfile/internal/number"
)

// cellsPerChunk is the work that a core takes at a time.
const cellsPerChunk = 8192

// errUndecided stops the parse at a number whose value depends on the decimal mark.
var errUndecided = errors.New("the decimal mark is not known")

// parseBody fills the table from its records of data.
func (r *reader) parseBody(data []record) error {
	for _, rec := range data { // so that a wide first row cannot claim more than the file holds
		if len(rec.text) < r.end-1 {
			return r.widthError(rec)
		}
	}
	for _, role := range r.roles {
		if role == valueColumn {
			r.Cols++
		}
	}
	r.Rows = len(data)
	if err := memory.Check(8*float64(r.Rows)*float64(r.Cols), "a table of %d x %d numbers", r.Rows, r.Cols); err != nil {
		return err
	}
	r.Values = memory.Make[float64](r.Rows * r.Cols)
	if slices.Contains(r.roles, nameColumn) {
		r.RowNames = memory.Make[string](r.Rows)
	}
	err := r.parseRows(data)
	if err == errUndecided {
		if err = r.findDecimalMark(data); err == nil {
			err = r.parseRows(data)
		}
	}
	return err
}

// parseRows parses on all cores, and returns the error that comes first in the file.
func (r *reader) parseRows(data []record) error {
	step := max(1, cellsPerChunk/len(r.roles))
	errs := make([]error, (len(data)+step-1)/step)
	strays := make([]atomic.Int64, len(r.roles))
	var failedAt atomic.Int64 // a chunk that failed, plus 1
	pool := parallel.NewPool(0)
	defer pool.Close()
	pool.Run(len(errs), func(_, chunk int) {
		if failed := int(failedAt.Load()); failed > 0 && chunk >= failed {
			return
		}
		for i := chunk * step; i < min(len(data), (chunk+1)*step); i++ {
			if errs[chunk] = r.parseRow(data[i], i, strays); errs[chunk] != nil {
				failedAt.Store(int64(chunk + 1))
				return
			}
		}
	})
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return errs[i]
	}
	for j := range strays {
		if n := int(strays[j].Load()); 2*n > len(data) {
			return fault.Ambiguous("%s starts with text, but %d of its %d cells are numbers: name the text that means missing with --missing-code, or pass --index=yes if the first column holds row names",
				r.column(j), n, len(data))
		}
	}
	return nil
}

// parseRow parses row i, and counts in strays the numbers that it finds in
// columns that were taken for text.
func (r *reader) parseRow(rec record, i int, strays []atomic.Int64) error {
	text, at := rec.text, 0
	values, k := r.Values[i*r.Cols:(i+1)*r.Cols], 0
	sep, mark := byte(r.separator), r.quickMark()
	for j, role := range r.roles {
		if role == valueColumn {
			for at < len(text) && text[at] == ' ' {
				at++
			}
			if v, end := number.Scan(text, at, mark); end > at && (end == len(text) || text[end] == sep) {
				values[k], k, at = v, k+1, end+1
				continue
			}
		}
		var c cell
		if at <= len(text) {
			c, at = r.separator.cell(text, at)
		} else if j < r.end {
			return r.widthError(rec)
		}
		switch role {
		case valueColumn:
			v, err := r.parseCell(trim(c.text), rec, i, j)
			if err != nil {
				return err
			}
			values[k], k = v, k+1
		case nameColumn:
			r.RowNames[i] = r.separator.name(c)
		}
		if (role == textColumn || role == nameColumn && r.guessedNames) && !c.quoted {
			if _, end := number.Scan(c.text, 0, '.'); end > 0 && end == len(c.text) {
				strays[j].Add(1)
			}
		}
	}
	if at < len(text) && r.cut(rec).used > len(r.roles) {
		return r.widthError(rec)
	}
	return nil
}

func (r *reader) parseCell(text []byte, rec record, i, j int) (float64, error) {
	if r.isMissing(text) {
		return math.NaN(), nil
	}
	mark := r.Decimal
	if mark == 0 {
		if mark = '.'; bytes.ContainsAny(text, ".,") && isNumber(text) {
			return 0, errUndecided
		}
	}
	if v, ok := parseNumber(text, mark); ok {
		return v, nil
	}
	if v, ok := parseFlag(text); ok {
		return v, nil
	}
	if w := r.cut(rec); !r.fits(w) {
		return 0, r.widthError(rec)
	}
	advice := "; if it means missing, pass --missing-code"
	switch {
	case isNumber(text):
		advice = fmt.Sprintf(" with the decimal mark %q (see --decimal)", string(mark))
	case i == 0 && r.names == nil && r.Header == Auto:
		advice = "; if this is a row of column names, pass --header=yes"
	case j == r.first && r.Index == Auto:
		advice += "; if this column holds row names, pass --index=yes"
	}
	return 0, fault.Invalid("%s, %s: found %.40q, want a number%s", r.place(rec.line), r.column(j), text, advice)
}

func (r *reader) widthError(rec record) error {
	advice := ""
	if w := r.cut(rec); r.names == nil && r.Header == Auto && r.isOneShort(w) {
		advice = "; if it holds the column names, pass --header=yes"
	}
	return fault.Invalid("%s has %d cells, want %d as in the other rows (the separator is %q; see --separator)%s",
		r.place(rec.line), len(r.separator.cells(rec.text)), len(r.roles), string(rune(r.separator)), advice)
}
