package imagehash

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"testing"

	"github.com/nmf/nmf/internal/retouch"
)

func BenchmarkHash(b *testing.B) {
	scene := retouch.Scene(1, 1, 512, 512)
	for name, picture := range map[string]image.Image{
		"grey512": retouch.Grey(scene), "colour512": scene,
		"jpeg12MP": image.NewYCbCr(image.Rect(0, 0, 4000, 3000), image.YCbCrSubsampleRatio420),
	} {
		for _, opts := range []Options{{Regions: 1}, {Basic: true, Regions: 1}} {
			b.Run(name+"/"+opts.kind(), func(b *testing.B) {
				hasher := newHasher(b, "key", opts)
				for b.Loop() {
					hasher.hash(picture)
				}
			})
		}
	}
}

// BenchmarkDecodePNG is the yardstick of BenchmarkHash.
func BenchmarkDecodePNG(b *testing.B) {
	var file bytes.Buffer
	if err := png.Encode(&file, retouch.Scene(1, 1, 512, 512)); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := png.Decode(bytes.NewReader(file.Bytes())); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkDuplicates(b *testing.B) {
	for _, n := range []int{1000, 20000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			hashes := randomHashes(n)
			for b.Loop() {
				if _, err := Duplicates(b.Context(), hashes, Threshold, 0); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
