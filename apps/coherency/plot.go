package coherency

import (
	"fmt"
	"image/color"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/chart"
)

const (
	maxPanels = 24
	panelCols = 2

	panelWidth, panelHeight = 4 * vg.Inch, 1.5 * vg.Inch
)

// WritePlot draws a panel with the curves of each of the first 24 groups, all
// to the same scale. The format is "png", "svg" or "pdf".
func (r *Result) WritePlot(w io.Writer, rec *Recording, format string) error {
	rows, cols := rec.Speeds.Dims()
	if generators := len(slices.Concat(r.Groups...)); generators != cols || len(rec.Names) != cols || rec.Time != nil && len(rec.Time) != rows {
		return fmt.Errorf("%w: %d names and %d times for %d x %d speeds, grouped as %d generators", nmf.ErrShape, len(rec.Names), len(rec.Time), rows, cols, generators)
	}
	groups := r.Groups[:min(len(r.Groups), maxPanels)]
	tiles := draw.Tiles{Rows: (len(groups) + panelCols - 1) / panelCols, Cols: panelCols, PadX: 10, PadY: 8, PadTop: 4, PadRight: 10, PadLeft: 4}
	canvas, err := draw.NewFormattedCanvas(panelCols*panelWidth, vg.Length(tiles.Rows)*panelHeight, format)
	if err != nil {
		return fmt.Errorf("%w: %w", nmf.ErrOption, err)
	}
	var panels []*plot.Plot
	var lowest, highest []float64
	for k, group := range groups {
		p, err := r.panel(rec, group, plotutil.DarkColors[k%len(plotutil.DarkColors)])
		if err != nil {
			return err
		}
		panels, lowest, highest = append(panels, p), append(lowest, p.Y.Min), append(highest, p.Y.Max)
	}
	for k, p := range panels {
		p.Y.Min, p.Y.Max = floats.Min(lowest), floats.Max(highest)
		p.Draw(tiles.At(draw.New(canvas), k%panelCols, k/panelCols))
	}
	_, err = canvas.WriteTo(w)
	return err
}

func (r *Result) panel(rec *Recording, group []int, ink color.Color) (*plot.Plot, error) {
	const longestTitle = 50
	p, time := plot.New(), rec.Time
	p.X.Label.Text, p.Y.Label.Text = "time", "speed"
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(chart.RoundTicks), plot.TickerFunc(chart.RoundTicks)
	if time == nil {
		p.X.Label.Text = "row"
		for i := range rec.Speeds.RawMatrix().Rows {
			time = append(time, float64(i))
		}
	}
	var names []string
	for _, j := range group {
		speeds := mat.Col(nil, j, rec.Speeds)
		if r.PerUnit {
			floats.Scale(1/speeds[0], speeds)
		}
		line, err := plotter.NewLine(chart.Outline(time, speeds))
		if err != nil {
			return nil, fmt.Errorf("%w: %w", nmf.ErrEntry, err)
		}
		line.Color, line.Width = ink, 0.8
		p.Add(line)
		names = append(names, rec.Names[j])
	}
	p.Title.Text = strings.Join(strings.Fields(strings.Join(names, ", ")), " ")
	if title := []rune(p.Title.Text); len(title) > longestTitle {
		p.Title.Text = fmt.Sprintf("%s… (%d in all)", string(title[:longestTitle-10]), len(group))
	}
	return p, nil
}
