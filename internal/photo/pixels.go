package photo

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
)

// Grey returns a picture, which must have pixels, stretched to the given size:
// rows of levels from 0 to 1.
func Grey(picture image.Image, size image.Point) []float64 {
	stored, o := asStored(picture)
	bounds, target := stored.Bounds(), o.swap(size)
	levels := make([]float64, 0, size.X*size.Y)
	keep := func(white float64) func([]int64, int64) {
		return func(sums []int64, total int64) {
			scale := 1 / (white * float64(total))
			row := levels[len(levels):][:len(sums)]
			for x, sum := range sums {
				row[x] = float64(sum) * scale
			}
			levels = levels[:len(levels)+len(sums)]
		}
	}
	switch p := stored.(type) {
	case *image.Gray:
		resize(bounds, target, 1, func(y int) []uint8 { return p.Pix[p.PixOffset(bounds.Min.X, y):] }, keep(0xff))
	case *image.YCbCr:
		resize(bounds, target, 1, func(y int) []uint8 { return p.Y[p.YOffset(bounds.Min.X, y):] }, keep(0xff))
	default:
		resize(bounds, target, 1, lumaRows(stored), keep(0xffff))
	}
	return upright(levels, o, size)
}

// A Pixel holds red in its lowest byte, and then green and blue.
type Pixel uint32

// RGB returns the three levels, from 0 to 255.
func (p Pixel) RGB() (r, g, b uint32) {
	return uint32(p) & 0xff, uint32(p) >> 8 & 0xff, uint32(p) >> 16 & 0xff
}

// Colour returns the rows of a picture, which must have pixels, stretched to
// the given size.
func Colour(picture image.Image, size image.Point) []Pixel {
	small, o := asStored(picture)
	if target := o.swap(size); target != small.Bounds().Size() {
		small = resized(small, target)
	}
	bounds, rows, pixels := small.Bounds(), rgbaRows(small), make([]Pixel, size.X*size.Y)
	for y := range bounds.Dy() {
		rgba, row := rows(bounds.Min.Y+y), pixels[y*bounds.Dx():][:bounds.Dx()]
		for x := range row {
			p := binary.LittleEndian.Uint32(rgba[4*x : 4*x+4])
			row[x] = Pixel(p + ^p>>24*0x01010101) // white shows through
		}
	}
	return upright(pixels, o, size)
}

// resized keeps the planes of a JPEG picture apart, as they are far less work.
func resized(picture image.Image, size image.Point) image.Image {
	bounds := picture.Bounds()
	if p, ok := picture.(*image.YCbCr); ok && bounds.Min == (image.Point{}) {
		chroma := image.Rect(0, 0, p.COffset(bounds.Max.X-1, 0)+1, p.COffset(0, bounds.Max.Y-1)/p.CStride+1)
		plane := func(levels []uint8, stride int, bounds image.Rectangle) []uint8 {
			return resizeBytes(bounds, size, 1, func(y int) []uint8 { return levels[y*stride:] })
		}
		return &image.YCbCr{
			Y: plane(p.Y, p.YStride, bounds), Cb: plane(p.Cb, p.CStride, chroma), Cr: plane(p.Cr, p.CStride, chroma),
			YStride: size.X, CStride: size.X, SubsampleRatio: image.YCbCrSubsampleRatio444, Rect: image.Rectangle{Max: size},
		}
	}
	return &image.RGBA{Pix: resizeBytes(bounds, size, 4, rgbaRows(picture)), Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
}

func resizeBytes(bounds image.Rectangle, size image.Point, channels int, read func(y int) []uint8) []uint8 {
	levels := make([]uint8, 0, channels*size.X*size.Y)
	resize(bounds, size, channels, read, func(sums []int64, total int64) {
		for _, sum := range sums {
			levels = append(levels, uint8((sum+total/2)/total))
		}
	})
	return levels
}

// Luma returns 0.299 r + 0.587 g + 0.114 b, rounded, for levels of up to 16 bits.
func Luma(r, g, b uint32) uint32 { return (19595*r + 38470*g + 7471*b + 1<<15) >> 16 }

// rgbaRows returns a reader of rows of red, green and blue times alpha, and alpha.
func rgbaRows(picture image.Image) func(y int) []uint8 {
	bounds := picture.Bounds()
	row := image.NewRGBA(image.Rect(0, 0, bounds.Dx(), 1))
	return func(y int) []uint8 {
		draw.Draw(row, row.Rect, picture, image.Pt(bounds.Min.X, y), draw.Src)
		return row.Pix
	}
}

// lumaRows returns a reader of rows of 16-bit grey levels.
func lumaRows(picture image.Image) func(y int) []uint16 {
	bounds := picture.Bounds()
	row := make([]uint16, bounds.Dx())
	luma := func(r, g, b, a uint32) uint16 { return uint16(Luma(r, g, b) + 0xffff - a) }
	if model := picture.ColorModel(); model == color.Gray16Model || model == color.RGBA64Model || model == color.NRGBA64Model {
		wide := image.NewRGBA64(image.Rect(0, 0, len(row), 1))
		return func(y int) []uint16 {
			draw.Draw(wide, wide.Rect, picture, image.Pt(bounds.Min.X, y), draw.Src)
			for x := range row {
				row[x] = luma(wide.RGBA64At(x, 0).RGBA())
			}
			return row
		}
	}
	narrow := rgbaRows(picture)
	return func(y int) []uint16 {
		pixels := narrow(y)
		for x := range row {
			p := pixels[4*x : 4*x+4]
			row[x] = luma(0x101*uint32(p[0]), 0x101*uint32(p[1]), 0x101*uint32(p[2]), 0x101*uint32(p[3]))
		}
		return row
	}
}
