package table

import (
	"slices"

	"github.com/nmf/nmf/internal/fault"
)

// A role is what becomes of a column.
type role uint8

const (
	valueColumn   role = iota
	nameColumn         // the names of the rows
	textColumn         // skipped
	counterColumn      // row numbers or groups beside a column of names; skipped
)

// sample cuts the first records: enough rows of numbers to show the layout.
func (r *reader) sample(records []record) []*row {
	const minRows, maxRows, enoughCells, maxRecords = 6, 100, 2000, 2000
	var rows []*row
	numbered, cells := 0, 0
	for _, rec := range records[:min(len(records), maxRecords)] {
		w := r.cut(rec)
		if rows = append(rows, w); w.numbers() > 0 && !w.mayBeComment() {
			numbered, cells = numbered+1, cells+len(w.cells)
		}
		if numbered == maxRows || numbered >= minRows && cells > enoughCells {
			break
		}
	}
	return rows
}

// findColumns sets the table's width to the most usual among the rows with
// numbers, and marks as text each column with more different words than numbers.
func (r *reader) findColumns(sample []*row) error {
	rows := filter(sample, func(w *row) bool { return w.numbers() > 0 })
	if len(rows) == 0 {
		return fault.Invalid("it is empty: %w", ErrNoNumbers)
	}
	if last := rows[len(rows)-1]; last.numbers() == 0 {
		return fault.Invalid("%w: %s is %.60q", ErrNoNumbers, r.place(last.line), last.text)
	}
	rows = filter(rows, func(w *row) bool { return !w.mayBeComment() })
	rows = filter(rows, func(w *row) bool { return !w.isLabelled() })
	width, votes := 0, map[int]int{}
	for _, w := range rows {
		if votes[len(w.cells)] += w.numbers(); votes[len(w.cells)] > votes[width] {
			width = len(w.cells)
		}
	}
	rows = filter(rows, func(w *row) bool { return len(w.cells) == width })
	r.roles, r.first = make([]role, width), width
	for j := range width {
		numbers, words := 0, []string(nil)
		for _, w := range rows {
			switch w.kinds[j] {
			case empty:
				continue
			case numeric, quantity:
				numbers++
			case word:
				words = append(words, string(w.cells[j].text))
			}
			r.first, r.end = min(r.first, j), j+1
		}
		if slices.Sort(words); len(slices.Compact(words)) > numbers {
			r.roles[j] = textColumn
		}
	}
	return nil
}

// fits reports whether a row has the table's width, give or take empty cells at the end.
func (r *reader) fits(w *row) bool { return w.used <= len(r.roles) && len(w.cells) >= r.end }

// isOneShort reports whether a row is as wide as a header with no cell above the row names.
func (r *reader) isOneShort(w *row) bool { return w.used == r.end-1 && len(w.cells) < len(r.roles) }

// isComment tells a comment from a row whose name starts with #.
func (r *reader) isComment(w *row) bool {
	return w.mayBeComment() && w.kind(0) != missing && w.kind(0) != numeric &&
		(!r.fits(w) || w.filled() == 1 || r.separator == whitespace && string(w.cells[0].text) == "#")
}

// remarkHeading matches what people write above a column of text that may start empty.
var remarkHeading = pattern(`(?i)^(description|note|comment|remark)s?$`)

// findNameColumn decides which column names the rows. data is the sample below the header.
func (r *reader) findNameColumn(data []*row) error {
	for j, name := range r.names {
		if j > r.first && remarkHeading().MatchString(name) && !slices.ContainsFunc(data, func(w *row) bool { return w.kind(j) == numeric }) {
			r.roles[j] = textColumn
		}
	}
	firstHoldsNames := r.Index == Yes || r.Index == Auto && r.roles[r.first] == textColumn
	r.guessedNames = firstHoldsNames && r.Index == Auto
	labels := columnOf(data, r.first)
	if r.Index == Auto && !firstHoldsNames {
		var err error
		if firstHoldsNames, err = r.numbersAreRowNames(data, labels); err != nil {
			return err
		}
	}
	r.roles[r.first] = valueColumn
	if firstHoldsNames {
		r.roles[r.first] = nameColumn
	}
	if r.Index != Auto || firstHoldsNames && !counts(labels) && areDistinct(data, r.first) {
		return nil
	}
	for j, role := range r.roles {
		if role == textColumn && areDistinct(data, j) {
			if r.roles[j] = nameColumn; firstHoldsNames {
				r.roles[r.first] = counterColumn
			}
			break
		}
	}
	return nil
}

func columnOf(rows []*row, j int) []float64 {
	values := make([]float64, len(rows))
	for i, w := range rows {
		values[i] = w.number(j)
	}
	return values
}

func areDistinct(rows []*row, j int) bool {
	seen := map[string]bool{"": true}
	for _, w := range rows {
		seen[string(w.cell(j).text)] = true
	}
	return len(seen) > len(rows)*9/10+1 || len(seen) == len(rows)+1 // real names repeat now and then
}
