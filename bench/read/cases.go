package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/atomicfile"
	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/matfile/npy"
	"github.com/nmf/nmf/matrix"
)

// A readCase is a file of NMF_DATA, saved in the format of its name.
type readCase struct {
	name, source string
	change       func(mat.Matrix) mat.Matrix
}

const jasper, audio, pbmc = "hyperspectral/jasper.npy", "audio/vibe_ace_stft.npy", "genes/pbmc/matrix.mtx.gz"

var cases = []readCase{
	{"bbc.mtx.gz", "text/bbc.mtx.gz", nil},
	{"newsgroups.mtx.gz", "text/newsgroups.mtx.gz", nil},
	{"pbmc.mtx.gz", pbmc, nil},
	{"pbmc.mtx", pbmc, nil},
	{"pbmc.npz", pbmc, nil},
	{"golub.tsv", "genes/golub.npy", nil},
	{"jasper.csv", jasper, mat.Matrix.T},
	{"jasper.csv.gz", jasper, mat.Matrix.T},
	{"audio.csv", audio, mat.Matrix.T},
	{"narrow.csv", jasper, threeShortColumns},
	{"orl.npy", "faces/orl.npy", nil},
	{"jasper.npy", jasper, nil},
	{"audio.npy", audio, nil},
}

func threeShortColumns(v mat.Matrix) mat.Matrix {
	_, cols := v.Dims()
	narrow := mat.NewDense(10*cols, 3, nil)
	narrow.Apply(func(i, j int, _ float64) float64 { return math.Round(100*v.At(3*(i/cols)+j, i%cols)/7) / 100 }, narrow)
	return narrow
}

// files returns the case's file and one of ten times its size, and writes those
// that dir lacks. A source that has the right format is taken as it is.
func (c readCase) files(dir string) (paths [2]string, err error) {
	source := filepath.Join(os.Getenv("NMF_DATA"), c.source)
	for i, times := range []int{1, 10} {
		paths[i] = filepath.Join(dir, fmt.Sprint(times, "x-", c.name))
		_, absent := os.Stat(paths[i])
		switch {
		case times == 1 && c.change == nil && filepath.Ext(c.name) == filepath.Ext(source):
			paths[i] = source
		case absent == nil:
		case filepath.Ext(c.name) == ".npy":
			err = repeatArray(paths[i], source, times)
		default:
			err = c.write(paths[i], times)
		}
		if err != nil {
			break
		}
	}
	return paths, err
}

// repeatArray keeps the type of a .npy file's entries.
func repeatArray(path, source string, times int) error {
	content, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	a, err := npy.Parse(content)
	if err != nil {
		return err
	}
	write := map[string]func(io.Writer, *npy.Array, int) error{"|u1": repeatAs[uint8], "<u2": repeatAs[uint16], "<f4": repeatAs[float32]}[a.Type]
	return atomicfile.Write(path, func(w io.Writer) error { return write(w, a, times) })
}

func repeatAs[T npy.Number](w io.Writer, a *npy.Array, times int) error {
	values, err := npy.Values[T](a)
	if err != nil {
		return err
	}
	a.Shape[0] *= times
	return npy.WriteValues(w, a.Shape, slices.Repeat(values, times))
}

func (c readCase) write(path string, times int) error {
	v, err := harness.Data(c.source)()
	if err != nil {
		return err
	}
	if c.change != nil {
		v = c.change(v)
	}
	if v, err = repeatLines(v, times); err != nil {
		return err
	}
	rows, cols := v.Dims()
	return matfile.Write(path, v, matfile.Names{Rows: numbered("row", rows), Cols: numbered("column", cols)})
}

// repeatLines repeats the rows of a dense matrix, and the stored lines of a sparse one.
func repeatLines(v mat.Matrix, times int) (mat.Matrix, error) {
	s, ok := v.(*matrix.Sparse[float64])
	if !ok {
		rows, cols := v.Dims()
		return mat.NewDense(times*rows, cols, slices.Repeat(mat.DenseCopyOf(v).RawMatrix().Data, times)), nil
	}
	lines, byColumns := s.Lines()
	ptr := []int{0}
	for k := range times {
		for _, end := range lines.Ptr[1:] {
			ptr = append(ptr, k*s.NNZ()+end)
		}
	}
	repeated, err := matrix.NewCSR(times*lines.Rows, lines.Cols, ptr, slices.Repeat(lines.Index, times), slices.Repeat(lines.Values, times))
	if err != nil || !byColumns {
		return repeated, err
	}
	return repeated.T(), nil
}

func numbered(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i+1)
	}
	return names
}
