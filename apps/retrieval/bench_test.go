package retrieval

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"slices"
	"testing"

	"github.com/nmf/nmf/internal/retouch"
)

// BenchmarkDescribe sets each method beside decoding, which bounds indexing.
func BenchmarkDescribe(b *testing.B) {
	for _, size := range []image.Point{{192, 128}, {2000, 1500}} {
		var file bytes.Buffer
		if err := jpeg.Encode(&file, retouch.Scene(1, 1, size.X, size.Y), &jpeg.Options{Quality: 90}); err != nil {
			b.Fatal(err)
		}
		decode := func() image.Image {
			picture, err := jpeg.Decode(bytes.NewReader(file.Bytes()))
			if err != nil {
				b.Fatal(err)
			}
			return picture
		}
		b.Run(fmt.Sprintf("%dx%d/decode", size.X, size.Y), func(b *testing.B) {
			for b.Loop() {
				decode()
			}
		})
		for method, l := range layouts {
			b.Run(fmt.Sprintf("%dx%d/%v", size.X, size.Y, Method(method)), func(b *testing.B) {
				picture := decode()
				for b.Loop() {
					l.describe(picture)
				}
			})
		}
	}
}

func BenchmarkSearchAmong100000(b *testing.B) {
	x, query := new(Index), retouch.Scene(1, 1, 64, 48)
	for i := range 100 {
		if err := x.Add("", "", retouch.Scene(i, i, 64, 48)); err != nil {
			b.Fatal(err)
		}
	}
	x.entries = slices.Repeat(x.entries, 1000)
	s, err := NewSearcher(b.Context(), x, Options{})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := s.Similar(query, 10); err != nil {
			b.Fatal(err)
		}
	}
}
