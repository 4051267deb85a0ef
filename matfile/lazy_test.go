package matfile_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/matfile/npy"
	"github.com/nmf/nmf/matrix"
)

// patternedNpy returns a .npy file whose bytes are finite in every float type.
func patternedNpy(descr, fortran, shape string, size int) []byte {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s)}\n", descr, fortran, shape)
	file := append([]byte(npy.Magic+"\x01\x00"), byte(len(header)), 0)
	pattern := []byte{3, 0x91, 0x42, 0, 0xb7, 0x15, 0x28, 0xc1, 9, 0x33, 0x86}
	return slices.Concat(file, []byte(header), bytes.Repeat(pattern, size/len(pattern)+1)[:size])
}

func TestArrayOracleEqualsItsMatrix(t *testing.T) {
	for _, descr := range []string{"|u1", "|i1", "<u2", ">i2", "<i4", ">u4", "<i8", ">u8", "<f2", ">f2", "<f4", ">f4", "<f8", ">f8"} {
		for _, fortran := range []string{"False", "True"} {
			for _, shape := range []string{"4, 6", "2, 3, 4"} {
				a, err := npy.Parse(patternedNpy(descr, fortran, shape, 24*int(descr[2]-'0')))
				if err != nil {
					t.Fatal(err)
				}
				want, _ := a.Matrix(64)
				o, err := a.Oracle(nil)
				if err != nil || !mat.Equal(o, want) {
					t.Fatalf("%s, Fortran order %s, shape %s: the oracle differs, error %v", descr, fortran, shape, err)
				}
				if o.Col != nil {
					o = matrix.AsOracle(o.T())
				}
				if row := make([]float64, o.Cols); o.Row != nil {
					if o.Row(row, 1); !slices.Equal(row, mat.Row(nil, 1, o)) {
						t.Errorf("%s, Fortran order %s, shape %s: line 1 is %v", descr, fortran, shape, row)
					}
				}
			}
		}
	}
}

func TestLazyLeavesLargeArraysOnDisk(t *testing.T) {
	const cols = 40_000
	for rows, lazy := range map[int]bool{3: false, 110: true} {
		path, content := filepath.Join(t.TempDir(), "v.npy"), patternedNpy("|u1", "False", fmt.Sprint(rows, ", ", cols), rows*cols)
		if err := os.WriteFile(path, content, 0o666); err != nil {
			t.Fatal(err)
		}
		file, err := matfile.Read(path, matfile.Options{Lazy: true})
		if err != nil {
			t.Fatal(err)
		}
		last := make([]float64, cols)
		matrix.AsOracle(file.Matrix).Row(last, rows-1)
		if matrix.IsOracle(file.Matrix) != lazy || last[cols-1] != float64(content[len(content)-1]) {
			t.Errorf("%d rows: the matrix is a %T that ends with %v", rows, file.Matrix, last[cols-1])
		}
		file.Close()
	}
}
