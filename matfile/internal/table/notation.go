package table

import (
	"bytes"
	"slices"

	"github.com/nmf/nmf/internal/fault"
)

// separators are in the order in which they win a tie.
var separators = []separator{'\t', ';', ',', '|', whitespace}

// guessSeparator lets the first lines vote, each with as many votes as it has numbers.
func guessSeparator(text []byte) separator {
	const maxLineBytes, enoughVotes, maxLines = 1024, 400, 1000
	votes, lines := make([]int, len(separators)), 0
	for line := range bytes.Lines(text) {
		choice, numbers := vote(bytes.Trim(line[:min(len(line), maxLineBytes)], " \r\n"))
		votes[choice] += numbers
		if lines++; lines == maxLines || votes[choice] > enoughVotes {
			break
		}
	}
	return separators[slices.Index(votes, slices.Max(votes))]
}

var spacedDecimalCommas = pattern(`\d,\d+(e[-+]\d+)? +-?\d+,\d`)

// vote returns the index of the separator that cuts the most numbers from a line.
// Names hold spaces often and tabs never, so a tab that cuts a number always
// wins, and white space wins only if nothing else cuts one.
func vote(line []byte) (choice, most int) {
	for i, s := range separators {
		if s == whitespace && most > 0 && (separators[choice] != ',' || !spacedDecimalCommas().Match(line)) {
			break
		}
		if s != whitespace && bytes.IndexByte(line, byte(s)) < 0 {
			continue
		}
		cells := s.cells(line)
		if len(cells) < 2 {
			continue
		}
		numbers := len(slices.DeleteFunc(cells, func(c cell) bool {
			_, isFlag := parseFlag(c.text)
			return !isFlag && !isNumber(c.text)
		}))
		if numbers > most || s == whitespace && numbers > 1 {
			choice, most = i, numbers
		}
		if s == '\t' && most > 0 {
			break
		}
	}
	return choice, most
}

// quickMark returns the decimal mark that an unquoted number can be trusted to
// have, or 0. Only between commas is a point sure not to mark thousands.
func (r *reader) quickMark() byte {
	switch {
	case r.Decimal == 0 && r.separator == ',':
		return '.'
	case r.Decimal == byte(r.separator):
		return 0
	}
	return r.Decimal
}

// findDecimalMark takes the mark from the first number that allows only one. If
// all are like 1.234, the point is decimal unless the file has semicolons or
// the same column has numbers with no point; then, as for 1,234, the user is asked.
func (r *reader) findDecimalMark(data []record) error {
	const enoughPoints = 1000
	var doubt error
	points, pointed, bare := 0, make([]error, len(r.roles)), make([]bool, len(r.roles))
	for _, rec := range data {
		for j, at := 0, 0; j < len(r.roles) && at <= len(rec.text); j++ {
			var c cell
			if c, at = r.separator.cell(rec.text, at); r.roles[j] != valueColumn {
				continue
			}
			text := trim(c.text)
			withPoint, pointFits := parseNumber(text, '.')
			withComma, commaFits := parseNumber(text, ',')
			switch {
			case pointFits && !commaFits:
				r.Decimal = '.'
				return nil
			case commaFits && !pointFits:
				r.Decimal = ','
				r.note("the decimal mark is a comma, as in %q on %s", text, r.place(rec.line))
				return nil
			case !pointFits || doubt != nil || r.isMissing(text):
				continue
			case !bytes.ContainsAny(text, ".,"):
				bare[j] = true
			case pointed[j] == nil || bytes.Contains(text, []byte(",")):
				pointed[j] = fault.Ambiguous("%s, %s: %q could be %v or %v: pass --decimal=. or --decimal=,",
					r.place(rec.line), r.column(j), text, withPoint, withComma)
			default:
				points++
			}
			if bare[j] && r.separator != ',' || r.separator == ';' || bytes.Contains(text, []byte(",")) {
				doubt = pointed[j]
			}
		}
		if doubt == nil && points > enoughPoints {
			break
		}
	}
	r.Decimal = '.'
	return doubt
}
