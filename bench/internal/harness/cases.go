package harness

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/matrix"
)

// A Case is a matrix to factorize.
type Case struct {
	Name string
	Rank int
	Loss nmf.Loss
	Load Source
}

// A Source reads or makes a matrix.
type Source func() (mat.Matrix, error)

var (
	orl    = Data("faces/orl.npy")
	cbcl   = Data("faces/cbcl.npy")
	audio  = Data("audio/vibe_ace_stft.npy")
	bbc    = Data("text/bbc.mtx.gz")
	pbmc   = Data("genes/pbmc/matrix.mtx.gz")
	samson = Data("hyperspectral/samson.npy")

	// MovieLens is a sparse matrix of ratings, films by users.
	MovieLens = Data("ratings/movielens.mtx.gz")
)

// RaceCases are the cases of the published figures.
var RaceCases = []Case{
	{"golub", 3, nmf.Frobenius, Data("genes/golub.npy")},
	{"jasper", 4, nmf.Frobenius, Data("hyperspectral/jasper.npy")},
	{"orl", 25, nmf.Frobenius, orl},
	{"cbcl", 49, nmf.Frobenius, cbcl},
	{"audio", 16, nmf.Frobenius, audio},
	{"bbc", 5, nmf.Frobenius, bbc},
	{"newsgroups", 20, nmf.Frobenius, Data("text/newsgroups.mtx.gz")},
	{"pbmc", 10, nmf.Frobenius, pbmc},
	{"cbcl-kl", 25, nmf.KL, cbcl},
	{"audio-kl", 16, nmf.KL, audio},
	{"bbc-kl", 5, nmf.KL, bbc},
	{"pbmc-kl", 10, nmf.KL, pbmc},
	{"audio-is", 16, nmf.ItakuraSaito, audio.apply(func(x float64) float64 { return x*x + 1e-4 })},
}

// HeldOutCases check that what was tuned on [RaceCases] holds elsewhere.
var HeldOutCases = []Case{
	{"samson", 3, nmf.Frobenius, samson},
	{"swimmer", 10, nmf.Frobenius, Data("swimmer/swimmer.npy")},
	{"peppers", 30, nmf.Frobenius, Data("images/peppers.png")},
	{"movielens", 15, nmf.Frobenius, MovieLens},
	{"digits", 10, nmf.Frobenius, digits},
	{"orl-7", 7, nmf.Frobenius, orl},
	{"bbc-33", 33, nmf.Frobenius, bbc},
	{"dense", 12, nmf.Frobenius, lowRank},
	{"dense-32bit", 37, nmf.Frobenius, Source(lowRank).float32()},
	{"sparse", 8, nmf.Frobenius, counts},
	{"digits-kl", 10, nmf.KL, digits},
	{"boat-kl", 20, nmf.KL, Data("images/boat.png")},
	{"movielens-kl", 8, nmf.KL, MovieLens},
	{"sparse-kl", 8, nmf.KL, counts},
	{"samson-is", 3, nmf.ItakuraSaito, samson.apply(func(x float64) float64 { return x + 1 })},
}

// Pick returns the cases that a comma-separated list names. The word
// "frobenius" stands for all with that loss, "beta" for the others, and "all" for both.
func Pick(cases []Case, list string) ([]Case, error) {
	var picked []Case
	for name := range strings.SplitSeq(list, ",") {
		matches := slices.DeleteFunc(slices.Clone(cases), func(c Case) bool {
			return name != c.Name && name != "all" && name != c.Family()
		})
		if len(matches) == 0 {
			var names []string
			for _, c := range cases {
				names = append(names, c.Name)
			}
			return nil, fmt.Errorf("case is %q, want all, frobenius, beta, %s", name, strings.Join(names, ", "))
		}
		picked = append(picked, matches...)
	}
	return picked, nil
}

// Family returns "frobenius" for a case with that loss, and "beta" for any other.
func (c Case) Family() string {
	if c.Loss == nmf.Frobenius {
		return "frobenius"
	}
	return "beta"
}

// Data returns the source of a file in the folder that NMF_DATA names.
func Data(name string) Source {
	return func() (mat.Matrix, error) {
		dir := os.Getenv("NMF_DATA")
		if dir == "" {
			return nil, errors.New("NMF_DATA is not set, want the folder that holds " + name)
		}
		return read(filepath.Join(dir, name))
	}
}

// read returns the matrix in a file. A mapped file stays mapped until the program ends.
func read(path string) (mat.Matrix, error) {
	file, err := matfile.Read(path, matfile.Options{})
	if err != nil {
		return nil, err
	}
	return file.Matrix, nil
}

// digits reads the data that the repository ships, from its root.
func digits() (mat.Matrix, error) { return read("testdata/digits.npy") }

func lowRank() (mat.Matrix, error) {
	return reference.LowRank(reference.Rand(1), 1500, 1100, 40, 0.2), nil
}

func counts() (mat.Matrix, error) {
	return reference.Counts(reference.Rand(1), 12000, 5000, 12, 300_000)
}

// apply returns the source of a dense matrix with f applied to each entry, in the same precision.
func (s Source) apply(f func(float64) float64) Source {
	return func() (mat.Matrix, error) {
		v, err := s()
		if err != nil {
			return nil, err
		}
		if matrix.IsFloat32(v) {
			return matrix.AsDense[float32](reference.Map(v, f)), nil
		}
		return reference.Map(v, f), nil
	}
}

func (s Source) float32() Source {
	return func() (mat.Matrix, error) {
		v, err := s()
		if err != nil {
			return nil, err
		}
		return matrix.AsDense[float32](v), nil
	}
}

// Describe returns the shape, storage and precision of v, for a table.
func Describe(v mat.Matrix) string {
	m, n := v.Dims()
	text := fmt.Sprintf("%d × %d", m, n)
	if matrix.IsSparse(v) {
		text += ", sparse"
	}
	if matrix.IsFloat32(v) {
		text += ", float32"
	}
	return text
}
