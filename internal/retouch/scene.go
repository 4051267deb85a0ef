package retouch

import (
	"image"
	"image/color"
)

// Scene draws overlapping striped discs. Each seed gives other discs, and each
// theme other colours and stripes. Golden hashes and stored samples depend on
// every pixel, so it uses only integers and a generator of its own.
func Scene(theme, seed, width, height int) *image.RGBA {
	state := uint64(theme)
	next := func(n int) int {
		state = (state+1)*6364136223846793005 + 1442695040888963407
		return int(state>>33) % n
	}
	var palette [4][3]int
	for i := range palette {
		palette[i] = [3]int{20 + 45*i + next(80), 20 + 45*i + next(80), 20 + 45*i + next(80)}
	}
	period, depth := 1+next(9), next(20)
	state += uint64(seed) << 20
	const side = 1000
	type disc struct{ x, y, radius, colour int }
	discs := []disc{{0, 0, 2 * side, 0}}
	for i := range 14 {
		discs = append(discs, disc{next(side), next(side), 100 + next(200), i % len(palette)})
	}
	scene := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			u, v := (2*x+1)*side/(2*width), (2*y+1)*side/(2*height)
			var c [3]int
			for _, d := range discs {
				if (u-d.x)*(u-d.x)+(v-d.y)*(v-d.y) <= d.radius*d.radius {
					c = palette[d.colour]
				}
			}
			shade := depth * ((u+v)/(8*period)%2*2 - 1)
			scene.SetRGBA(x, y, color.RGBA{uint8(c[0] + shade), uint8(c[1] + shade), uint8(c[2] + shade), 0xff})
		}
	}
	return scene
}
