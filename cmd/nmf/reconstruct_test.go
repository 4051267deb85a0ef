package main

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/matfile"
)

func TestReconstructFollowsTheFittedFile(t *testing.T) {
	holed := writeFile(t, "holed.csv", strings.Replace(metals, "20,10,", "20,,", 1))
	_, dir := fitted(t, "fit", holed, "-r", "2", "--transpose")
	rebuilt := func(flags ...string) *matfile.File {
		path := filepath.Join(t.TempDir(), "out.csv")
		succeed(t, append([]string{"reconstruct", dir, path}, flags...)...)
		file, err := matfile.Read(path, matfile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	whole := rebuilt()
	if math.Abs(whole.Matrix.At(1, 1)-10) > 0.1 || whole.RowNames[1] != "zinc" {
		t.Errorf("got %v for %v", whole.Matrix, whole.RowNames)
	}
	var separated mat.Dense
	if separated.MulElem(whole.Matrix, rebuilt("--components", "1", "--mask").Matrix); !mat.EqualApprox(&separated, rebuilt("--components", "1").Matrix, 1e-12) {
		t.Error("the mask does not separate its component")
	}
	wanted := writeFile(t, "at.mtx", "%%MatrixMarket matrix coordinate real general\n5 4 1\n4 2 0\n")
	if got := rebuilt("--at", wanted).Matrix; math.Abs(got.At(3, 1)-4.5) > 0.1 || mat.Sum(got) != got.At(3, 1) {
		t.Errorf("one entry gave %v", got)
	}
	out := filepath.Join(t.TempDir(), "out.npy")
	refuse(t, "from 0 to 1", "reconstruct", dir, out, "--components", "2")
	refuse(t, "--components", "reconstruct", dir, out, "--mask")
	refuse(t, "--at", "reconstruct", dir, out, "--at", "absent.mtx")
	refuse(t, "want 4 x 5", "reconstruct", dir, out, "--at", writeFile(t, "small.csv", "1,2\n3,4\n"))
	refuse(t, "--force", "reconstruct", dir, holed)
}

func TestMatchGoesByName(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(metals), "\n")
	slices.Reverse(lines[1:])
	_, a := fitted(t, "fit", writeFile(t, "a.csv", metals), "-r", "2")
	_, b := fitted(t, "fit", writeFile(t, "b.csv", strings.Join(lines, "\n")), "-r", "2")
	stdout, _ := succeed(t, "match", a, b, "--json")
	if pairs := decode[struct{ Pairs []nmf.Pair }](t, stdout).Pairs; len(pairs) != 2 || pairs[1].B != 1 || min(pairs[0].Cosine, pairs[1].Cosine) < 0.99 {
		t.Errorf("the pairs are %v", pairs)
	}
}
