package coherency_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/apps/coherency"
)

// Generators 0 and 2 swing at one frequency, and 1 and 3 at another.
func ExampleFind() {
	speeds := mat.NewDense(200, 4, nil)
	for j, hertz := range []float64{0.5, 1.2, 0.5, 1.2} {
		for i := range 200 {
			seconds, swing := float64(i)/20, 0.1+0.005*float64(j)
			speeds.Set(i, j, 60+swing*math.Sin(2*math.Pi*hertz*seconds))
		}
	}
	result, err := coherency.Find(context.Background(), speeds, coherency.Options{Groups: 2})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Groups)
	// Output: [[0 2] [1 3]]
}
