package nnls_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/solvers/nnls"
)

func ExampleSolve() {
	// Two known spectra of three bands, and two mixtures to explain with them.
	spectra := mat.NewDense(3, 2, []float64{1, 0, 1, 1, 0, 1})
	mixtures := mat.NewDense(3, 2, []float64{2, 4, 5, 2, 3, -1})

	amounts, err := nnls.Solve(context.Background(), spectra, mixtures, nnls.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", mat.Formatted(amounts))
	// Output:
	// ⎡2.000  3.000⎤
	// ⎣3.000  0.000⎦
}
