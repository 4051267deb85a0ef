package community

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/matrix"
)

// columns names what [Result.row] returns.
var columns = []string{"community", "share", "importance", "hub", "bridge", "other_community", "other_share"}

// row returns the figures of a node.
func (r *Result) row(i int) []float64 {
	node := r.Nodes[i]
	own, other, hub := 0.0, Membership{Community: Unassigned}, 0.0
	for _, m := range node.Memberships {
		if m.Community == node.Community {
			own = m.Share
		} else if m.Share > other.Share {
			other = m
		}
	}
	if node.Community != Unassigned && r.Communities[node.Community].Hub == i {
		hub = 1
	}
	short := func(v float64) float64 { // X has the digits of a float32
		v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 6, 64), 64)
		return v
	}
	return []float64{float64(node.Community), short(own), short(node.Importance), hub, short(node.Bridge), float64(other.Community), short(other.Share)}
}

// WriteTable writes a row for each node, with a separator such as ',': its name,
// its community and its share in that, its importance, 1 if it is a hub, its
// bridge score, and the other community in which it has most share.
//
// If names is nil, nodes are numbered from 0, here and in the graph files.
func (r *Result) WriteTable(w io.Writer, names []string, separator byte) error {
	names, err := r.checkNames(names)
	if err != nil {
		return err
	}
	values := make([]float64, 0, len(r.Nodes)*len(columns))
	for i := range r.Nodes {
		values = append(values, r.row(i)...)
	}
	table, err := matrix.RowMajor(len(r.Nodes), len(columns), values)
	if err != nil {
		return err
	}
	return matfile.WriteTable(w, table, matfile.Names{Rows: names, Cols: columns}, separator)
}

// WriteGEXF writes the network for Gephi, coloured by community and with the
// columns of [Result.WriteTable] as attributes. The weights that [Find] was
// given must not have changed.
func (r *Result) WriteGEXF(w io.Writer, names []string) error {
	names, err := r.checkNames(names)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w) // keeps the first error for Flush
	fmt.Fprintf(out, `%s<gexf xmlns="http://www.gexf.net/1.2draft" xmlns:viz="http://www.gexf.net/1.2draft/viz" version="1.2">`+"\n", xml.Header)
	kind := "undirected"
	if r.Directed {
		kind = "directed"
	}
	fmt.Fprintf(out, "<graph defaultedgetype=%q>\n<attributes class=\"node\">\n", kind)
	for _, column := range columns {
		kind := "double"
		if strings.HasSuffix(column, "community") || column == "hub" {
			kind = "integer"
		}
		fmt.Fprintf(out, "<attribute id=%q title=%[1]q type=%q/>\n", column, kind)
	}
	out.WriteString("</attributes>\n<nodes>\n")
	for i, node := range r.Nodes {
		fmt.Fprintf(out, `<node id="%d" label="`, i)
		xml.EscapeText(out, []byte(names[i]))
		out.WriteString(`"><attvalues>`)
		for j, value := range r.row(i) {
			fmt.Fprintf(out, `<attvalue for=%q value=%q/>`, columns[j], plain(value))
		}
		rgb := colour(node.Community)
		fmt.Fprintf(out, "</attvalues><viz:color r=\"%d\" g=\"%d\" b=\"%d\"/></node>\n", rgb[0], rgb[1], rgb[2])
	}
	out.WriteString("</nodes>\n<edges>\n")
	id := 0
	r.eachEdge(func(i, j int, weight float64) {
		fmt.Fprintf(out, "<edge id=\"%d\" source=\"%d\" target=\"%d\" weight=\"%g\"/>\n", id, i, j, weight)
		id++
	})
	out.WriteString("</edges>\n</graph>\n</gexf>\n")
	return out.Flush()
}

// dotEscaper keeps a label as text: Graphviz expands backslashes and entities.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// WriteDOT writes the network for Graphviz, coloured by community and with a
// double outline for each hub. An edge's weight is its attribute "value", since
// layouts take "weight" for their own. See also [Result.WriteGEXF].
func (r *Result) WriteDOT(w io.Writer, names []string) error {
	names, err := r.checkNames(names)
	if err != nil {
		return err
	}
	kind, arrow := "graph", "--"
	if r.Directed {
		kind, arrow = "digraph", "->"
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s communities {\nlayout=neato; overlap=false; outputorder=edgesfirst\n", kind)
	out.WriteString("node [style=filled, fontname=Helvetica, margin=0.02, width=0.3, height=0.3]; edge [color=gray60]\n")
	for i, node := range r.Nodes {
		label := strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return ' '
			}
			return r
		}, names[i])
		fmt.Fprintf(out, `%d [label="%s", fillcolor="#%x", community=%d`, i, dotEscaper.Replace(label), colour(node.Community), node.Community)
		if node.Community != Unassigned && r.Communities[node.Community].Hub == i {
			out.WriteString(", peripheries=2")
		}
		out.WriteString("]\n")
	}
	r.eachEdge(func(i, j int, weight float64) { fmt.Fprintf(out, "%d %s %d [value=\"%g\"]\n", i, arrow, j, weight) })
	out.WriteString("}\n")
	return out.Flush()
}

// eachEdge visits each edge once.
func (r *Result) eachEdge(visit func(from, to int, weight float64)) {
	if r.weights == nil {
		return
	}
	r.weights.DoNonZero(func(i, j int, weight float64) {
		switch {
		case weight == 0:
		case r.Directed || i < j:
			visit(i, j, weight)
		case i == j:
			visit(i, j, weight/2)
		}
	})
}

func (r *Result) checkNames(names []string) ([]string, error) {
	if names == nil {
		for i := range r.Nodes {
			names = append(names, strconv.Itoa(i))
		}
	}
	if len(names) != len(r.Nodes) {
		return nil, fmt.Errorf("%w: %d names for %d nodes", nmf.ErrShape, len(names), len(r.Nodes))
	}
	return names, nil
}

// plain spells a number without an exponent, which an integer must not have.
func plain(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

// colour returns a light colour. Hues step by the golden angle, which keeps any
// number of them apart.
func colour(community int) (rgb [3]uint8) {
	if community == Unassigned {
		return [3]uint8{220, 220, 220}
	}
	for channel := range rgb {
		rgb[channel] = uint8(185 + 70*math.Cos(2*math.Pi*(float64(community)/math.Phi+float64(channel)/3)))
	}
	return rgb
}
