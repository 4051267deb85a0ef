package ensemble_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/ensemble"
)

// V has only one factorization, so every restart finds the same two parts.
func Example() {
	v := mat.NewDense(3, 4, []float64{
		3, 6, 0, 3,
		4, 8, 0, 4,
		0, 1, 2, 3,
	})
	model, agreement, err := ensemble.Consensus(context.Background(), v, 2, nmf.Options{Restarts: 10})
	if err != nil {
		log.Fatal(err)
	}
	for k, stability := range agreement.Stability {
		fmt.Printf("%.1f has a median cosine of %.2f\n", mat.Col(nil, k, model.W), stability.Cosine)
	}
	// Output:
	// [0.6 0.8 0.0] has a median cosine of 1.00
	// [0.0 0.0 1.0] has a median cosine of 1.00
}
