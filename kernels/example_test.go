package kernels_test

import (
	"fmt"
	"log"

	"github.com/nmf/nmf/kernels"
)

// Solve min ‖v − A'x‖ over x ≥ 0 for two samples v, by coordinate descent.
func Example() {
	k, err := kernels.For[float64](kernels.Auto)
	if err != nil {
		log.Fatal(err)
	}
	parts := kernels.Mat[float64]{Rows: 2, Cols: 3, Stride: 3, Data: []float64{1, 1, 0, 0, 1, 1}}
	samples := kernels.Mat[float64]{Rows: 3, Cols: 2, Stride: 2, Data: []float64{2, 4, 5, 0, 3, 0}}

	q, b, x := kernels.NewMat[float64](2, 2), kernels.NewMat[float64](2, 2), kernels.NewMat[float64](2, 2)
	k.Gram(q, parts, kernels.Store)
	k.Mul(b, parts, samples, kernels.Store)
	plan := kernels.NewSweepPlan[float64](2)
	plan.Prepare(q, nil, nil)
	k.Sweep(x, b, plan, 20)
	fmt.Printf("%.3f %.3f\n", x.Row(0), x.Row(1))
	// Output: [2.000 2.000] [3.000 0.000]
}
