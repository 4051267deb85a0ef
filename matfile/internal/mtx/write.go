package mtx

import (
	"bufio"
	"fmt"
	"io"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/matfile/internal/number"
	"github.com/nmf/nmf/matrix"
)

// Write writes a sparse matrix as coordinates and any other as an array.
func Write(w io.Writer, m mat.Matrix) error {
	out := bufio.NewWriterSize(w, 1<<16) // keeps the first error for Flush
	rows, cols := m.Dims()
	if sparse, ok := m.(mat.NonZeroDoer); ok && matrix.IsSparse(m) {
		stored := 0
		sparse.DoNonZero(func(int, int, float64) { stored++ })
		fmt.Fprintf(out, "%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n", rows, cols, stored)
		sparse.DoNonZero(func(i, j int, v float64) {
			line := append(strconv.AppendInt(out.AvailableBuffer(), int64(i)+1, 10), ' ')
			line = append(strconv.AppendInt(line, int64(j)+1, 10), ' ')
			out.Write(append(number.Append(line, v), '\n'))
		})
		return out.Flush()
	}
	fmt.Fprintf(out, "%%%%MatrixMarket matrix array real general\n%d %d\n", rows, cols)
	for j := range cols {
		for i := range rows {
			out.Write(append(number.Append(out.AvailableBuffer(), m.At(i, j)), '\n'))
		}
	}
	return out.Flush()
}
