package matrix

import (
	"errors"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

var want = mat.NewDense(2, 3, []float64{1, 0, 2, 0, 3, 4})

func must[M any](m M, err error) M {
	if err != nil {
		panic(err)
	}
	return m
}

func TestEveryFormHoldsTheSameEntries(t *testing.T) {
	forms := map[string]mat.Matrix{
		"gonum":        want,
		"transposed":   mat.DenseCopyOf(want.T()).T(),
		"row major":    must(RowMajor(2, 3, []float32{1, 0, 2, 0, 3, 4})),
		"column major": must(ColMajor(2, 3, []float64{1, 0, 0, 3, 2, 4})),
		"csr":          must(NewCSR(2, 3, []int{0, 2, 4}, []int32{0, 2, 1, 2}, []float64{1, 2, 3, 4})),
		"csc":          must(NewCSC(2, 3, []int{0, 1, 2, 4}, []int32{0, 1, 0, 1}, []float32{1, 3, 2, 4})),
		"coo":          must(NewCOO(2, 3, []int32{1, 0, 1, 0, 1}, []int32{2, 2, 1, 0, 2}, []float64{1, 2, 3, 1, 3})),
		"coo by cols":  must(NewCOO(2, 3, []int32{0, 1, 1, 0}, []int32{0, 1, 2, 2}, []float64{1, 3, 4, 2})),
		"band":         mat.NewBandDense(2, 3, 0, 2, []float64{1, 0, 2, 3, 4, 0}),
	}
	for name, m := range forms {
		for _, got := range []mat.Matrix{m, AsDense[float32](m), AsDense[float64](m.T()).T(),
			must(AsSparse[float32](m)), must(AsSparse[float64](mat.Transpose{Matrix: m})).T()} {
			if !mat.Equal(got, want) {
				t.Errorf("%s as %T:\n%v", name, got, mat.Formatted(got))
			}
		}
	}
}

func TestGonumStorageIsShared(t *testing.T) {
	lines, byColumns := AsDense[float64](want.T()).Lines()
	if !byColumns || &lines.Data[0] != &want.RawMatrix().Data[0] {
		t.Error("the transpose of a gonum matrix was copied")
	}
}

func TestUnsortedEntriesLeaveTheCallersSlicesAlone(t *testing.T) {
	index, values := []int32{2, 0, 2, 1, 2}, []float64{2, 1, 1, 3, 3}
	s := must(NewCSR(2, 3, []int{0, 2, 5}, index, values))
	if !mat.Equal(s, want) || s.NNZ() != 4 {
		t.Errorf("got %d entries:\n%v", s.NNZ(), mat.Formatted(s))
	}
	if !slices.Equal(index, []int32{2, 0, 2, 1, 2}) || !slices.Equal(values, []float64{2, 1, 1, 3, 3}) {
		t.Errorf("the slices became %v and %v", index, values)
	}
}

func TestInvalidMatricesAreRefused(t *testing.T) {
	errOf := func(_ any, err error) error { return err }
	one := []float64{1}
	for name, err := range map[string]error{
		"short data":      errOf(RowMajor(2, 2, one)),
		"negative size":   errOf(ColMajor(-1, -1, one)),
		"few offsets":     errOf(NewCSR(2, 2, []int{0, 1}, []int32{0}, one)),
		"falling offsets": errOf(NewCSR(2, 2, []int{0, 2, 1}, []int32{0}, one)),
		"large index":     errOf(NewCSC(2, 1, []int{0, 1}, []int32{2}, one)),
		"negative row":    errOf(NewCOO(2, 2, []int32{-1}, []int32{0}, one)),
		"negative column": errOf(NewCOO(2, 2, []int32{0}, []int32{-1}, one)),
	} {
		if !errors.Is(err, ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
