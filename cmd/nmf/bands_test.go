package main

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/nmf/nmf"
)

func TestOutOfCoreFitAndResume(t *testing.T) {
	dir := t.TempDir()
	sparse, out := filepath.Join(dir, "digits.nmfs"), filepath.Join(dir, "out")
	dense := filepath.Join(dir, "digits.npy")
	succeed(t, "convert", "../../testdata/digits.npy", dense)
	succeed(t, "convert", dense, sparse)
	loss := func(args ...string) float64 {
		text, _ := succeed(t, append([]string{"fit", "--solver", "mu", "--max-iter", "10", "--tol", "0", "--json", "--out", out}, args...)...)
		return decode[nmf.Report](t, text).Loss
	}
	want, resumed := loss(dense, "-r", "5", "--l1-h", "0.1"), loss(dense, "--resume")
	for _, input := range []string{dense, sparse} {
		if got := loss(input, "-r", "5", "--l1-h", "0.1", "-f", "--out-of-core", "--checkpoint", "0s"); math.Abs(got/want-1) > 1e-9 {
			t.Errorf("%s: the loss is %g, want %g", input, got, want)
		}
		if got := loss(input, "--resume", "--out-of-core"); math.Abs(got/resumed-1) > 1e-9 {
			t.Errorf("%s: the resumed loss is %g, want %g", input, got, resumed)
		}
	}
	refuse(t, "was fitted to digits.nmfs", "fit", dense, "--resume", "--out-of-core", "--out", out)
	refuse(t, "--force", "fit", sparse, "-r", "2", "--checkpoint", "0s", "--out", out)
	refuse(t, "--transpose cannot go with", "fit", sparse, "-r", "2", "--out-of-core", "--transpose", "-f", "--out", out)
	refuse(t, "nmf convert", "fit", writeFile(t, "v.csv", "1,2\n3,4\n"), "-r", "1", "--out-of-core", "-f", "--out", out)
}
