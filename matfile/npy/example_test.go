package npy_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/nmf/nmf/matfile/npy"
)

func Example() {
	var file bytes.Buffer
	if err := npy.WriteValues(&file, []int{2, 3}, []int16{1, 2, 3, 4, 5, 6}); err != nil {
		log.Fatal(err)
	}
	array, err := npy.Read(&file)
	if err != nil {
		log.Fatal(err)
	}
	values, err := npy.Values[float64](array)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(array.Shape, array.Type, values)
	// Output: [2 3] <i2 [1 2 3 4 5 6]
}
