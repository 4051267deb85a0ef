package nmf_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/matfile"
)

// publicPictures returns the V whose columns are the pictures of a file in NMF_DATA.
func publicPictures(t testing.TB, name string) *mat.Dense {
	if os.Getenv("NMF_DATA") == "" || testing.Short() {
		t.Skip("needs NMF_DATA, and is not short")
	}
	file, err := matfile.Read(filepath.Join(os.Getenv("NMF_DATA"), name), matfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	return mat.DenseCopyOf(file.Matrix)
}

func picturesOf(v *mat.Dense, height int) (set []mat.Matrix) {
	pixels, count := v.Dims()
	for j := range count {
		set = append(set, mat.NewDense(height, pixels/height, mat.Col(nil, j, v)))
	}
	return set
}

// swimmerLimbs returns the sets of pixels that are lit together, in a quarter of the pictures.
func swimmerLimbs(v *mat.Dense) (limbs [][]int) {
	pixels, count := v.Dims()
	for i := range pixels {
		if floats.Sum(v.RawRowView(i)) != float64(count/4) {
			continue
		}
		if l := slices.IndexFunc(limbs, func(limb []int) bool { return slices.Equal(v.RawRowView(limb[0]), v.RawRowView(i)) }); l >= 0 {
			limbs[l] = append(limbs[l], i)
		} else {
			limbs = append(limbs, []int{i})
		}
	}
	return limbs
}

func TestSwimmerFallsIntoItsLimbs(t *testing.T) {
	v := publicPictures(t, "swimmer/swimmer.npy")
	limbs := swimmerLimbs(v)
	model := fitStructure(t, v, 17, nmf.Options{Restarts: 20})
	alone := map[int]bool{}
	for k := range model.Rank() {
		part := mat.Col(nil, k, model.W)
		var shown []int
		for l, limb := range limbs {
			if slices.ContainsFunc(limb, func(i int) bool { return part[i] > 0.01*floats.Max(part) }) {
				shown = append(shown, l)
			}
		}
		if len(shown) == 1 {
			alone[shown[0]] = true
		}
	}
	if len(alone) != 16 || model.Report.RelativeError > 1e-6 {
		t.Errorf("%d of 16 limb positions have a component of their own, and the error is %g", len(alone), model.Report.RelativeError)
	}
}

func TestProjectiveRecognizesFaces(t *testing.T) {
	var sets [2][]mat.Matrix // the first five pictures of each person, and the last five
	for j, face := range picturesOf(publicPictures(t, "faces/orl.npy"), 112) {
		sets[j%10/5] = append(sets[j%10/5], face)
	}
	known, err := nmf.FitProjective(t.Context(), sets[0], 10, nmf.Options{})
	if err != nil {
		t.Fatal(err)
	}
	checkDescent(t, known.Report.Trace, 1e-10)
	unknown, err := known.Transform(t.Context(), sets[1], nmf.Options{})
	if err != nil {
		t.Fatal(err)
	}
	right, distances := 0, make([]float64, len(known.H))
	for j, query := range unknown.H {
		for k, h := range known.H {
			distances[k] = floats.Distance(query.RawMatrix().Data, h.RawMatrix().Data, 2)
		}
		if floats.MinIdx(distances)/5 == j/5 {
			right++
		}
	}
	if t.Logf("%d of 200 are right, after %.3f s", right, known.Report.Seconds); right < 175 {
		t.Error("want at least 175")
	}
}

// BenchmarkStructures times 50 iterations of each model on 1000 pictures of 32 × 32.
func BenchmarkStructures(b *testing.B) {
	const side, rank = 32, 16
	v := reference.LowRank(reference.Rand(1), side*side, 1000, 30, 0.2)
	set, opts := picturesOf(v, side), nmf.Options{Init: nmf.InitRandom, MaxIter: 50, Tol: nmf.NoTol}
	run := func(name string, fit func() (any, error)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := fit(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	for _, s := range structures {
		opts := opts
		if opts.Structure = s; s.Kind == nmf.Gibbs {
			opts.Structure.Height, opts.Structure.Width = side, side
		}
		run(s.Kind.String(), func() (any, error) { return nmf.Fit(b.Context(), v, rank, opts) })
	}
	for _, solver := range []nmf.Solver{nmf.Auto, nmf.MU, nmf.HALS} {
		opts := opts
		opts.Solver = solver
		run("bilinear-"+solver.String(), func() (any, error) { return nmf.FitBilinear(b.Context(), set, rank, rank, opts) })
	}
	run("projective", func() (any, error) { return nmf.FitProjective(b.Context(), set, rank, nmf.Options{}) })
}
