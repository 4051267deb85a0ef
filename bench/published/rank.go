package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"math"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/atomicfile"
	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/rank"
)

func init() {
	experiments["rank-rules"] = experiment{"the energy rule and the sum rule at equal thresholds (Chen and Liu 2015)", compareRules}
}

// A ruleTrial is the rank that a rule gives, and the fit at that rank.
type ruleTrial struct {
	rank.Score
	model *nmf.Model
}

func compareRules(out io.Writer) error {
	dir, err := os.MkdirTemp("", "nmf-rank-")
	if err != nil {
		return err
	}
	camera, err := matfile.Read("testdata/camera.png", matfile.Options{})
	if err != nil {
		return err
	}
	defer camera.Close()
	err = tabulateRules(out, "camera", camera.Matrix, dir)
	if err != nil || os.Getenv("NMF_DATA") == "" {
		return err
	}
	peppers, err := harness.Data("images/peppers.png")()
	if err != nil {
		return err
	}
	return tabulateRules(out, "peppers", peppers, dir)
}

func tabulateRules(out io.Writer, name string, v mat.Matrix, dir string) error {
	table := harness.NewTable(out, "The two rules on "+name,
		"Threshold", "Energy rule", "SVD error", "NMF error", "Sum rule", "SVD error", "NMF error")
	var shown []*nmf.Model
	for _, threshold := range []float64{0.9, 0.95, 0.99, 0.995} {
		energy, errEnergy := tryRule(v, rank.Energy, math.Sqrt(1-threshold))
		sum, errSum := tryRule(v, rank.Sum, 1-threshold)
		if err := errors.Join(errEnergy, errSum); err != nil {
			return err
		}
		row := []any{threshold}
		for _, t := range []ruleTrial{energy, sum} {
			row = append(row, t.Rank, fmt.Sprintf("%.4f", t.RelativeError), fmt.Sprintf("%.4f", t.model.Report.RelativeError))
		}
		table.Row(row...)
		if threshold >= 0.95 {
			shown = append(shown, energy.model)
		}
		if threshold == 0.9 {
			shown = append(shown, sum.model)
		}
	}
	path := filepath.Join(dir, "rank-"+name+".jpg")
	fmt.Fprintf(out, "\nThe reconstructions are in %s.\n", path)
	return drawReconstructions(path, append(shown[1:], shown[0]))
}

func tryRule(v mat.Matrix, method rank.Method, delta float64) (ruleTrial, error) {
	survey, err := rank.Choose(context.Background(), v, rank.Options{Method: method, Delta: delta})
	if err != nil {
		return ruleTrial{}, err
	}
	model, err := nmf.Fit(context.Background(), v, survey.Rank, nmf.Options{MaxIter: 200})
	return ruleTrial{survey.Scores[len(survey.Scores)-1], model}, err
}

// drawReconstructions puts each model's WH, of grey levels up to 255, in a row.
func drawReconstructions(path string, models []*nmf.Model) error {
	height, width := models[0].Dims()
	picture := image.NewGray(image.Rect(0, 0, width*len(models), height))
	for i, model := range models {
		for y := range height {
			for x := range width {
				picture.Pix[picture.PixOffset(i*width+x, y)] = uint8(min(model.Predict(y, x)+0.5, 255))
			}
		}
	}
	return atomicfile.Write(path, func(w io.Writer) error { return jpeg.Encode(w, picture, nil) })
}
