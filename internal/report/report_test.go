package report

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
)

func render(t *testing.T, m *nmf.Model) string {
	t.Helper()
	v := reference.Map(reference.Product(m.W, m.H), func(x float64) float64 { return 1.5 * x })
	residuals, lengths, err := m.SampleErrors(v, nmf.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := (&Page{Model: m, Residuals: residuals, Lengths: lengths}).Write(&page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestPartsSuitTheData(t *testing.T) {
	rng := reference.Rand(1)
	waves := reference.Fill(40, 2, func(i, k int) float64 { return 1 + math.Sin(float64(i)/5+float64(k)) })
	var wavelengths, words []string
	for i := range 40 {
		wavelengths, words = append(wavelengths, fmt.Sprint(900-10*i)), append(words, fmt.Sprint("word", i))
	}
	for i, c := range []struct {
		model nmf.Model
		want  Parts
	}{
		{nmf.Model{W: waves}, Curves},
		{nmf.Model{W: waves, Features: wavelengths}, Curves},
		{nmf.Model{W: waves, Features: words}, Names},
		{nmf.Model{W: reference.Uniform(rng, 40, 2)}, Names},
		{nmf.Model{W: waves, ImageShape: []int{5, 8}}, Pictures},
	} {
		c.model.H = reference.Uniform(rng, 2, 7)
		if !strings.Contains(render(t, &c.model), `class="cards `+c.want.String()) {
			t.Errorf("case %d is not shown as %v", i, c.want)
		}
	}
}

func TestDegenerateModelsAreDrawn(t *testing.T) {
	for _, value := range []float64{0, 1, 1e-70, 1e70} {
		for _, shape := range [][3]int{{1, 1, 1}, {20, 1, 3}, {20, 1500, 2}} {
			constant := func(_, _ int) float64 { return value }
			m := &nmf.Model{W: reference.Fill(shape[0], shape[2], constant), H: reference.Fill(shape[2], shape[1], constant)}
			m.Report.Trace = []nmf.TracePoint{{Iteration: 1, Objective: value}, {Iteration: 2, Objective: value}}
			for _, m.ImageShape = range [][]int{nil, {shape[0], 1}} {
				if page := render(t, m); strings.Contains(page, "NaN%") || strings.Contains(page, "ZgotmplZ") {
					t.Errorf("%v of %g: the page has an invalid value", shape, value)
				}
			}
		}
	}
}

func TestWords(t *testing.T) {
	if got := fmt.Sprint([]string{Count(1, "row"), Count(1002003, "row"), Percent(0), Percent(0.009), Percent(0.00999), Percent(0.5)}); got != "[1 row 1,002,003 rows 0.0% 0.90% 1.0% 50.0%]" {
		t.Errorf("got %s", got)
	}
}
