package photo

import "image"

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
