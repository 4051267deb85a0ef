package nmf_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
)

// mixtures has four samples, each a mixture of the parts (3,4,0) and (0,0,1).
var mixtures = mat.NewDense(3, 4, []float64{
	3, 6, 0, 3,
	4, 8, 0, 4,
	0, 1, 2, 3,
})

func Example() {
	model, err := nmf.Fit(context.Background(), mixtures, 2, nmf.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n\n%.0f\n", mat.Formatted(model.W), mat.Formatted(model.H))
	// Output:
	// ⎡0.6  0.0⎤
	// ⎢0.8  0.0⎥
	// ⎣0.0  1.0⎦
	//
	// ⎡ 5  10   0   5⎤
	// ⎣ 0   1   2   3⎦
}

func ExampleFit_missing() {
	v := mat.NewDense(3, 3, []float64{
		1, 2, 3,
		2, math.NaN(), 6,
		3, 6, 9,
	})
	model, err := nmf.Fit(context.Background(), v, 1, nmf.Options{Loss: nmf.KL, Missing: nmf.MissingNaN})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("the missing entry is %.2f\n", model.W.At(1, 0)*model.H.At(0, 1))
	// Output: the missing entry is 4.00
}

func ExampleModel_Transform() {
	model, err := nmf.Fit(context.Background(), mixtures, 2, nmf.Options{})
	if err != nil {
		log.Fatal(err)
	}
	sample := mat.NewDense(3, 1, []float64{9, 12, 7})
	coded, err := model.Transform(context.Background(), sample, nmf.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f\n", mat.Formatted(coded.H.T()))
	// Output: [15   7]
}
