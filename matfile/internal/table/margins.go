package table

import (
	"bytes"
	"math"
	"slices"
	"strings"
)

var (
	totalLabel    = pattern(`(?i)^((grand|row|column) )?(totals?|sum|all):?$`)
	summaryLabels = []string{"total", "subtotal", "grand total", "sum", "mean", "average"}
	footnote      = pattern(`^([*†‡©(\[]|[^:]*:( |$)|(\pL+ ){3})`)
)

// withoutRemarks removes from the records of data the comments, and the text
// at the end that follows a blank line or reads like a footnote.
func (r *reader) withoutRemarks(data []record) []record {
	var comments, footer []*row
	data = slices.DeleteFunc(data, func(rec record) bool {
		if !rec.mayBeComment() {
			return false
		}
		w := r.cut(rec)
		if r.isComment(w) {
			comments = append(comments, w)
		}
		return r.isComment(w)
	})
	end := len(data)
	for i := end - 1; i > 0; i-- {
		w := r.cut(data[i])
		onlyWords := w.filled() == w.count[word]
		lone := w.filled() == 1 && onlyWords || !r.fits(w) && w.count[word] > w.numbers()
		if w.afterBlank && onlyWords || lone && footnote().Match(bytes.TrimLeft(w.text, `" `+string(rune(r.separator)))) {
			end = i
		} else if !onlyWords && (!w.isLabelled() || r.end-r.first <= 3 && r.fits(w)) {
			break
		}
	}
	for _, rec := range data[end:] {
		footer = append(footer, &row{record: rec})
	}
	r.noteSkipped(comments, "as a comment")
	r.noteSkipped(footer, "below the data")
	return data[:end]
}

// trimMargins names the columns, and removes those that have neither a name nor
// a value, and a last row or column of totals.
func (r *reader) trimMargins(data []record) {
	var keep []int
	k := 0
	for j, role := range r.roles {
		switch {
		case role == textColumn || role == counterColumn:
			r.note("%s skipped: it holds text or row numbers", r.column(j))
		case role == nameColumn && j != r.first:
			r.note("row names taken from %s", r.column(j))
		case role == valueColumn:
			if (r.names == nil || r.names[j] == "") && r.isBlankColumn(data, j, k) {
				if j > r.first && j < r.end {
					r.note("%s skipped: it is empty", r.column(j))
				}
			} else if keep = append(keep, k); r.names != nil {
				r.ColNames = append(r.ColNames, r.names[j])
			}
			k++
		}
	}
	r.keepColumns(keep)
	if r.endsInTotal("row", r.RowNames, r.Cols, r.Cols, 1) {
		r.Rows--
		r.RowNames, r.Values = r.RowNames[:r.Rows], r.Values[:r.Rows*r.Cols]
	}
	if r.endsInTotal("column", r.ColNames, r.Rows, 1, r.Cols) {
		for k := range keep {
			keep[k] = k
		}
		r.keepColumns(keep[:r.Cols-1])
		r.ColNames = r.ColNames[:r.Cols]
	}
}

// isBlankColumn reports whether column j of the file, which is column k of the
// values, has nothing in it. A column of NA is not blank.
func (r *reader) isBlankColumn(data []record, j, k int) bool {
	for i := range r.Rows {
		if !math.IsNaN(r.Values[i*r.Cols+k]) {
			return false
		}
	}
	if r.firstRow == nil {
		r.firstRow = r.cut(data[0])
	}
	return r.firstRow.kind(j) == empty
}

func (r *reader) keepColumns(keep []int) {
	if len(keep) == r.Cols {
		return
	}
	kept := r.Values[:0]
	for row := range slices.Chunk(r.Values, r.Cols) {
		for _, k := range keep {
			kept = append(kept, row[k])
		}
	}
	r.Values, r.Cols = kept, len(keep)
}

// endsInTotal reports whether the last of the named rows or columns is called a
// total and is the sum of the others. If it is only the sum, it leaves a
// note. Entry p of line i is Values[i*across+p*along].
func (r *reader) endsInTotal(what string, names []string, length, across, along int) bool {
	last := len(names) - 1
	if last < 2 || length == 0 {
		return false
	}
	adds, positive := true, false
	for p := 0; p < length && adds; p++ {
		sum := 0.0
		for i := range last {
			if v := r.Values[i*across+p*along]; !math.IsNaN(v) {
				sum += v
			}
		}
		adds = math.Abs(sum-r.Values[last*across+p*along]) <= 0.01*math.Abs(sum) // shown values are rounded
		positive = positive || sum > 0
	}
	switch called := totalLabel().MatchString(names[last]); {
	case called && adds:
		r.note("%s %q skipped: it is the sum of the others", what, names[last])
		return true
	case adds && positive && !isSummaryLabel(names[last]):
		r.note("%s %q is read as data; remove it if it is a total", what, names[last])
	}
	return false
}

// noteOddities points to the first of the named rows or columns that has no
// values, the first that is called like a summary, and the first damaged name.
func (r *reader) noteOddities(what string, names []string, length, across, along int) {
	for i, name := range names {
		p := 0
		for p < length && math.IsNaN(r.Values[i*across+p*along]) {
			p++
		}
		if p == length {
			r.note("%s %q has no values, and is read as missing", what, name)
			break
		}
	}
	if i := slices.IndexFunc(names, isSummaryLabel); i >= 0 {
		r.note("%s %q is read as data; remove it if it sums up the others", what, names[i])
	}
	if i := slices.IndexFunc(names, func(name string) bool { return strings.Contains(name, "\uFFFD") }); i >= 0 {
		r.note("names such as %q have lost letters: save the file as UTF-8 to keep them", names[i])
	}
}

func isSummaryLabel(name string) bool {
	return name != "" && name[len(name)-1] > '9' && // spares the many names that end in a digit
		slices.ContainsFunc(summaryLabels, func(label string) bool { return strings.EqualFold(name, label) })
}
