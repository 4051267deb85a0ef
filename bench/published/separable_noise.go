package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/solvers/separable"
)

func init() {
	experiments["separable-noise"] = experiment{"the four noise experiments of Gillis and Vavasis", noiseExperiments}
	experiments["separable-perturbation"] = experiment{"how many mixed columns a small perturbation makes the longest", perturbation}
}

// publishedNoise is the most noise that SPA withstood in Gillis and Vavasis (2014).
var publishedNoise = []float64{0.252, 0.238, 0.011, 1.74e-4}

func noiseExperiments(out io.Writer) error {
	const matrices = 20
	table := harness.NewTable(out, "The most noise at which none of 20 matrices loses a part", "Method, scaling", "1", "2", "3", "4")
	trials, published := make([][]reference.NoiseTrial, len(publishedNoise)), []any{"SPA, as published"}
	for e, delta := range publishedNoise {
		for seed := range uint64(matrices) {
			trials[e] = append(trials[e], reference.NewNoiseTrial(reference.Rand(seed), e+1))
		}
		published = append(published, delta)
	}
	table.Row(published...)
	for _, method := range []separable.Method{separable.SPA, separable.Reduced, separable.Shortlist} {
		for _, scaling := range []separable.Scaling{separable.ScaleNone, separable.ScaleBySums, separable.ScaleAuto} {
			row := []any{fmt.Sprintf("%v, %v", method, scaling)}
			for e, delta := range publishedNoise {
				most, err := mostNoise(trials[e], delta/16, separable.Options{Method: method, Scaling: scaling, KeepNegatives: true})
				if err != nil {
					return err
				}
				row = append(row, most)
			}
			table.Row(row...)
		}
	}
	return nil
}

// mostNoise raises the noise in steps of 15% until a trial fails.
func mostNoise(trials []reference.NoiseTrial, delta float64, opts separable.Options) (string, error) {
	for most := fmt.Sprintf("< %.2g", delta); ; most, delta = fmt.Sprintf("%.3g", delta), delta*1.15 {
		for _, trial := range trials {
			result, err := separable.Factorize(context.Background(), trial.At(delta), reference.NoiseRank, opts)
			if err != nil || !trial.Solved(result.Columns) {
				return most, err
			}
		}
	}
}

func perturbation(out io.Writer) error {
	const matrices = 100
	table := harness.NewTable(out, "Mixed columns longer than μ, in 100 matrices of 10 × 10,000 and rank 2",
		"Perturbation over σ²/(12rμ)", "Mean", "Worst matrix", "Published: under 1.5%")
	for _, size := range []float64{0.25, 0.5, 1} {
		shares := make([]float64, matrices)
		for seed := range shares {
			shares[seed] = shareOfLongColumns(reference.Rand(uint64(seed)), size)
		}
		mean, worst, verdict := floats.Sum(shares)/matrices, floats.Max(shares), "disagrees"
		if worst < 0.015 {
			verdict = "agrees"
		} else if mean < 0.015 {
			verdict = "agrees on average"
		}
		table.Row(size, fmt.Sprintf("%.2f%%", 100*mean), fmt.Sprintf("%.2f%%", 100*worst), verdict)
	}
	return nil
}

// shareOfLongColumns moves each mixed column by size·σ²/(12rμ) in a random
// direction, where μ is the length of W's longest column and σ its least singular value.
func shareOfLongColumns(random *rand.Rand, size float64) float64 {
	const m, n, rank = 10, 10_000, 2
	problem := reference.NewSeparable(random, m, n, rank, 0)
	var svd mat.SVD
	svd.Factorize(problem.W, mat.SVDNone)
	sigma, mu := svd.Values(nil)[rank-1], max(mat.Norm(problem.W.ColView(0), 2), mat.Norm(problem.W.ColView(1), 2))
	columns, direction, long := reference.Product(problem.HT, problem.W.T()), make([]float64, m), 0
	for j := range n {
		for i := range direction {
			direction[i] = random.NormFloat64()
		}
		column := columns.RawRowView(j)
		floats.AddScaled(column, size*sigma*sigma/(12*rank*mu)/floats.Norm(direction, 2), direction)
		if j != problem.Pure[0] && j != problem.Pure[1] && floats.Norm(column, 2) > mu {
			long++
		}
	}
	return float64(long) / (n - rank)
}
