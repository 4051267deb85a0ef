package main

import (
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/bench/internal/harness"
)

// readPictures returns the pictures of a stack in the data folder, and the V whose columns they are.
func readPictures(name string, height, width int) (pictures []mat.Matrix, v *mat.Dense, err error) {
	stored, err := harness.Data(name)()
	if err != nil {
		return nil, nil, err
	}
	v = mat.DenseCopyOf(stored)
	for j := range v.RawMatrix().Cols {
		pictures = append(pictures, mat.NewDense(height, width, mat.Col(nil, j, v)))
	}
	return pictures, v, nil
}

// readLabels returns the words of a file in the data folder.
func readLabels(name string) ([]string, error) {
	text, err := os.ReadFile(filepath.Join(os.Getenv("NMF_DATA"), name))
	return strings.Fields(string(text)), err
}
