package matfile_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/matrix"
)

// expectBands reads a file whole and in uneven bands.
func expectBands(t *testing.T, path string, want mat.Matrix) {
	t.Helper()
	whole, err := matfile.Read(path, matfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer whole.Close()
	dense := mat.DenseCopyOf(want)
	if !mat.Equal(matrix.AsDense[float64](whole.Matrix), dense) {
		t.Errorf("%s has other entries", path)
	}
	f, err := matfile.OpenBands(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	var room []byte
	rows, cols := f.Dims()
	for lo, hi := 0, 0; lo < rows; lo = hi {
		hi = min(rows, 2*lo+1)
		band, err := f.Band(lo, hi, &room)
		if err != nil || !mat.Equal(matrix.AsDense[float64](band), dense.Slice(lo, hi, 0, cols)) {
			t.Fatalf("%s: rows %d to %d differ (%v)", path, lo, hi-1, err)
		}
	}
}

func TestConvertInBands(t *testing.T) {
	const rows, cols = 900, 800 // more than one band, and many blocks
	values := make([]float64, rows*cols)
	for i := range values {
		values[i] = float64(i * i % 11 * min(i%rows, 1))
	}
	byColumns, _ := matrix.ColMajor(rows, cols, values)
	sparse, _ := matrix.AsSparse[float64](byColumns)
	dir := t.TempDir()
	for name, m := range map[string]mat.Matrix{"f.npy": byColumns, "c.npy": mat.DenseCopyOf(byColumns), "s.mtx.gz": sparse, "s.nmfs": sparse} {
		src, dst := filepath.Join(dir, name), filepath.Join(dir, name+".nmfs")
		if err := errors.Join(matfile.Write(src, m, matfile.Names{}), matfile.ConvertInBands(dst, src, 32*(len(name)%2))); err != nil {
			t.Fatal(err)
		}
		if expectBands(t, dst, byColumns); filepath.Ext(name) == ".npy" {
			expectBands(t, src, byColumns)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) != 8 {
		t.Errorf("the directory has %v, want 8 files", left)
	}
}

func TestConvertInBandsTakesSymmetryAndRefusesFaults(t *testing.T) {
	dir := t.TempDir()
	src, dst := filepath.Join(dir, "in.mtx"), filepath.Join(dir, "out.nmfs")
	convert := func(text string) error {
		return errors.Join(os.WriteFile(src, []byte("%%MatrixMarket matrix "+text), 0o666), matfile.ConvertInBands(dst, src, 0))
	}
	if err := convert("coordinate real symmetric\n3 3 3\n3 1 2\n1 1 5\n3 1 1\n"); err != nil {
		t.Fatal(err)
	}
	if err := convert("coordinate real general\n3 3 2\n1 1 5\n4 1 1\n"); !strings.Contains(fmt.Sprint(err), "line 4") {
		t.Errorf("got %v, want an error on line 4", err)
	}
	if err := convert("array real general\n1 1\n5\n"); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v for an array, want ErrUnsupported", err)
	}
	expectBands(t, dst, mat.NewDense(3, 3, []float64{5, 0, 3, 0, 0, 0, 3, 0, 0}))
}

func TestRowsVersion1(t *testing.T) {
	const sample = "../testdata/rows-v1.nmfs"
	expectBands(t, sample, mat.NewDense(3, 4, []float64{1, 0, 2.5, 0, 0, 0, 0, 0, 0, 3, 0, 4}))
	content, _ := os.ReadFile(sample)
	for n := range content {
		if _, err := matfile.Decode(content[:n], "cut.nmfs", matfile.Options{}); !errors.Is(err, matfile.ErrFormat) {
			t.Errorf("the first %d bytes gave %v, want ErrFormat", n, err)
		}
	}
	for at, want := range map[int]string{8: "version is 9", 32: "outside 3 x 4"} {
		damaged := append([]byte(nil), content...)
		damaged[at] = 9
		if _, err := matfile.Decode(damaged, "bad.nmfs", matfile.Options{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
