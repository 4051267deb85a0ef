package report

import (
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/nmf/nmf/internal/chart"
)

// A Series is a named figure for each rank.
type Series struct {
	Name   string
	Values []float64
}

// WriteScores draws a panel for each series against the ranks, with a dot on the
// chosen one. The format is "png", "svg" or "pdf".
func WriteScores(w io.Writer, format string, ranks []int, chosen int, series []Series) error {
	canvas, err := draw.NewFormattedCanvas(300*vg.Length(len(series)), 220, format)
	if err != nil {
		return err
	}
	tiles := draw.Tiles{Rows: 1, Cols: len(series), PadX: 16, PadTop: 8, PadRight: 10, PadLeft: 4, PadBottom: 4}
	for i, s := range series {
		var points, marked plotter.XYs
		for k, rank := range ranks {
			if points = append(points, plotter.XY{X: float64(rank), Y: s.Values[k]}); rank == chosen {
				marked = points[k:]
			}
		}
		line, err := plotter.NewLine(points)
		if err != nil {
			return err
		}
		line.Color, line.Width = colour(0), 1.2
		p := newPlot("rank", s.Name)
		p.X.Tick.Marker = plot.TickerFunc(func(lo, hi float64) []plot.Tick {
			return slices.DeleteFunc(chart.RoundTicks(lo, hi), func(t plot.Tick) bool { return t.Value != math.Round(t.Value) })
		})
		p.Add(line, &plotter.Scatter{XYs: marked, Color: colour(1), Radius: 3.5, Shape: draw.CircleGlyph{}})
		p.Draw(tiles.At(draw.New(canvas), i, 0))
	}
	_, err = canvas.WriteTo(w)
	return err
}
