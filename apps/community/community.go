// Package community finds the communities of a network: groups of nodes that
// are linked more among themselves than to the rest. Edges may have directions
// and weights.
//
// The weight matrix B is made symmetric and factorized as XSX', where row i of
// X tells how much node i belongs to each community. Each node joins the
// community of its largest entry, and a refinement then moves nodes, and
// clusters of them, while that raises the modularity.
//
// [github.com/nmf/nmf/matfile.ReadGraph] reads a weight matrix from a
// file, and [FromGonum] takes one from a gonum graph.
package community

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

const (
	// Unassigned is the community of a node that has no edges.
	Unassigned = -1

	// MaxGroups is the largest [Options.Groups]. A number that [Find] picks
	// for itself has no limit.
	MaxGroups = 1024

	// MinShare is the least share for which a node has a [Membership].
	MinShare = 0.01
)

// Options adjust [Find]. The zero value is a good default.
type Options struct {
	// Groups is the number of communities. 0 picks it by modularity.
	Groups int

	// NoRefine leaves each node in the community of its largest membership,
	// and uses only random starts. Some of Groups may then have no node, and
	// are left out.
	NoRefine bool

	// Restarts is the number of random starts, of which the one with the
	// highest modularity is kept. 0 means 10, or 100 with NoRefine, and fewer
	// on a large network.
	Restarts int

	// MaxIter is the number of iterations from a random start. 0 means 100, or
	// 500 with NoRefine.
	MaxIter int

	// Seed selects the random numbers.
	Seed uint64

	// Threads limits the goroutines that work at once, and does not change the
	// result. 0 means GOMAXPROCS.
	Threads int
}

// A Result is a division of a network into communities.
type Result struct {
	// Modularity is the share of the weight that lies within communities, less
	// the share expected if edges were placed at random, with each node keeping
	// its weight in and out (Leicht and Newman 2008).
	Modularity float64

	// Communities come largest first.
	Communities []Community

	// Nodes has an entry for each row of the weight matrix.
	Nodes []Node

	// Directed is false if the weight matrix is symmetric.
	Directed bool

	// Factorized tells that memberships come from X. Past 128 communities,
	// unless Groups asks for them, they are shares of a node's edge weight.
	Factorized bool

	weights mat.NonZeroDoer
}

// A Community is a group of nodes.
type Community struct {
	Size int // its number of nodes
	Hub  int // its most important node
}

// A Node tells where a node belongs, and its role there.
type Node struct {
	// Community is an index into [Result.Communities], or [Unassigned].
	Community int `json:"community"`

	// Importance is the node's share of all membership in its community:
	// X[i,c] over the sum of column c.
	Importance float64 `json:"importance"`

	// Bridge is 0 for a node in one community and 1 for a node equally in all:
	// the entropy of its shares over the logarithm of the number of communities.
	Bridge float64 `json:"bridge"`

	// Memberships lists the communities that the node overlaps, largest share
	// first. After refinement the first need not be Community.
	Memberships []Membership `json:"memberships"`
}

// A Membership is the share of a node that belongs to a community: X[i,c] over
// the sum of row i.
type Membership struct {
	Community int     `json:"community"`
	Share     float64 `json:"share"`
}

// Find divides into communities the network in which weights[i,j] >= 0 is the
// weight of the edge from node i to node j. An undirected network has a
// symmetric matrix, in which a loop counts twice. A sparse matrix stays sparse.
//
// Errors wrap those of package nmf, or that of ctx.
func Find(ctx context.Context, weights mat.Matrix, opts Options) (*Result, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	m, err := pass.NewMachine[float64](kernels.Auto, opts.Threads)
	if err != nil {
		return nil, err
	}
	defer m.Pool.Close()
	net, err := newNetwork(m, weights)
	if err != nil {
		return nil, err
	}
	if opts.Groups > net.size() {
		return nil, fmt.Errorf("%w: %d communities asked for, but only %d nodes have edges", nmf.ErrOption, opts.Groups, net.size())
	}
	s, err := newSearch(ctx, net, opts, m.Pool)
	if err != nil {
		return nil, err
	}
	return s.run()
}

// Modularity returns the [Result.Modularity] of any division of a network, in
// which node i belongs to the community numbered communities[i].
func Modularity(weights mat.Matrix, communities []int) (float64, error) {
	m, err := pass.NewMachine[float64](kernels.Auto, 0)
	if err != nil {
		return 0, err
	}
	defer m.Pool.Close()
	net, err := newNetwork(m, weights)
	if err != nil {
		return 0, err
	}
	if len(communities) != net.allNodes {
		return 0, fmt.Errorf("%w: communities for %d nodes, want %d", nmf.ErrShape, len(communities), net.allNodes)
	}
	labels, firstNode := make([]int32, net.size()), map[int]int32{}
	for i, node := range net.nodes {
		if _, seen := firstNode[communities[node]]; !seen {
			firstNode[communities[node]] = int32(i)
		}
		labels[i] = firstNode[communities[node]]
	}
	return net.modularity(labels), nil
}

func (o *Options) check() error {
	for _, limit := range []struct {
		name        string
		value, most int
	}{
		{"communities", o.Groups, MaxGroups}, {"restarts", o.Restarts, nmf.MaxRestarts},
		{"iterations", o.MaxIter, math.MaxInt}, {"threads", o.Threads, nmf.MaxThreads},
	} {
		if limit.value < 0 || limit.value > limit.most {
			return fmt.Errorf("%w: the number of %s is %d, want 0 to %d", nmf.ErrOption, limit.name, limit.value, limit.most)
		}
	}
	return nil
}
