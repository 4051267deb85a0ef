package report

import (
	"errors"
	"html/template"
	"image"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/enum"
	"github.com/nmf/nmf/internal/top"
)

// Parts is a way to show the columns of W.
type Parts int

// The ways. Auto gives pictures if the model has an image shape, curves if its
// features are unnamed or numbers in order and neighbours are alike, and else names.
const (
	Auto Parts = iota
	Pictures
	Curves
	Names
)

var partsNames = enum.Names[Parts]{"auto", "pictures", "curves", "names"}

func (p Parts) String() string                   { return partsNames.String(p) }
func (p *Parts) UnmarshalText(text []byte) error { return partsNames.Parse(p, text) }

type component struct {
	Share     float64
	Spare     bool
	Image     template.URL // a picture or a curve
	Features  []bar
	Strongest []string
}

type bar struct {
	Name          string
	Weight, Width float64 // share of the component; percentage of the longest bar
}

func (v *view) addComponents() (err error) {
	m, parts := v.Model, v.Parts
	axis, ordered := featureAxis(m)
	switch {
	case parts == Pictures && m.ImageShape == nil:
		return errors.New("the model has no image shape to draw pictures in")
	case parts != Auto:
	case m.ImageShape != nil:
		parts = Pictures
	case ordered && smooth(m.W):
		parts = Curves
	default:
		parts = Names
	}
	v.Style = parts.String()
	whole := mat.Sum(v.amounts)
	for k := range min(m.Rank(), maxComponents) {
		part, amounts := mat.Col(nil, k, m.W), v.amounts.RawRowView(k)
		c := component{Share: ratio(floats.Sum(amounts), whole), Spare: slices.Contains(m.Report.Spare, k)}
		switch parts {
		case Pictures:
			c.Image, err = picture(part, m.ImageShape)
		case Curves:
			c.Image, err = curve(axis, part, k)
		case Names:
			c.Features = bars(m, k, part)
		}
		if err != nil {
			return err
		}
		if m.Samples != nil && parts != Pictures {
			for _, j := range top.Positive(amounts, topSamples) {
				c.Strongest = append(c.Strongest, v.sampleName(j))
			}
		}
		v.Components = append(v.Components, c)
	}
	return nil
}

// ratio returns part/whole, or 0 if that is not finite.
func ratio(part, whole float64) float64 {
	if x := part / whole; x-x == 0 {
		return x
	}
	return 0
}

func bars(m *nmf.Model, k int, part []float64) (list []bar) {
	sum, longest := floats.Sum(part), 0.0
	best := m.TopFeatures(k, topFeatures)
	for _, i := range best {
		longest = max(longest, part[i])
	}
	for _, i := range best {
		list = append(list, bar{FeatureName(m, i), ratio(part[i], sum), math.Round(100 * ratio(part[i], longest))})
	}
	return list
}

// featureAxis returns where each feature lies on a curve, and whether the names
// allow that they lie on one: they are absent, or numbers that rise or fall.
func featureAxis(m *nmf.Model) (axis []float64, ordered bool) {
	for _, name := range m.Features {
		if x, err := strconv.ParseFloat(name, 64); err == nil && math.Abs(x) < 1e100 {
			axis = append(axis, x)
		}
	}
	n, _ := m.Dims()
	falling := func(a, b float64) int { return int(math.Copysign(1, b-a)) }
	if len(axis) == n && (slices.IsSorted(axis) || slices.IsSortedFunc(axis, falling)) {
		return axis, true
	}
	axis = make([]float64, n)
	for i := range axis {
		axis[i] = float64(i)
	}
	return axis, m.Features == nil
}

// smooth reports whether, on average, a part correlates with itself one feature on.
func smooth(w *mat.Dense) bool {
	const fewestFeatures, leastCorrelation = 16, 0.5
	n, rank := w.Dims()
	if n < fewestFeatures {
		return false
	}
	var correlations []float64
	for k := range rank {
		part := mat.Col(nil, k, w)
		if c := stat.Correlation(part[1:], part[:n-1], nil); c == c {
			correlations = append(correlations, c)
		}
	}
	return stat.Mean(correlations, nil) > leastCorrelation
}

// picture draws a part in grey. Its brightest few pixels are all white, so that
// one stray value cannot darken the rest.
func picture(part []float64, shape []int) (template.URL, error) {
	const longestSide, whiteShare = 384, 0.005
	step, peak := (max(shape[0], shape[1])-1)/longestSide+1, 0.0
	if lit := slices.DeleteFunc(slices.Clone(part), func(x float64) bool { return x == 0 }); len(lit) > 0 {
		slices.Sort(lit)
		peak = stat.Quantile(1-whiteShare, stat.Empirical, lit, nil)
	}
	img := image.NewGray(image.Rect(0, 0, (shape[1]-1)/step+1, (shape[0]-1)/step+1))
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			img.SetGray(x, y, color.Gray{Y: uint8(255 * min(1, ratio(part[y*step*shape[1]+x*step], peak)))})
		}
	}
	return pngURL(img)
}
