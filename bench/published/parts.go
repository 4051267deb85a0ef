package main

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
)

func init() {
	experiments["parts"] = experiment{"the parts that plain, local and Gibbs NMF and sparse PCA learn from faces", faceParts}
}

const faceSide = 19

func faceParts(out io.Writer) error {
	_, faces, err := readPictures("faces/cbcl.npy", faceSide, faceSide)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "parts")
	if err != nil {
		return err
	}
	textbook := func(iterations int, loss nmf.Loss, s nmf.Structure) nmf.Options {
		return nmf.Options{Solver: nmf.MU, Init: nmf.InitRandom, MaxIter: iterations, Tol: nmf.NoTol, Loss: loss, Structure: s}
	}
	local, gibbs := nmf.Structure{Kind: nmf.Local}, nmf.Structure{Kind: nmf.Gibbs, Height: faceSide, Width: faceSide}
	table := harness.NewTable(out, "Parts of 600 faces at rank 25", "Model", "Iterations", "Time", "Sparseness", "Patches in a part", "Relative error")
	for _, c := range []struct {
		name string
		opts nmf.Options
	}{
		{"plain, textbook", textbook(500, nmf.Frobenius, nmf.Structure{})},
		{"plain KL, textbook", textbook(2000, nmf.KL, nmf.Structure{})},
		{"local, textbook", textbook(2000, nmf.Frobenius, local)},
		{"gibbs, textbook", textbook(500, nmf.Frobenius, gibbs)},
		{"plain", nmf.Options{}},
		{"local", nmf.Options{Structure: local}},
		{"gibbs", nmf.Options{Structure: gibbs}},
		{"sparse-pca", nmf.Options{Structure: nmf.Structure{Kind: nmf.SparsePCA}}},
	} {
		model, err := nmf.Fit(context.Background(), faces.Slice(0, faceSide*faceSide, 0, 600), 25, c.opts)
		if err != nil {
			return err
		}
		var parts [][]float64
		var sparse, patches float64
		for k := range model.Rank() {
			part := mat.Col(nil, k, model.W)
			parts, sparse, patches = append(parts, part), sparse+sparseness(part)/25, patches+float64(countPatches(part))/25
		}
		r := model.Report
		table.Row(c.name, r.Iterations, harness.Seconds(r.Seconds), fmt.Sprintf("%.2f", sparse), fmt.Sprintf("%.1f", patches), fmt.Sprintf("%.3f", r.RelativeError))
		if c.opts.Solver == nmf.Auto {
			if err := drawParts(filepath.Join(dir, "parts-"+c.name+".png"), parts); err != nil {
				return err
			}
		}
	}
	_, err = fmt.Fprintf(out, "\nThe pictures are in %s.\n", dir)
	return err
}

// sparseness is 0 for a constant part and 1 for a single pixel (Hoyer 2004).
func sparseness(part []float64) float64 {
	root := math.Sqrt(float64(len(part)))
	return (root - floats.Norm(part, 1)/floats.Norm(part, 2)) / (root - 1)
}

// countPatches counts the connected areas, corners included, above a fifth of the part's peak.
func countPatches(part []float64) (patches int) {
	least, seen := floats.Max(part)/5, make([]bool, len(part))
	var flood func(y, x int) bool
	flood = func(y, x int) bool {
		if min(y, x) < 0 || max(y, x) >= faceSide || seen[y*faceSide+x] || part[y*faceSide+x] <= least {
			return false
		}
		seen[y*faceSide+x] = true
		for step := range 9 {
			flood(y+step/3-1, x+step%3-1)
		}
		return true
	}
	for pixel := range part {
		if flood(pixel/faceSide, pixel%faceSide) {
			patches++
		}
	}
	return patches
}

// drawParts draws 25 parts in a grid, each black at its peak.
func drawParts(path string, parts [][]float64) error {
	const zoom, cell = 2, faceSide + 1
	picture := image.NewGray(image.Rect(0, 0, zoom*(5*cell+1), zoom*(5*cell+1)))
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			shade, row, col := 160.0, y/zoom%cell-1, x/zoom%cell-1
			if row >= 0 && col >= 0 {
				part := parts[y/zoom/cell*5+x/zoom/cell]
				shade = 255 * (1 - part[row*faceSide+col]/floats.Max(part))
			}
			picture.SetGray(x, y, color.Gray{Y: uint8(shade)})
		}
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		return err
	}
	return os.WriteFile(path, encoded.Bytes(), 0o666)
}
