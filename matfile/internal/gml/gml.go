// Package gml reads networks in the Graph Modelling Language: nested lists, in
// square brackets, of keys that each have a number, a string or a list.
package gml

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"regexp"
	"strings"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/matfile/internal/number"
	"github.com/nmf/nmf/matfile/internal/table"
)

// Is reports whether a text starts as GML does.
func Is(text []byte) bool {
	return regexp.MustCompile(`(?im)^\s*graph\s*\[`).Match(text[:min(len(text), 4<<10)])
}

// An item is a node or an edge, with the values that matter of either.
type item struct {
	line                                    int
	id, label, name, source, target, weight []byte
	weightKey                               string
}

type parser struct {
	scanner
	edges      table.Edges
	weightKeys []string // the first that an edge has gives its weight
	ids        map[string]int32
	waiting    []item // edges from the first that came before one of its nodes
	usedKey    string // of the last weight
}

// Read reads the only graph in a text. A node's name is its label, its name or
// its id. weight is the key of the weights; by default it is "weight" or else
// "value". An edge without it has a weight of 1.
func Read(text []byte, weight string) (*table.Edges, error) {
	p := &parser{text: text, line: 1, ids: map[string]int32{}, weightKeys: []string{"weight", "value"}}
	if weight == table.NoWeight {
		p.weightKeys = nil
	} else if weight != "" {
		p.weightKeys = []string{weight}
	}
	graphs := 0
	err := p.list(false, func(key, value []byte) error {
		if !is(key, "graph") || value != nil {
			return p.skip(value)
		}
		if graphs++; graphs > 1 {
			return fault.Invalid("line %d starts a second graph, want one", p.line)
		}
		return p.graph()
	})
	switch {
	case err != nil:
		return nil, err
	case len(p.edges.From) == 0:
		return nil, fault.Invalid("it holds no graph with edges")
	case weight != "" && weight != table.NoWeight && p.usedKey == "":
		return nil, fault.Invalid("no edge has the key %q", weight)
	case p.usedKey != "":
		p.edges.Notes = append(p.edges.Notes, fmt.Sprintf("weights taken from the key %q", p.usedKey))
	}
	return &p.edges, nil
}

func is(key []byte, name string) bool {
	return len(key) == len(name) && bytes.EqualFold(key, []byte(name))
}

func (p *parser) graph() error {
	p.edges.Directed = table.No
	err := p.list(true, func(key, value []byte) error {
		if is(key, "directed") && (string(value) == "1" || is(value, "true")) {
			p.edges.Directed = table.Yes
		}
		if value != nil || !is(key, "node") && !is(key, "edge") {
			return p.skip(value)
		}
		it, err := p.item()
		switch {
		case err != nil:
			return err
		case is(key, "node"):
			return p.addNode(it)
		case p.waiting != nil || p.addEdge(it) != nil:
			p.waiting = append(p.waiting, it)
		}
		return nil
	})
	for _, it := range p.waiting {
		if err == nil {
			err = p.addEdge(it)
		}
	}
	return err
}

func (p *parser) item() (item, error) {
	it, rank := item{line: p.line}, len(p.weightKeys)
	err := p.list(true, func(key, value []byte) error {
		switch {
		case is(key, "id"):
			it.id = value
		case is(key, "label"):
			it.label = value
		case is(key, "name"):
			it.name = value
		case is(key, "source"):
			it.source = value
		case is(key, "target"):
			it.target = value
		}
		for i, name := range p.weightKeys[:rank] {
			if is(key, name) {
				it.weight, it.weightKey, rank = value, name, i
			}
		}
		return p.skip(value)
	})
	return it, err
}

func (p *parser) addNode(it item) error {
	if it.id == nil {
		return fault.Invalid("line %d: the node has no id", it.line)
	}
	if _, seen := p.ids[string(it.id)]; seen {
		return fault.Invalid("line %d: an earlier node has the id %.40q too", it.line, it.id)
	}
	p.ids[string(it.id)] = int32(len(p.edges.Names))
	name := cmp.Or(string(it.label), string(it.name), string(it.id))
	p.edges.Names = append(p.edges.Names, strings.ToValidUTF8(html.UnescapeString(name), "\uFFFD"))
	return nil
}

func (p *parser) addEdge(it item) error {
	from, hasSource := p.ids[string(it.source)]
	to, hasTarget := p.ids[string(it.target)]
	if !hasSource || !hasTarget {
		return fault.Invalid("line %d: the edge has source %.40q and target %.40q, want the ids of nodes", it.line, it.source, it.target)
	}
	if it.weight == nil {
		return p.edges.Add(from, to, 1, it.line)
	}
	weight, ok := number.Parse(it.weight, '.')
	if !ok {
		return fault.Invalid("line %d: the edge's weight is %.40q, want a number; see --weight", it.line, it.weight)
	}
	p.usedKey = it.weightKey
	return p.edges.Add(from, to, weight, it.line)
}
