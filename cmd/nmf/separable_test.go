package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/nmf/nmf/matfile/npy"
)

type separableReport struct {
	Columns       []int
	Exact         bool
	Method        string
	RelativeError float64 `json:"relative_error"`
	EntriesRead   int     `json:"entries_read"`
	Sampled       int     `json:"sampled_entries"`
}

const mixtures = "gene,half,first,double,second\na,2,4,8,0\nb,2,1,5,3\nc,3,0,6,6\n"

func TestSeparableResultServesTransformAndReport(t *testing.T) {
	input, out := writeFile(t, "v.csv", mixtures), filepath.Join(t.TempDir(), "result")
	stdout, stderr := succeed(t, "separable", input, "--rank", "2", "--out", out, "--json")
	if r := decode[separableReport](t, stdout); !slices.Equal(r.Columns, []int{3, 1}) || !r.Exact || r.Sampled != 0 {
		t.Errorf("the report is %+v, want columns 3 and 1, exactly", r)
	}
	contains(t, stderr, "3  second", "exact to rounding")
	stdout, _ = succeed(t, "transform", out, input, "--out", filepath.Join(out, "coded"), "--json")
	if r := decode[separableReport](t, stdout); r.RelativeError > 1e-6 || r.Columns != nil {
		t.Errorf("the transform's report is %+v", r)
	}
	succeed(t, "report", out)
	contains(t, readFile(t, out, "report.html"), "[3 1]", "without iterating")
}

func TestSeparableOwnsUpToAPoorFit(t *testing.T) {
	for _, method := range []string{"auto", "reduced", "rank2-ratio", "rank2-alternating"} {
		stdout, stderr := succeed(t, "separable", digits, "-r", "2", "--method", method, "--out", t.TempDir(), "--json")
		if r := decode[separableReport](t, stdout); r.Exact || r.RelativeError < 0.3 {
			t.Errorf("%s: the report is %+v", method, r)
		}
		contains(t, stderr, "warning: the fit is not exact")
	}
	refuse(t, `row "b", column "first"`, "separable", writeFile(t, "v.csv", "gene,first,second\na,1,2\nb,NaN,3\n"), "-r", "1", "-o", t.TempDir())
	refuse(t, "rank is 4", "separable", writeFile(t, "v.csv", mixtures), "-r", "4", "-o", t.TempDir())
}

func TestSeparableLeavesALargeFileUnread(t *testing.T) {
	const n = 2100
	values := make([]uint16, n*n)
	for e := range values {
		i, j := e/n, e%n
		values[e] = uint16((i%7)*(1+j%50) + (i%11)*(1+j%37))
		if j == 5 || j == 2000 {
			values[e] = uint16([]int{i % 7, i % 11}[j/2000])
		}
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "v.npy"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := npy.WriteValues(file, []int{n, n}, values); err != nil {
		t.Fatal(err)
	}
	out := t.TempDir()
	stdout, _ := succeed(t, "separable", file.Name(), "--rank", "2", "--out", out, "--json")
	if r := decode[separableReport](t, stdout); !slices.Equal(r.Columns, []int{2000, 5}) || !r.Exact || r.Sampled == 0 || r.EntriesRead > 20*2*n*2 {
		t.Errorf("the report is %+v, want columns 2000 and 5 from few entries", r)
	}
	if _, err := os.Stat(filepath.Join(out, errorsFile)); err == nil {
		t.Errorf("%s was written, which takes a pass over V", errorsFile)
	}
	succeed(t, "report", out)
}
