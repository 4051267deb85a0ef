package harness

import (
	"errors"
	"fmt"
	"os"
	"path"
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

// A stack of images is read by columns, which makes scikit-learn's mu several
// times slower. The race gives both sides the order that suits the peer.
var (
	orl    = Data("faces/orl.npy").then(byRows)
	cbcl   = Data("faces/cbcl.npy").then(byRows)
	audio  = Data("audio/vibe_ace_stft.npy")
	bbc    = Data("text/bbc.mtx.gz")
	pbmc   = Data("genes/pbmc/matrix.mtx.gz")
	samson = Data("hyperspectral/samson.npy")

	// MovieLens is a sparse matrix of ratings, films by users.
	MovieLens = Data(MovieLensFile)
)

// MovieLensFile is the file of [MovieLens] in the folder that NMF_DATA names.
const MovieLensFile = "ratings/movielens.mtx.gz"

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
	{"orl-7", 7, nmf.Frobenius, Data("faces/orl.npy")},
	{"bbc-33", 33, nmf.Frobenius, bbc},
	{"audio-t", 9, nmf.Frobenius, audio.transposed()},
	{"cbcl-t", 17, nmf.Frobenius, cbcl.transposed()},
	{"bbc-t", 12, nmf.Frobenius, bbc.transposed()},
	{"dense", 12, nmf.Frobenius, lowRank(1500, 1100, 40)},
	{"dense-32bit", 37, nmf.Frobenius, lowRank(1500, 1100, 40).single()},
	{"sparse", 8, nmf.Frobenius, counts(12000, 5000, 12, 300_000)},
	{"digits-kl", 10, nmf.KL, digits},
	{"boat-kl", 20, nmf.KL, Data("images/boat.png")},
	{"samson-t-kl", 5, nmf.KL, samson.transposed()},
	{"movielens-kl", 8, nmf.KL, MovieLens},
	{"sparse-kl", 8, nmf.KL, counts(12000, 5000, 12, 300_000)},
	{"samson-is", 3, nmf.ItakuraSaito, samson.apply(func(x float64) float64 { return x + 1 })},
}

// Pick returns the cases that a comma-separated list of names or shell patterns
// gives. The word "frobenius" stands for all with that loss, "beta" for the
// others, and "all" for both.
func Pick(cases []Case, list string) ([]Case, error) {
	var picked []Case
	for name := range strings.SplitSeq(list, ",") {
		matches := slices.DeleteFunc(slices.Clone(cases), func(c Case) bool {
			matched, _ := path.Match(name, c.Name) // a bad pattern matches nothing
			return !matched && name != "all" && name != c.Family()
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
func read(name string) (mat.Matrix, error) {
	file, err := matfile.Read(name, matfile.Options{})
	if err != nil {
		return nil, err
	}
	return file.Matrix, nil
}

// digits reads the data that the repository ships, from its root.
func digits() (mat.Matrix, error) { return read("testdata/digits.npy") }

// lowRank returns the source of a noisy dense matrix.
func lowRank(m, n, rank int) Source {
	return func() (mat.Matrix, error) { return reference.LowRank(reference.Rand(1), m, n, rank, 0.2), nil }
}

// counts returns the source of a sparse table of counts.
func counts(m, n, topics, events int) Source {
	return func() (mat.Matrix, error) { return reference.Counts(reference.Rand(1), m, n, topics, events) }
}

// then returns the source of what change makes of the matrix.
func (s Source) then(change func(mat.Matrix) mat.Matrix) Source {
	return func() (mat.Matrix, error) {
		v, err := s()
		if err != nil {
			return nil, err
		}
		return change(v), nil
	}
}

// apply returns the source of a dense matrix with f applied to each entry.
func (s Source) apply(f func(float64) float64) Source {
	return s.then(func(v mat.Matrix) mat.Matrix { return inPrecisionOf(v, reference.Map(v, f)) })
}

// transposed returns the source of the transpose: by rows if it is dense.
func (s Source) transposed() Source {
	return s.then(func(v mat.Matrix) mat.Matrix {
		if matrix.IsSparse(v) {
			return v.T()
		}
		return byRows(v.T())
	})
}

func byRows(v mat.Matrix) mat.Matrix { return inPrecisionOf(v, mat.DenseCopyOf(v)) }

// single returns the source of the matrix in float32.
func (s Source) single() Source {
	return func() (mat.Matrix, error) {
		v, err := s()
		if err != nil {
			return nil, err
		}
		if matrix.IsSparse(v) {
			return matrix.AsSparse[float32](v)
		}
		return matrix.AsDense[float32](v), nil
	}
}

func inPrecisionOf(v mat.Matrix, d *mat.Dense) mat.Matrix {
	if matrix.IsFloat32(v) {
		return matrix.AsDense[float32](d)
	}
	return d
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

// Stored returns the number of entries that v stores.
func Stored(v mat.Matrix) int {
	if sparse, ok := v.(interface{ NNZ() int }); ok {
		return sparse.NNZ()
	}
	m, n := v.Dims()
	return m * n
}
