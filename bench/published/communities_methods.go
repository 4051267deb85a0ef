package main

import (
	"context"
	"io"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/apps/community"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
	"github.com/nmf/nmf/solvers"
	"github.com/nmf/nmf/solvers/trifactor"
)

func init() {
	experiments["communities-methods"] = experiment{"modularity of the unrefined XSX', against plain and symmetric NMF", compareFactorizations}
}

const membershipStarts, membershipIterations = 100, 500

// A membershipMethod returns a row of memberships for each node.
type membershipMethod func(b *matrix.Sparse[float64], groups int, seed uint64) (mat.Matrix, error)

func compareFactorizations(out io.Writer) error {
	table := harness.NewTable(out, "Highest modularity of 100 random starts", "Network", "Communities", "Plain NMF", "Symmetric NMF", "XSX'", "XSX', refined")
	for _, network := range networks {
		g, err := readNetwork(network.file)
		if err != nil {
			return err
		}
		row := []any{network.name, network.groups}
		for _, method := range []membershipMethod{plainMemberships, symmetricMemberships} {
			q, err := highestModularity(g.Weights, network.groups, method)
			if err != nil {
				return err
			}
			row = append(row, fourPlaces(q))
		}
		for _, noRefine := range []bool{true, false} {
			r, err := community.Find(context.Background(), g.Weights, community.Options{Groups: network.groups, NoRefine: noRefine, Restarts: membershipStarts})
			if err != nil {
				return err
			}
			row = append(row, fourPlaces(r.Modularity))
		}
		table.Row(row...)
	}
	return nil
}

func highestModularity(b *matrix.Sparse[float64], groups int, method membershipMethod) (highest float64, err error) {
	nodes, _ := b.Dims()
	for seed := range uint64(membershipStarts) {
		x, err := method(b, groups, seed)
		if err != nil {
			return 0, err
		}
		labels := make([]int, nodes)
		for i := range labels {
			labels[i] = floats.MaxIdx(mat.Row(nil, i, x))
		}
		q, err := community.Modularity(b, labels)
		if err != nil {
			return 0, err
		}
		highest = max(highest, q)
	}
	return highest, nil
}

// plainMemberships fits B ≈ WH, and returns W.
func plainMemberships(b *matrix.Sparse[float64], groups int, seed uint64) (mat.Matrix, error) {
	model, err := nmf.Fit(context.Background(), b, groups, nmf.Options{Init: nmf.InitRandom, Seed: seed, MaxIter: membershipIterations})
	if err != nil {
		return nil, err
	}
	return model.W, nil
}

// symmetricMemberships fits (B+B')/2 ≈ XX'.
func symmetricMemberships(b *matrix.Sparse[float64], groups int, seed uint64) (mat.Matrix, error) {
	m, err := pass.NewMachine[float64](kernels.Auto, 0)
	if err != nil {
		return nil, err
	}
	defer m.Pool.Close()
	lines, _ := b.Lines()
	a, _ := pass.SymmetricPart(m.Pool, lines)
	start, _ := matrix.AsDense[float64](reference.Uniform(reference.Rand(seed), a.Rows, groups)).Lines()
	method := trifactor.New(m, a, start.Clone(), 0)
	method.HoldS = true
	method.S.Clear()
	for c := range groups {
		method.S.Row(c)[c] = 1
	}
	solvers.Run(context.Background(), method, solvers.Limits{MaxIter: membershipIterations, Tol: nmf.NoTol})
	return matrix.FromLines(method.X, false), nil
}
