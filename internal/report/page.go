// Package report describes a model for people, and draws it as one HTML page
// that needs no other file, no script and no network.
package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/top"
)

// Signature is how every page starts, and tells it from a user's own file.
const Signature = `<!DOCTYPE html><html lang="en" data-generator="nmf">`

// These bound the size of a page.
const (
	maxComponents = 200
	topFeatures   = 10
	topSamples    = 3
	worstSamples  = 10
)

// A Page is what there is to show.
type Page struct {
	Title string
	Model *nmf.Model
	Parts Parts

	// Residuals and Lengths are from [nmf.Model.SampleErrors], or nil.
	Residuals, Lengths []float64

	Findings
}

//go:embed page.html
var pageText string

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"percent": Percent, "component": ComponentName, "count": Count[int], "grouped": grouped[int],
		"ending": Ending, "colour": cssColour,
	}).Parse(Signature + pageText + findingsText))
})

// view is a page, worked out for the template.
type view struct {
	*Page
	Features, Samples int
	Facts             []fact
	Style             string
	Components        []component
	Maps              []heatMap
	Convergence       template.URL
	Histogram         template.URL
	Worst             []sample
	findingsView

	amounts *mat.Dense // what each component adds to the sum of each sample
}

// sampleName adds its number to a name that other samples have too.
func (v *view) sampleName(j int) string {
	names, kind := v.Model.Samples, "column "
	if v.Model.ImageShape != nil {
		kind = "image "
	}
	name := nameOr(names, kind, j)
	if first := slices.Index(names, name); first >= 0 && slices.Contains(names[first+1:], name) {
		return fmt.Sprintf("%s (%d)", name, j)
	}
	return name
}

type fact struct{ Name, Value string }

type sample struct {
	Name          string
	Error, Share  float64 // relative error; share of the whole squared error
	MainComponent int
}

// Write writes the page.
func (p *Page) Write(w io.Writer) error {
	if !p.Findings.fit(p.Model) {
		return fmt.Errorf("%w: the consensus, bootstrap or sources are not of the model's size", nmf.ErrShape)
	}
	v := &view{Page: p, amounts: amounts(p.Model), Facts: facts(p.Model)}
	v.Features, v.Samples = p.Model.Dims()
	for _, section := range []func() error{v.addComponents, v.addMaps, v.addConvergence, v.addWorst, v.addErrorBars, v.addSources} {
		if err := section(); err != nil {
			return err
		}
	}
	return pageTemplate().Execute(w, v)
}

// amounts returns H as it would be if each column of W had sum 1.
func amounts(m *nmf.Model) *mat.Dense {
	scaled := mat.DenseCopyOf(m.H)
	for k := range m.Rank() {
		floats.Scale(mat.Sum(m.W.ColView(k)), scaled.RawRowView(k))
	}
	return scaled
}

func facts(m *nmf.Model) []fact {
	r, o := &m.Report, &m.Objective
	list := []fact{
		{"Loss", fmt.Sprintf("%.6g (%v)", r.Loss, o.Loss)},
		{"Solver", fmt.Sprintf("%v, start %v", r.Solver, r.Init)},
		{"Computed in", fmt.Sprintf("float%d, %v kernels", r.Precision, r.Backend)},
		{"Time", fmt.Sprintf("%.3g s", r.Seconds)},
	}
	if columns, ok := m.Details["columns"]; ok {
		list[1] = fact{"Chosen columns", fmt.Sprintf("%v, by method %v", columns, m.Details["method"])}
	}
	for i, penalty := range []nmf.Penalty{o.PenaltyW, o.PenaltyH} {
		if penalty != (nmf.Penalty{}) {
			list = append(list, fact{"Penalty on " + "WH"[i:i+1], fmt.Sprintf("L1 %g, L2 %g", penalty.L1, penalty.L2)})
		}
	}
	if m.Preparation != nil {
		list = append(list, fact{"Prepared", Preparation(m.Preparation)})
	}
	if r.MissingEntries > 0 {
		list = append(list, fact{"Missing entries", grouped(r.MissingEntries)})
	}
	if r.Q > 0 {
		list = append(list, fact{"Q", fmt.Sprintf("%.6g, expected %.6g", r.Q, r.ExpectedQ)})
	}
	return list
}

func (v *view) addWorst() (err error) {
	if v.Residuals == nil {
		return nil
	}
	if len(v.Residuals) != v.Samples || len(v.Lengths) != v.Samples {
		return fmt.Errorf("%w: errors of %d samples, want %d", nmf.ErrShape, len(v.Residuals), v.Samples)
	}
	relative := make([]float64, v.Samples)
	var measured []float64
	for j, length := range v.Lengths {
		if x := v.Residuals[j] / length; x-x == 0 {
			relative[j], measured = x, append(measured, x)
		}
	}
	whole := floats.Norm(v.Residuals, 2)
	for _, j := range top.Positive(relative, worstSamples) {
		share := v.Residuals[j] / whole
		v.Worst = append(v.Worst, sample{v.sampleName(j), relative[j], share * share, floats.MaxIdx(mat.Col(nil, j, v.amounts))})
	}
	if v.Worst != nil {
		v.Histogram, err = histogram(measured)
	}
	return err
}
