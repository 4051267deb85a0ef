package separable_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/matrix"
	"github.com/nmf/nmf/solvers/separable"
)

type options = separable.Options

var (
	general = []separable.Method{separable.SPA, separable.Shortlist, separable.Reduced}
	rank2   = []separable.Method{separable.Rank2Ratio, separable.Rank2SPA}
)

func factorize(t testing.TB, v mat.Matrix, rank int, opts options) *separable.Result {
	t.Helper()
	r, err := separable.Factorize(t.Context(), v, rank, opts)
	if err != nil {
		t.Fatalf("%v: %v", opts.Method, err)
	}
	if !(mat.Min(r.H) >= 0) || !(mat.Min(r.W) >= 0) && !opts.KeepNegatives {
		t.Errorf("%v: the factors go down to %g and %g", opts.Method, mat.Min(r.W), mat.Min(r.H))
	}
	return r
}

func relativeError(v mat.Matrix, r *separable.Result) float64 {
	difference := reference.Product(r.W, r.H)
	difference.Sub(difference, v)
	return mat.Norm(difference, 2) / mat.Norm(v, 2)
}

func sorted(columns []int) []int { return slices.Sorted(slices.Values(columns)) }

func wantExact(t *testing.T, name string, v mat.Matrix, r *separable.Result, columns []int, limit float64) {
	t.Helper()
	if e := relativeError(v, r); !slices.Equal(sorted(r.Columns), columns) || !r.Exact || !(e <= limit) {
		t.Errorf("%s, %v: columns %v, exact %v, error %g; want %v and at most %g", name, r.Method, r.Columns, r.Exact, e, columns, limit)
	}
}

// storages returns v in every form that the package reads its own way.
func storages(t *testing.T, v *mat.Dense) map[string]mat.Matrix {
	sparse, err := matrix.AsSparse[float64](v)
	byColumns := mat.DenseCopyOf(v.T())
	sparseByColumns, err2 := matrix.AsSparse[float32](byColumns)
	if err := errors.Join(err, err2); err != nil {
		t.Fatal(err)
	}
	m, n := v.Dims()
	return map[string]mat.Matrix{
		"by rows": v, "by columns": byColumns.T(), "float32": matrix.AsDense[float32](v),
		"sparse": sparse, "sparse float32": sparseByColumns.T(), "oracle": &matrix.Oracle{Rows: m, Cols: n, Entry: v.At},
	}
}

func TestEveryMethodAndStorageFindsTheColumns(t *testing.T) {
	for rank, methods := range map[int][]separable.Method{1: general, 2: slices.Concat(general, rank2), 7: general} {
		s := reference.NewSeparable(reference.Rand(1), 61, 150, rank, 1)
		for name, v := range storages(t, s.Dense()) {
			for _, method := range methods {
				r, limit := factorize(t, v, rank, options{Method: method}), 1e-14
				if matrix.IsFloat32(v) {
					limit = 2e-6
				}
				if rank == 1 { // any column will do
					s.Pure = r.Columns[:1]
				}
				wantExact(t, fmt.Sprint(name, ", rank ", rank), v, r, s.Pure, limit)
				for k, column := range r.Columns {
					if !slices.Equal(mat.Col(nil, k, r.W), mat.Col(nil, column, v)) || k > 0 && r.Shares[k] > r.Shares[k-1] {
						t.Errorf("%s, %v: component %d is not column %d, or the shares %v rise", name, method, k, column, r.Shares)
					}
				}
			}
		}
	}
}

func TestScaledColumnsNeedScaling(t *testing.T) {
	s := reference.NewSeparable(reference.Rand(2), 80, 300, 5, 1)
	if r := factorize(t, s.Dense(), 5, options{Scaling: separable.ScaleNone}); slices.Equal(sorted(r.Columns), s.Pure) || r.Exact {
		t.Errorf("unscaled SPA gives %v and exact %v, want wrong columns that it owns up to", r.Columns, r.Exact)
	}
}

func TestLargeOracleIsHardlyRead(t *testing.T) {
	n, rank := 100_000, 10
	if testing.Short() {
		n = 2000
	}
	s := reference.NewSeparable(reference.Rand(3), n, n, rank, 1)
	for _, noise := range []float64{0, 1e-5} {
		v := s.Oracle()
		entry, reads := v.Entry, new(atomic.Int64)
		v.Entry = func(i, j int) float64 {
			reads.Add(1)
			return entry(i, j) * (1 + noise*(float64((uint32(i)*2654435761^uint32(j)*2246822519)*3266489917>>16)/65536-0.5))
		}
		r := factorize(t, v, rank, options{})
		share := float64(reads.Load()) / float64(2*n*rank)
		t.Logf("noise %g: %.2f(m+n)r entries, error %.2g", noise, share, r.RelativeError)
		if !slices.Equal(sorted(r.Columns), s.Pure) || r.Exact != (noise == 0) || r.RelativeError > 1e-14+noise || r.Sampled == 0 {
			t.Errorf("noise %g: columns %v, want %v; exact %v, error %g", noise, r.Columns, s.Pure, r.Exact, r.RelativeError)
		}
		if r.EntriesRead != reads.Load() || share > 20 || noise == 0 && share > 4 {
			t.Errorf("noise %g: read %d entries, %.1f(m+n)r, and reported %d", noise, reads.Load(), share, r.EntriesRead)
		}
	}
}

func TestWholeLinesAreUsed(t *testing.T) {
	s := reference.NewSeparable(reference.Rand(4), 700, 900, 3, 1)
	dense, single := s.Dense(), new(atomic.Int64)
	v := &matrix.Oracle{
		Rows: 700, Cols: 900, Entry: func(i, j int) float64 { single.Add(1); return dense.At(i, j) },
		Row: func(dst []float64, i int) { mat.Row(dst, i, dense) }, Col: func(dst []float64, j int) { mat.Col(dst, j, dense) },
	}
	r := factorize(t, v, 3, options{})
	if wantExact(t, "lines", dense, r, s.Pure, 1e-14); single.Load() >= int64(r.Sampled) {
		t.Errorf("%d single entries were read, want only those of the sample", single.Load())
	}
}

func TestWhatIsNotSeparableNeverPassesForExact(t *testing.T) {
	rng := reference.Rand(5)
	oneOff := reference.NewSeparable(rng, 150, 400, 4, 0).Dense()
	oneOff.SetCol(77, reference.Uniform(rng, 1, 150).RawRowView(0))
	identity := reference.Fill(300, 300, func(i, j int) float64 { return max(0, 1-math.Abs(float64(i-j))) })
	for name, v := range map[string]*mat.Dense{
		"full rank": reference.Uniform(rng, 150, 200), "rank 4": reference.LowRank(rng, 150, 200, 4, 0),
		"noisy": reference.LowRank(rng, 150, 200, 4, 0.05), "one column off": oneOff, "identity": identity,
	} {
		for _, method := range general {
			r := factorize(t, v, 4, options{Method: method})
			want, slack := relativeError(v, r), 1.3
			if method == separable.SPA {
				slack = 1 + 1e-9
			} else if name == "one column off" || name == "identity" { // few sampled entries show these
				slack = 6
			}
			if r.Exact || r.RelativeError > want*slack || r.RelativeError < want/slack {
				t.Errorf("%s, %v: exact %v and error %g, want %g", name, method, r.Exact, r.RelativeError, want)
			}
		}
	}
}

func TestRefitIsOptimal(t *testing.T) {
	v := reference.LowRank(reference.Rand(6), 40, 300, 6, 0.2)
	r := factorize(t, v, 6, options{Method: separable.SPA})
	residual := reference.Product(r.W, r.H)
	residual.Sub(residual, v)
	gradient, zeros := reference.Product(r.W.T(), residual), 0
	for k := range 6 {
		for j, h := range r.H.RawRowView(k) {
			if g := gradient.At(k, j); g < -1e-9 || h > 0 && g > 1e-9 {
				t.Fatalf("H[%d,%d] is %g with gradient %g", k, j, h, g)
			} else if g > 1e-6 {
				zeros++
			}
		}
	}
	if zeros == 0 {
		t.Error("no bound is active, so the test shows nothing")
	}
}

func TestNoise(t *testing.T) {
	if testing.Short() {
		t.Skip("slow without the assembly")
	}
	for experiment, delta := range map[int]float64{1: 0.22, 2: 0.13, 3: 0.009, 4: 1e-4} {
		for seed := range uint64(3) {
			trial := reference.NewNoiseTrial(reference.Rand(seed), experiment)
			for _, method := range []separable.Method{separable.Auto, separable.Shortlist} {
				if r := factorize(t, trial.At(delta), reference.NoiseRank, options{Method: method}); !trial.Solved(r.Columns) {
					t.Errorf("experiment %d, seed %d, %v: a part is missing from %v", experiment, seed, method, sorted(r.Columns))
				}
			}
		}
	}
}

// Scaled by their sums, columns of nothing but noise look like the purest of all.
func TestFaintNoisyColumnsDoNotWin(t *testing.T) {
	rng := reference.Rand(7)
	s := reference.NewSeparable(rng, 120, 400, 5, 0)
	for j := 0; j < 400; j += 7 {
		if !slices.Contains(s.Pure, j) {
			clear(s.HT.RawRowView(j))
		}
	}
	v := reference.Map(s.Dense(), func(x float64) float64 { return x + 0.01*math.Pow(rng.Float64(), 4) })
	for _, method := range general[:2] {
		if r := factorize(t, v, 5, options{Method: method}); !slices.Equal(sorted(r.Columns), s.Pure) || r.Scaling != separable.ScaleNone {
			t.Errorf("%v: columns %v with scaling %v, want %v", method, r.Columns, r.Scaling, s.Pure)
		}
	}
}

func TestSymmetric(t *testing.T) {
	for _, rank := range []int{3, 8} {
		s := reference.NewSymmetricSeparable(reference.Rand(8), 160, rank)
		for _, method := range append(slices.Clone(general), separable.IREVA) {
			r := factorize(t, s.Dense(), rank, options{Method: method, Symmetric: true})
			t.Logf("rank %d, %v: %.2g", rank, method, relativeError(s.Dense(), r))
			if wantExact(t, "symmetric", s.Dense(), r, s.Pure, 5e-15); !mat.Equal(r.H, r.W.T()) {
				t.Errorf("%v: H is not W'", method)
			}
		}
	}
}

func TestEveryMatrixOfRank2IsSeparable(t *testing.T) {
	v := reference.LowRank(reference.Rand(9), 90, 200, 2, 0)
	v.SetCol(5, make([]float64, 90))
	want := sorted(factorize(t, v, 2, options{}).Columns)
	for _, method := range rank2 {
		r := factorize(t, v, 2, options{Method: method})
		t.Logf("%v: %.2g", method, relativeError(v, r))
		if wantExact(t, "rank 2", v, r, want, 1e-15); r.H.At(0, 5) != 0 || r.H.At(1, 5) != 0 {
			t.Errorf("%v: a zero column has amounts %v", method, mat.Col(nil, 5, r.H))
		}
	}
	few := factorize(t, v, 2, options{Method: separable.Rank2Alternating, MaxIter: 2})
	many := factorize(t, v, 2, options{Method: separable.Rank2Alternating})
	if e := relativeError(v, many); e > 1e-3 || e > few.RelativeError/2 || math.Abs(e-many.RelativeError) > 1e-12 || many.Columns != nil {
		t.Errorf("the baseline has errors %g and then %g, and reports %g", few.RelativeError, e, many.RelativeError)
	}
}

func TestFactorizeProduct(t *testing.T) {
	rng := reference.Rand(10)
	s := reference.NewSeparable(rng, 70, 130, 5, 1)
	// V = (WM)(M⁺H) has factors of both signs, with a component to spare.
	mix := reference.Fill(5, 6, func(_, _ int) float64 { return rng.NormFloat64() })
	var z mat.Dense
	if err := z.Solve(mix, s.HT.T()); err != nil {
		t.Fatal(err)
	}
	r, err := separable.FactorizeProduct(t.Context(), reference.Product(s.W, mix), &z, 5, options{})
	if err != nil {
		t.Fatal(err)
	}
	wantExact(t, "product", s.Dense(), r, s.Pure, 1e-13)
}

func TestNegativeEntries(t *testing.T) {
	s := reference.NewSeparable(reference.Rand(11), 50, 120, 4, 0)
	s.W = reference.Map(s.W, func(x float64) float64 { return x - 0.9 })
	for _, method := range general {
		wantExact(t, "kept", s.Dense(), factorize(t, s.Dense(), 4, options{Method: method, KeepNegatives: true}), s.Pure, 1e-14)
		if r := factorize(t, s.Dense(), 4, options{Method: method}); r.Clipped == 0 || r.Exact {
			t.Errorf("%v: clipped %d entries, and exact is %v", method, r.Clipped, r.Exact)
		}
	}
}

func TestScaleChangesNothing(t *testing.T) {
	base := reference.LowRank(reference.Rand(12), 60, 90, 3, 0.05)
	for _, method := range general {
		want := factorize(t, base, 3, options{Method: method})
		for _, scale := range []float64{1e-150, 1e-30, 1e30, 1e150} {
			var v mat.Matrix = reference.Map(base, func(x float64) float64 { return x * scale })
			if math.Abs(math.Log10(scale)) < 31 {
				v = matrix.AsDense[float32](v)
			}
			r := factorize(t, v, 3, options{Method: method})
			if !slices.Equal(r.Columns, want.Columns) || math.Abs(r.RelativeError/want.RelativeError-1) > 1e-4 {
				t.Errorf("%v, scale %g: columns %v and error %g, want %v and %g", method, scale, r.Columns, r.RelativeError, want.Columns, want.RelativeError)
			}
		}
		for _, scale := range []float64{1e-200, 1e200} {
			v := reference.Map(base, func(x float64) float64 { return x * scale })
			if _, err := separable.Factorize(t.Context(), v, 3, options{Method: method}); !errors.Is(err, separable.ErrRange) {
				t.Errorf("%v, scale %g: error %v, want ErrRange", method, scale, err)
			}
		}
	}
}

func TestTooLittleRank(t *testing.T) {
	ones := reference.Fill(40, 40, func(_, _ int) float64 { return 1 })
	for want, dense := range []*mat.Dense{mat.NewDense(40, 40, nil), ones} {
		for name, v := range storages(t, dense) {
			for method := separable.Auto; method <= separable.IREVA; method++ {
				r := factorize(t, v, 2, options{Method: method})
				_, rank := r.W.Dims()
				if !r.Exact || rank != 2 || len(r.Columns) != want && method != separable.Rank2Alternating ||
					!mat.EqualApprox(reference.Product(r.W, r.H), dense, 1e-6) {
					t.Errorf("rank %d, %s, %v: columns %v, exact %v, error %g", want, name, method, r.Columns, r.Exact, r.RelativeError)
				}
			}
		}
	}
}

func TestBitsDoNotDependOnThreads(t *testing.T) {
	n := 6000
	if testing.Short() {
		n = 1100
	}
	v := reference.LowRank(reference.Rand(13), n/20, n, 4, 0.05)
	for _, method := range general {
		one, many := factorize(t, v, 4, options{Method: method, Threads: 1}), factorize(t, v, 4, options{Method: method, Threads: 5})
		if !mat.Equal(one.W, many.W) || !mat.Equal(one.H, many.H) || one.Loss != many.Loss {
			t.Errorf("%v: the results differ", method)
		}
	}
}

func TestErrors(t *testing.T) {
	v := reference.LowRank(reference.Rand(14), 40, 50, 2, 0)
	huge := &matrix.Oracle{Rows: 1 << 24, Cols: 1 << 24, Entry: func(_, _ int) float64 { return 1 }}
	for _, c := range []struct {
		v    mat.Matrix
		rank int
		opts options
		want error
	}{
		{v, 0, options{}, separable.ErrOption},
		{v, 41, options{}, separable.ErrOption},
		{nil, 1, options{}, separable.ErrOption},
		{v, 3, options{Method: separable.Rank2Ratio}, separable.ErrOption},
		{v, 2, options{Method: separable.IREVA}, separable.ErrOption},
		{v, 2, options{Method: 99}, separable.ErrOption},
		{v, 2, options{Threads: -1}, separable.ErrOption},
		{v, 2, options{MaxIter: 5}, separable.ErrOption},
		{&matrix.Oracle{Rows: 2, Cols: 2}, 1, options{}, separable.ErrOption},
		{huge, 1, options{Method: separable.SPA}, separable.ErrRange},
		{huge, 1 << 20, options{}, separable.ErrRange},
	} {
		if _, err := separable.Factorize(t.Context(), c.v, c.rank, c.opts); !errors.Is(err, c.want) {
			t.Errorf("rank %d, %+v: error %v, want %v", c.rank, c.opts, err, c.want)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	square := mat.DenseCopyOf(v.Slice(0, 40, 0, 40))
	for method := separable.Auto; method <= separable.IREVA; method++ {
		if _, err := separable.Factorize(cancelled, square, 2, options{Method: method}); !errors.Is(err, context.Canceled) {
			t.Errorf("%v: error %v after cancelling", method, err)
		}
		for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
			spoilt := mat.DenseCopyOf(square)
			spoilt.SetRow(7, slices.Repeat([]float64{bad}, 40))
			for name, v := range storages(t, spoilt) {
				_, err := separable.Factorize(t.Context(), v, 2, options{Method: method})
				if entry, ok := errors.AsType[*separable.EntryError](err); !ok || entry.Row != 7 {
					t.Errorf("%v, %s, %g in row 7: error %v", method, name, bad, err)
				}
			}
		}
	}
}

// Cancelling from inside the oracle ends the job at each of its stages in turn.
func TestCancellingMidway(t *testing.T) {
	v := reference.LowRank(reference.Rand(15), 50, 50, 2, 0.1)
	for method := separable.Auto; method <= separable.IREVA; method++ {
		for limit := int64(1); ; limit += 97 {
			ctx, cancel := context.WithCancel(t.Context())
			var reads atomic.Int64
			_, err := separable.Factorize(ctx, &matrix.Oracle{Rows: 50, Cols: 50, Entry: func(i, j int) float64 {
				if reads.Add(1) == limit {
					cancel()
				}
				return v.At(i, j)
			}}, 2, options{Method: method})
			if cancel(); reads.Load() < limit {
				break
			}
			if !errors.Is(err, context.Canceled) {
				t.Fatalf("%v, cancelled at entry %d: error %v", method, limit, err)
			}
		}
	}
}

func TestHyperspectralScenes(t *testing.T) {
	if os.Getenv("NMF_DATA") == "" {
		t.Skip("NMF_DATA is not set")
	}
	read := func(name string) mat.Matrix {
		file, err := matfile.Read(filepath.Join(os.Getenv("NMF_DATA"), "hyperspectral", name+".npy"), matfile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { file.Close() })
		return file.Matrix
	}
	for _, c := range []struct {
		scene  string
		opts   options
		lo, hi float64 // the mean angle to the reference, in degrees
	}{
		{"samson", options{}, 5.2, 5.3},
		{"samson", options{Scaling: separable.ScaleNone}, 21.9, 22.1},
		{"samson", options{Method: separable.Shortlist}, 0, 5.5},
		{"samson", options{Method: separable.Shortlist, Seed: 2}, 0, 5.5},
		{"jasper", options{}, 19.8, 20},
		{"jasper", options{Scaling: separable.ScaleNone}, 18.4, 18.6},
	} {
		want := read(c.scene + "_endmembers")
		_, rank := want.Dims()
		if angle := reference.MeanAngle(factorize(t, read(c.scene), rank, c.opts).W, want); angle < c.lo || angle > c.hi {
			t.Errorf("%s, %+v: the mean angle is %.2f degrees, want %g to %g", c.scene, c.opts, angle, c.lo, c.hi)
		}
	}
}
