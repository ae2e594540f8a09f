package stage

import (
	"image/color"
	"math"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
)

// Spot is a place in a picture, from (0, 0) at its top left to (1, 1) at its bottom right.
type Spot struct{ X, Y float64 }

// pen gathers a frame's overlay lines.
type pen struct {
	lines  []rasterizer.Line
	camera camera.Camera
	aspect float64
	// width and height are the picture's, in pixels.
	width, height float64
	// thin is the width of a thin line, in pixels: it grows with the picture.
	thin float32
}

func newPen(lines []rasterizer.Line, c camera.Camera, dst *framebuffer.Buffer) pen {
	return pen{lines, c, dst.Aspect(), float64(dst.Width()), float64(dst.Height()), max(1, float32(min(dst.Width(), dst.Height()))/700)}
}

// bold returns the width of a line that must stand out.
func (p *pen) bold() float32 { return min(max(float32(p.height)/150, 1), 2*p.thin) }

// crisp returns the centre of the pixel at a spot, where thin lines do not blur.
func (p *pen) crisp(at Spot) Spot {
	return Spot{(math.Floor(at.X*p.width) + 0.5) / p.width, (math.Floor(at.Y*p.height) + 0.5) / p.height}
}

// world returns a point that shows at a spot, moved right and up by heights of the picture.
func (p *pen) world(at Spot, right, up float64) geom.Vec3 {
	return p.camera.Pan((at.X-0.5)*p.aspect+right, 0.5-at.Y+up).Target
}

// strokes draws over everything a figure whose lines are x0, y0, x1, y1 from a spot, in units of size heights of the picture.
func (p *pen) strokes(at Spot, size float64, c color.NRGBA, figure ...[4]float64) {
	for _, l := range figure {
		from, to := p.world(at, l[0]*size, l[1]*size), p.world(at, l[2]*size, l[3]*size)
		p.lines = append(p.lines, rasterizer.Line{From: from, To: to, Color: c, Width: p.bold(), Hidden: 1})
	}
}
