package pass

import (
	"slices"

	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/kernels"
)

// SymmetricPart returns (B+B')/2 for a square B whose indices rise along each
// row, and whether B was symmetric already. If so, the result is B itself.
func SymmetricPart[T kernels.Float](pool *parallel.Pool, b kernels.CSR[T]) (a kernels.CSR[T], symmetric bool) {
	t := transpose(pool, b)
	if slices.Equal(t.Ptr, b.Ptr) && slices.Equal(t.Index, b.Index) && slices.Equal(t.Values, b.Values) {
		return b, true
	}
	a = kernels.CSR[T]{Rows: b.Rows, Cols: b.Rows, Ptr: make([]int, b.Rows+1),
		Index: make([]int32, 0, 2*len(b.Index)), Values: make([]T, 0, 2*len(b.Index))}
	for i := range b.Rows {
		out, outValues := b.Row(i)
		in, inValues := t.Row(i)
		for len(out)+len(in) > 0 {
			takeOut := len(in) == 0 || len(out) > 0 && out[0] <= in[0]
			takeIn := len(out) == 0 || len(in) > 0 && in[0] <= out[0]
			var j int32
			var value T
			if takeOut {
				j, value, out, outValues = out[0], outValues[0]/2, out[1:], outValues[1:]
			}
			if takeIn {
				j, value, in, inValues = in[0], value+inValues[0]/2, in[1:], inValues[1:]
			}
			a.Index, a.Values = append(a.Index, j), append(a.Values, value)
		}
		a.Ptr[i+1] = len(a.Index)
	}
	return a, false
}
