package main

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/nmf/nmf/matfile/npy"
)

type modelReport struct {
	RelativeError float64 `json:"relative_error"`
}

func TestEveryModelIsFittedSavedAndApplied(t *testing.T) {
	for model, shapes := range map[string]map[string][]int{
		"local": {"W.npy": {4, 2}}, "gibbs": {"W.npy": {4, 2}}, "graph": {"H.npy": {2, 5}}, "locality": {"H.npy": {2, 5}}, "sparse-pca": {"W.npy": {4, 2}},
		"bilinear":   {"L.npy": {2, 2}, "D.npy": {5, 2, 2}, "R.npy": {2, 2}},
		"projective": {"W.npy": {2, 2}, "H.npy": {5, 2, 2}},
	} {
		t.Run(model, func(t *testing.T) {
			input, out := writeFile(t, "v.csv", "9,1,8,0,5\n8,0,9,1,4\n1,6,0,7,3\n0,7,1,6,4\n"), filepath.Join(t.TempDir(), "result")
			stdout, _ := succeed(t, "fit", input, "--image-shape", "2x2", "--model", model, "-r", "2", "--out", out, "--json")
			fit := decode[modelReport](t, stdout)
			for name, want := range shapes {
				if array, err := npy.Parse([]byte(readFile(t, out, name))); err != nil || !slices.Equal(array.Shape, want) {
					t.Errorf("%s is %+v (%v), want the shape %v", name, array, err, want)
				}
			}
			stdout, _ = succeed(t, "transform", out, input, "--out", t.TempDir(), "--json")
			if coded := decode[modelReport](t, stdout); !(fit.RelativeError < 0.7 && coded.RelativeError < fit.RelativeError+0.01) {
				t.Errorf("the error is %g in the fit, and %g in the transform", fit.RelativeError, coded.RelativeError)
			}
		})
	}
}

func TestModelsRefuseByName(t *testing.T) {
	table := writeFile(t, "v.csv", "1,2,3\n4,5,6\n7,8,9\n1,0,1\n")
	for want, flags := range map[string][]string{
		"bilinear, projective":                   {"--model", "cubist"},
		"local model does not take solver hals":  {"--model", "local", "--solver", "hals"},
		"graph model does not take loss kl":      {"--model", "graph", "--loss", "kl"},
		"plain model does not take smoothness":   {"--smoothness", "2"},
		"needs the image shape":                  {"--model", "gibbs"},
		"--image-shape":                          {"--model", "bilinear"},
		"bilinear model does not take loss kl":   {"--model", "bilinear", "--image-shape", "2x2", "--loss", "kl"},
		"projective model does not take init":    {"--model", "projective", "--image-shape", "2x2", "--init", "spa"},
		"--right-rank is only for":               {"--right-rank", "2"},
		"--neighbors is 0":                       {"--model", "graph", "--neighbors", "0"},
		"a row and a column for each of the 3 s": {"--model", "graph", "--links", writeFile(t, "links.csv", "0,1\n1,0\n")},
	} {
		refuse(t, want, append([]string{"fit", table, "-r", "2", "--out", t.TempDir()}, flags...)...)
	}
}
