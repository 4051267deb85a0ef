package table

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/nmf/nmf/internal/fault"
)

// This file finds the separator and the header of a list of edges, whose cells
// may all be text.

const edgeSample = 200 // records that decide the layout

var (
	sourceHeading = pattern(`(?i)^(source|src|from|sender|origin|tail|start)[ _.]?(node)?[ _.]?(id|name)?$|^(node|vertex|id|v|gene|protein|user|name)[ _.]?[1a]$|^u$`)
	targetHeading = pattern(`(?i)^(target|dst|tgt|to|receiver|recipient|dest|destination|head|end)[ _.]?(node)?[ _.]?(id|name)?$|^(node|vertex|id|v|gene|protein|user|name)[ _.]?[2b]$|^v$`)
	weightHeading = pattern(`(?i)^(edge[ _.]?)?(weights?|w|value|count|strength|freq|frequency|(combined_)?score)$`)
	otherHeading  = pattern(`(?i)time|date|year|label|type|key|^id$|^$`)

	// spacedEdge has commas, but in a weight or in attributes.
	spacedEdge = pattern(`^("[^"]*"|[^\s,]+)\s+("[^"]*"|[^\s,]+)\s+([\d.]+,\d+$|\{)`)

	saysUndirected = pattern(`(?i)^[#% ]*(undirected|sym)\b`)
	saysDirected   = pattern(`(?i)^[#% ]*(directed|asym)\b`)
)

// directionIn reads Gephi's types, and the comments of SNAP and KONECT.
func directionIn(text []byte) Choice {
	switch {
	case saysUndirected().Match(text):
		return No
	case saysDirected().Match(text):
		return Yes
	}
	return Auto
}

// guessEdgeSeparator returns the first separator that cuts most lines into the
// same number of filled cells.
func guessEdgeSeparator(text []byte) separator {
	const maxLine = 4 << 10
	var lines [][]byte
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line[:min(len(line), maxLine)]); len(line) > 0 && !isRemark(line) {
			if lines = append(lines, line); len(lines) == edgeSample {
				break
			}
		}
	}
	best, most := whitespace, 0
	for _, s := range []separator{'\t', ';', ',', '|', whitespace} {
		cut := 0
		for _, line := range lines {
			if filled(s.cutEdge(nil, line)) > 1 && (s != ',' || !spacedEdge().Match(line)) {
				cut++
			}
		}
		if 2*cut > len(lines) {
			return s
		}
		if cut > most {
			best, most = s, cut
		}
	}
	return best
}

func filled(cells []cell) (n int) {
	for _, c := range cells {
		if c.isFilled() {
			n++
		}
	}
	return n
}

func hasMark(text []byte) bool {
	text = bytes.TrimLeft(text, " \t")
	return len(text) > 0 && (text[0] == '#' || text[0] == '%' || text[0] == '`')
}

// isRemark reports whether a line is surely a comment: a hashtag is not.
func isRemark(text []byte) bool {
	if !hasMark(text) {
		return false
	}
	text = bytes.TrimLeft(text, " \t")
	return len(text) == 1 || strings.IndexByte("#%` \t\r", text[1]) >= 0
}

// findLayout sets the columns, and returns the records that are edges.
func (r *edgeReader) findLayout(records []record) ([]record, error) {
	records = slices.DeleteFunc(records, func(rec record) bool {
		remark := isRemark(rec.text)
		if remark && r.edges.Directed == Auto {
			r.edges.Directed = directionIn(rec.text)
		}
		return remark
	})
	sample, width := r.sampleEdges(records)
	if width == 0 {
		return nil, fault.Invalid("it holds no edges, want two nodes on each line (see --separator)")
	}
	if r.isSquare(sample, width, len(records)) {
		return nil, ErrSquare
	}
	r.roles = slices.Repeat([]role{textColumn}, width)
	start, err := r.findEdgeHeader(sample, records)
	if err != nil {
		return nil, err
	}
	if err := r.findEdgeColumns(sample[start:]); err != nil {
		return nil, err
	}
	return r.withoutEdgeRemarks(records[start:]), nil
}

// sampleEdges cuts the first records, and returns their most usual width.
func (r *edgeReader) sampleEdges(records []record) (sample []*row, width int) {
	votes, cells := map[int]int{}, 0
	for _, rec := range records[:min(len(records), edgeSample)] {
		w := r.classify(rec, r.separator.cutEdge(nil, rec.text))
		if sample = append(sample, w); w.filled() > 1 {
			if votes[len(w.cells)]++; votes[len(w.cells)] >= votes[width] {
				width = len(w.cells)
			}
		}
		if cells += len(w.cells); cells > 50*edgeSample && len(sample) > 5 {
			break
		}
	}
	return sample, width
}

// isSquare reports whether a table has about as many rows as columns, numbers
// in all but the first, and no heading of an edge list.
func (r *edgeReader) isSquare(sample []*row, width, rows int) bool {
	const margins = 4 // a title, a header and their like
	if width < 4 || rows < width-1 || rows > width+margins || slices.ContainsFunc(sample, hasEdgeHeadings) {
		return false
	}
	last := sample[len(sample)-1]
	return !slices.Contains(last.kinds[1:], word) && last.numbers() > 2
}

func headingIn(w *row, heading *regexp.Regexp) int {
	return slices.IndexFunc(w.cells, func(c cell) bool { return heading.Match(bytes.TrimLeft(trim(c.text), "#%")) })
}

// hasEdgeHeadings reports whether a row names a source and a target, and has no weight.
func hasEdgeHeadings(w *row) bool {
	return w.numbers() == 0 && headingIn(w, sourceHeading()) >= 0 && headingIn(w, targetHeading()) >= 0
}

// findEdgeHeader sets the column names, if there are any, and returns the
// number of records above the edges.
func (r *edgeReader) findEdgeHeader(sample []*row, records []record) (int, error) {
	const maxTitles = 8
	width := len(r.roles)
	top := slices.IndexFunc(sample, func(w *row) bool { return len(w.cells) == width && w.filled() > 1 })
	isHeader := r.Header == Yes
	if known := slices.IndexFunc(sample[:min(len(sample), top+maxTitles)], hasEdgeHeadings); known >= 0 && r.Header != No &&
		len(sample[known].cells) >= width-1 && (known <= top || !recurs(sample[top], records[top+1:], r.separator)) {
		top, isHeader = known, true
	}
	if !isHeader && r.Header == Auto && top+1 < len(sample) {
		var err error
		if isHeader, err = r.isUnusualEdgeHeader(sample[top], sample[top+1:], records[top+1:]); err != nil {
			return 0, err
		}
	}
	for _, w := range sample[:top] {
		if w.filled() > 1 && w.afterBlank == sample[top].afterBlank && !isHeader && recurs(w, records[top:], r.separator) {
			return 0, r.widthError(w.record) // an edge, and no title
		}
	}
	r.noteSkipped(sample[:top], "above the edges")
	if !isHeader {
		return top, nil
	}
	r.names = make([]string, width)
	cells := sample[top].cells
	shift := max(0, width-len(cells)) // R has no heading above its row names
	for j, c := range cells[:min(len(cells), width)] {
		r.names[j+shift] = strings.TrimLeft(strings.TrimSpace(r.separator.name(c)), "#%")
	}
	return top + 1, nil
}

// isUnusualEdgeHeader decides on a first row that has no known headings.
func (r *edgeReader) isUnusualEdgeHeader(top *row, below []*row, rest []record) (bool, error) {
	for j, k := range top.kinds {
		if (k == word || k == empty && j == 0) && holdsNumbers(below, j) {
			return true, nil
		}
	}
	if top.count[word] < top.filled() || bytes.HasSuffix(top.text, []byte("}")) || recurs(top, rest, r.separator) {
		return false, nil
	}
	return false, fault.Ambiguous("line %d (%.40q) could be column names or an edge: pass --header=yes or --header=no", top.line, top.text)
}

// holdsNumbers reports whether nearly all the filled cells of a column are numbers.
func holdsNumbers(rows []*row, j int) bool {
	numbers, words := 0, 0
	for _, w := range rows {
		switch w.kind(j) {
		case numeric:
			numbers++
		case word:
			words++
		}
	}
	return numbers > 4*words
}

// recurs reports whether one of a row's first two cells is a cell of another record.
func recurs(w *row, records []record, s separator) bool {
	first, second := w.cell(0).text, w.cell(1).text
	return slices.ContainsFunc(records, func(rec record) bool {
		return (bytes.Contains(rec.text, first) || bytes.Contains(rec.text, second)) &&
			slices.ContainsFunc(s.cutEdge(nil, rec.text), func(c cell) bool {
				return c.isFilled() && (bytes.Equal(c.text, first) || bytes.Equal(c.text, second))
			})
	})
}

// withoutEdgeRemarks removes the comments that could have been hashtags, and
// the lines that follow a blank one at the end, if none is an edge.
func (r *edgeReader) withoutEdgeRemarks(data []record) []record {
	isEdge := func(rec record) bool {
		w := r.classify(rec, r.separator.cutEdge(nil, rec.text))
		return len(w.cells) >= r.end && w.used <= len(r.roles) && w.filled() > 1 && !(r.numbered && w.kind(r.source) == word)
	}
	data = slices.DeleteFunc(data, func(rec record) bool { return hasMark(rec.text) && !isEdge(rec) })
	end := len(data)
	for i := end - 1; i > 0 && !isEdge(data[i]); i-- {
		if data[i].afterBlank {
			end = i
		}
	}
	var footer []*row
	for _, rec := range data[end:] {
		footer = append(footer, &row{record: rec})
	}
	r.noteSkipped(footer, "below the edges")
	return data[:end]
}
