// Package images reads PNG, JPEG, PGM, TIFF and BMP pictures as grey levels,
// and lists the pictures in a folder.
package images

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/fvbommel/sortorder/casefolded"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/kernels"
)

const (
	maxPixels        = 1 << 28 // above the largest camera sensors
	maxPixelsPerByte = 1 << 14 // far above what these formats reach on a blank picture
)

type format struct {
	name       string
	extensions []string
	signatures []string
	config     func(io.Reader) (image.Config, error)
	decode     func(io.Reader) (image.Image, error)
}

var formats = []format{
	{"PNG", []string{".png"}, []string{"\x89PNG"}, png.DecodeConfig, png.Decode},
	{"JPEG", []string{".jpg", ".jpeg"}, []string{"\xff\xd8\xff"}, jpeg.DecodeConfig, jpeg.Decode},
	{"PGM", []string{".pgm"}, []string{"P2", "P5"}, decodePGMConfig, decodePGM},
	{"TIFF", []string{".tif", ".tiff"}, []string{"II*\x00", "MM\x00*"}, tiff.DecodeConfig, tiff.Decode},
	{"BMP", []string{".bmp"}, []string{"BM"}, bmp.DecodeConfig, bmp.Decode},
}

// HasExtension reports whether a file's name is that of a picture.
func HasExtension(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return slices.ContainsFunc(formats, func(f format) bool { return slices.Contains(f.extensions, extension) })
}

// Read decodes the picture in a file.
func Read(path string) (image.Image, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	picture, err := Decode(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return picture, nil
}

// Decode decodes a picture, whose first bytes tell its format.
func Decode(content []byte) (picture image.Image, err error) {
	defer fault.Recover(&err)
	for _, f := range formats {
		for _, signature := range f.signatures {
			if bytes.HasPrefix(content, []byte(signature)) {
				return f.read(content)
			}
		}
	}
	return nil, fault.Invalid("it starts with %.8q, want a PNG, JPEG, PGM, TIFF or BMP image", content)
}

func (f format) read(content []byte) (image.Image, error) {
	size, err := f.config(bytes.NewReader(content))
	if err != nil {
		return nil, fault.Invalid("%s image: %w", f.name, err)
	}
	pixels := float64(size.Width) * float64(size.Height)
	if pixels <= 0 || pixels > maxPixelsPerByte*float64(len(content)) {
		return nil, fault.Invalid("the header announces %d x %d pixels, in a file of %d bytes", size.Width, size.Height, len(content))
	}
	if pixels > maxPixels {
		return nil, fault.Invalid("the image has %d x %d pixels, and the limit is %d", size.Width, size.Height, maxPixels)
	}
	if err := memory.Check(16*pixels, "an image of %d x %d pixels", size.Width, size.Height); err != nil {
		return nil, err
	}
	if f.name == "TIFF" && hasSecondPage(content) {
		return nil, fault.Invalid("the TIFF file has several pages, want one: save them as a folder of images or a 3-D .npy array")
	}
	picture, err := f.decode(bytes.NewReader(content))
	if err != nil {
		return nil, fault.Invalid("%s image: %w", f.name, err)
	}
	return picture, nil
}

// hasSecondPage follows the first directory of a TIFF file, which is a count,
// entries of 12 bytes, and the offset of the next directory or 0.
func hasSecondPage(content []byte) bool {
	var order binary.ByteOrder = binary.LittleEndian
	if content[0] == 'M' {
		order = binary.BigEndian
	}
	directory := content[order.Uint32(content[4:]):]
	next := directory[2+12*int(order.Uint16(directory)):]
	return len(next) >= 4 && order.Uint32(next) != 0
}

// White returns the grey level of white: 65535 in a 16-bit picture, else 255.
func White(picture image.Image) float64 {
	switch picture.(type) {
	case *image.Gray16, *image.RGBA64, *image.NRGBA64:
		return 65535
	}
	return 255
}

// AppendGrey appends the grey levels of a picture in row-major order, from 0 to
// [White]. Colour gives 0.299 R + 0.587 G + 0.114 B, rounded to a whole level.
// What is transparent is seen against white.
func AppendGrey[T kernels.Float](levels []T, picture image.Image) []T {
	bounds := picture.Bounds()
	levels = slices.Grow(levels, bounds.Dx()*bounds.Dy())
	scale := White(picture) / 0xffff
	at := func(x, y int) color.RGBA64 { return color.RGBA64Model.Convert(picture.At(x, y)).(color.RGBA64) }
	if direct, ok := picture.(image.RGBA64Image); ok {
		at = direct.RGBA64At
	}
	grey, isGrey := picture.(*image.Gray)
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		if isGrey {
			for _, level := range grey.Pix[grey.PixOffset(bounds.Min.X, y):][:bounds.Dx()] {
				levels = append(levels, T(level))
			}
			continue
		}
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			c := at(x, y)
			luma := 0.299*float64(c.R) + 0.587*float64(c.G) + 0.114*float64(c.B) + float64(0xffff-c.A)
			levels = append(levels, T(int(luma*scale+0.5)))
		}
	}
	return levels
}

// List returns the pictures in a folder and in the folders below it, and the
// other files there. Names are relative to dir, with slashes, and in natural
// order: 2.png comes before 10.png. Hidden files and folders are left out.
func List(dir string) (pictures, others []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.Name()[0] == '.' && entry.IsDir():
			return fs.SkipDir
		case entry.Name()[0] == '.' || entry.IsDir():
		case HasExtension(name):
			pictures = append(pictures, name)
		default:
			others = append(others, name)
		}
		return nil
	})
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", dir, err)
	}
	slices.SortStableFunc(pictures, casefolded.NaturalCompare)
	return pictures, others, nil
}
