package matfile_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nmf/nmf/matfile"
)

func dataPath(tb testing.TB, name string) string {
	dir := os.Getenv("NMF_DATA")
	if dir == "" {
		tb.Skip("NMF_DATA is not set")
	}
	return filepath.Join(dir, name)
}

// figures sum up a matrix as the reader of each format's own tool saw it.
type figures struct {
	Shape        []int
	NNZ, Missing int
	Sum, Min     float64
	WeightedSum  float64 `json:"weighted_sum"` // by position in row-major order, from 1
}

func TestCollectionReadsAsExpected(t *testing.T) {
	content, err := os.ReadFile(dataPath(t, "formats/expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	var expected map[string]figures
	if err := json.Unmarshal(content, &expected); err != nil {
		t.Fatal(err)
	}
	for name, want := range expected {
		if strings.HasSuffix(name, ".gml") {
			continue
		}
		t.Run(name, func(t *testing.T) {
			f, err := matfile.Read(dataPath(t, "formats/"+name), matfile.Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer f.Close()
			m, wantCols := f.Matrix, 1
			if len(want.Shape) == 3 {
				m = m.T()
			}
			for _, side := range want.Shape[1:] {
				wantCols *= side
			}
			rows, cols := m.Dims()
			if rows != want.Shape[0] || cols != wantCols {
				t.Fatalf("size is %d x %d, want %v", rows, cols, want.Shape)
			}
			got := figures{Min: math.Inf(1)}
			for p := range rows * cols {
				v := m.At(p/cols, p%cols)
				if math.IsNaN(v) {
					got.Missing++
					continue
				}
				if v != 0 {
					got.NNZ++
				}
				got.Sum, got.WeightedSum, got.Min = got.Sum+v, got.WeightedSum+v*float64(p+1), min(got.Min, v)
			}
			near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-12*math.Abs(b) }
			if got.NNZ != want.NNZ || got.Missing != want.Missing || !near(got.Min, want.Min) || !near(got.Sum, want.Sum) || !near(got.WeightedSum, want.WeightedSum) {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}
