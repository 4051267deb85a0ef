package matfile_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/matrix"
)

func TestWrittenFilesReadBack(t *testing.T) {
	dense := mat.NewDense(2, 3, []float64{0, 1.0 / 3, 1e300, 5e-324, math.NaN(), 12})
	sparse, _ := matrix.NewCOO(2, 3, []int32{1, 0}, []int32{0, 2}, []float32{0.1, 7})
	for _, m := range []mat.Matrix{dense, dense.T(), dense.Slice(0, 2, 1, 3), sparse, sparse.T()} {
		for _, name := range []string{"v.npy", "v.npz", "v.mtx", "V.CSV", "v.tsv", "v.mtx.gz", "v.npy.gz"} {
			path := filepath.Join(t.TempDir(), name)
			if err := matfile.Write(path, m, matfile.Names{}); err != nil {
				t.Fatal(err)
			}
			f, err := matfile.Read(path, matfile.Options{})
			readCase{name: fmt.Sprintf("%T as %s", m, name), want: describe(&matfile.File{Matrix: m})}.check(t, f, err)
			if err != nil {
				continue
			}
			if holdsSparse := name == "v.npz" || strings.Contains(name, ".mtx"); matrix.IsSparse(f.Matrix) != (holdsSparse && matrix.IsSparse(m)) {
				t.Errorf("%T as %s reads back as %T", m, name, f.Matrix)
			}
			f.Close()
		}
	}
}

func TestWrittenNamesReadBackAndStayText(t *testing.T) {
	m := mat.NewDense(3, 2, []float64{1.25, 5, 3, 4, 9, 2})
	for _, names := range []matfile.Names{
		{Rows: []string{"=1+1", "'@x", "a \"b\",\nc"}, Cols: []string{"-y", "#z"}},
		{Rows: []string{"7", "NA", "2"}, Cols: []string{"30", "10"}},
		{Rows: []string{"a", "a", "Total"}, Cols: []string{"Notes", "1"}},
		{Cols: []string{"x", "y"}},
	} {
		for _, separator := range []byte{',', '\t'} {
			var text strings.Builder
			if err := matfile.WriteTable(&text, m, names, separator); err != nil || strings.Contains(text.String(), `"=`) {
				t.Errorf("wrote %q with error %v", &text, err)
			}
			want := describe(&matfile.File{Matrix: m, RowNames: names.Rows, ColNames: names.Cols})
			checkAll(t, "t", []readCase{{name: text.String(), content: text.String(), want: want}})
		}
	}
}

func TestFailedWriteLeavesNothing(t *testing.T) {
	dir, m := t.TempDir(), mat.NewDense(1, 2, nil)
	if err := matfile.Write(filepath.Join(dir, "v.doc"), m, matfile.Names{}); !errors.Is(err, matfile.ErrFormat) {
		t.Errorf("unknown extension: error is %v", err)
	}
	if err := matfile.Write(filepath.Join(dir, "v.csv"), m, matfile.Names{Cols: []string{"x"}}); !errors.Is(err, matrix.ErrInvalid) {
		t.Errorf("too few names: error is %v", err)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("the folder holds %v", left)
	}
}
