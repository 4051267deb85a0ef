package retrieval

import (
	"image"
	"math"

	"github.com/nmf/nmf/internal/photo"
)

const (
	// thumbnailSide bounds a picture's longer side, so that texture means the
	// same at any resolution above it.
	thumbnailSide = 192

	channelBins = 16
	jointSide   = 6
	jointBins   = jointSide * jointSide * jointSide
)

// A thumbnail is a small picture, in colour and in 16 levels of grey.
type thumbnail struct {
	size    image.Point
	colours []photo.Pixel
	grey    []uint8
}

func newThumbnail(picture image.Image) thumbnail {
	size := picture.Bounds().Size()
	if longer := max(size.X, size.Y); longer > thumbnailSide {
		shrink := func(side int) int { return max(1, int(math.Round(float64(side)*thumbnailSide/float64(longer)))) }
		size = image.Pt(shrink(size.X), shrink(size.Y))
	}
	t := thumbnail{size, photo.Colour(picture, size), make([]uint8, size.X*size.Y)}
	grey := t.grey[:len(t.colours)]
	for i, pixel := range t.colours {
		grey[i] = uint8(photo.Luma(pixel.RGB()) >> 4)
	}
	return t
}

func (t thumbnail) jointHistogram() []float32 {
	var counts [jointBins]int
	for _, pixel := range t.colours {
		r, g, b := pixel.RGB()
		counts[(r*jointSide>>8*jointSide+g*jointSide>>8)*jointSide+b*jointSide>>8]++
	}
	return t.rootShares(counts[:])
}

func (t thumbnail) channelHistograms() [3][]float32 {
	var red, green, blue [channelBins]int
	for _, pixel := range t.colours {
		r, g, b := pixel.RGB()
		red[r>>4]++
		green[g>>4]++
		blue[b>>4]++
	}
	return [3][]float32{t.rootShares(red[:]), t.rootShares(green[:]), t.rootShares(blue[:])}
}

// rootShares takes square roots, which makes the plain distance between two
// histograms Hellinger's.
func (t thumbnail) rootShares(counts []int) []float32 {
	roots := make([]float32, len(counts))
	for bin, count := range counts {
		roots[bin] = float32(math.Sqrt(float64(count) / float64(len(t.colours))))
	}
	return roots
}
