package table

import (
	"bytes"
	"math"
	"slices"
)

// A row is a record cut into cells, for the few records that decide the layout.
type row struct {
	record
	cells []cell
	kinds []kind
	count [kinds]int
	used  int // cells up to the last that is not empty
}

func (r *reader) cut(rec record) *row { return r.classify(rec, r.separator.cells(rec.text)) }

func (r *reader) classify(rec record, cells []cell) *row {
	w := &row{record: rec, cells: cells}
	w.kinds = make([]kind, len(w.cells))
	for j, c := range w.cells {
		w.kinds[j] = r.kindOf(c)
		if w.count[w.kinds[j]]++; w.kinds[j] != empty {
			w.used = j + 1
		}
	}
	return w
}

func (w *row) kind(j int) kind {
	if j < 0 || j >= len(w.kinds) {
		return empty
	}
	return w.kinds[j]
}

func (w *row) cell(j int) cell {
	if j < 0 || j >= len(w.cells) {
		return cell{}
	}
	return w.cells[j]
}

// number returns cell j as a number, or NaN.
func (w *row) number(j int) float64 {
	if value, ok := anyNumber(trim(w.cell(j).text)); ok {
		return value
	}
	return math.NaN()
}

func (w *row) numbers() int { return w.count[numeric] + w.count[quantity] }

func (w *row) filled() int { return len(w.cells) - w.count[empty] }

func (w *row) distinct() int {
	seen := map[string]bool{"": true}
	for _, c := range w.cells {
		seen[string(trim(c.text))] = true
	}
	return len(seen) - 1
}

// isLabelled reports whether the row is a lone text, or a text and one more
// cell, as titles and the details of an export are.
func (w *row) isLabelled() bool {
	first := slices.IndexFunc(w.kinds, func(k kind) bool { return k != empty })
	return w.filled() <= 2 && w.kind(first) == word
}

// mayBeComment reports whether the record starts with # or is a code fence.
func (rec record) mayBeComment() bool {
	text := rec.text
	for text[0] == ' ' { // no record is blank
		text = text[1:]
	}
	return text[0] == '#' || text[0] == '`' && bytes.HasPrefix(text, []byte("```"))
}

// isQuotedByChoice reports whether a cell is in quotes that it does not need,
// which is how R marks a number that is a name.
func (c cell) isQuotedByChoice() bool { return c.quoted && !bytes.Contains(c.text, []byte(",")) }

// hasBareNumber reports whether some number in the row is not in quotes.
func (w *row) hasBareNumber() bool {
	for j, c := range w.cells {
		if w.kinds[j] == numeric && !c.quoted {
			return true
		}
	}
	return false
}

// filter returns the rows that pass a test, or all of them if none does.
func filter(rows []*row, keep func(*row) bool) []*row {
	kept := slices.DeleteFunc(slices.Clone(rows), func(w *row) bool { return !keep(w) })
	if len(kept) == 0 {
		return rows
	}
	return kept
}
