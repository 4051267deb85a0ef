package imagehash_test

import (
	"fmt"
	"image"
	"log"
	"math"

	"github.com/nmf/nmf/apps/imagehash"
)

// waves draws the same pattern at any size.
func waves(size int, across, down float64) image.Image {
	picture := image.NewGray(image.Rect(0, 0, size, size))
	for i := range picture.Pix {
		x, y := (float64(i%size)+0.5)/float64(size), (float64(i/size)+0.5)/float64(size)
		picture.Pix[i] = uint8(128 + 120*math.Sin(across*x)*math.Cos(down*y))
	}
	return picture
}

// A smaller copy matches the original, and another picture does not.
func Example() {
	hasher, err := imagehash.New("my secret", imagehash.Options{})
	if err != nil {
		log.Fatal(err)
	}
	original, err := hasher.Hash(waves(400, 9, 5))
	if err != nil {
		log.Fatal(err)
	}
	for _, picture := range []image.Image{waves(250, 9, 5), waves(400, 4, 14)} {
		hash, err := hasher.Hash(picture)
		if err != nil {
			log.Fatal(err)
		}
		distance, err := imagehash.Distance(original, hash)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(distance <= imagehash.Threshold)
	}
	// Output:
	// true
	// false
}
