package report

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	"image/color"
	"image/png"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/nmf/nmf/internal/chart"
)

var (
	colours = []color.RGBA{
		{47, 111, 178, 255}, {217, 119, 36, 255}, {56, 145, 94, 255}, {196, 66, 72, 255}, {130, 96, 178, 255},
		{32, 148, 160, 255}, {150, 104, 72, 255}, {198, 88, 156, 255}, {140, 142, 40, 255}, {96, 110, 128, 255},
	}
	ink, rule = color.RGBA{90, 100, 114, 255}, color.RGBA{228, 232, 238, 255}
)

func colour(component int) color.RGBA { return colours[component%len(colours)] }

func cssColour(component int) string {
	c := colour(component)
	return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
}

func dataURL(kind string, data []byte) template.URL {
	return template.URL("data:image/" + kind + ";base64," + base64.StdEncoding.EncodeToString(data))
}

func pngURL(img image.Image) (template.URL, error) {
	var data bytes.Buffer
	err := png.Encode(&data, img)
	return dataURL("png", data.Bytes()), err
}

func svgURL(p *plot.Plot, width, height vg.Length) (template.URL, error) {
	canvas := vgsvg.New(width, height)
	p.Draw(draw.Crop(draw.New(canvas), 2, -8, 2, -4))
	var data bytes.Buffer
	_, err := canvas.WriteTo(&data)
	// The layout was measured in Liberation Sans, which has the widths of the others.
	svg := bytes.ReplaceAll(data.Bytes(), []byte("font-family:Liberation Sans"), []byte("font-family:Liberation Sans,Arial,Helvetica,sans-serif"))
	return dataURL("svg+xml", svg), err
}

func newPlot(x, y string) *plot.Plot {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = x, y
	sans := font.Font{Typeface: "Liberation", Variant: "Sans", Size: 9}
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = sans, sans
		axis.Label.TextStyle.Color, axis.Tick.Label.Color, axis.Color, axis.Tick.Color = ink, ink, ink, ink
		axis.Tick.Length, axis.Label.Padding, axis.Padding = 3, 4, 2
		axis.Tick.Marker = plot.TickerFunc(chart.RoundTicks)
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, rule
	p.Add(grid)
	return p
}

func newLine(x, y []float64, c color.RGBA) (*plotter.Line, error) {
	line, err := plotter.NewLine(chart.Outline(x, y))
	if err == nil {
		line.Color, line.Width = c, 1.2
	}
	return line, err
}

func curve(axis, part []float64, component int) (template.URL, error) {
	c := colour(component)
	line, err := newLine(axis, part, c)
	if err != nil {
		return "", err
	}
	line.FillColor = color.NRGBA{c.R, c.G, c.B, 36}
	p := newPlot("", "")
	p.Add(line)
	p.Y.Min = 0
	return svgURL(p, 250, 130)
}

func (v *view) addConvergence() error {
	trace := v.Model.Report.Trace
	if len(trace) < 2 {
		return nil
	}
	x, y := make([]float64, len(trace)), make([]float64, len(trace))
	for i, point := range trace {
		x[i], y[i] = float64(point.Iteration), point.Objective
	}
	p := newPlot("iteration", "objective")
	if lowest := floats.Min(y); lowest > 0 && floats.Max(y) > 100*lowest {
		p.Y.Label.Text = "log10 of the objective"
		for i := range y {
			y[i] = math.Log10(y[i])
		}
	}
	line, err := newLine(x, y, colour(0))
	if err != nil {
		return err
	}
	p.Add(line)
	p.X.Min = 0
	v.Convergence, err = svgURL(p, 380, 200)
	return err
}

// histogram shows how relative errors, of which one is positive, are spread.
func histogram(errors []float64) (template.URL, error) {
	percent := floats.ScaleTo(make([]float64, len(errors)), 100, errors)
	bins, err := plotter.NewHist(plotter.Values(percent), min(40, 4+len(errors)/3))
	if err != nil {
		return "", err
	}
	bins.FillColor, bins.LineStyle.Color, bins.LineStyle.Width = colour(0), color.White, 0.5
	p := newPlot("relative error (%)", "samples")
	p.Add(bins)
	return svgURL(p, 380, 220)
}
