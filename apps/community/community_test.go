package community_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph"
	gonumcommunity "gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/apps/community"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/internal/score"
)

func find(t *testing.T, weights mat.Matrix, opts community.Options) *community.Result {
	t.Helper()
	r, err := community.Find(t.Context(), weights, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func labelsOf(r *community.Result) (labels []int) {
	for _, node := range r.Nodes {
		labels = append(labels, node.Community)
	}
	return labels
}

func planted(t *testing.T, nodes, groups, edges int, mixing float64) (mat.Matrix, []int) {
	t.Helper()
	weights, truth, err := reference.Planted(reference.Rand(1), nodes, groups, edges, mixing)
	if err != nil {
		t.Fatal(err)
	}
	return weights, truth
}

func undirected(nodes int, edges ...[2]int) *mat.SymDense {
	weights := mat.NewSymDense(nodes, nil)
	for _, e := range edges {
		weights.SetSym(e[0], e[1], 1)
	}
	return weights
}

// twoStars has hubs 0 and 5, which node 9 joins. Node 10 has no edges.
func twoStars() mat.Matrix {
	return undirected(11, [][2]int{{0, 1}, {0, 2}, {0, 3}, {0, 4}, {1, 2}, {3, 4}, {5, 6}, {5, 7}, {5, 8}, {6, 7}, {7, 8}, {0, 9}, {5, 9}}...)
}

func TestPlantedCommunitiesAreRecovered(t *testing.T) {
	weights, truth := planted(t, 300, 5, 3000, 0.25)
	for _, opts := range []community.Options{{}, {Groups: 5}, {Groups: 5, NoRefine: true, Restarts: 4}, {NoRefine: true, Restarts: 4}} {
		r := find(t, weights, opts)
		if nmi := score.NMI(truth, labelsOf(r)); nmi < 0.97 || len(r.Communities) != 5 || r.Directed || !r.Factorized {
			t.Errorf("%+v: %d communities with NMI %.3f, want the 5 planted", opts, len(r.Communities), nmi)
		}
	}
}

func TestGroupsGivesThatManyLargestFirst(t *testing.T) {
	weights, _ := planted(t, 60, 4, 300, 0.2)
	for _, groups := range []int{1, 2, 7, 60} {
		r := find(t, weights, community.Options{Groups: groups, Restarts: 2})
		if len(r.Communities) != groups || !slices.IsSortedFunc(r.Communities, func(a, b community.Community) int { return b.Size - a.Size }) {
			t.Errorf("%d groups: got %v", groups, r.Communities)
		}
		if q, err := community.Modularity(weights, labelsOf(r)); err != nil || math.Abs(q-r.Modularity) > 1e-12 {
			t.Errorf("%d groups: modularity is reported as %v, and is %v (%v)", groups, r.Modularity, q, err)
		}
	}
}

func TestModularityEqualsGonums(t *testing.T) {
	random := reference.Rand(2)
	for _, g := range []interface {
		graph.Graph
		graph.WeightedBuilder
	}{simple.NewWeightedDirectedGraph(0, 0), simple.NewWeightedUndirectedGraph(0, 0)} {
		for range 150 {
			if from, to := 3*random.IntN(40), 3*random.IntN(40); from != to {
				g.SetWeightedEdge(g.NewWeightedEdge(simple.Node(from), simple.Node(to), 5*random.Float64()))
			}
		}
		weights, ids, err := community.FromGonum(g)
		if err != nil {
			t.Fatal(err)
		}
		r := find(t, weights, community.Options{})
		groups := make([][]graph.Node, len(r.Communities))
		for i, c := range labelsOf(r) {
			groups[c] = append(groups[c], g.Node(ids[i]))
		}
		_, directed := g.(graph.Directed)
		if want := gonumcommunity.Q(g, groups, 1); math.Abs(r.Modularity-want) > 1e-12 || r.Directed != directed {
			t.Errorf("%T: modularity %v and directed %v, want %v", g, r.Modularity, r.Directed, want)
		}
	}
}

func TestRoles(t *testing.T) {
	r := find(t, twoStars(), community.Options{Groups: 2})
	if hubs := []int{r.Communities[0].Hub, r.Communities[1].Hub}; !slices.Contains(hubs, 0) || !slices.Contains(hubs, 5) {
		t.Errorf("hubs are %v, want 0 and 5", hubs)
	}
	if bridges := r.Bridges(); len(bridges) == 0 || bridges[0] != 9 || r.Nodes[9].Bridge < 0.9 {
		t.Errorf("bridges are %v, and node 9 is %+v, want it first and evenly shared", bridges, r.Nodes[9])
	}
	if alone := r.Members(community.Unassigned); !slices.Equal(alone, []int{10}) {
		t.Errorf("unassigned nodes are %v, want 10", alone)
	}
	for i, node := range r.Nodes[:10] {
		sum := 0.0
		for _, m := range node.Memberships {
			sum += m.Share
		}
		if sum < 1-community.MinShare || sum > 1+1e-9 {
			t.Errorf("the shares of node %d add up to %v", i, sum)
		}
	}
}

func TestManySmallCommunitiesAreAllKept(t *testing.T) {
	var pairs [][2]int
	for i := range 150 {
		pairs = append(pairs, [2]int{2 * i, 2*i + 1})
	}
	if r := find(t, undirected(300, pairs...), community.Options{}); len(r.Communities) != 150 || r.Factorized || len(r.Nodes[0].Memberships) != 1 {
		t.Errorf("%d communities, factorized %v, want one for each pair, from the links", len(r.Communities), r.Factorized)
	}
}

func TestThreadsAndScaleChangeNothing(t *testing.T) {
	weights, _ := planted(t, 200, 6, 800, 0.4)
	want := find(t, weights, community.Options{Threads: 1})
	for _, scale := range []float64{1, 0x1p-900, 0x1p1020} {
		var scaled mat.Dense
		scaled.Scale(scale, weights)
		if got := find(t, &scaled, community.Options{Threads: 3}); !reflect.DeepEqual(got.Nodes, want.Nodes) {
			t.Errorf("scale %g: modularity %v, want %v and the same nodes", scale, got.Modularity, want.Modularity)
		}
	}
}

func TestBadInputIsRefused(t *testing.T) {
	for _, c := range []struct {
		weights mat.Matrix
		opts    community.Options
		err     error
		text    string
	}{
		{nil, community.Options{}, nmf.ErrShape, "nil"},
		{mat.NewDense(2, 3, nil), community.Options{}, nmf.ErrShape, "2 x 3"},
		{mat.NewDense(2, 2, nil), community.Options{}, nmf.ErrEntry, "no edge"},
		{mat.NewDense(2, 2, []float64{0, 1, -1, 0}), community.Options{}, nmf.ErrEntry, "weights[1,0] is -1"},
		{mat.NewDense(2, 2, []float64{0, math.NaN(), 1, 0}), community.Options{}, nmf.ErrEntry, "weights[0,1] is NaN"},
		{twoStars(), community.Options{Groups: 11}, nmf.ErrOption, "only 10 nodes"},
		{twoStars(), community.Options{Restarts: -1}, nmf.ErrOption, "restarts is -1"},
	} {
		if _, err := community.Find(t.Context(), c.weights, c.opts); !errors.Is(err, c.err) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("error is %v, want %v with %q", err, c.err, c.text)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := community.Find(ctx, twoStars(), community.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling, the error is %v", err)
	}
}
