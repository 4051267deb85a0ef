package community_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/nmf/nmf/apps/community"
	"github.com/nmf/nmf/matfile"
)

func readNetwork(t *testing.T, file string) *matfile.Graph {
	t.Helper()
	if os.Getenv("NMF_DATA") == "" {
		t.Skip("needs NMF_DATA")
	}
	g, err := matfile.ReadGraph(filepath.Join(os.Getenv("NMF_DATA"), "networks", file), matfile.GraphOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestModularityOfTheUsualNetworks(t *testing.T) {
	const rounding = 0.0005
	for _, c := range []struct {
		file               string
		groups             int
		refined, unrefined float64
	}{
		{"karate.gml", 4, 0.419, 0.408}, {"dolphins.gml", 5, 0.526, 0.524},
		{"football.gml", 10, 0.604, 0.598}, {"celegansneural.gml", 5, 0.5, 0.424},
	} {
		weights := readNetwork(t, c.file).Weights
		if q := find(t, weights, community.Options{}).Modularity; q < c.refined {
			t.Errorf("%s: modularity is %.4f, want %v", c.file, q, c.refined)
		}
		if q := find(t, weights, community.Options{Groups: c.groups, NoRefine: true}).Modularity; q < c.unrefined-rounding {
			t.Errorf("%s: unrefined modularity is %.4f, want %v", c.file, q, c.unrefined)
		}
	}
}

func TestKarateClubSplitsIntoItsFactions(t *testing.T) {
	g := readNetwork(t, "karate.gml")
	r := find(t, g.Weights, community.Options{Groups: 2, NoRefine: true})
	named := func(nodes ...int) (names []string) {
		for _, node := range nodes {
			names = append(names, g.Names[node])
		}
		return names
	}
	want := []string{"1", "2", "3", "4", "5", "6", "7", "8", "11", "12", "13", "14", "17", "18", "20", "22"}
	if got := named(slices.Sorted(slices.Values(r.Members(1)))...); !slices.Equal(got, want) {
		t.Errorf("the smaller faction is %v, want %v", got, want)
	}
	if hubs := named(r.Communities[0].Hub, r.Communities[1].Hub); !slices.Equal(hubs, []string{"34", "1"}) {
		t.Errorf("hubs are %v, want 34 and 1", hubs)
	}
	if bridges := named(r.Bridges()[:4]...); !slices.Equal(bridges, []string{"9", "20", "3", "10"}) {
		t.Errorf("bridges are %v, want 9, 20, 3 and 10", bridges)
	}
}
