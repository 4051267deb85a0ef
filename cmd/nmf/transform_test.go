package main

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestTransformMatchesFeaturesByName(t *testing.T) {
	model, dir := fitted(t, "fit", writeFile(t, "metals.csv", metals), "-r", "2")
	june := model.H.Slice(0, 2, 1, 2)
	shuffled := writeFile(t, "new.csv", "metal,again\ngold,3.5\nsilver,99\nzinc,1\n=lead,3\niron,5\nzinc,2\n")
	out := t.TempDir()
	stdout, stderr := succeed(t, "transform", dir, shuffled, "-o", out)
	contains(t, stdout, "Matched 3 of the model's 5")
	contains(t, stderr, `left out: "<b>tin"`, `ignored: "silver"`, `ambiguous and left out: "zinc"`)
	contains(t, readFile(t, out, "source.json"), `"extra":["silver"]`)
	if got := loaded(t, out); !mat.EqualApprox(got.H, june, 1e-2) || !slices.Equal(got.Samples, []string{"again"}) {
		t.Errorf("got %v for %v, want %v", got.H, got.Samples, june)
	}
	if got, _ := fitted(t, "transform", dir, shuffled, "--absent", "zero"); mat.Sum(got.H) > 0.9*mat.Sum(june) {
		t.Errorf("an absent feature taken as zero gave %v", got.H)
	}
	if got, _ := fitted(t, "transform", dir, writeFile(t, "bare.csv", "5\n10\n3\n4.5\n3.5\n")); !mat.EqualApprox(got.H, june, 1e-2) || !mat.Equal(got.W, model.W) {
		t.Errorf("by position, got %v, want %v", got.H, june)
	}
	got, _ := fitted(t, "transform", dir, writeFile(t, "row.csv", "metal,August,July,June,May\nsteel,2,0,5,10\n"), "--rows")
	if !mat.EqualApprox(got.W, model.W.Slice(0, 1, 0, 2), 1e-2) || !slices.Equal(got.Samples, model.Samples) {
		t.Errorf("a new row gave %v over %v", got.W, got.Samples)
	}

	refuse(t, "--by-position", "transform", dir, writeFile(t, "other.csv", "x,a\nIron,1\nZinc,2\n"), "-o", t.TempDir())
	refuse(t, "want the model's 5", "transform", dir, writeFile(t, "short.csv", "1,2\n3,4\n"), "-o", t.TempDir())
	refuse(t, "model's own", "transform", dir, shuffled, "-o", dir, "--force")
	refuse(t, "cannot load a model", "transform", t.TempDir(), shuffled, "-o", t.TempDir())
}
