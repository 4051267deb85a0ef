package community

import (
	"cmp"
	"math"
	"slices"

	"github.com/nmf/nmf/kernels"
)

// strengths returns the entries of a node's row of X, in place of shares.
type strengths func(node int, row []Membership) []Membership

// describe turns the best division into the result.
func (s *search) describe(d division) *Result {
	columns := slices.Clone(d.labels)
	sizes := sortBySize(d.labels)
	r := &Result{
		Modularity: d.modularity, Directed: s.net.directed, weights: s.net.weights,
		Communities: make([]Community, len(sizes)), Nodes: make([]Node, s.net.allNodes),
	}
	if d.x.Data == nil && s.checkRank(len(sizes)) == nil {
		d.x, columns = s.factorize(s.m, s.guidedStart(d.labels, len(sizes)), guidedIterations), d.labels
	}
	row := s.linkStrengths(d.labels)
	if r.Factorized = d.x.Data != nil; r.Factorized {
		row = factorStrengths(d.x, columns, d.labels, len(sizes))
	}

	for i := range r.Nodes {
		r.Nodes[i] = Node{Community: Unassigned, Memberships: []Membership{}}
	}
	totals := make([]float64, len(sizes))
	var entries []Membership
	for i, number := range s.net.nodes {
		node := &r.Nodes[number]
		node.Community, entries = int(d.labels[i]), row(i, entries[:0])
		for _, entry := range entries {
			if totals[entry.Community] += entry.Share; entry.Community == node.Community {
				node.Importance = entry.Share
			}
		}
		node.setShares(entries, len(sizes))
	}
	for _, number := range s.net.nodes {
		node := &r.Nodes[number]
		c := &r.Communities[node.Community]
		node.Importance /= max(totals[node.Community], math.SmallestNonzeroFloat64)
		if c.Size++; c.Size == 1 || node.Importance > r.Nodes[c.Hub].Importance {
			c.Hub = int(number)
		}
	}
	return r
}

// factorStrengths reads x, in which node i's community labels[i] has the column columns[i].
func factorStrengths(x kernels.Mat[float32], columns, labels []int32, communities int) strengths {
	columnOf := make([]int32, communities)
	for i, c := range labels {
		columnOf[c] = columns[i]
	}
	return func(node int, row []Membership) []Membership {
		values := x.Row(node)
		for c, column := range columnOf {
			row = append(row, Membership{c, float64(values[column])})
		}
		return row
	}
}

// linkStrengths stands in for X with each node's link to each community.
func (s *search) linkStrengths(labels []int32) strengths {
	t := newTally(len(labels))
	return func(node int, row []Membership) []Membership {
		t.gather(&s.net.level, labels, int32(node))
		defer t.release()
		for _, c := range t.touched {
			row = append(row, Membership{int(c), t.link[c]})
		}
		if len(row) == 0 { // its only edge is a loop
			row = append(row, Membership{int(labels[node]), 1})
		}
		return row
	}
}

// setShares sets the memberships and the bridge score from a row of X, which it overwrites.
func (n *Node) setShares(entries []Membership, communities int) {
	const negligible = 1e-7 // spares most of the logarithms
	sum, entropy := 0.0, 0.0
	for _, entry := range entries {
		sum += entry.Share
	}
	kept := entries[:0]
	for _, entry := range entries {
		if entry.Share /= sum; entry.Share > negligible {
			entropy -= entry.Share * math.Log(entry.Share)
		}
		if entry.Share >= MinShare {
			kept = append(kept, entry)
		}
	}
	slices.SortStableFunc(kept, func(a, b Membership) int { return cmp.Compare(b.Share, a.Share) })
	n.Memberships = append(n.Memberships, kept...)
	if communities > 1 {
		n.Bridge = min(1, entropy/math.Log(float64(communities)))
	}
}

// Members returns the nodes of a community, or the [Unassigned] ones, from the
// most important down.
func (r *Result) Members(community int) []int {
	return r.ranked(func(n *Node) (float64, bool) { return n.Importance, n.Community == community })
}

// Bridges returns the nodes that belong to several communities, from the
// highest [Node.Bridge] down.
func (r *Result) Bridges() []int {
	return r.ranked(func(n *Node) (float64, bool) { return n.Bridge, len(n.Memberships) > 1 })
}

// ranked returns the wanted nodes in falling order of their scores.
func (r *Result) ranked(rate func(*Node) (score float64, wanted bool)) []int {
	var nodes []int
	scores := make([]float64, len(r.Nodes))
	for i := range r.Nodes {
		var wanted bool
		if scores[i], wanted = rate(&r.Nodes[i]); wanted {
			nodes = append(nodes, i)
		}
	}
	slices.SortFunc(nodes, func(i, j int) int { return cmp.Or(cmp.Compare(scores[j], scores[i]), i-j) })
	return nodes
}
