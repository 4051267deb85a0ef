package prepare_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/prepare"
)

// A model that holds its recipe weighs new texts as it weighed the fitted ones.
func Example() {
	ctx, words := context.Background(), []string{"goal", "team", "vote", "law"}
	counts := mat.NewDense(4, 5, []float64{
		3, 2, 4, 0, 0,
		2, 2, 3, 0, 0,
		0, 0, 0, 3, 2,
		0, 0, 0, 1, 1,
	})
	newCounts := mat.NewDense(4, 2, []float64{0, 5, 1, 2, 4, 0, 2, 0})

	recipe, err := prepare.Learn(counts, words, prepare.Options{Scale: prepare.TFIDF})
	if err != nil {
		log.Fatal(err)
	}
	v, err := recipe.Apply(counts)
	if err != nil {
		log.Fatal(err)
	}
	model, err := nmf.Fit(ctx, v, 2, nmf.Options{})
	if err != nil {
		log.Fatal(err)
	}
	model.Preparation, model.Features = recipe, recipe.SelectNames(words)
	coded, err := model.Transform(ctx, newCounts, nmf.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(coded.MainComponents())
	// Output: [1 0]
}
