package table

import "slices"

// ReadNames returns one name for each line of a text. If all lines have as many
// cells under one of the separators, the name is in the given column or, if that
// is negative, in the first column that is not all numbers.
func ReadNames(text []byte, separators string, column int) ([]string, error) {
	text, err := decode(text)
	if err != nil {
		return nil, err
	}
	s, rows := splitEvenly(text, separators)
	if len(rows) == 0 {
		return nil, nil
	}
	for j := 0; j < len(rows[0]) && column < 0; j++ {
		if slices.ContainsFunc(rows[min(1, len(rows)-1):], func(cells []cell) bool { return !isNumber(cells[j].text) }) {
			column = j
		}
	}
	names := make([]string, len(rows))
	for i, cells := range rows {
		names[i] = s.name(cells[min(max(column, 0), len(cells)-1)])
	}
	return names, nil
}

// splitEvenly cuts a text with the first separator that gives every record the
// same number of cells, above one. Failing that, each record is one cell.
func splitEvenly(text []byte, separators string) (separator, [][]cell) {
	const none separator = '\n'
	var rows [][]cell
	for _, s := range append([]separator(separators), none) {
		rows = nil
		for _, rec := range s.records(text, 1, false) {
			rows = append(rows, s.cells(rec.text))
		}
		if !slices.ContainsFunc(rows, func(cells []cell) bool { return len(cells) < 2 || len(cells) != len(rows[0]) }) {
			return s, rows
		}
	}
	return none, rows
}
