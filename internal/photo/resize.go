package photo

import (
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
			for _, sum := range sums {
				levels = append(levels, float64(sum)*scale)
			}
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

// Colour returns a picture, which must have pixels, stretched to the given
// size: rows of red, green and blue.
func Colour(picture image.Image, size image.Point) [][3]uint8 {
	stored, o := asStored(picture)
	bounds, target, rows := stored.Bounds(), o.swap(size), rgbaRows(stored)
	pixels := make([][3]uint8, 0, size.X*size.Y)
	keep := func(row []uint8) {
		for ; len(row) >= 4; row = row[4:] {
			white := 0xff - row[3]
			pixels = append(pixels, [3]uint8{row[0] + white, row[1] + white, row[2] + white})
		}
	}
	if target == bounds.Size() {
		for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
			keep(rows(y))
		}
		return upright(pixels, o, size)
	}
	row := make([]uint8, 4*target.X)
	resize(bounds, target, 4, rows, func(sums []int64, total int64) {
		for i, sum := range sums {
			row[i] = uint8((sum + total/2) / total)
		}
		keep(row)
	})
	return upright(pixels, o, size)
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

// An axis maps in pixels to out pixels. Each new pixel is the mean of a window
// about its centre, as wide as the larger of a new and an old pixel: an area
// average when shrinking, and linear interpolation when enlarging. Lengths are
// in units of which an old pixel has 2·out, and so are whole.
type axis struct{ in, out int64 }

// total is the sum of a window's weights.
func (a axis) total() int64 { return 2 * max(a.in, a.out) }

// A window covers the old pixels from first to last. Those between weigh 2·out.
type window struct {
	first, last             int
	firstWeight, lastWeight int64
}

func (a axis) window(i int) window {
	pixel := 2 * a.out
	lo := min(max(int64(2*i+1)*a.in-a.total()/2, 0), a.in*pixel-a.total())
	hi := lo + a.total()
	first, last := lo/pixel, (hi-1)/pixel
	if first == last {
		return window{int(first), int(last), a.total(), 0}
	}
	return window{int(first), int(last), (first+1)*pixel - lo, hi - last*pixel}
}

// resize reads rows of interleaved channels, and gives emit each new row as
// sums whose weights add up to total. It holds one row at a time.
func resize[T uint8 | uint16](bounds image.Rectangle, size image.Point, channels int, read func(y int) []T, emit func(sums []int64, total int64)) {
	across, down := axis{int64(bounds.Dx()), int64(size.X)}, axis{int64(bounds.Dy()), int64(size.Y)}
	windows := make([]window, size.X)
	for x := range windows {
		windows[x] = across.window(x)
	}
	columns, sums := make([]int64, channels*bounds.Dx()), make([]int64, channels*size.X)
	for y := range size.Y {
		clear(columns)
		w := down.window(y)
		for i := w.first; i <= w.last; i++ {
			weight := 2 * down.out
			if i == w.first {
				weight = w.firstWeight
			} else if i == w.last {
				weight = w.lastWeight
			}
			addRow(columns, weight, read(bounds.Min.Y+i))
		}
		if across.in == across.out {
			emit(columns, down.total())
			continue
		}
		for c := range channels {
			addWindows(sums[c:], columns[c:], channels, windows)
		}
		emit(sums, across.total()*down.total())
	}
}

// addRow is a function of its own so that its loop stays in registers.
//
//go:noinline
func addRow[T uint8 | uint16](sums []int64, weight int64, row []T) {
	for i, level := range row[:len(sums)] {
		sums[i] += weight * int64(level)
	}
}

func addWindows(sums, columns []int64, stride int, windows []window) {
	for x, w := range windows {
		first, last, inner := w.first*stride, w.last*stride, int64(0)
		for i := first + stride; i < last; i += stride {
			inner += columns[i]
		}
		sums[x*stride] = w.firstWeight*columns[first] + 2*int64(len(windows))*inner + w.lastWeight*columns[last]
	}
}
