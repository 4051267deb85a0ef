package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/apps/sources"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/ensemble"
	"github.com/nmf/nmf/internal/reference"
)

func init() {
	experiments["sources"] = experiment{"how well the profiles of five simulated sources are recovered", recoveredProfiles}
	experiments["sources-coverage"] = experiment{"how often bootstrap intervals hold the true profiles", intervalCoverage}
}

const airSimulations, airSources = 40, 5

// simulatedAir returns a year of samples, and the options that fit it with the total weak.
func simulatedAir(seed int, faint bool) (reference.Air, nmf.Options, error) {
	simulate := reference.NewAir
	if faint {
		simulate = reference.NewFaintAir
	}
	air := simulate(reference.Rand(uint64(100+seed)), 365)
	var limits []sources.Limit
	for _, detection := range air.DetectionLimits {
		limits = append(limits, sources.Limit{Detection: detection, ErrorFraction: reference.AirErrorFraction})
	}
	sigma, err := sources.Uncertainties(air.Readings, limits)
	if err == nil {
		sigma, err = sources.Weaken(sigma, len(limits)-1)
	}
	return air, nmf.Options{Sigma: sigma, Missing: nmf.MissingNaN, Negatives: nmf.KeepNegatives, Restarts: 10}, err
}

// pairedProfiles pairs the true profiles with the fitted ones, without the total,
// which all share. If even is set, each species counts in units of its true mean.
func pairedProfiles(air reference.Air, m *nmf.Model, even bool) ([]nmf.Pair, error) {
	truth := reference.Product(air.Profiles, air.Contributions)
	profiles := func(w *mat.Dense) *nmf.Model {
		return &nmf.Model{W: reference.Fill(len(air.DetectionLimits)-1, airSources, func(i, k int) float64 {
			if even {
				return w.At(i, k) / mat.Sum(truth.RowView(i))
			}
			return w.At(i, k)
		})}
	}
	return nmf.Match(profiles(air.Profiles), profiles(m.W))
}

func recoveredProfiles(out io.Writer) error {
	table := harness.NewTable(out, fmt.Sprintf("Cosines with the true profiles in %d simulations", airSimulations),
		"Fit", "Above 0.98", "Median", "Least", "Median, species alike", "Least, species alike", "Time")
	for _, method := range []string{"no uncertainties", "uncertainties", "robust", "robust, faint bulk species"} {
		var cosines [2][]float64
		var seconds []float64
		for seed := range airSimulations {
			air, opts, err := simulatedAir(seed, method == "robust, faint bulk species")
			if err != nil {
				return err
			}
			fit := nmf.Fit
			switch method {
			case "no uncertainties":
				opts.Sigma = nil
			case "robust", "robust, faint bulk species":
				fit = sources.FitRobust
			}
			m, err := fit(context.Background(), air.Readings, airSources, opts)
			if err != nil {
				return err
			}
			seconds = append(seconds, m.Report.Seconds)
			for i := range cosines {
				pairs, err := pairedProfiles(air, m, i == 1)
				if err != nil {
					return err
				}
				for _, pair := range pairs {
					cosines[i] = append(cosines[i], pair.Cosine)
				}
			}
		}
		near := slices.DeleteFunc(slices.Clone(cosines[0]), func(cosine float64) bool { return cosine <= 0.98 })
		row := []any{method, fmt.Sprintf("%d of %d", len(near), len(cosines[0]))}
		for _, all := range cosines {
			row = append(row, fmt.Sprintf("%.4f", harness.Median(all)), fmt.Sprintf("%.4f", slices.Min(all)))
		}
		table.Row(append(row, harness.Seconds(harness.Median(seconds)))...)
	}
	return nil
}

func intervalCoverage(out io.Writer) error {
	var entries, covered [2]int // of true values above zero, and of zeros
	var found, seconds []float64
	for seed := range airSimulations {
		air, opts, err := simulatedAir(seed, false)
		if err != nil {
			return err
		}
		m, err := sources.FitRobust(context.Background(), air.Readings, airSources, opts)
		if err != nil {
			return err
		}
		opts.Restarts = 1
		began := time.Now()
		intervals, err := ensemble.Bootstrap(context.Background(), m, air.Readings, opts, ensemble.Resampling{Block: 7, Fit: sources.FitRobust})
		if err != nil {
			return err
		}
		seconds = append(seconds, time.Since(began).Seconds())
		pairs, err := pairedProfiles(air, m, true)
		if err != nil {
			return err
		}
		for _, pair := range pairs {
			found = append(found, intervals.Stability[pair.B].Found)
			scale := mat.Sum(m.W.ColView(pair.B)) / mat.Sum(air.Profiles.ColView(pair.A))
			for i, truth := range mat.Col(nil, pair.A, air.Profiles) {
				kind := 0
				if truth == 0 {
					kind = 1
				}
				if entries[kind]++; intervals.Lower.At(i, pair.B) <= scale*truth && scale*truth <= intervals.Upper.At(i, pair.B) {
					covered[kind]++
				}
			}
		}
	}
	table := harness.NewTable(out, fmt.Sprintf("95%% intervals from 100 resamples in blocks of 7, in %d simulations", airSimulations), "True value", "Entries", "Covered")
	for kind, name := range []string{"above zero", "zero"} {
		table.Row(name, entries[kind], fmt.Sprintf("%.1f%%", 100*float64(covered[kind])/float64(entries[kind])))
	}
	_, err := fmt.Fprintf(out, "\nA source was found again in a median %.0f%% of the resamples, and at least in %.0f%%. A bootstrap took %v.\n",
		100*harness.Median(found), 100*slices.Min(found), harness.Seconds(harness.Median(seconds)))
	return err
}
