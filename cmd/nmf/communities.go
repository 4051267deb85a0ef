package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/apps/community"
	"github.com/nmf/nmf/internal/atomicfile"
	"github.com/nmf/nmf/internal/report"
	"github.com/nmf/nmf/matfile"
)

type communitiesCommand struct {
	Graph    string   `arg:"" help:"A list of edges, a GML file, or a square matrix such as Matrix Market."`
	Groups   *int     `short:"k" placeholder:"K" help:"The number of communities. Default: picked by modularity."`
	Out      []string `short:"o" sep:"none" placeholder:"FILE" help:"Write a table of the nodes (.csv, .tsv), or the network for Gephi (.gexf) or Graphviz (.dot, .gv). May be repeated."`
	Force    bool     `short:"f" help:"Replace files that exist."`
	jsonFlag `group:"Output"`

	NoRefine    bool `group:"Search" help:"Keep each node where the factorization put it."`
	Restarts    int  `group:"Search" placeholder:"N" help:"Random starts. Default: 10, or 100 with --no-refine; fewer on a large network."`
	MaxIter     int  `group:"Search" placeholder:"N" help:"Iterations from each. Default: 100, or 500 with --no-refine."`
	seedFlag    `group:"Search"`
	threadsFlag `group:"Search"`

	Directed   matfile.Choice `group:"Input" placeholder:"yes|no" help:"Whether edges have a direction."`
	Weight     string         `group:"Input" placeholder:"NAME" help:"The column (by name, or number from 1) or GML key of the weights, or none."`
	tableFlags `group:"Input"`
}

func (*communitiesCommand) Help() string {
	return `Finds groups of nodes that are linked more among themselves than to the rest. A list of edges has two nodes on each line, and perhaps a weight.

Examples:

  nmf communities friends.csv
  nmf communities network.gml --groups 4 --out nodes.csv --out network.gexf`
}

// A graphWriter writes a result in one format.
type graphWriter func(r *community.Result, w io.Writer, names []string) error

var graphWriters = map[string]graphWriter{
	".csv":  func(r *community.Result, w io.Writer, names []string) error { return r.WriteTable(w, names, ',') },
	".tsv":  func(r *community.Result, w io.Writer, names []string) error { return r.WriteTable(w, names, '\t') },
	".gexf": (*community.Result).WriteGEXF,
	".dot":  (*community.Result).WriteDOT,
	".gv":   (*community.Result).WriteDOT,
}

func (m *communitiesCommand) Run(c *console) error {
	groups, err := groupCount(m.Groups)
	if err != nil {
		return err
	}
	for _, path := range m.Out {
		if graphWriters[lowerExt(path)] == nil {
			return fmt.Errorf("%w: --out is %q, want a name that ends in .csv, .tsv, .gexf, .dot or .gv", nmf.ErrOption, path)
		}
		if err := mayWrite(path, m.Force); err != nil {
			return err
		}
	}
	g, err := matfile.ReadGraph(m.Graph, matfile.GraphOptions{Options: m.tableOptions(), Directed: m.Directed, Weight: m.Weight})
	if err != nil {
		return err
	}
	c.say("Read %s: %s (%s)", m.Graph, report.Count(len(g.Names), "node"), g.Format)
	for _, note := range g.Notes {
		c.say("  note: %s", note)
	}
	r, err := community.Find(c.ctx, g.Weights, community.Options{
		Groups: groups, NoRefine: m.NoRefine, Restarts: m.Restarts, MaxIter: m.MaxIter, Seed: m.Seed, Threads: int(m.Threads),
	})
	if err != nil {
		return err
	}
	sayCommunities(c, r, g.Names)
	if len(r.Communities) < groups {
		c.warn("only %d of the %d communities have nodes", len(r.Communities), groups)
	}
	for _, path := range m.Out {
		if err := atomicfile.Write(path, func(w io.Writer) error { return graphWriters[lowerExt(path)](r, w, g.Names) }); err != nil {
			return err
		}
		c.say("Wrote %s.", path)
	}
	if m.JSON {
		return c.printJSON(communitiesJSON(r, g.Names))
	}
	return nil
}

func sayCommunities(c *console, r *community.Result, names []string) {
	const shownCommunities, shownNodes = 20, 5
	kind := "undirected"
	if r.Directed {
		kind = "directed"
	}
	c.say("Communities: %d. Modularity: %.4f (%s).", len(r.Communities), r.Modularity, kind)
	for k, group := range r.Communities[:min(len(r.Communities), shownCommunities)] {
		c.say("%4d  %s: %s", k, report.Count(group.Size, "node"), listNodes(r.Members(k), names, shownNodes))
	}
	if more := len(r.Communities) - shownCommunities; more > 0 {
		c.say("      and %d more; --out FILE.csv lists every node", more)
	}
	c.say("Nodes come by importance, so the first is the hub.")
	if bridges := r.Bridges(); len(bridges) > 0 {
		c.say("Bridges: %s", listNodes(bridges, names, shownNodes))
	}
	if alone := r.Members(community.Unassigned); len(alone) > 0 {
		c.say("Without edges, and so in no community: %s", listNodes(alone, names, shownNodes))
	}
}

func listNodes(nodes []int, names []string, most int) string {
	var shown []string
	for _, node := range nodes[:min(len(nodes), most)] {
		shown = append(shown, shortened(names[node]))
	}
	if len(nodes) > most {
		shown = append(shown, "…")
	}
	return strings.Join(shown, ", ")
}

func communitiesJSON(r *community.Result, names []string) any {
	type node struct {
		Name string `json:"name"`
		community.Node
	}
	type group struct {
		Size int    `json:"size"`
		Hub  string `json:"hub"`
	}
	nodes, groups := make([]node, len(names)), make([]group, len(r.Communities))
	for i, name := range names {
		nodes[i] = node{name, r.Nodes[i]}
	}
	for k, c := range r.Communities {
		groups[k] = group{c.Size, names[c.Hub]}
	}
	return map[string]any{"modularity": r.Modularity, "directed": r.Directed, "factorized": r.Factorized, "communities": groups, "nodes": nodes}
}
