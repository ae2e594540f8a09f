package viewport

import (
	"image/color"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
)

// AxisColor returns red for X, green for Y and blue for Z.
func AxisColor(axis geom.Axis) color.NRGBA {
	return [...]color.NRGBA{geom.X: {240, 70, 80, 255}, geom.Y: {90, 190, 50, 255}, geom.Z: {70, 140, 250, 255}}[axis]
}

var letters = [...][][4]float64{
	geom.X: {{-0.7, -1, 0.7, 1}, {-0.7, 1, 0.7, -1}},
	geom.Y: {{-0.7, 1, 0, 0}, {0.7, 1, 0, 0}, {0, 0, 0, -1}},
	geom.Z: {{-0.7, 1, 0.7, 1}, {0.7, 1, -0.7, -1}, {-0.7, -1, 0.7, -1}},
}

// marker is the axis marker in the bottom left corner of a picture.
type marker struct {
	origin Point
	// arm is the length of an axis, in heights of the picture.
	arm, aspect float64
	right, up   geom.Vec3
	// lettered reports that there are enough pixels to draw the axes' names.
	lettered bool
}

func newMarker(c camera.Camera, aspect, height float64) marker {
	m := marker{arm: min(max(0.07, 7/height), 0.2) * min(aspect, 1), aspect: aspect}
	m.origin, m.lettered = Point{1.5 * m.arm / aspect, 1 - 1.5*m.arm}, m.arm*height >= 20
	m.right, m.up, _ = c.Basis()
	return m
}

// label returns where an axis's name goes, unless the axis points at the eye or away from it.
func (m marker) label(axis geom.Axis) (Point, bool) {
	tip := geom.V(m.right.Dot(axis.Vec()), m.up.Dot(axis.Vec()), 0)
	at := tip.Add(tip.Unit().Scale(0.25)).Scale(m.arm)
	return Point{m.origin.X + at.X/m.aspect, m.origin.Y - at.Y}, tip.Len() > 0.2
}

// AxisLabel returns where to write an axis's name, if the marker is on and dst too small to hold letters.
func (vp *Viewport) AxisLabel(dst *framebuffer.Buffer, axis geom.Axis) (Point, bool) {
	m := newMarker(vp.Camera, dst.Aspect(), float64(dst.Height()))
	at, ok := m.label(axis)
	return at, ok && vp.Settings.Axes && !m.lettered
}

func drawAxes(o *overlay) {
	m := newMarker(o.camera, o.aspect, o.height)
	m.origin = o.pixelCenter(m.origin)
	for axis := range geom.Axis(3) {
		o.strokes(m.origin, m.arm, AxisColor(axis), [4]float64{0, 0, m.right.Dot(axis.Vec()), m.up.Dot(axis.Vec())})
		if at, ok := m.label(axis); ok && m.lettered {
			o.strokes(at, m.arm/8, AxisColor(axis), letters[axis]...)
		}
	}
}
