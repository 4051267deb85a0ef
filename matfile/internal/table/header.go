package table

import (
	"slices"
	"strings"

	"github.com/nmf/nmf/internal/fault"
)

var unitsLabel = pattern(`(?i)^(units?|-+|[(\[].*|)$`)

// findHeader finds the column names, notes what else stands above the data, and
// returns the index of the first row of data.
func (r *reader) findHeader(sample []*row) (int, error) {
	var header *row
	start := 0
	for ; start < len(sample)-1; start++ {
		w, below := sample[start], sample[start+1:]
		if r.isComment(w) {
			continue
		}
		if header != nil {
			if r.isHeading(w, below[0]) && r.namesColumns(w) && isBetterHeader(w, header) {
				header = w
			} else if !r.isUnits(w) {
				break
			}
		} else if r.Header != No && r.isHeading(w, below[0]) && r.namesColumns(w) && (r.fits(w) || !below[0].isLabelled() || r.fits(below[0])) {
			header = w
		} else if !r.isTitle(w, below) {
			break
		}
	}
	if header == nil && r.Header != No {
		var err error
		if header, err = r.findUnusualHeader(sample, start); err != nil {
			return 0, err
		}
		if header == sample[start] {
			start++
		}
	}
	r.noteSkipped(slices.DeleteFunc(slices.Clone(sample[:start]), func(w *row) bool { return w.line == header.lineOrZero() }), "above the data")
	if header != nil {
		r.setHeader(header)
	}
	return start, nil
}

func (w *row) lineOrZero() int {
	if w == nil {
		return 0
	}
	return w.line
}

// overValues counts the kinds of the cells that stand above columns of values,
// and those columns.
func (r *reader) overValues(w *row) (count [kinds]int, columns int) {
	shift := 0
	if r.isOneShort(w) {
		shift = 1
	}
	for j := r.first; j < r.end; j++ {
		if r.roles[j] == valueColumn && (j > r.first || r.Index != Yes && shift == 0) {
			count[w.kind(j-shift)]++
			columns++
		}
	}
	return count, columns
}

// isHeading reports whether a row has text where the data has numbers.
func (r *reader) isHeading(w, below *row) bool {
	count, _ := r.overValues(w)
	if below.count[quantity] == 0 && count[numeric] == 0 { // such as 25%, 50%
		count[word], count[quantity] = count[word]+count[quantity], 0
	}
	return count[word] > count[numeric]+count[quantity]
}

// namesColumns reports whether a row has a cell above most columns of values.
func (r *reader) namesColumns(w *row) bool {
	count, columns := r.overValues(w)
	return (r.fits(w) || r.isOneShort(w)) && 2*count[empty] < columns
}

// isBetterHeader prefers the row with more different names: a row of groups
// above the header repeats itself, and so does a row of units below it.
func isBetterHeader(w, earlier *row) bool {
	more := w.distinct() - earlier.distinct()
	return more > 0 || more == 0 && (w.afterBlank && w.numbers() == 0 || earlier.mayBeComment())
}

// isUnits reports whether a row below the header has only text, and no row name.
func (r *reader) isUnits(w *row) bool {
	count, _ := r.overValues(w)
	named := r.roles[r.first] == textColumn && !unitsLabel().Match(w.cell(r.first).text)
	return count[word] > 0 && w.numbers() == 0 && !named
}

// isTitle reports whether a row above the header cannot be data. One that has a
// number and could be a row with gaps is a title only if a blank line or a
// heading parts it from the data.
func (r *reader) isTitle(w *row, below []*row) bool {
	count, columns := r.overValues(w)
	switch {
	case !r.fits(w) && w.count[word] > w.numbers():
		return true
	case w.numbers() == 0:
		return count[missing] == 0 && w.count[word] > 0 && (r.Header != No || count[word] < columns)
	case w.filled() == 2 && w.numbers() == 2: // the sizes, as in a GCT file
		return columns > 1 && r.end-r.first > 2 && len(below) > 1 && r.isHeading(below[0], below[1]) && r.namesColumns(below[0])
	case !w.isLabelled() || r.fits(w) && count[numeric]+count[quantity] == columns && !below[0].afterBlank:
		return false
	}
	for i, next := range below {
		if i+1 < len(below) && r.isHeading(next, below[i+1]) && r.namesColumns(next) || next.afterBlank && !next.isLabelled() {
			return true
		}
		if !next.isLabelled() || !next.afterBlank && r.fits(next) && next.filled() == r.end-r.first {
			break
		}
	}
	return false
}

// findUnusualHeader looks for a header of numbers at sample[start], or one in a
// comment above it.
func (r *reader) findUnusualHeader(sample []*row, start int) (*row, error) {
	top := sample[start]
	if start > 0 {
		above := sample[start-1]
		if r.Header == Yes && r.isComment(above) && above.used == r.end+1 && r.separator == whitespace {
			return r.cut(record{text: above.text[slices.Index(above.text, '#')+1:], line: above.line}), nil
		}
		if r.Header == Auto && r.separator != whitespace && !top.afterBlank && !above.mayBeComment() && !r.fits(above) && above.filled() > 1 {
			return nil, fault.Ambiguous("%s looks like a header but has %d cells, and %s has %d; if it is only a title, pass --header=no",
				r.place(above.line), len(above.cells), r.place(top.line), len(top.cells))
		}
	}
	isHeader := r.Header == Yes
	if isHeader && !r.fits(top) && !r.isOneShort(top) {
		return nil, r.widthError(top.record)
	}
	var err error
	if !isHeader && start+1 < len(sample) {
		isHeader, err = r.numbersAreColumnNames(top, sample[start+1:])
	}
	if !isHeader {
		return nil, err
	}
	return top, nil
}

func (r *reader) setHeader(w *row) {
	r.names = make([]string, len(r.roles))
	shift := 0
	if r.headerIsShort = r.isOneShort(w); r.headerIsShort {
		shift = 1
	}
	for j := range r.names {
		if r.names[j] = r.separator.name(w.cell(j - shift)); r.names[j] != "" {
			r.first, r.end = min(r.first, j), max(r.end, j+1)
		}
	}
	if w.mayBeComment() { // as NumPy writes a header
		r.names[shift] = strings.TrimPrefix(r.names[shift], "# ")
	}
}
