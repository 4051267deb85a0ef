package matrix_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/matrix"
)

// Entries may come in any order, and repeats are summed.
func ExampleNewCOO() {
	v, err := matrix.NewCOO(2, 3, []int32{1, 0, 1}, []int32{2, 0, 2}, []float32{4, 1, 5})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v.NNZ(), "entries")
	fmt.Println(mat.Formatted(v))
	// Output:
	// 2 entries
	// ⎡1  0  0⎤
	// ⎣0  0  9⎦
}
