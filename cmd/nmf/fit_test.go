package main

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/matrix"
)

// metals has rank 2.
const metals = `metal,May,June,July,August
iron,10,5,0,2
zinc,20,10,0,4
=lead,0,3,6,3
<b>tin,1,4.5,8,4.2
gold,5,3.5,2,2
`

// fitted runs a subcommand that makes a model, and returns that and its directory.
func fitted(t *testing.T, args ...string) (*nmf.Model, string) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "result")
	succeed(t, append(args, "--out", dir)...)
	return loaded(t, dir), dir
}

func loaded(t *testing.T, dir string) *nmf.Model {
	t.Helper()
	m, err := nmf.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func writeMatrix(t *testing.T, name string, m mat.Matrix) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := matfile.Write(path, m, matfile.Names{}); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFitReportsWhatItSaved(t *testing.T) {
	v, dir := reference.LowRank(reference.Rand(1), 30, 20, 3, 0.1), t.TempDir()
	stdout, stderr := succeed(t, "fit", writeMatrix(t, "v.npy", v), "--rank", "3", "--max-iter", "7", "--tol", "0", "--out", dir, "--json")
	contains(t, stderr, "30 x 20", "no names", "limit of 7 iterations", "C2")
	if stdout != readFile(t, dir, "report.json") {
		t.Error("--json differs from report.json")
	}
	got, m := decode[map[string]any](t, stdout), loaded(t, dir)
	for key, want := range map[string]any{"format": 1.0, "rank": 3.0, "iterations": 7.0, "converged": false, "backend": m.Report.Backend.String()} {
		if got[key] != want {
			t.Errorf("%s is %v, want %v", key, got[key], want)
		}
	}
	for key, want := range map[string]float64{"loss": reference.Loss(v, m.W, m.H, 2), "relative_error": reference.RelativeError(v, m.W, m.H)} {
		if x, _ := got[key].(float64); math.Abs(x-want) > 1e-8*want {
			t.Errorf("%s is %v, want %v", key, got[key], want)
		}
	}
	if trace := decode[struct{ Trace [][3]float64 }](t, stdout).Trace; len(trace) != 7 || trace[6][0] != 7 || trace[6][1] > m.Report.Seconds {
		t.Errorf("the trace is %v for %g seconds", trace, m.Report.Seconds)
	}
	if _, err := os.Stat(filepath.Join(dir, "W.csv")); err == nil {
		t.Error("unnamed input gave W.csv")
	}
}

// Each flag must give the very factors that its option gives in the library.
func TestFlagsReachTheLibrary(t *testing.T) {
	rng := reference.Rand(2)
	v, each := reference.LowRank(rng, 12, 9, 2, 0.1), reference.Map(reference.Uniform(rng, 12, 9), func(x float64) float64 { return x + 1 })
	w, h := reference.Uniform(rng, 12, 2), reference.Uniform(rng, 2, 9)
	signed := reference.Map(v, func(x float64) float64 { return x - reference.Mean(v)/2 })
	sparse, err := matrix.AsSparse[float64](reference.Map(signed, func(x float64) float64 { return max(x, 0) }))
	if err != nil {
		t.Fatal(err)
	}
	file := func(m mat.Matrix) string { return writeMatrix(t, "m.npz", m) }
	for _, c := range []struct {
		v     mat.Matrix
		flags []string
		opts  nmf.Options
	}{
		{v, []string{"--loss", "kl", "--solver", "mu", "--backend", "go"}, nmf.Options{Loss: nmf.KL, Solver: nmf.MU, Backend: kernels.Go}},
		{v, []string{"--loss", "-0.5", "--threads", "1", "--precision", "32"}, nmf.Options{Loss: nmf.Beta(-0.5), Precision: 32}},
		{v, []string{"--init", "random", "--seed", "5", "--restarts", "3", "--tol", "0.01"}, nmf.Options{Init: nmf.InitRandom, Seed: 5, Restarts: 3, Tol: 0.01}},
		{v, []string{"--w0", file(w), "--h0", file(h), "--solver", "hals"}, nmf.Options{W0: w, H0: h, Solver: nmf.HALS}},
		{v, []string{"--freeze", file(w.Slice(0, 12, 0, 1))}, nmf.Options{FrozenW: w.Slice(0, 12, 0, 1)}},
		{v, []string{"--freeze-h", file(h)}, nmf.Options{FrozenH: h}},
		{v, []string{"--l1-w", "0.01", "--l2-w", "0.02", "--l1-h", "0.03", "--l2-h", "0.04"}, nmf.Options{PenaltyW: nmf.Penalty{L1: 0.01, L2: 0.02}, PenaltyH: nmf.Penalty{L1: 0.03, L2: 0.04}}},
		{v, []string{"--l1-h", "0.1", "--raw-penalties"}, nmf.Options{PenaltyH: nmf.Penalty{L1: 0.1}, RawPenalties: true}},
		{v, []string{"--sigma", file(each)}, nmf.Options{Sigma: each}},
		{v, []string{"--weights", file(each)}, nmf.Options{Weights: each}},
		{signed, []string{"--negatives", "clip"}, nmf.Options{Negatives: nmf.ClipNegatives}},
		{signed, []string{"--negatives", "keep"}, nmf.Options{Negatives: nmf.KeepNegatives}},
		{sparse, []string{"--missing", "absent"}, nmf.Options{Missing: nmf.MissingAbsent}},
	} {
		c.opts.MaxIter = 15
		want, err := nmf.Fit(t.Context(), c.v, 2, c.opts)
		if err != nil {
			t.Fatalf("%v: %v", c.flags, err)
		}
		got, _ := fitted(t, append([]string{"fit", file(c.v), "--rank", "2", "--max-iter", "15"}, c.flags...)...)
		if !mat.EqualApprox(got.W, want.W, 1e-9) || !mat.EqualApprox(got.H, want.H, 1e-9) {
			t.Errorf("%v: the loss is %g, and %g in the library", c.flags, got.Report.Loss, want.Report.Loss)
		}
	}
}

func TestNamesFollowTheData(t *testing.T) {
	dir := t.TempDir()
	stdout, _ := succeed(t, "fit", writeFile(t, "metals.csv", metals), "-r", "2", "-o", dir)
	contains(t, stdout, "5 x 4", `"May", "June", "July", "August"`, "zinc, iron", "Relative error")
	contains(t, readFile(t, dir, "W.csv"), `"C0","C1"`, `"'=lead",`)
	file, err := matfile.Read(filepath.Join(dir, "H.csv"), matfile.Options{})
	if m := loaded(t, dir); err != nil || !mat.Equal(file.Matrix, m.H) || !slices.Equal(file.ColNames, m.Samples) {
		t.Errorf("H.csv is %+v, %v", file, err)
	}

	m, _ := fitted(t, "fit", writeFile(t, "bare.csv", "1,2,3\n2,4,7\n"), "-r", "1", "--transpose",
		"--row-names", writeFile(t, "r.txt", "a\nb\n"), "--col-names", writeFile(t, "c.txt", "x\ny\nz\n"))
	if got := strings.Join(slices.Concat(m.Features, m.Samples), ""); got != "xyzab" {
		t.Errorf("the names are %v and %v", m.Features, m.Samples)
	}
}

func TestEmptyCellsAreMissing(t *testing.T) {
	dir, holed := t.TempDir(), writeFile(t, "holed.csv", strings.NewReplacer("20,10,", "20,,", "5,3.5", "NA,3.5").Replace(metals))
	stdout, _ := succeed(t, "fit", holed, "-r", "2", "-o", dir)
	contains(t, stdout, "2 missing values")
	if m := loaded(t, dir); math.Abs(m.Predict(1, 1)-10) > 0.1 || math.Abs(m.Predict(4, 0)-5) > 0.1 {
		t.Errorf("the holes are %g and %g, want 10 and 5", m.Predict(1, 1), m.Predict(4, 0))
	}
}

func TestFitRefusesWithTheCause(t *testing.T) {
	good, out := writeFile(t, "metals.csv", metals), filepath.Join(t.TempDir(), "result")
	negative := writeFile(t, "negative.csv", strings.Replace(metals, "3,6", "3,-6", 1))
	swapped := writeFile(t, "swapped.csv", strings.Replace(metals, "May,June", "June,April", 1))
	small := writeFile(t, "small.csv", "1,2\n3,4\n")
	for want, args := range map[string][]string{
		"--rank is missing":                 {good},
		"--rank: the rank is \"0\"":         {good, "-r", "0"},
		"no such file":                      {"absent.csv", "-r", "2"},
		`row "=lead", column "July"`:        {negative, "-r", "2"},
		"--negatives":                       {negative, "-r", "2"},
		"--max-iter":                        {good, "-r", "2", "--max-iter", "0"},
		"--tol":                             {good, "-r", "2", "--tol", "-1"},
		"--l1-h":                            {good, "-r", "2", "--l1-h", "-1"},
		"--threads":                         {good, "-r", "2", "--threads", "-1"},
		"--restarts":                        {good, "-r", "2", "--restarts", "-1"},
		"--precision":                       {good, "-r", "2", "--precision", "16"},
		"--loss":                            {good, "-r", "2", "--loss", "poisson"},
		"--solver":                          {good, "-r", "2", "--solver", "hals", "--loss", "kl"},
		"--image-shape":                     {good, "-r", "2", "--image-shape", "2x2"},
		"--w0":                              {good, "-r", "2", "--w0", small},
		"--freeze":                          {good, "-r", "2", "--freeze", small},
		"--weights":                         {good, "-r", "2", "--weights", small},
		`column 0 is "June", want "May" as`: {good, "-r", "2", "--sigma", swapped},
	} {
		refuse(t, want, append([]string{"fit", "--out", out}, args...)...)
	}
	if _, err := os.Stat(out); err == nil {
		t.Error("a refusal left a directory")
	}
}
