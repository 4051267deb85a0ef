package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/apps/community"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/internal/score"
	"github.com/nmf/nmf/matfile"
)

func init() {
	experiments["communities"] = experiment{"modularity and time on five networks, against NetworkX's Louvain", communitiesAgainstLouvain}
	experiments["communities-planted"] = experiment{"a planted network of a million edges, against Louvain, whose run is cached", plantedCommunities}
}

//go:embed louvain.py
var louvainScript []byte

// networks are the usual test networks, with the usual numbers of communities.
var networks = []struct {
	name, file string
	groups     int
}{
	{"karate", "karate.gml", 4}, {"dolphins", "dolphins.gml", 5}, {"football", "football.gml", 10},
	{"C. elegans", "celegansneural.gml", 5}, {"email-Eu-core", "email_eu_core_edges.txt", 8},
}

func readNetwork(file string) (*matfile.Graph, error) {
	return matfile.ReadGraph(filepath.Join(os.Getenv("NMF_DATA"), "networks", file), matfile.GraphOptions{})
}

type louvainRun struct {
	Labels              []int
	Modularity, Seconds float64
}

// runLouvain runs the peer once for each seed below runs.
func runLouvain(weights mat.Matrix, directed bool, runs int) ([]louvainRun, error) {
	peers, err := harness.FindPeers()
	if err != nil {
		return nil, err
	}
	python, err := peers.StartPython(louvainScript)
	if err != nil {
		return nil, err
	}
	all := make([]louvainRun, runs)
	for seed := 0; seed < runs && err == nil; seed++ {
		err = python.Call("louvain", harness.Args{"weights": weights, "directed": directed, "seed": seed}, &all[seed])
	}
	return all, errors.Join(err, python.Close())
}

func timeCommunities(weights mat.Matrix, opts community.Options) (r *community.Result, seconds float64, err error) {
	seconds, err = harness.Time(func() (err error) {
		r, err = community.Find(context.Background(), weights, opts)
		return err
	})
	return r, seconds, err
}

func fourPlaces(x float64) string { return fmt.Sprintf("%.4f", x) }

func communitiesAgainstLouvain(out io.Writer) error {
	table := harness.NewTable(out, "Defaults against Louvain", "Network", "Communities", "Modularity", "Louvain, best of 10", "Time", "Louvain, one run")
	for _, network := range networks {
		g, err := readNetwork(network.file)
		if err != nil {
			return err
		}
		r, seconds, err := timeCommunities(g.Weights, community.Options{})
		if err != nil {
			return err
		}
		runs, err := runLouvain(g.Weights, r.Directed, 10)
		if err != nil {
			return err
		}
		best, times := 0.0, []float64(nil)
		for _, run := range runs {
			best, times = max(best, run.Modularity), append(times, run.Seconds)
		}
		table.Row(network.name, len(r.Communities), fourPlaces(r.Modularity), fourPlaces(best), harness.Seconds(seconds), harness.Seconds(harness.Median(times)))
	}
	return nil
}

func plantedCommunities(out io.Writer) error {
	const nodes, groups, edges, mixing = 100_000, 20, 1_000_000, 0.3
	weights, truth, err := reference.Planted(reference.Rand(1), nodes, groups, edges, mixing)
	if err != nil {
		return err
	}
	title := fmt.Sprintf("%d planted communities, %d nodes, %d edges, %g%% of them between communities", groups, nodes, edges, 100*mixing)
	peer, cached := harness.Recall[[]louvainRun](title)
	if !cached {
		if peer, err = runLouvain(weights, false, 1); err != nil {
			return err
		}
		if err := harness.Remember(title, peer); err != nil {
			return err
		}
	}
	table := harness.NewTable(out, title, "Method", "NMI", "Modularity", "Time", "Speed-up")
	table.Row("NetworkX Louvain", fourPlaces(score.NMI(truth, peer[0].Labels)), fourPlaces(peer[0].Modularity), harness.Seconds(peer[0].Seconds), harness.Speedup(1))
	for _, method := range []struct {
		name string
		opts community.Options
	}{
		{"defaults", community.Options{}},
		{"number given", community.Options{Groups: groups}},
		{"number given, unrefined", community.Options{Groups: groups, NoRefine: true}},
	} {
		r, seconds, err := timeCommunities(weights, method.opts)
		if err != nil {
			return err
		}
		var found []int
		for _, node := range r.Nodes {
			found = append(found, node.Community)
		}
		table.Row(method.name, fourPlaces(score.NMI(truth, found)), fourPlaces(r.Modularity), harness.Seconds(seconds), harness.Speedup(peer[0].Seconds/seconds))
	}
	return nil
}
