package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/reference"
)

const wordCounts = `word,a,b,c,d,e,f
The,9,8,9,7,9,8
goal,4,3,5,0,0,0
team,2,2,1,0,1,0
vote,0,0,0,3,4,2
<i>party,0,1,0,2,2,5
`

func backwards(table string) string {
	lines := strings.Split(strings.TrimSpace(table), "\n")
	slices.Reverse(lines[1:])
	return strings.Join(lines, "\n")
}

func TestPreparationIsReplayed(t *testing.T) {
	words, stop := writeFile(t, "words.csv", wordCounts), writeFile(t, "stop.txt", "the\nand\n")
	m, out := fitted(t, "fit", words, "-r", "2", "--drop", stop, "--scale", "tfidf", "--shares", "--tol", "1e-12")
	if main := m.MainComponents(); len(m.Features) != 4 || main[0] != main[2] || main[0] == main[3] {
		t.Fatalf("the features are %q and the main components %v", m.Features, main)
	}
	contains(t, readFile(t, out, "sample_shares.csv"), `"main","C0","C1"`, `"f",`)
	contains(t, readFile(t, out, "feature_shares.csv"), `"vote",`)
	for _, args := range [][]string{{words}, {words, "--by-position"}, {writeFile(t, "turned.csv", backwards(wordCounts))}} {
		if coded, _ := fitted(t, append([]string{"transform", out}, args...)...); reference.Distance(coded.H, m.H) > 1e-4 {
			t.Errorf("%v gives another H", args)
		}
	}
	succeed(t, "fit", words, "--resume", "--out", out)
	if resumed := loaded(t, out); resumed.Preparation == nil || reference.Distance(resumed.W, m.W) > 1e-4 {
		t.Error("resuming gives another model")
	}
	refuse(t, "in another way", "fit", words, "--resume", "--scale", "sample-sum", "--out", out)
	refuse(t, "not to new features", "transform", out, words, "--rows", "--out", t.TempDir())
}

func TestUncertaintiesGoByName(t *testing.T) {
	words, errors := writeFile(t, "words.csv", wordCounts), strings.ReplaceAll(wordCounts, "0", "6")
	want, _ := fitted(t, "fit", words, "-r", "2", "--sigma", writeFile(t, "sigma.csv", errors))
	shuffled := strings.ToUpper(backwards(errors + "other,1,1,1,1,1,1"))
	if got, _ := fitted(t, "fit", words, "-r", "2", "--sigma", writeFile(t, "sigma.csv", shuffled)); !mat.Equal(got.W, want.W) {
		t.Error("shuffled uncertainties give another W")
	}
}

func TestDetectionLimitsInEveryLayout(t *testing.T) {
	readings := writeFile(t, "air.csv", "day,Co,CO,mass\nMon,1,20,30\nTue,-0.1,41,50\nWed,3,-999,80\nThu,2,33,41\n")
	fit := []string{"fit", readings, "--transpose", "-r", "1", "--missing-code", "-999", "--negatives", "keep", "--total", "Mass", "--detection-limits"}
	var want float64
	for i, args := range [][]string{
		{"species,limit,fraction\nCo,0.5,0.1\nCO,2,0.1\nmass,3,0.1\n"},
		{"Limits of 2025\n\nSpecies;Error fraction;MDL\nMASS;0,1;3\nCO;0,1;2\nZn;0,2;1\nCo;0,1;0,5\n"},
		{"Co,CO,mass\n0.5,2,3\n0.1,0.1,0.1\n"},
		{"Co,0.5\nCO,2\nmass,3\n", "--error-fraction", "0.1"},
	} {
		args[0] = writeFile(t, "limits.csv", args[0])
		if m, _ := fitted(t, slices.Concat(fit, args)...); i == 0 {
			want = m.Report.Q
		} else if m.Report.Q != want || want == 0 {
			t.Errorf("layout %d gives a Q of %g, want %g", i, m.Report.Q, want)
		}
	}
	for want, table := range map[string]string{
		`has "mass" 0 times`:  "species,limit,fraction\nCo,0.5,0.1\nCO,2,0.1\n",
		"such as 0.1 for 10%": "species,limit,fraction\nCo,0.5,10\nCO,2,10\nmass,3,10\n",
		"--error-fraction":    "species,limit\nCo,0.5\nCO,2\nmass,3\n",
	} {
		refuse(t, want, slices.Concat(fit, []string{writeFile(t, "limits.csv", table), "--out", t.TempDir()})...)
	}
}

func TestFindingsReachThePage(t *testing.T) {
	words := writeFile(t, "words.csv", wordCounts)
	sigma := writeFile(t, "sigma.csv", strings.ReplaceAll(wordCounts, "0", "1"))
	for _, c := range []struct{ args, want []string }{
		{[]string{words, "--consensus", "--restarts", "6", "--bootstrap", "8"}, []string{"medians of 6 fits", "8 resamples", "&lt;i&gt;party"}},
		{[]string{words, "--sigma", sigma, "--robust", "--total", "the", "--bootstrap", "8", "--block", "2"}, []string{"units of The", "Fit by species", "blocks of 2"}},
		{[]string{digits, "--top-variable", "9", "--bootstrap", "2", "--max-iter", "3"}, []string{"9 of 64 features", "Error bars"}},
	} {
		_, out := fitted(t, append([]string{"fit", "-r", "2"}, c.args...)...)
		succeed(t, "report", out)
		page := readFile(t, out, pageFile)
		if contains(t, page, c.want...); strings.Contains(page, "<i>party") || strings.Contains(page, "ZgotmplZ") || strings.Contains(page, "NaN%") {
			t.Errorf("%v: the page has an invalid value", c.args)
		}
	}
}

func TestJobsRefuseWithTheCause(t *testing.T) {
	words, out := writeFile(t, "words.csv", wordCounts), filepath.Join(t.TempDir(), "result")
	for want, args := range map[string][]string{
		"features to keep":         {"--keep", writeFile(t, "keep.txt", "x\ny\n")},
		"--top-variable is 0":      {"--top-variable", "0"},
		"are for raw values":       {"--scale", "tfidf", "--sigma", words},
		"--block needs":            {"--block", "2"},
		"half of the 6 samples":    {"--bootstrap", "9", "--block", "4"},
		"and their uncertainties":  {"--robust"},
		"need dense uncertainties": {"--weak", "goal"},
		`has "x" 0 times`:          {"--weak", "x", "--sigma", words},
		"starts at random":         {"--consensus", "--init", "nndsvd"},
	} {
		refuse(t, want, append([]string{"fit", words, "-r", "2", "--out", out}, args...)...)
	}
	if _, err := os.Stat(out); err == nil {
		t.Error("a refusal left a directory")
	}
}
