package main

import (
	"encoding/xml"
	"math"
	"path/filepath"
	"testing"
)

// triangles has two of them, joined by one edge, and names that formats must escape.
const triangles = "from,to\n=1+1,<b>&\n=1+1,oak\n<b>&,oak\noak,rye\nrye,oat\nrye,\"a \"\"b\"\"\"\noat,\"a \"\"b\"\"\"\n"

func TestCommunitiesAsJSON(t *testing.T) {
	stdout, stderr := succeed(t, "communities", writeFile(t, "edges.csv", triangles), "--json")
	contains(t, stderr, "6 nodes", "undirected", "Bridges: ")
	got := decode[struct {
		Modularity float64
		Nodes      []struct {
			Name      string
			Community int
		}
	}](t, stdout)
	if len(got.Nodes) != 6 || math.Abs(got.Modularity-5.0/14) > 1e-12 {
		t.Fatalf("got %+v, want 6 nodes and a modularity of 5/14", got)
	}
	for i, name := range []string{"=1+1", "<b>&", "oak", "rye", "oat", `a "b"`} {
		if node := got.Nodes[i]; node.Name != name || node.Community != i/3 {
			t.Errorf("node %d is %+v, want %q in community %d", i, node, name, i/3)
		}
	}
}

func TestCommunityFilesKeepNamesAsText(t *testing.T) {
	edges, out := writeFile(t, "edges.csv", triangles), filepath.Join(t.TempDir(), "out")
	succeed(t, "communities", edges, "-o", out+".csv", "-o", out+".gexf", "-o", out+".dot")
	contains(t, readFile(t, out+".csv"), `"community","share","importance"`, `"'=1+1"`, `"rye",1,`)
	contains(t, readFile(t, out+".dot"), "graph", " -- ", `a \"b\"`)
	var gexf struct {
		Nodes []struct {
			Label string `xml:"label,attr"`
		} `xml:"graph>nodes>node"`
		Edges []struct{} `xml:"graph>edges>edge"`
	}
	if err := xml.Unmarshal([]byte(readFile(t, out+".gexf")), &gexf); err != nil || len(gexf.Nodes) != 6 || len(gexf.Edges) != 7 || gexf.Nodes[1].Label != "<b>&" {
		t.Errorf("the GEXF file holds %+v, with error %v", gexf, err)
	}
	refuse(t, "--force", "communities", edges, "-o", out+".csv")
	succeed(t, "communities", edges, "-o", out+".csv", "--force", "--groups", "1")
	contains(t, readFile(t, out+".csv"), `"rye",0,`)
}

func TestCommunitiesRefusesWithTheCause(t *testing.T) {
	edges := writeFile(t, "edges.csv", triangles)
	refuse(t, "--groups is 0", "communities", edges, "--groups", "0")
	refuse(t, "only 6 nodes", "communities", edges, "--groups", "7")
	refuse(t, ".gexf", "communities", edges, "--out", "nodes.doc")
	refuse(t, `no column "cost"`, "communities", edges, "--weight", "cost")
}
