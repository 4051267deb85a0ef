package kernels_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/nmf/nmf/internal/kerneltest"
	"github.com/nmf/nmf/kernels"
)

// A shape is the M, N and K of a [kerneltest.Case].
type shape [3]int

// smallShapes takes each size through every tail length and tile, with the other
// two small. A vector has at most 16 lanes, and a row of a tile 6 vectors.
func smallShapes(family kerneltest.Family) (shapes []shape) {
	step := 1
	if testing.Short() {
		step = 7
	}
	for n := 0; n <= 100; n += step {
		shapes = append(shapes, shape{1 + n%7, n, 1 + n%5}, shape{1 + n%6, 1 + n%9, n / 2}, shape{n / 4, 1 + n%19, 1 + n%11})
	}
	shapes = append(shapes, shape{2, 230, 3})                    // two batches of logarithms, and a rest
	for n := 4; n <= 96 && family == kerneltest.Sparse; n += 4 { // each width, full and not, on long rows
		shapes = append(shapes, shape{3, n, 27}, shape{3, n - 1, 27})
	}
	if testing.Short() {
		return shapes
	}
	for m := 1; m <= 13; m++ {
		for n := 3; n <= 70; n += 8 {
			shapes = append(shapes, shape{m, n + m%2*5, 4 + m})
		}
	}
	for m := 1; m <= 6; m++ { // each height through the unrolled steps
		for _, k := range []int{8, 9, 14, 19} {
			shapes = append(shapes, shape{m, 42 + k, k})
		}
	}
	return shapes
}

// largeShapes cross the limits at which a call is cut into blocks and pieces.
var largeShapes = map[kerneltest.Family][]shape{
	kerneltest.Dense:       {{7, 9, 1100}, {2, 3200, 3}, {13, 410, 130}, {70, 131, 2}, {3, 101, 530}, {1500, 2, 1}},
	kerneltest.Sparse:      {{4, 3, 20000}, {20000, 2, 3}, {9, 200, 300}, {300, 21, 50}},
	kerneltest.Sweeps:      {{5, 700, 0}, {49, 70, 0}, {257, 9, 0}, {2, 400, 0}},
	kerneltest.Vectors:     {{1, 1 << 14, 0}, {1, 40001, 0}},
	kerneltest.Divergences: {{2, 17000, 0}, {1100, 3, 0}, {40, 500, 0}},
}

func caseOf(s shape, seed int) kerneltest.Case {
	return kerneltest.Case{M: s[0], N: s[1], K: s[2], Seed: uint64(seed), Place: kerneltest.Place(seed % int(kerneltest.Places))}
}

func forEachKernel(t *testing.T, test func(*testing.T, kerneltest.Kernel)) {
	for _, k := range kerneltest.Kernels {
		t.Run(k.Name, func(t *testing.T) {
			t.Parallel()
			test(t, k)
		})
	}
}

func TestKernelsMatchReference(t *testing.T) {
	t.Log("back ends tested:", kerneltest.Backends())
	forEachKernel(t, func(t *testing.T, k kerneltest.Kernel) {
		for _, s := range smallShapes(k.Family) {
			for seed := range int(kerneltest.Places) {
				c := caseOf(s, seed)
				c.Extreme = c.Place == kerneltest.AfterPage
				k.Check(t, c)
			}
		}
	})
}

func TestLargeCallsMatchReference(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under emulation")
	}
	forEachKernel(t, func(t *testing.T, k kerneltest.Kernel) {
		for _, s := range largeShapes[k.Family] {
			if k.Name != "Gram" || s[0] < 100 {
				k.Check(t, caseOf(s, int(kerneltest.BeforePage)))
			}
		}
	})
}

func TestWrongArgumentsStayInsideSlices(t *testing.T) {
	forEachKernel(t, func(t *testing.T, k kerneltest.Kernel) {
		for seed, s := range smallShapes(k.Family) {
			k.Misuse(t, caseOf(s, seed/3))
		}
	})
}

func TestEveryKernelHasAReference(t *testing.T) {
	for method := range reflect.TypeFor[*kernels.Set[float64]]().Methods() {
		covered := slices.ContainsFunc(kerneltest.Kernels, func(k kerneltest.Kernel) bool { return k.Name == method.Name })
		if !covered && !slices.Contains(kernels.NotKernels, method.Name) {
			t.Errorf("%s is missing from kerneltest.Kernels", method.Name)
		}
	}
}
