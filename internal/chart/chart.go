// Package chart holds what the plots have in common.
package chart

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
)

// RoundTicks marks up to seven multiples of 1, 2 or 5 times a power of ten.
func RoundTicks(lo, hi float64) (ticks []plot.Tick) {
	step := math.Pow(10, math.Floor(math.Log10((hi-lo)/6)))
	for _, times := range []float64{1, 2, 5, 10} {
		if (hi-lo)/(step*times) <= 6 {
			step *= times
			break
		}
	}
	digits := max(5, 2+int(math.Log10(max(-lo, hi)/step)))
	for i := range 7 {
		if x := (math.Ceil(lo/step) + float64(i)) * step; x <= hi {
			ticks = append(ticks, plot.Tick{Value: x, Label: fmt.Sprintf("%.*g", digits, x)})
		}
	}
	return ticks
}

// Outline keeps the lowest and highest point of each stretch of a long series,
// which looks the same and keeps a drawing small.
func Outline(x, y []float64) (points plotter.XYs) {
	const stretches = 400
	for lo, step := 0, (len(y)-1)/stretches+1; lo < len(y); lo += step {
		stretch := y[lo:min(lo+step, len(y))]
		low, high := floats.MinIdx(stretch), floats.MaxIdx(stretch)
		for _, i := range slices.Compact([]int{min(low, high), max(low, high)}) {
			points = append(points, plotter.XY{X: x[lo+i], Y: stretch[i]})
		}
	}
	return points
}
