package blas_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	gonumblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/blas/testblas"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/kernels/blas"
)

func forEachBackend(t *testing.T, test func(*testing.T, blas.Implementation)) {
	for _, backend := range kernels.Available() {
		impl, err := blas.NewEager(backend)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(backend.String(), func(t *testing.T) { test(t, impl) })
	}
}

func TestGonumSuite(t *testing.T) {
	forEachBackend(t, func(t *testing.T, impl blas.Implementation) {
		testblas.DdotTest(t, impl)
		testblas.DaxpyTest(t, impl)
		testblas.DscalTest(t, impl)
		testblas.Dnrm2Test(t, impl)
		testblas.DgemvTest(t, impl)
		testblas.DgerTest(t, impl)
		testblas.TestDgemm(t, impl)
		testblas.DsyrkTest(t, impl)
		testblas.DtrsmTest(t, impl)
	})
}

func TestNormOfHugeAndTinyVectors(t *testing.T) {
	forEachBackend(t, func(t *testing.T, impl blas.Implementation) {
		for _, x := range []float64{0, 1e-300, 1e-160, 1e160, 1e300} {
			if got := impl.Dnrm2(100, slices.Repeat([]float64{x}, 100), 1); !(math.Abs(got-10*x) <= 1e-14*x) {
				t.Errorf("the norm of 100 times %g is %g", x, got)
			}
		}
	})
}

func TestBitsDoNotDependOnThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	impl, err := blas.New(kernels.Auto)
	if err != nil {
		t.Fatal(err)
	}
	const n = 210
	a := randomDense(n, n).RawMatrix().Data
	var results [2][]float64
	for i, threads := range []int{1, 4} {
		runtime.GOMAXPROCS(threads)
		c := slices.Clone(a)
		impl.Dgemm(gonumblas.NoTrans, gonumblas.Trans, n, n, n, -1, a, n, a, n, 1, c, n)
		impl.Dtrsm(gonumblas.Right, gonumblas.Lower, gonumblas.NoTrans, gonumblas.Unit, n, n, 1, a, n, c, n)
		results[i] = c
	}
	if !slices.Equal(results[0], results[1]) {
		t.Error("one thread and four give different results")
	}
}

func randomDense(rows, cols int) *mat.Dense {
	m, random := mat.NewDense(rows, cols, nil), rand.New(rand.NewPCG(1, 2))
	m.Apply(func(_, _ int, _ float64) float64 { return random.NormFloat64() }, m)
	return m
}

// solveFourWays solves one least-squares problem by QR, SVD, Cholesky and LU.
func solveFourWays(t *testing.T) (x [4]mat.Dense) {
	both := randomDense(190, 160)
	a, b := both.Slice(0, 190, 0, 140), both.Slice(0, 190, 140, 160)
	var (
		svd      mat.SVD
		cholesky mat.Cholesky
		gram     mat.SymDense
		atb      mat.Dense
	)
	gram.SymOuterK(1, a.T())
	atb.Mul(a.T(), b)
	if !svd.Factorize(a, mat.SVDThin) || !cholesky.Factorize(&gram) {
		t.Fatal("a factorization failed")
	}
	svd.SolveTo(&x[1], b, 140)
	for _, err := range []error{x[0].Solve(a, b), cholesky.SolveTo(&x[2], &atb), x[3].Solve(mat.DenseCopyOf(&gram), &atb)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return x
}

func TestUseInstallsWhatImportingDoesNot(t *testing.T) {
	own := gonum.Implementation{}
	if blas64.Implementation() != own || blas32.Implementation() != own {
		t.Fatal("importing the package changed gonum's BLAS")
	}
	defer blas64.Use(own)
	defer blas32.Use(own)
	t.Setenv("NMF_BACKEND", "abacus")
	if err := blas.Use(); err == nil || blas64.Implementation() != own {
		t.Errorf("with an unknown back end, Use gave %v and installed %T", err, blas64.Implementation())
	}
	t.Setenv("NMF_BACKEND", "")
	if err := blas.Use(); err != nil || blas64.Implementation() == own || blas32.Implementation() == own {
		t.Fatalf("Use gave %v and installed %T and %T", err, blas64.Implementation(), blas32.Implementation())
	}
	if testing.Short() {
		return
	}
	got := solveFourWays(t)
	blas64.Use(own)
	want := solveFourWays(t)
	for i := range got {
		if !mat.EqualApprox(&got[i], &want[i], 1e-10) {
			t.Errorf("solution %d differs from gonum's own", i)
		}
	}
}

func ExampleUse() {
	defer blas64.Use(blas64.Implementation())
	defer blas32.Use(blas32.Implementation())

	if err := blas.Use(); err != nil {
		fmt.Println(err)
	}
	a := mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6})
	var product mat.Dense
	product.Mul(a, a.T())
	fmt.Println(mat.Formatted(&product))
	// Output:
	// ⎡14  32⎤
	// ⎣32  77⎦
}
