package imagehash

import (
	"image"
	"math"
	"sync"

	"github.com/nmf/nmf/internal/photo"
	"github.com/nmf/nmf/kernels"
)

const (
	// offset keeps every level positive, where multiplicative updates need it.
	offset = 0.001

	basicSide = 512

	smallSide  = 128
	border     = 12
	robustSide = smallSide - 2*border
	blurSigma  = 3

	// contrast is the standard deviation that the levels are given.
	contrast = 0.25

	// flatDeviation is the standard deviation below which a picture counts as
	// partly flat.
	flatDeviation = 2.0 / 255
)

func square(levels []float64, side int) kernels.Mat[float64] {
	return kernels.Mat[float64]{Rows: side, Cols: side, Stride: side, Data: levels}
}

func prepareBasic(_ *kernels.Set[float64], picture image.Image) kernels.Mat[float64] {
	levels := photo.Grey(picture, image.Pt(basicSide, basicSide))
	for i := range levels {
		levels[i] += offset
	}
	return square(levels, basicSide)
}

// blur is the matrix of a Gaussian blur that drops the border. It reaches as
// far as the border is wide.
var blur = sync.OnceValue(func() kernels.Mat[float64] {
	weights, total := make([]float64, 2*border+1), 0.0
	for i := range weights {
		weights[i] = math.Exp(-float64((i-border)*(i-border)) / (2 * blurSigma * blurSigma))
		total += weights[i]
	}
	b := kernels.NewMat[float64](robustSide, smallSide)
	for i := range robustSide {
		for j, weight := range weights {
			b.Row(i)[i+j] = weight / total
		}
	}
	return b
})

// prepareRobust blurs a picture and evens out its brightness and contrast. The
// flatter it is, the more its brightness counts instead: black does not match
// white, and the noise of a blank picture is not taken for content.
func prepareRobust(set *kernels.Set[float64], picture image.Image) kernels.Mat[float64] {
	levels := photo.Grey(picture, image.Pt(smallSide, smallSide))
	half := kernels.NewMat[float64](robustSide, smallSide)
	set.Mul(half, blur(), square(levels, smallSide), kernels.Store)
	levels = levels[:robustSide*robustSide]
	set.MulBT(square(levels, robustSide), half, blur(), kernels.Store)

	mean := set.Summarize(levels).Sum / float64(len(levels))
	for i := range levels {
		levels[i] -= mean
	}
	deviation := math.Sqrt(set.Dot(levels, levels) / float64(len(levels)))
	middle := 0.5 + max(0, 1-deviation/flatDeviation)*(mean-0.5)/2
	gain := contrast / max(deviation, flatDeviation)
	for i, x := range levels {
		levels[i] = max(0, middle+gain*x) + offset
	}
	return square(levels, robustSide)
}
