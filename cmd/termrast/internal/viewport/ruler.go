package viewport

import (
	"image/color"

	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
)

// Ruler is a measurement as it is marked on the picture. The zero value marks nothing.
type Ruler struct {
	// Points holds Ends points in the world. Two are joined by a line.
	Points [2]geom.Vec3
	Ends   int
	// Aiming shows a crosshair at Aim.
	Aiming bool
	Aim    Point
}

var rulerColor, aimColor = color.NRGBA{0, 200, 70, 255}, color.NRGBA{0, 190, 240, 255}

func (r *Ruler) draw(o *overlay) {
	if r.Ends == 2 {
		o.lines = append(o.lines, rasterizer.Line{From: r.Points[0], To: r.Points[1], Color: rulerColor, Width: o.bold(), Hidden: 0.6})
	}
	r.drawMarks(o)
}

// drawMarks draws the ends and the crosshair, which nothing hides.
func (r *Ruler) drawMarks(o *overlay) {
	size := max(0.008, 1.5/o.height)
	for _, point := range r.Points[:r.Ends] {
		if x, y, ok := o.camera.Project(point, o.aspect); ok {
			o.strokes(o.pixelCenter(Point{x, y}), size, rulerColor, [4]float64{-1, -1, 1, 1}, [4]float64{-1, 1, 1, -1})
		}
	}
	if r.Aiming {
		o.strokes(o.pixelCenter(r.Aim), size, aimColor,
			[4]float64{1, 0, 3, 0}, [4]float64{-1, 0, -3, 0}, [4]float64{0, 1, 0, 3}, [4]float64{0, -1, 0, -3})
	}
}
