package sources_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/apps/sources"
)

// Sea spray brings the sodium and soil the silicon. The last row is the total mass.
func Example() {
	v := mat.NewDense(3, 4, []float64{
		3, 0, 6, 3,
		0, 1, 1, 2,
		10, 4, 24, 18,
	})
	limit := sources.Limit{Detection: 0.01, ErrorFraction: 0.1}
	sigma, err := sources.Uncertainties(v, []sources.Limit{limit, limit, limit})
	if err != nil {
		log.Fatal(err)
	}
	opts := nmf.Options{Sigma: sigma, Restarts: 5}
	model, err := sources.FitRobust(context.Background(), v, 2, opts)
	if err != nil {
		log.Fatal(err)
	}
	const total = 2
	found, err := sources.Apportion(model, v, opts, total)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("mean contributions to the mass: %.0f\n", found.Profiles.RawRowView(total))
	// Output: mean contributions to the mass: [10 4]
}
