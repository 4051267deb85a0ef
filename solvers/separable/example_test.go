package separable_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/nmf/nmf/matrix"
	"github.com/nmf/nmf/solvers/separable"
)

// Each column blends a rising and a falling ramp. The first and last are pure.
func ExampleFactorize() {
	const n = 20_000
	v := &matrix.Oracle{Rows: n, Cols: n, Entry: func(i, j int) float64 {
		x, share := float64(i)/n, float64(j)/(n-1)
		return share*x + (1-share)*(1-x)
	}}
	r, err := separable.Factorize(context.Background(), v, 2, separable.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(slices.Sorted(slices.Values(r.Columns)), r.Exact, r.EntriesRead < n*n/1000)
	// Output: [0 19999] true true
}
