// Package retouch draws made-up pictures and changes pictures as people do, for
// the tests and experiments of the image applications.
package retouch

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"math"
	"math/rand/v2"

	"golang.org/x/image/bmp"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// A Change makes a new picture from one whose bounds start at zero.
type Change struct {
	Name  string
	Apply func(*image.Gray) *image.Gray

	// Mild marks those that the robust hash must survive.
	Mild bool
}

// Changes lists the changes of the hash experiment.
var Changes = []Change{
	{"PNG to BMP", recoded(bmp.Encode), true},
	{"JPEG, quality 10", recoded(func(w io.Writer, p image.Image) error { return jpeg.Encode(w, p, &jpeg.Options{Quality: 10}) }), true},
	{"noise, σ = 10/255", noisy(func(r *rand.Rand, x float64) float64 { return x + 10*r.NormFloat64() }), true},
	{"2% salt and pepper", noisy(saltAndPepper), true},
	{"scale 0.5", scaled(0.5), true},
	{"scale 2", scaled(2), true},
	{"blur, σ = 2", func(p *image.Gray) *image.Gray { return filtered(p, gaussian(2), 0, 1) }, true},
	{"9 x 9 mean", func(p *image.Gray) *image.Gray { return filtered(p, []float64{1, 1, 1, 1, 1, 1, 1, 1, 1}, 0, 1) }, true},
	{"sharpen", func(p *image.Gray) *image.Gray { return filtered(p, gaussian(1.5), 3, -2) }, true},
	{"gamma 0.7", noisy(func(_ *rand.Rand, x float64) float64 { return 255 * math.Pow(x/255, 0.7) }), true},
	rotated(2), rotated(5), rotated(30), cropped(5), cropped(10),
}

// Grey returns a grey copy of a picture, with bounds that start at zero.
func Grey(picture image.Image) *image.Gray {
	grey := image.NewGray(image.Rectangle{Max: picture.Bounds().Size()})
	draw.Draw(grey, grey.Rect, picture, picture.Bounds().Min, draw.Src)
	return grey
}

func recoded(encode func(io.Writer, image.Image) error) func(*image.Gray) *image.Gray {
	return func(p *image.Gray) *image.Gray {
		var file bytes.Buffer
		if err := encode(&file, p); err != nil {
			panic(err)
		}
		decoded, _, err := image.Decode(&file)
		if err != nil {
			panic(err)
		}
		return Grey(decoded)
	}
}

func level(x float64) uint8 { return uint8(min(max(x, 0), 255) + 0.5) }

func noisy(change func(r *rand.Rand, level float64) float64) func(*image.Gray) *image.Gray {
	return func(p *image.Gray) *image.Gray {
		changed, r := Grey(p), rand.New(rand.NewPCG(1, 2))
		for i, x := range changed.Pix {
			changed.Pix[i] = level(change(r, float64(x)))
		}
		return changed
	}
}

func saltAndPepper(r *rand.Rand, x float64) float64 {
	if r.Float64() < 0.02 {
		return 255 * float64(r.IntN(2))
	}
	return x
}

func scaled(factor float64) func(*image.Gray) *image.Gray {
	return func(p *image.Gray) *image.Gray {
		changed := image.NewRGBA(image.Rect(0, 0, int(factor*float64(p.Rect.Dx())), int(factor*float64(p.Rect.Dy()))))
		draw.BiLinear.Scale(changed, changed.Rect, p, p.Rect, draw.Src, nil)
		return Grey(changed)
	}
}

func gaussian(sigma float64) (weights []float64) {
	for x := -4 * sigma; x <= 4*sigma; x++ {
		weights = append(weights, math.Exp(-x*x/(2*sigma*sigma)))
	}
	return weights
}

// filtered mixes a picture with its smoothing along both axes. Edges repeat.
func filtered(p *image.Gray, weights []float64, own, smooth float64) *image.Gray {
	changed := Grey(p)
	width, height := p.Rect.Dx(), p.Rect.Dy()
	levels := make([]float64, width*height)
	for i, x := range changed.Pix {
		levels[i] = float64(x)
	}
	for range 2 { // each round smooths the rows and transposes
		next := make([]float64, len(levels))
		for y := range height {
			for x := range width {
				var sum, total float64
				for i, weight := range weights {
					sum += weight * levels[y*width+min(max(x+i-len(weights)/2, 0), width-1)]
					total += weight
				}
				next[x*height+y] = sum / total
			}
		}
		levels, width, height = next, height, width
	}
	for i, x := range changed.Pix {
		changed.Pix[i] = level(own*float64(x) + smooth*levels[i])
	}
	return changed
}

// rotated turns anticlockwise about the centre, and leaves the corners black.
func rotated(degrees float64) Change {
	return Change{fmt.Sprintf("rotate %g°", degrees), func(p *image.Gray) *image.Gray {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		x, y := float64(p.Rect.Dx())/2, float64(p.Rect.Dy())/2
		changed := image.NewRGBA(p.Rect)
		draw.BiLinear.Transform(changed, f64.Aff3{cos, sin, x - cos*x - sin*y, -sin, cos, y + sin*x - cos*y}, p, p.Rect, draw.Src, nil)
		return Grey(changed)
	}, degrees <= 5}
}

// cropped shortens each side, and keeps the centre.
func cropped(percent int) Change {
	return Change{fmt.Sprintf("crop %d%%", percent), func(p *image.Gray) *image.Gray {
		margin := p.Rect.Size().Mul(percent).Add(image.Pt(100, 100)).Div(200)
		return Grey(p.SubImage(image.Rectangle{margin, p.Rect.Max.Sub(margin)}))
	}, percent <= 5}
}
