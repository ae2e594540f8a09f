package stage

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
	Aim    Spot
}

func (r *Ruler) draw(p *pen) {
	green, cyan := color.NRGBA{0, 200, 70, 255}, color.NRGBA{0, 190, 240, 255}
	size := max(0.008, 1.5/p.height)
	if r.Ends == 2 {
		p.lines = append(p.lines, rasterizer.Line{From: r.Points[0], To: r.Points[1], Color: green, Width: p.bold(), Hidden: 0.6})
	}
	for _, point := range r.Points[:r.Ends] {
		if x, y, ok := p.camera.Project(point, p.aspect); ok {
			p.strokes(p.crisp(Spot{x, y}), size, green, [4]float64{-1, -1, 1, 1}, [4]float64{-1, 1, 1, -1})
		}
	}
	if r.Aiming {
		p.strokes(p.crisp(r.Aim), size, cyan, [4]float64{1, 0, 3, 0}, [4]float64{-1, 0, -3, 0}, [4]float64{0, 1, 0, 3}, [4]float64{0, -1, 0, -3})
	}
}
