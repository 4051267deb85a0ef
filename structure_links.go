package nmf

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// linkAsymmetry is the relative difference between the two weights of a link
// that rounding can explain.
const linkAsymmetry = 1e-5

// readLinks checks the caller's links. It returns them without the diagonal,
// divided by the largest weight, and that weight.
func readLinks[T kernels.Float](given mat.Matrix, samples int) (links kernels.CSR[T], largest float64, err error) {
	if size := sizeOf(given); size != [2]int{samples, samples} {
		return links, 0, errorf(ErrShape, "the matrix of links is %d x %d, want a row and a column for each of the %d samples", size[0], size[1], samples)
	}
	sparse, err := matrix.AsSparse[float64](given)
	if err != nil {
		return links, 0, err
	}
	sparse.DoNonZero(func(i, j int, weight float64) {
		switch back := sparse.At(j, i); {
		case err != nil || i == j:
		case !nonNegative(weight):
			err = &EntryError{Matrix: "Links", Row: i, Col: j, Value: weight, Count: 1, want: "a finite value >= 0"}
		case nonNegative(back) && math.Abs(weight-back) > linkAsymmetry*weight:
			err = errorf(ErrEntry, "Links[%d,%d] is %g and Links[%d,%d] is %g, want a symmetric matrix", i, j, weight, j, i, back)
		default:
			largest = max(largest, weight)
		}
	})
	if err != nil {
		return links, 0, err
	}
	lines, _ := sparse.Lines()
	links = kernels.CSR[T]{Rows: samples, Cols: samples, Ptr: make([]int, samples+1)}
	for i := range samples {
		index, weights := lines.Row(i)
		for e, j := range index {
			if int(j) != i && weights[e] > 0 {
				links.Index, links.Values = append(links.Index, j), append(links.Values, T(weights[e]/largest))
			}
		}
		links.Ptr[i+1] = len(links.Index)
	}
	return links, largest, nil
}
