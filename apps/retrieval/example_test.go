package retrieval_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"log"

	"github.com/nmf/nmf/apps/retrieval"
)

func swatch(red, green, blue uint8) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, 32, 32))
	for i := range 32 * 32 {
		picture.Set(i%32, i/32, color.RGBA{R: red, G: green, B: blue, A: 255})
	}
	return picture
}

func Example() {
	var index retrieval.Index
	err := errors.Join(
		index.Add("poppy", "", swatch(230, 20, 20)),
		index.Add("lawn", "", swatch(20, 190, 20)),
		index.Add("sea", "", swatch(20, 60, 230)),
	)
	if err != nil {
		log.Fatal(err)
	}
	searcher, err := retrieval.NewSearcher(context.Background(), &index, retrieval.Options{})
	if err != nil {
		log.Fatal(err)
	}
	matches, err := searcher.Similar(swatch(25, 65, 235), 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(matches[0].Name)
	// Output: sea
}
