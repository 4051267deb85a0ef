package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/apps/sources"
	"github.com/nmf/nmf/ensemble"
	"github.com/nmf/nmf/internal/report"
	"github.com/nmf/nmf/internal/resultdir"
	"github.com/nmf/nmf/matfile"
)

// sharesFlag gives a subcommand --shares.
type sharesFlag struct {
	Shares bool `group:"Output" help:"Also write each sample's shares and main component, and each feature's shares."`
}

// then adds a step that looks into the model, once it is fitted.
func (j *job) then(step func(context.Context, *nmf.Model, nmf.Options) error) {
	fit := j.fit
	j.fit = func(ctx context.Context, opts nmf.Options) (*nmf.Model, error) {
		m, err := fit(ctx, opts)
		if err == nil {
			err = step(ctx, m, opts)
		}
		return m, err
	}
}

// apportion adds the tables of source apportionment, if named species have uncertainties.
func (j *job) apportion(total int) {
	j.then(func(_ context.Context, m *nmf.Model, opts nmf.Options) (err error) {
		opts.Loss = m.Objective.Loss
		if apportionable(&opts) && j.in.features != nil {
			j.findings.Sources, err = sources.Apportion(m, j.in.v, opts, total)
		}
		return err
	})
}

// noteFindings puts the figures into the model's report.
func noteFindings(m *nmf.Model, f *report.Findings) {
	note := func(key string, found bool, value any) {
		if found && m.Details == nil {
			m.Details = map[string]any{}
		}
		if found {
			m.Details[key] = value
		}
	}
	note("consensus", f.Consensus != nil, f.Consensus)
	note("bootstrap", f.Bootstrap != nil, f.Bootstrap)
	note("sources", f.Sources != nil, f.Sources)
}

// A storedTable is a matrix of the findings, and the file that holds it.
type storedTable struct {
	name       string
	values     **mat.Dense
	rows, cols []string
}

func findingsTables(m *nmf.Model, f *report.Findings) (tables []storedTable) {
	components, extension := report.ComponentNames(m.Rank()), ".csv"
	if m.Features == nil {
		extension = ".npy"
	}
	if b := f.Bootstrap; b != nil {
		tables = append(tables, storedTable{"W_lower" + extension, &b.Lower, m.Features, components}, storedTable{"W_upper" + extension, &b.Upper, m.Features, components})
	}
	if s := f.Sources; s != nil {
		samples := report.SampleNames(m)
		tables = append(tables, storedTable{"profiles.csv", &s.Profiles, m.Features, components},
			storedTable{"contributions.csv", &s.Contributions, components, samples}, storedTable{"scaled_residuals.csv", &s.Residuals, m.Features, samples})
	}
	return tables
}

func (j *job) findingsFiles(m *nmf.Model) (files []resultdir.File) {
	for _, t := range findingsTables(m, j.findings) {
		files = append(files, matrixFile(t.name, *t.values, t.rows, t.cols))
	}
	if !j.shares {
		return files
	}
	components, main := report.ComponentNames(m.Rank()), m.MainComponents()
	mainColumn, bySample := mat.NewVecDense(len(main), nil), new(mat.Dense)
	for sample, k := range main {
		mainColumn.SetVec(sample, float64(k))
	}
	bySample.Augment(mainColumn, m.SampleShares().T())
	return append(files, matrixFile("feature_shares.csv", m.FeatureShares(), report.FeatureNames(m), components),
		matrixFile("sample_shares.csv", bySample, report.SampleNames(m), append([]string{"main"}, components...)))
}

// loadFindings reads back what a result in dir holds beyond its model m.
func loadFindings(dir string, m *nmf.Model) (f report.Findings, err error) {
	text, err := json.Marshal(m.Details)
	if err = errors.Join(err, json.Unmarshal(text, &f)); err != nil {
		return f, fmt.Errorf("%w: %s: %w", nmf.ErrFormat, filepath.Join(dir, resultdir.ReportName), err)
	}
	for _, t := range findingsTables(m, &f) {
		data, err := fs.ReadFile(resultdir.FS(dir), t.name)
		if err != nil {
			return f, fmt.Errorf("%s: %w", dir, err)
		}
		var layout matfile.Options
		if filepath.Ext(t.name) == ".csv" {
			layout = matfile.Options{Header: matfile.Yes, Index: matfile.Yes, Separator: ",", Decimal: "."}
		}
		file, err := matfile.Decode(data, filepath.Join(dir, t.name), layout)
		if err != nil {
			return f, err
		}
		*t.values = mat.DenseCopyOf(file.Matrix)
	}
	return f, nil
}

func sayFindings(c *console, m *nmf.Model, f *report.Findings) {
	if a := f.Consensus; a != nil {
		c.say("Consensus of %d restarts, less %s. Share of the restarts that found each:", a.Restarts, report.Count(a.Dropped, "outlying component"))
		listFound(c, a.Stability)
	}
	if b := f.Bootstrap; b != nil {
		c.say("Share of the %d resamples that found each component again:", b.Resamples)
		listFound(c, b.Stability)
	}
	s := f.Sources
	if s == nil {
		return
	}
	if s.Total != sources.NoTotal {
		var means []string
		for k, mean := range s.Profiles.RawRowView(s.Total) {
			means = append(means, fmt.Sprintf("%s %.3g", report.ComponentName(k), mean))
		}
		c.say("Mean contributions to %s: %s.", shortened(m.Features[s.Total]), strings.Join(means, ", "))
	}
	var worst []string
	for _, i := range report.WorstSpecies(s, 5) {
		worst = append(worst, fmt.Sprintf("%s %.2f", shortened(m.Features[i]), s.Species[i].QRatio))
	}
	if worst != nil {
		c.say("With outliers in full, Q/expected is %.2f. It is highest for %s.", s.Q/s.ExpectedQ, strings.Join(worst, ", "))
	}
}

func listFound(c *console, stability []ensemble.Stability) {
	var found []float64
	for _, s := range stability {
		found = append(found, s.Found)
	}
	listShares(c, found)
	c.say("")
}
