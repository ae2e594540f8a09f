package viewport

import (
	"image/color"
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/printable"
	"example.com/termrast/rasterizer"
)

// Grid is the square of lines on which a model stands.
type Grid struct {
	// Step is the distance between lines, and Size that between the outer ones.
	Step, Size float64
	// middle is a crossing of two lines.
	middle geom.Vec3
	up     geom.Axis
}

// Grid returns a grid somewhat wider than the model, with lines at round coordinates.
func (vp *Viewport) Grid() Grid {
	box, up := vp.Subject(), vp.Up()
	size, middle := box.Size(), box.Center()
	a, b := up.Next().Vec(), up.Next().Next().Vec()
	width := max(size.Dot(a), size.Dot(b), size.Dot(up.Abs().Vec())/2)
	if !(width > 0) {
		width = max(1, middle.Len())
	}
	step := printable.RoundStep(width / 8)
	snap := func(axis geom.Vec3) geom.Vec3 { return axis.Scale(step * math.Round(middle.Dot(axis)/step)) }
	floor := up.Vec().Scale(min(box.Min.Dot(up.Vec()), box.Max.Dot(up.Vec())))
	return Grid{step, 2 * step * (math.Ceil(width/2/step) + 1), snap(a).Add(snap(b)).Add(floor), up}
}

func (g Grid) draw(o *overlay, backdrop Backdrop) {
	// The ink is opaque, as a terminal whose background is not known cannot show a faint line.
	ink := [...]color.NRGBA{AnyBackdrop: {128, 131, 139, 255}, dark: {72, 75, 83, 255}, light: {185, 188, 195, 255}}[backdrop]
	// Seen from above, the grid is pushed back along the lines of sight, or it would show through a face that lies on it.
	place := func(point geom.Vec3) geom.Vec3 {
		c, up := o.camera, g.up.Vec()
		sight := c.Target.Sub(c.Eye)
		switch {
		case c.Ortho && sight.Dot(up) < 0:
			return point.Add(sight.Unit().Scale(g.Size))
		case !c.Ortho && c.Eye.Sub(point).Dot(up) > 0:
			return c.Eye.Lerp(point, 1.5)
		}
		return point
	}
	half := int(math.Round(g.Size / g.Step / 2))
	a, b := g.up.Next().Vec(), g.up.Next().Next().Vec()
	for range 2 {
		for i := -half; i <= half; i++ {
			middle, arm := g.middle.Add(a.Scale(float64(i)*g.Step)), b.Scale(g.Size/2)
			o.lines = append(o.lines, rasterizer.Line{From: place(middle.Sub(arm)), To: place(middle.Add(arm)), Color: ink, Width: o.thin})
		}
		a, b = b, a
	}
}
