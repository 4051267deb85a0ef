package report

import (
	"cmp"
	"html/template"
	"image"
	"image/color"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	maxMapColumns = 1000 // beyond it a column of a heat map is the mean of several samples
	maxMapLabels  = 60
)

type heatMap struct {
	Title, Caption string
	Image          template.URL
	RowHeight      int
	Labels         []string // of the samples, if they are few
	Averaged       bool
}

func (v *view) addMaps() error {
	order := make([]int, v.Samples)
	shares := mat.DenseCopyOf(v.amounts)
	main, column := make([]int, v.Samples), make([]float64, v.Model.Rank())
	for j := range order {
		sum := floats.Sum(mat.Col(column, j, shares))
		for k, x := range column {
			shares.Set(k, j, ratio(x, sum))
		}
		order[j], main[j] = j, floats.MaxIdx(column)
	}
	err := v.addMap("In the order of the input", "Each row of H, from zero to its own largest value.", v.Model.H, order, true)
	if err != nil {
		return err
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(main[a]-main[b], cmp.Compare(shares.At(main[b], b), shares.At(main[a], a)))
	})
	return v.addMap("Grouped by main component", "The share of each sample that a component makes, from zero to the largest share.", shares, order, false)
}

// addMap draws the columns of values in the given order.
func (v *view) addMap(title, caption string, values *mat.Dense, order []int, scaleRows bool) (err error) {
	rows, cols := len(v.Components), min(len(order), maxMapColumns)
	means := mat.NewDense(rows, cols, nil)
	for k := range rows {
		for x := range cols {
			bin := order[int64(x)*int64(len(order))/int64(cols) : int64(x+1)*int64(len(order))/int64(cols)]
			for _, j := range bin {
				means.RawRowView(k)[x] += values.At(k, j) / float64(len(bin))
			}
		}
	}
	img, peak := image.NewPaletted(image.Rect(0, 0, cols, rows), ramp()), mat.Max(means)
	for k := range rows {
		if scaleRows {
			peak = floats.Max(means.RawRowView(k))
		}
		for x, mean := range means.RawRowView(k) {
			img.SetColorIndex(x, k, uint8(255*ratio(mean, peak)))
		}
	}
	m := heatMap{Title: title, Caption: caption, RowHeight: min(max(300/rows, 11), 30), Averaged: cols < len(order)}
	if len(order) <= maxMapLabels {
		for _, j := range order {
			m.Labels = append(m.Labels, nameOr(v.Model.Samples, "", j))
		}
	}
	m.Image, err = pngURL(img)
	v.Maps = append(v.Maps, m)
	return err
}

// ramp runs from nearly white through blue to navy, as the page's key does.
func ramp() color.Palette {
	stops := [3][3]int{{244, 247, 251}, {66, 133, 196}, {10, 30, 70}}
	palette := make(color.Palette, 256)
	for i := range palette {
		from, to := stops[i/128], stops[i/128+1]
		mix := func(c int) uint8 { return uint8(from[c] + (to[c]-from[c])*(i%128)/127) }
		palette[i] = color.RGBA{mix(0), mix(1), mix(2), 255}
	}
	return palette
}
