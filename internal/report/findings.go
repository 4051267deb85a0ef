package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/plotter"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/apps/sources"
	"github.com/nmf/nmf/ensemble"
	"github.com/nmf/nmf/internal/top"
	"github.com/nmf/nmf/prepare"
)

//go:embed findings.html
var findingsText string

// maxSpecies bounds the rows of the table of species.
const maxSpecies = 100

// Findings are what was learned about a model. Each may be nil.
type Findings struct {
	Consensus *ensemble.Agreement    `json:"consensus"`
	Bootstrap *ensemble.Intervals    `json:"bootstrap"`
	Sources   *sources.Apportionment `json:"sources"`
}

// fit reports whether f has the sizes of m.
func (f *Findings) fit(m *nmf.Model) bool {
	rows, cols := m.Dims()
	rank := m.Rank()
	is := func(a *mat.Dense, r, c int) bool {
		return a != nil && a.RawMatrix().Rows == r && a.RawMatrix().Cols == c
	}
	c, b, s := f.Consensus, f.Bootstrap, f.Sources
	return (c == nil || len(c.Stability) == rank) &&
		(b == nil || len(b.Stability) == rank && is(b.Lower, rows, rank) && is(b.Upper, rows, rank)) &&
		(s == nil || len(s.Species) == rows && s.Total >= sources.NoTotal && s.Total < rows &&
			is(s.Profiles, rows, rank) && is(s.Contributions, rank, cols) && is(s.Residuals, rows, cols))
}

// findingsView is the findings, worked out for the template.
type findingsView struct {
	ErrorBars   [][]errorBar // by component
	SourceCards []sourceCard
	Species     []species
	Total       string
	Scaled      template.URL
}

// An errorBar has a feature's share of a component, between its bounds.
type errorBar struct {
	Name                 string
	Share, Lower, Upper  float64
	Width, From, Between float64 // percentages of the card
}

type sourceCard struct {
	Mean          float64 // its contribution to the total
	Contributions template.URL
	Species       []speciesShare
}

type speciesShare struct {
	Name                 string
	Concentration, Share float64
}

type species struct {
	Name string
	sources.Species
}

func (v *view) addErrorBars() error {
	m, b := v.Model, v.Bootstrap
	for k := 0; b != nil && k < len(v.Components); k++ {
		best, sum, longest := m.TopFeatures(k, topFeatures), mat.Sum(m.W.ColView(k)), 0.0
		for _, i := range best {
			longest = max(longest, m.W.At(i, k), b.Upper.At(i, k))
		}
		width := func(x float64) float64 { return math.Round(1000*ratio(x, longest)) / 10 }
		var list []errorBar
		for _, i := range best {
			w, lower, upper := m.W.At(i, k), b.Lower.At(i, k), b.Upper.At(i, k)
			list = append(list, errorBar{FeatureName(m, i), ratio(w, sum), ratio(lower, sum), ratio(upper, sum), width(w), width(lower), width(upper - lower)})
		}
		v.ErrorBars = append(v.ErrorBars, list)
	}
	return nil
}

func (v *view) addSources() (err error) {
	m, s := v.Model, v.Sources
	if s == nil {
		return nil
	}
	order, shares := make([]float64, v.Samples), m.FeatureShares()
	for j := range order {
		order[j] = float64(j)
	}
	for k := range v.Components {
		var card sourceCard
		if s.Total != sources.NoTotal {
			card.Mean, v.Total = s.Profiles.At(s.Total, k), FeatureName(m, s.Total)
		}
		for _, i := range top.Positive(mat.Col(nil, k, shares), topFeatures) {
			card.Species = append(card.Species, speciesShare{FeatureName(m, i), s.Profiles.At(i, k), shares.At(i, k)})
		}
		if card.Contributions, err = curve(order, s.Contributions.RawRowView(k), k); err != nil {
			return err
		}
		v.SourceCards = append(v.SourceCards, card)
	}
	for _, i := range WorstSpecies(s, maxSpecies) {
		v.Species = append(v.Species, species{FeatureName(m, i), s.Species[i]})
	}
	v.Scaled, err = residualHistogram(s.Residuals)
	return err
}

// WorstSpecies returns up to n species with the highest Q over expected Q.
func WorstSpecies(s *sources.Apportionment, n int) []int {
	ratios := make([]float64, len(s.Species))
	for i, one := range s.Species {
		ratios[i] = one.QRatio
	}
	return top.Positive(ratios, n)
}

// residualHistogram counts scaled residuals. The outermost bins hold all beyond them too.
func residualHistogram(residuals *mat.Dense) (template.URL, error) {
	const reach, width = 6, 0.25
	bins := &plotter.Histogram{Bins: make([]plotter.HistogramBin, 2*reach/width), Width: width, FillColor: colour(0)}
	for b := range bins.Bins {
		bins.Bins[b].Min, bins.Bins[b].Max = float64(b)*width-reach, float64(b+1)*width-reach
	}
	for _, r := range slices.DeleteFunc(mat.DenseCopyOf(residuals).RawMatrix().Data, math.IsNaN) {
		bins.Bins[int(max(0, min((r+reach)/width, float64(len(bins.Bins)-1))))].Weight++
	}
	bins.LineStyle.Color, bins.LineStyle.Width = color.White, 0.5
	p := newPlot("scaled residual", "readings")
	p.Add(bins)
	return svgURL(p, 380, 220)
}

// Preparation says what a recipe does.
func Preparation(r *prepare.Recipe) string {
	text := "all " + Count(r.Rows, "feature")
	if r.Kept != nil {
		text = grouped(len(r.Kept)) + " of " + Count(r.Rows, "feature")
	}
	if r.Scale != prepare.None {
		text += fmt.Sprintf(", scaled by %v", r.Scale)
	}
	return text
}

// FeatureNames returns the names of the rows of W, or else their numbers from 0.
func FeatureNames(m *nmf.Model) []string { return namesOr(m.Features, "row ", m.W.RawMatrix().Rows) }

// SampleNames is [FeatureNames] for the columns of H.
func SampleNames(m *nmf.Model) []string { return namesOr(m.Samples, "column ", m.H.RawMatrix().Cols) }

func namesOr(names []string, kind string, count int) []string {
	all := make([]string, count)
	for i := range all {
		all[i] = nameOr(names, kind, i)
	}
	return all
}
