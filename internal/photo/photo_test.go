package photo

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/nmf/nmf/internal/retouch"
)

func exif(order binary.AppendByteOrder, value uint16) []byte {
	data := []byte("MM\x00*")
	if order == binary.LittleEndian {
		data = []byte("II*\x00")
	}
	data = order.AppendUint16(order.AppendUint32(data, 8), 2)
	for _, tag := range []uint16{256, 274} {
		data = order.AppendUint32(order.AppendUint16(order.AppendUint16(data, tag), 3), 1)
		data = append(order.AppendUint16(data, value), 0, 0)
	}
	return append(data, 0, 0, 0, 0)
}

func pngWithExif(t testing.TB, picture image.Image, exif []byte) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	const afterHeader = 33
	chunk := slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(exif))), []byte("eXIf"), exif)
	return slices.Insert(file.Bytes(), afterHeader, binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))...)
}

func jpegWithExif(t testing.TB, picture image.Image, exif []byte) []byte {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, picture, &jpeg.Options{Quality: 100}); err != nil {
		t.Fatal(err)
	}
	segments := slices.Concat([]byte("\xff\xe1\x00\x05xmp\xff\xe1\x00"), []byte{uint8(8 + len(exif))}, []byte("Exif\x00\x00"), exif)
	return slices.Insert(file.Bytes(), 2, segments...)
}

func readBytes(t *testing.T, content []byte) image.Image {
	path := filepath.Join(t.TempDir(), "picture")
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	picture, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func TestAllOrientationsComeOutUpright(t *testing.T) {
	stored := &image.Gray{Pix: []uint8{0, 40, 80, 120, 160, 200}, Stride: 3, Rect: image.Rect(0, 0, 3, 2)}
	shown := []string{"012/345", "012/345", "210/543", "543/210", "345/012", "03/14/25", "30/41/52", "52/41/30", "25/14/03", "012/345"}
	for value, want := range shown {
		for _, content := range [][]byte{
			pngWithExif(t, stored, exif(binary.BigEndian, uint16(value))), jpegWithExif(t, stored, exif(binary.LittleEndian, uint16(value))),
		} {
			picture, size := readBytes(t, content), image.Pt(strings.Index(want, "/"), strings.Count(want, "/")+1)
			if picture.Bounds().Size() != size {
				t.Fatalf("orientation %d gives the size %v", value, picture.Bounds())
			}
			grey, colour, copied := Grey(picture, size), Colour(picture, size), retouch.Grey(picture)
			for i, digit := range strings.ReplaceAll(want, "/", "") {
				red, _, _ := colour[i].RGB()
				for _, got := range []float64{255 * grey[i], float64(red), float64(copied.Pix[i])} {
					if math.Abs(got-40*float64(digit-'0')) > 5 {
						t.Errorf("orientation %d in %.4q: pixel %d is %g, want %s", value, content, i, got, want)
					}
				}
			}
		}
	}
}

func FuzzOrientation(f *testing.F) {
	dot := image.NewGray(image.Rect(0, 0, 1, 1))
	f.Add(exif(binary.BigEndian, 6))
	f.Add(pngWithExif(f, dot, exif(binary.BigEndian, 3)))
	f.Add(jpegWithExif(f, dot, exif(binary.LittleEndian, 8)))
	f.Fuzz(func(t *testing.T, content []byte) {
		for _, part := range [][]byte{content, content[:len(content)/2]} {
			if o := orientationOf(part); o != (orientation{}) && !bytes.Contains(part, []byte{1, 18}) && !bytes.Contains(part, []byte{18, 1}) {
				t.Errorf("%v is found without the tag", o)
			}
		}
	})
}

func TestResizeAveragesAndInterpolates(t *testing.T) {
	row := &image.Gray{Pix: []uint8{0, 30, 90}, Stride: 3, Rect: image.Rect(0, 0, 3, 1)}
	column := &image.Gray{Pix: row.Pix, Stride: 1, Rect: image.Rect(5, 7, 6, 10)}
	for _, want := range [][]float64{{40}, {10, 70}, {0, 30, 90}, {0, 7.5, 22.5, 45, 75, 90}} {
		for _, got := range [][]float64{Grey(row, image.Pt(len(want), 1)), Grey(column, image.Pt(1, len(want)))} {
			if floats.Scale(255, got); !floats.EqualApprox(got, want, 1e-12) {
				t.Errorf("got %v, want %v", got, want)
			}
		}
	}
}

func TestEveryColourModelLooksAlike(t *testing.T) {
	scene, size := retouch.Scene(1, 1, 241, 163), image.Pt(12, 9)
	pictures := []image.Image{readBytes(t, jpegWithExif(t, scene, nil)), &image.RGBA{Pix: scene.Pix, Stride: scene.Stride, Rect: scene.Rect.Add(image.Pt(-3, 8))}}
	for _, p := range []draw.Image{image.NewCMYK(scene.Rect), image.NewNRGBA(scene.Rect), image.NewNRGBA64(scene.Rect)} {
		draw.Draw(p, scene.Rect, scene, image.Point{}, draw.Src)
		pictures = append(pictures, p)
	}
	for _, picture := range pictures {
		if gap := floats.Distance(Grey(picture, size), Grey(scene, size), math.Inf(1)); gap > 0.03 {
			t.Errorf("%T: grey differs by %g", picture, gap)
		}
		want := Colour(scene, size)
		for i, pixel := range Colour(picture, size) {
			for shift := 0; shift < 24; shift += 8 {
				if gap := int(pixel>>shift&0xff) - int(want[i]>>shift&0xff); max(gap, -gap) > 8 {
					t.Fatalf("%T: pixel %d is %06x, want %06x", picture, i, pixel, want[i])
				}
			}
		}
	}
}

func TestTransparencyShowsWhiteAndDeepLevelsCount(t *testing.T) {
	faint := &image.NRGBA{Pix: []uint8{9, 9, 9, 0, 0, 0, 0, 51}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}
	if grey, colour := Grey(faint, image.Pt(2, 1)), Colour(faint, image.Pt(2, 1)); !floats.EqualApprox(grey, []float64{1, 0.8}, 1e-12) ||
		!slices.Equal(colour, []Pixel{0xffffffff, 0xffcccccc}) {
		t.Errorf("got %v and %x", grey, colour)
	}
	deep := image.NewGray16(image.Rect(0, 0, 1, 1))
	deep.SetGray16(0, 0, color.Gray16{100})
	if level := 0xffff * Grey(deep, image.Pt(1, 1))[0]; math.Abs(level-100) > 1e-9 {
		t.Errorf("the 16-bit level 100 became %g", level)
	}
}
