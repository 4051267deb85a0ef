package main

import (
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/nmf/nmf/bench/internal/harness"
)

var familyColors = []color.Color{color.RGBA{0x00, 0x72, 0xb2, 0xff}, color.RGBA{0xe6, 0x9f, 0x00, 0xff}}

// drawChart saves a bar for each case's speed-up, in the format that path names.
func drawChart(path string, all results) error {
	const barPitch = 20 // points
	all = slices.Clone(all)
	slices.Reverse(all) // the first case on top
	chart := plot.New()
	chart.Title.Text, chart.X.Label.Text = "Time to the same loss", "times faster than scikit-learn"
	chart.Legend.Top, chart.Legend.Padding = true, 3
	for f, family := range families {
		speedups := all.of(family.key)
		if speedups == nil {
			continue
		}
		lengths := make(plotter.Values, len(all))
		for i, c := range all {
			if c.Family() == family.key {
				lengths[i] = c.speedup
			}
		}
		bars, err := plotter.NewBarChart(lengths, 0.75*barPitch)
		if err != nil {
			return err
		}
		bars.Horizontal, bars.Color, bars.LineStyle.Width = true, familyColors[f], 0
		chart.Add(bars)
		chart.Legend.Add(fmt.Sprintf("%s: geometric mean %v", family.name, harness.Speedup(stat.GeometricMean(speedups, nil))), bars)
	}
	var names []string
	var tips plotter.XYLabels
	for i, c := range all {
		names = append(names, c.Name)
		tips.XYs, tips.Labels = append(tips.XYs, plotter.XY{X: c.speedup, Y: float64(i)}), append(tips.Labels, harness.Speedup(c.speedup).String())
	}
	labels, err := plotter.NewLabels(tips)
	if err != nil {
		return err
	}
	labels.Offset.X = 3
	for i := range labels.TextStyle {
		labels.TextStyle[i].YAlign = text.YCenter
	}
	chart.Add(labels)
	chart.NominalY(names...)
	chart.X.Max *= 1.1
	chart.Y.Min, chart.Y.Max = -0.5, float64(len(all))+1.2 // room for the legend
	return chart.Save(520, vg.Length(barPitch*len(all)+110), path)
}
