package main

import (
	"context"
	"fmt"
	"io"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/reference"
)

func init() {
	experiments["bilinear"] = experiment{"the random and SVD starts of the bilinear model, on boards and faces", bilinearStarts}
}

// boards returns the 400 shifts of a 50 x 50 chequerboard with squares of 10.
func boards() (set []mat.Matrix) {
	for shift := range 400 {
		set = append(set, reference.Fill(50, 50, func(i, j int) float64 { return float64(((i+shift/20)/10 + (j+shift%20)/10) % 2) }))
	}
	return set
}

// meanDeviation returns mean(abs(A - LDR))/mean(A), the published measure.
func meanDeviation(set []mat.Matrix, model *nmf.Bilinear) float64 {
	var deviation, total float64
	for k, a := range set {
		entries := a.(*mat.Dense).RawMatrix().Data
		deviation += floats.Distance(entries, model.Reconstruct(k).RawMatrix().Data, 1)
		total += floats.Sum(entries)
	}
	return deviation / math.Max(total, 1)
}

func bilinearStarts(out io.Writer) error {
	faces, _, err := readPictures("faces/cbcl.npy", 19, 19)
	if err != nil {
		return err
	}
	methods := []nmf.Options{{Solver: nmf.MU, Init: nmf.InitRandom}, {Solver: nmf.MU}, {Solver: nmf.HALS}, {}}
	table := harness.NewTable(out, "Bilinear model: mean deviation after 10 / 50 / 300 iterations",
		"Data, rank", "Compression", "mu, random", "mu, SVD", "hals, SVD", "auto, SVD", "Published: SVD start is faster")
	for _, c := range []struct {
		name string
		set  []mat.Matrix
		rank int
	}{{"boards", boards(), 20}, {"boards", boards(), 40}, {"faces", faces, 7}, {"faces", faces, 12}} {
		row := []any{fmt.Sprintf("%s, %d", c.name, c.rank), nil}
		deviations := make([][3]float64, len(methods))
		for m, opts := range methods {
			d := &deviations[m]
			for i, iterations := range []int{10, 50, 300} {
				opts.MaxIter, opts.Tol = iterations, nmf.NoTol
				model, err := nmf.FitBilinear(context.Background(), c.set, c.rank, c.rank, opts)
				if err != nil {
					return err
				}
				d[i], row[1] = meanDeviation(c.set, model), fmt.Sprintf("%.1f", model.CompressionRatio())
			}
			row = append(row, fmt.Sprintf("%.3f / %.3f / %.3f", d[0], d[1], d[2]))
		}
		table.Row(append(row, startVerdict(deviations[0], deviations[1]))...)
	}
	return nil
}

func startVerdict(random, svd [3]float64) string {
	switch early := svd[0] < random[0] && svd[1] < random[1]; {
	case early && svd[2] < random[2]:
		return "agrees"
	case early:
		return "only early on"
	}
	return "disagrees"
}
