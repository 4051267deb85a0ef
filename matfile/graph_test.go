package matfile_test

import (
	"strings"
	"testing"

	"github.com/nmf/nmf/matfile"
)

func TestGraphs(t *testing.T) {
	const (
		path     = "a|b|c /  / 0 2 0; 2 0 1.5; 0 1.5 0"
		oneWay   = "a|b|c /  / 0 2 0; 0 0 1.5; 0 0 0"
		plain    = "a|b|c /  / 0 1 0; 1 0 1; 0 1 0"
		gmlNodes = `node [ id 7 label "a" ] node [ id 8 label "b" graphics [ x 1 ] ] node [ id 9 label "c" ] `
		gmlEdges = "edge [ source 7 target 8 value 2 ] edge [ source 8 target 9 value 1.5 ]"
	)
	for _, c := range []struct {
		name, content string
		opts          matfile.GraphOptions
		want          string
	}{
		{name: "spaces", content: "a b 2\nb  c\t1.5\n", want: path},
		{name: "header", content: "weight,target,source\n2,b,a\n1.5,c,b\n", want: path},
		{name: "spreadsheet", content: "\uFEFFLinks;;\r\n\r\nFrom;To;Weight\r\na;b;2\r\nb;c;1,5\r\n;;\r\n", want: path},
		{name: "NetworkX", content: "a b {'weight': 2}\nb c {'colour': 'red', 'weight': 1.5}\n", want: path},
		{name: "Gephi", content: "Source,Target,Type,Weight\na,b,Directed,2\nb,c,Directed,1.5\n", want: oneWay},
		{name: "SNAP", content: "# Directed graph\n# FromNodeId ToNodeId\na\tb\t2\nb\tc\t1.5\n", want: oneWay},
		{name: "gzip", content: gzipped("a,b,2\nb,c,1.5\n"), want: path},
		{name: "repeats", content: "a b 1\nb c 1.5\na b 1\n", want: path},
		{name: "both ways", content: "a b 2\nb a 2\nb c 1.5\nc b 1.5\n", want: path},
		{name: "one pair both ways", content: "a b\nb a\nb c\n", want: "a|b|c /  / 0 1 0; 1 0 1; 0 0 0"},
		{name: "total", content: "from,to,weight\na,b,2\nb,c,1.5\nTotal,,3.5\n", want: path},
		{name: "7 and 7.0", content: "from,to\n7,8\n8,7.0\n", want: "7|8 /  / 0 1; 1 0"},
		{name: "letter case", content: "a b\nB c\nc a\n", want: `"b" and "B" are taken for two nodes`},
		{name: "loop", content: "a a\na b\n", want: "a|b /  / 2 1; 1 0"},
		{name: "directed", content: "a b 2\nb c 1.5\n", opts: matfile.GraphOptions{Directed: matfile.Yes}, want: oneWay},
		{name: "no weights", content: "a b 2\nb c 1.5\n", opts: matfile.GraphOptions{Weight: "none"}, want: plain},
		{name: "square table", content: ",a,b,c\na,0,2,0\nb,2,0,1.5\nc,0,1.5,0\n", want: path},
		{name: "Matrix Market", content: "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n", want: "1|2 /  / 0 1; 1 0"},
		{name: "GML", content: "graph [ " + gmlNodes + gmlEdges + " ]", want: path},
		{name: "directed GML", content: "graph [ directed 1 " + gmlNodes + gmlEdges + " ]", want: oneWay},
		{name: "GML cut short", content: "graph [ " + gmlNodes + gmlEdges, want: "invalid file"},
		{name: "GML without a node", content: "graph [ " + gmlEdges + " ]", want: "invalid file"},
		{name: "negative weight", content: "a b 2\nb c -1\n", want: "line 2: the weight is -1"},
		{name: "two weights", content: "from,to,calls,texts\na,b,1,2\nb,c,3,4\n", want: "--weight"},
		{name: "unknown header", content: "parent,child\na,b\nb,c\n", want: "--header"},
		{name: "GraphML", content: `<?xml version="1.0"?><graphml/>`, want: "save the network as GML"},
	} {
		var got string
		if g, err := matfile.DecodeGraph([]byte(c.content), "network", c.opts); err != nil {
			got = err.Error()
		} else {
			got = describe(&matfile.File{Matrix: g.Weights, RowNames: g.Names}) + " " + strings.Join(g.Notes, " ")
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
