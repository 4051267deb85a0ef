package retrieval

import (
	"image"

	"github.com/nmf/nmf/internal/enum"
	"github.com/nmf/nmf/internal/photo"
)

// A Method says how pictures are described and compared. An index stores its number.
type Method int

const (
	// Photos compares a joint 6×6×6 colour histogram and the texture of adjacent
	// pixels. It is the most precise for photographs.
	Photos Method = iota

	// Fused is the published method: three colour histograms and the texture at
	// eight distances form a 16×7 matrix, which projective NMF reduces.
	Fused

	// Faces reduces the grey pixels, at 92×112, by projective NMF. It suits
	// pictures that are cropped alike.
	Faces
)

var methodNames = enum.Names[Method]{"photos", "fused", "faces"}

// String returns the method's name in lower case.
func (m Method) String() string { return methodNames.String(m) }

// MarshalText returns the method's name.
func (m Method) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText sets m from a name in any letter case.
func (m *Method) UnmarshalText(text []byte) error { return methodNames.Parse(m, text) }

// A layout is the matrix of features that a method makes of a picture. Stored
// indexes depend on all of it but the rank.
type layout struct {
	rows, cols int
	colourCols int // the columns after these hold texture; 0 for plain pixels
	rank       int // of the projection, by default; 0 for none
	describe   func(image.Image) []float32
}

var layouts = [...]layout{
	Photos: {1, jointBins + 2*statistics, jointBins, 0, describePhoto},
	Fused:  {channelBins, 3 + statistics, 3, 4, describeFused},
	Faces:  {faceHeight, faceWidth, 0, 10, describeFace},
}

func (l layout) size() int { return l.rows * l.cols }

const faceWidth, faceHeight = 92, 112

// describePhoto returns the colours, and then the means and deviations of the
// four statistics.
func describePhoto(picture image.Image) []float32 {
	t := newThumbnail(picture)
	mean, deviation := t.texture(1)
	features := t.jointHistogram()
	return append(append(features, mean[:]...), deviation[:]...)
}

// describeFused returns a column for each colour and each statistic. That of a
// statistic has its means at the distances 1 to 8, and then its deviations.
func describeFused(picture image.Image) []float32 {
	const cols, distances = 3 + statistics, channelBins / 2
	t, features := newThumbnail(picture), make([]float32, channelBins*cols)
	for channel, histogram := range t.channelHistograms() {
		for bin, value := range histogram {
			features[bin*cols+channel] = value
		}
	}
	for d := range distances {
		mean, deviation := t.texture(d + 1)
		copy(features[d*cols+3:], mean[:])
		copy(features[(distances+d)*cols+3:], deviation[:])
	}
	return features
}

// describeFace returns whole grey levels, from 0 to 255.
func describeFace(picture image.Image) []float32 {
	features := make([]float32, faceWidth*faceHeight)
	for i, level := range photo.Grey(picture, image.Pt(faceWidth, faceHeight)) {
		features[i] = float32(int(float64(255*level) + 0.5))
	}
	return features
}
