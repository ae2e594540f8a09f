package demo

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"

	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal"
	"example.com/termrast/terminal/cells"
)

// sketch returns an app that draws random shapes and one line of text, and picks new shapes on r.
func sketch(title string, o *Options, compose func(rng *rand.Rand, size image.Point) ([]framebuffer.Shape, string)) *terminal.App {
	return &terminal.App{
		Title:      title,
		StatusRows: 1,
		Update: func(f *terminal.Frame) error {
			f.Rest()
			shapes, text := compose(o.random(), f.Picture.Rect.Max)
			f.Picture.Clear(color.Transparent)
			f.Picture.Draw(shapes...)
			f.Text(0, f.PictureRows, text+"   r: shuffle   q: quit", cells.Style{Attributes: cells.Dim})
			return nil
		},
		Key: func(key terminal.Key) bool {
			switch key {
			case "r":
				o.Seed++
			case terminal.KeySpace:
				o.Smooth = !o.Smooth
			}
			return key == "r" || key == terminal.KeySpace
		},
	}
}

// pointIn draws the same numbers at any size, so that a resize keeps the picture.
func pointIn(rng *rand.Rand, size image.Point) image.Point {
	return image.Pt(int(rng.Float64()*float64(size.X)), int(rng.Float64()*float64(size.Y)))
}

func lines(o Options) *terminal.App {
	return sketch("Lines", &o, func(rng *rand.Rand, size image.Point) ([]framebuffer.Shape, string) {
		shapes := make([]framebuffer.Shape, 100)
		for i := range shapes {
			line := framebuffer.Line{From: pointIn(rng, size), To: pointIn(rng, size), Color: rainbow(rng.Float64())}
			shapes[i] = line
			if o.Smooth {
				shapes[i] = framebuffer.SmoothLine(line)
			}
		}
		if o.Smooth {
			return shapes, "Wu's lines   space: Bresenham's"
		}
		return shapes, "Bresenham's lines   space: Wu's"
	})
}

// triangles draws the same triangles in wire on the left and filled on the right.
func triangles(o Options) *terminal.App {
	return sketch("Triangles", &o, func(rng *rand.Rand, size image.Point) ([]framebuffer.Shape, string) {
		const count = 12
		var shapes []framebuffer.Shape
		right := image.Pt(size.X/2, 0)
		for i := range count {
			x, y, turn := 0.3+0.4*rng.Float64(), 0.3+0.4*rng.Float64(), rng.Float64()
			corner := func(n float64) image.Point {
				sin, cos := math.Sincos(2 * math.Pi * (turn + (n+rng.Float64()/2)/3))
				return image.Pt(int((x+0.28*cos)*float64(right.X)), int((y+0.28*sin)*float64(size.Y)))
			}
			wire := framebuffer.WireTriangle{A: corner(0), B: corner(1), C: corner(2), Color: rainbow(float64(i) / count)}
			filled := framebuffer.Triangle{A: wire.A.Add(right), B: wire.B.Add(right), C: wire.C.Add(right), Color: wire.Color}
			filled.Color.A = 200
			shapes = append(shapes, wire, filled)
		}
		return shapes, "Wire and filled triangles"
	})
}
