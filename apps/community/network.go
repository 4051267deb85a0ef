package community

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// What a search holds for each node and each stored weight, about.
const bytesPerNode, bytesPerEntry = 200, 80

// A level is a network, or one whose nodes are clusters of another's. Its
// weights sum to 1.
type level struct {
	links   kernels.CSR[float64] // (B+B')/2
	degrees []degree
}

// A degree is the weight that leaves a node or a group, and that which enters it.
type degree struct{ out, in float64 }

func (d *degree) add(e degree, sign float64) { d.out, d.in = d.out+sign*e.out, d.in+sign*e.in }

// chance is the link that two groups would have if edges were placed at random.
func (d degree) chance(e degree) float64 { return (d.out*e.in + d.in*e.out) / 2 }

func (l *level) size() int { return len(l.degrees) }

// totals returns the degree and the number of nodes of each label below count.
func (l *level) totals(labels []int32, count int) ([]degree, []int32) {
	degrees, sizes := make([]degree, count), make([]int32, count)
	for i, c := range labels {
		degrees[c].add(l.degrees[i], 1)
		sizes[c]++
	}
	return degrees, sizes
}

// linkWithin returns the link of node i to the others that share its label, and its loop.
func (l *level) linkWithin(labels []int32, i int) (others, loop float64) {
	index, values := l.links.Row(i)
	for e, j := range index {
		if int(j) == i {
			loop = values[e]
		} else if labels[j] == labels[i] {
			others += values[e]
		}
	}
	return others, loop
}

func (l *level) modularity(labels []int32) float64 {
	q := 0.0
	for i := range labels {
		others, loop := l.linkWithin(labels, i)
		q += others + loop
	}
	degrees, _ := l.totals(labels, l.size())
	for _, d := range degrees {
		q -= d.chance(d)
	}
	return q
}

// A network is the user's matrix without the nodes that have no edges.
type network struct {
	level
	nodes    []int32 // the user's number for each node
	allNodes int
	directed bool
	weights  *matrix.Sparse[float64]
}

func newNetwork(m pass.Machine[float64], weights mat.Matrix) (*network, error) {
	b, err := checkWeights(weights)
	if err != nil {
		return nil, err
	}
	lines, _ := b.Lines() // transposing changes neither A nor the modularity
	largest := m.Kernels.Summarize(lines.Values).Max
	if !(largest > 0) {
		return nil, fmt.Errorf("%w: the network has no edge with a weight above 0", nmf.ErrEntry)
	}
	degrees, total := make([]degree, lines.Rows), 0.0
	for i := range degrees {
		index, values := lines.Row(i)
		for e, j := range index {
			w := values[e] / largest // so that no sum overflows
			degrees[i].out += w
			degrees[j].in += w
		}
		total += degrees[i].out
	}
	a, symmetric := pass.SymmetricPart(m.Pool, lines)
	net := &network{allNodes: lines.Rows, directed: !symmetric, weights: b}
	position := make([]int32, lines.Rows)
	for i, d := range degrees {
		if d != (degree{}) {
			position[i] = int32(len(net.nodes))
			net.nodes, net.degrees = append(net.nodes, int32(i)), append(net.degrees, degree{d.out / total, d.in / total})
		}
	}
	links := kernels.CSR[float64]{Rows: net.size(), Cols: net.size(), Ptr: make([]int, net.size()+1),
		Index: make([]int32, 0, len(a.Index)), Values: make([]float64, 0, len(a.Index))}
	for i, node := range net.nodes {
		index, values := a.Row(int(node))
		for e, j := range index {
			if w := values[e] / largest / total; w > 0 {
				links.Index, links.Values = append(links.Index, position[j]), append(links.Values, w)
			}
		}
		links.Ptr[i+1] = len(links.Index)
	}
	net.links = links
	return net, nil
}

func checkWeights(weights mat.Matrix) (*matrix.Sparse[float64], error) {
	if weights == nil {
		return nil, fmt.Errorf("%w: the weight matrix is nil", nmf.ErrShape)
	}
	rows, cols := weights.Dims()
	if rows != cols {
		return nil, fmt.Errorf("%w: the weight matrix is %d x %d, want a row and a column for each node", nmf.ErrShape, rows, cols)
	}
	b, err := matrix.AsSparse[float64](weights)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", nmf.ErrShape, err)
	}
	if err := memory.Check(bytesPerNode*float64(rows)+bytesPerEntry*float64(b.NNZ()), "a network of %d nodes and %d weights", rows, b.NNZ()); err != nil {
		return nil, fmt.Errorf("%w: %w", nmf.ErrRange, err)
	}
	b.DoNonZero(func(i, j int, w float64) {
		if !(w >= 0 && w <= math.MaxFloat64) && err == nil {
			err = fmt.Errorf("%w: weights[%d,%d] is %g, want a finite value >= 0", nmf.ErrEntry, i, j, w)
		}
	})
	return b, err
}

// FromGonum returns the weight matrix of g, and the ID of the node in each row,
// in rising order. Edges that have no weight count as 1.
func FromGonum(g graph.Graph) (weights mat.Matrix, ids []int64, err error) {
	for nodes := g.Nodes(); nodes.Next(); {
		ids = append(ids, nodes.Node().ID())
	}
	slices.Sort(ids)
	_, directed := g.(graph.Directed)
	var from, to []int32
	var values []float64
	for i, id := range ids {
		for targets := g.From(id); targets.Next(); {
			j, _ := slices.BinarySearch(ids, targets.Node().ID())
			w := 1.0
			switch edge := g.Edge(id, targets.Node().ID()).(type) {
			case graph.WeightedEdge:
				w = edge.Weight()
			case graph.Lines: // parallel edges
				w = float64(len(graph.LinesOf(edge)))
			}
			if i == j && !directed {
				w *= 2
			}
			from, to, values = append(from, int32(i)), append(to, int32(j)), append(values, w)
		}
	}
	weights, err = matrix.NewCOO(len(ids), len(ids), from, to, values)
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", nmf.ErrShape, err)
	}
	return weights, ids, nil
}
