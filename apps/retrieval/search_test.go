package retrieval

import (
	"errors"
	"image"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/retouch"
	"github.com/nmf/nmf/matfile/npy"
)

func TestTextureOfStripes(t *testing.T) {
	stripes := thumbnail{size: image.Pt(21, 3)}
	for i := range 63 {
		stripes.grey = append(stripes.grey, uint8(2+i%21%2*3))
	}
	// Three directions cross the stripes, and one runs along them.
	along := [statistics]float64{(11*11 + 10*10) / 441.0, 0, 1, math.Log(21) - (11*math.Log(11)+10*math.Log(10))/21}
	across := [statistics]float64{0.5, 9, -1, math.Ln2}
	mean, deviation := stripes.texture(1)
	for s := range statistics {
		wantMean, wantDeviation := (along[s]+3*across[s])/4, math.Abs(along[s]-across[s])*math.Sqrt(3)/4
		if math.Abs(float64(mean[s])-wantMean) > 1e-6 || math.Abs(float64(deviation[s])-wantDeviation) > 1e-6 {
			t.Errorf("statistic %d is %g ± %g, want %g ± %g", s, mean[s], deviation[s], wantMean, wantDeviation)
		}
	}
}

func newSearcher(t *testing.T, x *Index) *Searcher {
	s, err := NewSearcher(t.Context(), x, Options{})
	must(t, err)
	return s
}

func TestEachMethodFindsAResizedCopyFirst(t *testing.T) {
	for method := range Method(len(layouts)) {
		x := &Index{method: method}
		for i := range 8 {
			must(t, x.Add(strconv.Itoa(i), "", retouch.Scene(i, i, 200, 60)))
		}
		matches, err := newSearcher(t, x).Similar(retouch.Scene(5, 5, 400, 120), 99)
		if err != nil || len(matches) != 8 || matches[0].Name != "5" || matches[0].Distance >= matches[1].Distance {
			t.Errorf("%v: %v, %v", method, matches, err)
		}
	}
}

func TestTinyAndBlankCollections(t *testing.T) {
	for method := range Method(len(layouts)) {
		for _, picture := range []image.Image{image.NewGray(image.Rect(0, 0, 1, 1)), retouch.Scene(1, 1, 900, 2)} {
			x := &Index{method: method}
			must(t, x.Add("only", "", picture))
			s := newSearcher(t, x)
			same, err1 := s.Similar(picture, 3)
			other, err2 := s.Similar(retouch.Scene(2, 2, 9, 9), 3)
			if must(t, err1, err2); len(same) != 1 || same[0].Distance > 1e-9 || len(other) != 1 || !(other[0].Distance > 0) {
				t.Errorf("%v: %v and %v", method, same, other)
			}
		}
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	x := sampleIndex(t, Photos)
	_, method := NewIndex(7)
	_, rank := NewSearcher(t.Context(), x, Options{Rank: 2})
	_, count := newSearcher(t, x).Similar(retouch.Scene(1, 1, 2, 2), 0)
	_, empty := NewSearcher(t.Context(), new(Index), Options{})
	for want, errs := range map[error][]error{nmf.ErrOption: {method, rank, count}, nmf.ErrShape: {empty, x.Add("", "", new(image.Gray))}} {
		for i, err := range errs {
			if !errors.Is(err, want) {
				t.Errorf("case %d gives %v, want %v", i, err, want)
			}
		}
	}
}

func dataPath(t *testing.T, name string) string {
	if os.Getenv("NMF_DATA") == "" || testing.Short() {
		t.Skip("needs NMF_DATA")
	}
	return filepath.Join(os.Getenv("NMF_DATA"), name)
}

func TestPrecisionOnPhotos(t *testing.T) {
	for method, want := range map[Method]float64{Photos: 0.76, Fused: 0.66} {
		x := &Index{method: method}
		expectChanges(t, x, dataPath(t, "photos"), 450, 0, 0)
		s, hits := newSearcher(t, x), 0.0
		for _, query := range x.entries {
			matches, err := s.nearest(query.features, 11)
			must(t, err)
			for _, match := range matches[1:] {
				if match.Label[0] == query.label[0] { // a class has a hundred to itself
					hits++
				}
			}
		}
		if t.Logf("%v: precision %.4f", method, hits/4500); hits/4500 < want {
			t.Errorf("want %g", want)
		}
	}
}

func TestRecognitionOnORL(t *testing.T) {
	content, err := os.ReadFile(dataPath(t, "faces/orl.npy"))
	must(t, err)
	array, err := npy.Parse(content)
	must(t, err)
	pixels, err := npy.Values[uint8](array)
	must(t, err)
	face := func(k int) image.Image {
		return &image.Gray{Pix: pixels[k*92*112:], Stride: 92, Rect: image.Rect(0, 0, 92, 112)}
	}
	x := &Index{method: Faces}
	for k := range 200 {
		must(t, x.Add("", strconv.Itoa(k/5), face(k/5*10+k%5)))
	}
	s, hits := newSearcher(t, x), 0.0
	for k := range 200 {
		matches, err := s.Similar(face(k/5*10+5+k%5), 1)
		if must(t, err); matches[0].Label == strconv.Itoa(k/5) {
			hits++
		}
	}
	if t.Logf("rate %.3f", hits/200); hits/200 < 0.89 {
		t.Error("want 0.89")
	}
}
