// Package picturetest makes pictures for the tests and benchmarks of encoders.
package picturetest

import (
	"image/color"
	"math"
	"math/rand/v2"

	"example.com/termrast/framebuffer"
)

// A Scene paints the frames of a moving picture. It returns straight red, green,
// blue and alpha from 0 to 1 for a point from −1 to 1 across and down.
type Scene struct {
	Name  string
	paint func(x, y, time, pixel float64) (r, g, b, a float64)
}

// Balls is like a model in a viewer: shaded shapes with soft rims on a transparent background.
var Balls = Scene{"balls", func(x, y, time, pixel float64) (r, g, b, a float64) {
	for i, tint := range [...][3]float64{{0.8, 0.8, 0.8}, {0.9, 0.45, 0.2}, {0.25, 0.5, 0.9}} {
		const radius = 0.42
		sin, cos := math.Sincos(time + 2.1*float64(i))
		u, v := (x-0.45*cos)/radius, (y-0.45*sin)/radius
		distance := math.Hypot(u, v)
		if cover := min((1-distance)*radius/pixel, 1); cover > a {
			facing := max(-0.4*u-0.5*v+0.768*math.Sqrt(1-distance*distance), 0)
			light, gloss := 0.2+0.7*facing, 0.15*math.Pow(facing, 40)
			r, g, b, a = tint[0]*light+gloss, tint[1]*light+gloss, tint[2]*light+gloss, cover
		}
	}
	return r, g, b, a
}}

// Waves is the hard case: opaque, colourful, and changing in every pixel.
var Waves = Scene{"waves", func(x, y, time, _ float64) (r, g, b, a float64) {
	wave := func(phase float64) float64 { return 0.5 + 0.5*math.Sin(phase) }
	return wave(7*x + 3*y + 3*time), wave(9*x*y + 4*y - 2*time), wave(11*math.Hypot(x, y) + 4*time), 1
}}

// Scenes lists them all.
var Scenes = []Scene{Balls, Waves}

// Frames returns the first n frames, each a little on from the last.
func (s Scene) Frames(n, width, height int) []*framebuffer.Buffer {
	frames := make([]*framebuffer.Buffer, n)
	for i := range frames {
		frames[i] = Paint(width, height, func(x, y int) color.RGBA {
			u, v := (2*float64(x)+1)/float64(width)-1, (2*float64(y)+1)/float64(height)-1
			r, g, b, a := s.paint(u, v, 0.05*float64(i), 2/float64(height))
			level := func(v float64) uint8 { return uint8(255*v + 0.5) }
			return color.RGBA{level(r * a), level(g * a), level(b * a), level(a)}
		})
	}
	return frames
}

// Paint returns a picture with the given colour for each pixel.
func Paint(width, height int, at func(x, y int) color.RGBA) *framebuffer.Buffer {
	picture := framebuffer.New(width, height)
	for y := range height {
		for x := range width {
			picture.SetRGBA(x, y, at(x, y))
		}
	}
	return picture
}

// Patches returns runs of random colours, drawn from so many, some transparent and some translucent.
func Patches(random *rand.Rand, width, height, colors int) *framebuffer.Buffer {
	choices := make([]color.RGBA, colors)
	for i := range choices {
		alpha := [...]int{0, 0, 255, 255, 255, random.IntN(256)}[random.IntN(6)]
		level := func() uint8 { return uint8(random.IntN(alpha + 1)) }
		choices[i] = color.RGBA{level(), level(), level(), uint8(alpha)}
	}
	run, current := 1+random.IntN(40), choices[0]
	return Paint(width, height, func(_, _ int) color.RGBA {
		if random.IntN(run) == 0 {
			current = choices[random.IntN(colors)]
		}
		return current
	})
}

// Gap returns the greatest difference between two colours in red, green or blue.
func Gap(a, b color.RGBA) int {
	gap := func(a, b uint8) int { return int(max(a, b) - min(a, b)) }
	return max(gap(a.R, b.R), gap(a.G, b.G), gap(a.B, b.B))
}
