package rank_test

import (
	"context"
	"fmt"
	"log"

	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/rank"
)

func ExampleChoose() {
	v := reference.LowRank(reference.Rand(1), 80, 60, 4, 0.1) // four components, and noise

	survey, err := rank.Choose(context.Background(), v, rank.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(survey.Rank, survey.Clear)
	// Output: 4 true
}
