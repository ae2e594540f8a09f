package viewport

import (
	"image/color"
	"math"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
)

// Point is a place in a picture, from (0, 0) at its top left to (1, 1) at its bottom right.
type Point struct{ X, Y float64 }

// overlay gathers the lines that are drawn over a frame.
type overlay struct {
	lines  []rasterizer.Line
	camera camera.Camera
	aspect float64
	// width and height are the picture's, in pixels.
	width, height float64
	// thin is the width of a thin line, in pixels: it grows with the picture.
	thin float32
}

func newOverlay(lines []rasterizer.Line, c camera.Camera, dst *framebuffer.Buffer) overlay {
	thin := max(1, float32(min(dst.Width(), dst.Height()))/700)
	return overlay{lines, c, dst.Aspect(), float64(dst.Width()), float64(dst.Height()), thin}
}

// bold returns the width of a line that must stand out.
func (o *overlay) bold() float32 { return min(max(float32(o.height)/150, 1), 2*o.thin) }

// pixelCenter returns the centre of the pixel at a point of the picture, where thin lines do not blur.
func (o *overlay) pixelCenter(at Point) Point {
	return Point{(math.Floor(at.X*o.width) + 0.5) / o.width, (math.Floor(at.Y*o.height) + 0.5) / o.height}
}

// world returns a place in the world that shows at a point of the picture, moved right and up by heights of the picture.
func (o *overlay) world(at Point, right, up float64) geom.Vec3 {
	return o.camera.Pan((at.X-0.5)*o.aspect+right, 0.5-at.Y+up).Target
}

// strokes draws a figure over everything. Its lines are x0, y0, x1, y1 from a point, in units of size times the picture's height.
func (o *overlay) strokes(at Point, size float64, c color.NRGBA, figure ...[4]float64) {
	for _, l := range figure {
		from, to := o.world(at, l[0]*size, l[1]*size), o.world(at, l[2]*size, l[3]*size)
		o.lines = append(o.lines, rasterizer.Line{From: from, To: to, Color: c, Width: o.bold(), Hidden: 1})
	}
}
