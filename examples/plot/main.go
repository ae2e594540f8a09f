// Plot draws the graph of a function. Its own shader colours the surface by a field, in contour bands.
package main

import (
	"image/color"
	"log"
	"math"

	"example.com/termrast/camera"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
	"example.com/termrast/terminal"
	"example.com/termrast/terminal/cells"
)

func function(x, y float64) float64 {
	return 1.6*math.Exp(-(x+0.9)*(x+0.9)-y*y) - 1.2*math.Exp(-(x-1)*(x-1)-(y+0.4)*(y+0.4))
}

// graph returns the surface, with z up and the function's value as a field.
func graph() *scene.Scene {
	const side, h = 5, 1e-4
	mesh := scene.Surface(80, 80, func(u, v float64) (position, normal geom.Vec3) {
		x, y := side*(u-0.5), side*(0.5-v)
		z := function(x, y)
		return geom.V(x, y, z), geom.V(z-function(x+h, y), z-function(x, y+h), h).Unit()
	})
	values := make(scene.Array[float32], len(mesh.Positions))
	for i, p := range mesh.Positions {
		values[i] = p.Z
	}
	mesh.Fields = []scene.Field{{Name: "value", Values: values}}
	s := scene.New(mesh)
	s.Up = geom.Z
	return s
}

// contours is a shader: bands that run from blue through white to red.
type contours struct{ interval, limit float64 }

func (c contours) Shade(f *rasterizer.Fragments) {
	for i, value := range f.Field("value") {
		band := max(-1, min(c.interval*math.Round(value/c.interval)/c.limit, 1))
		warm, cold := uint8(200*max(band, 0)), uint8(200*max(-band, 0))
		f.Colors[i] = rasterizer.Linear(color.NRGBA{235 - cold, 235 - warm - cold/2, 235 - warm, 255})
	}
}

func main() {
	model := rasterizer.NewModel(graph())
	outline, view := model.Pose.Outline(scene.Stored), camera.Camera{}.From(camera.ThreeQuarter, geom.Z)
	turns := map[terminal.Key][2]float64{
		terminal.KeyLeft: {10, 0}, terminal.KeyRight: {-10, 0}, terminal.KeyUp: {0, -10}, terminal.KeyDown: {0, 10},
	}

	var renderer rasterizer.Renderer
	app := &terminal.App{Title: "Plot", StatusRows: 1}
	app.Key = func(key terminal.Key) bool {
		turn, used := turns[key]
		view = view.Orbit(turn[0], turn[1])
		return used
	}
	app.Update = func(f *terminal.Frame) error {
		options := rasterizer.Options{Samples: 3, Shader: contours{interval: 0.3, limit: 1.2}}
		renderer.Draw(f.Picture, model, view.Frame(outline, f.Picture.Aspect()), options)
		f.Text(1, f.Rows-1, "bands 0.3 apart   arrows turn, q quits", cells.Style{})
		f.Rest()
		return nil
	}
	if err := app.Run(); err != nil {
		log.Fatal(err)
	}
}
