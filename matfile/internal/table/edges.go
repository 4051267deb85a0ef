package table

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/matfile/internal/number"
)

// ErrSquare reports a text that has the shape of a weight matrix, and not of a list of edges.
var ErrSquare = errors.New("the table is square")

// NoWeight, as the name of the weights, gives every edge a weight of 1.
const NoWeight = "none"

// Edges is a network as a file lists it.
type Edges struct {
	Names    []string
	From, To []int32
	Weights  []float64
	Directed Choice // as far as the file says
	Notes    []string
}

// Add appends an edge, unless its weight is not one that an edge can have.
func (e *Edges) Add(from, to int32, weight float64, line int) error {
	if !(weight >= 0 && weight <= math.MaxFloat64) {
		return fault.Invalid("line %d: the weight is %g, want a finite number >= 0; --weight=%s leaves weights out", line, weight, NoWeight)
	}
	e.From, e.To, e.Weights = append(e.From, from), append(e.To, to), append(e.Weights, weight)
	return nil
}

// Decode returns text as UTF-8 with line feeds.
func Decode(text []byte) ([]byte, error) { return decode(text) }

type edgeReader struct {
	reader
	edges                        Edges
	weightName                   string
	source, target, weight, kind int  // columns, or -1
	numbered                     bool // the nodes have numbers for names
	byText, byName               map[string]int32
}

// ReadEdges reads a table with a row for each edge. weight names the column of
// weights, or gives its number from 1; if it is empty the text decides.
func ReadEdges(text []byte, opts Options, weight string) (*Edges, error) {
	text, err := decode(text)
	if err != nil {
		return nil, err
	}
	r := &edgeReader{Options: opts, separator: separator(opts.Separator), weightName: weight,
		byText: map[string]int32{}, byName: map[string]int32{}}
	if r.separator == 0 && !bytes.HasPrefix(bytes.TrimLeft(text, `"`), []byte("sep=")) {
		r.separator = guessEdgeSeparator(text)
	}
	records, err := r.split(text)
	if err == nil {
		records, err = r.findLayout(records)
	}
	if err == nil {
		err = r.readRows(records)
	}
	if err != nil {
		return nil, err
	}
	if len(r.edges.From) == 0 {
		return nil, fault.Invalid("it holds no edges")
	}
	if i := slices.IndexFunc(r.edges.Names, func(name string) bool { return strings.Contains(name, "\uFFFD") }); i >= 0 {
		r.note("names such as %q have lost letters: save the file as UTF-8 to keep them", r.edges.Names[i])
	}
	r.noteLookalikes()
	r.edges.Notes = r.Notes
	return &r.edges, nil
}

// cutEdge appends the cells of a record. The attributes that NetworkX writes
// in braces make one cell, whatever they hold.
func (s separator) cutEdge(cells []cell, text []byte) []cell {
	for at := 0; at <= len(text); {
		if at = s.skipPadding(text, at); len(cells) >= 2 && at < len(text) && text[at] == '{' && text[len(text)-1] == '}' {
			return append(cells, cell{text: text[at:]})
		}
		var c cell
		c, at = s.cell(text, at)
		cells = append(cells, c)
	}
	return cells
}

func (r *edgeReader) readRows(records []record) error {
	e, width := &r.edges, len(r.roles)
	e.From, e.To, e.Weights = make([]int32, 0, len(records)), make([]int32, 0, len(records)), make([]float64, 0, len(records))
	var cells []cell
	for i, rec := range records {
		cells = r.separator.cutEdge(cells[:0], rec.text)
		if len(cells) < r.end || len(cells) > width && slices.ContainsFunc(cells[width:], cell.isFilled) {
			return r.widthError(rec)
		}
		source, target := cells[r.source], cells[r.target]
		if !source.isFilled() {
			return fault.Invalid("line %d, %s is empty, want a node", rec.line, r.column(r.source))
		}
		if i == len(records)-1 && !target.isFilled() && totalLabel().Match(trim(source.text)) {
			r.note("line %d skipped: it is a total", rec.line)
			break
		}
		from := r.node(source)
		if !target.isFilled() { // a node that may have no edges
			continue
		}
		weight, err := r.weightOf(cells, rec)
		if err == errUndecided {
			if err = r.findDecimalMark(records); err == nil {
				weight, err = r.weightOf(cells, rec)
			}
		}
		if err == nil {
			err = e.Add(from, r.node(target), weight, rec.line)
		}
		if err == nil && r.kind >= 0 {
			err = r.takeKind(cells[r.kind].text, rec.line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c cell) isFilled() bool { return len(c.text) > 0 }

// node returns the number of the node that a cell names.
func (r *edgeReader) node(c cell) int32 {
	if id, seen := r.byText[string(c.text)]; seen {
		return id
	}
	name := strings.TrimSpace(r.separator.name(c))
	key := name
	if whole := strings.TrimSuffix(name, ".0"); whole != "" && strings.Trim(whole, "0123456789") == "" {
		key = whole // pandas writes 7 as 7.0 in a column that has a gap
	}
	id, seen := r.byName[key]
	if !seen || strings.Contains(name, "\uFFFD") { // names that lost different letters stay apart
		id = int32(len(r.edges.Names))
		r.edges.Names, r.byName[key] = append(r.edges.Names, name), id
	}
	r.byText[string(c.text)] = id
	return id
}

// noteLookalikes tells of names that may be one node, typed in two ways. They
// are not merged, since many identifiers differ only by case.
func (r *edgeReader) noteLookalikes() {
	first := make(map[string]string, len(r.edges.Names))
	var pair [2]string
	count := 0
	for _, name := range r.edges.Names {
		key := strings.TrimRight(strings.ToLower(norm.NFKC.String(name)), ".,;")
		if other, seen := first[key]; !seen {
			first[key] = name
		} else if count++; count == 1 {
			pair = [2]string{other, name}
		}
	}
	if count > 0 {
		r.note("%.40q and %.40q are taken for two nodes; if they are one, spell them alike (such pairs: %d)", pair[0], pair[1], count)
	}
}

func (r *edgeReader) weightOf(cells []cell, rec record) (float64, error) {
	if r.weight < 0 {
		return 1, nil
	}
	text := trim(cells[r.weight].text)
	if bytes.HasPrefix(text, []byte("{")) {
		return r.weightInBraces(text, rec.line)
	}
	if r.Decimal != 0 || !bytes.ContainsAny(text, ".,") {
		if value, end := number.Scan(text, 0, r.Decimal); end > 0 && end == len(text) {
			return value, nil
		}
	}
	if r.isMissing(text) || !isNumber(text) {
		return 0, fault.Invalid("line %d, %s: found %.40q, want a weight; see --weight and --header", rec.line, r.column(r.weight), text)
	}
	return r.parseCell(text, rec, 1, r.weight)
}

var attribute = pattern(`['"]([^'"]*)['"]: *(?:np\.\w+\()?([^,)}]*)`)

func (r *edgeReader) weightInBraces(text []byte, line int) (float64, error) {
	for _, match := range attribute().FindAllSubmatch(text, -1) {
		if name := string(match[1]); name == r.weightName || name == "weight" && r.weightName == "" {
			if value, ok := number.Parse(match[2], '.'); ok {
				return value, nil
			}
			return 0, fault.Invalid("line %d: %s is %.40q, want a number", line, name, match[2])
		}
	}
	return 1, nil
}

// takeKind reads Gephi's column of types.
func (r *edgeReader) takeKind(text []byte, line int) error {
	kind := directionIn(text)
	if r.edges.Directed != Auto && kind != r.edges.Directed {
		return fault.Invalid("line %d: the type is %.40q, unlike those above; a network is all directed or all undirected", line, text)
	}
	r.edges.Directed = kind
	return nil
}
