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
	jointBins   = 4 * 4 * 4
)

// A thumbnail is a small picture, in colour and in 16 levels of grey.
type thumbnail struct {
	size    image.Point
	colours [][3]uint8
	grey    []uint8
}

func newThumbnail(picture image.Image) thumbnail {
	size := picture.Bounds().Size()
	if longer := max(size.X, size.Y); longer > thumbnailSide {
		shrink := func(side int) int { return max(1, int(math.Round(float64(side)*thumbnailSide/float64(longer)))) }
		size = image.Pt(shrink(size.X), shrink(size.Y))
	}
	t := thumbnail{size, photo.Colour(picture, size), make([]uint8, size.X*size.Y)}
	for i := range t.colours {
		c := &t.colours[i]
		t.grey[i] = uint8(photo.Luma(uint32(c[0]), uint32(c[1]), uint32(c[2])) >> 4)
	}
	return t
}

func (t thumbnail) jointHistogram() []float32 {
	var counts [jointBins]int
	for i := range t.colours {
		c := &t.colours[i]
		counts[c[0]>>6<<4|c[1]>>6<<2|c[2]>>6]++
	}
	return t.rootShares(counts[:])
}

func (t thumbnail) channelHistograms() [3][]float32 {
	var red, green, blue [channelBins]int
	for i := range t.colours {
		c := &t.colours[i]
		red[c[0]>>4]++
		green[c[1]>>4]++
		blue[c[2]>>4]++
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
