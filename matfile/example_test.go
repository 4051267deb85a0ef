package matfile_test

import (
	"fmt"
	"log"

	"github.com/nmf/nmf/matfile"
)

func ExampleRead() {
	f, err := matfile.Read("../testdata/digits.npy", matfile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer f.Close()
	rows, cols := f.Matrix.Dims()
	fmt.Printf("%d x %d, images of %d x %d\n", rows, cols, f.ImageHeight, f.ImageWidth)
	// Output: 64 x 1797, images of 8 x 8
}

func ExampleDecode() {
	const text = "Metals in soil\nsite;iron;zinc\nOslo;1,5;20\nLima;7;8,5\n"
	f, err := matfile.Decode([]byte(text), "soil.csv", matfile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(f.RowNames, f.ColNames, f.Matrix.At(0, 0))
	for _, note := range f.Notes {
		fmt.Println(note)
	}
	// Output:
	// [Oslo Lima] [iron zinc] 1.5
	// line 1 skipped above the data: "Metals in soil"
	// the decimal mark is a comma, as in "1,5" on line 3
}
