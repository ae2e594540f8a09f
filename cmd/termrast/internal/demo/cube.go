package demo

import (
	"example.com/termrast/camera"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
	"example.com/termrast/terminal"
)

func spinningCube() *terminal.App {
	cube := scene.Cube(2)
	cube.Material = scene.NewMaterial()
	cube.Material.BaseColor = [4]float32{0.05, 0.4, 0.9, 1}
	model := rasterizer.NewModel(scene.New(cube))
	outline := model.Pose.Outline(scene.Stored)

	var renderer rasterizer.Renderer
	return &terminal.App{Title: "Cube", Update: func(f *terminal.Frame) error {
		view := camera.Camera{Eye: geom.V(2, 2, 3)}.FrameTurn(outline, f.Picture.Aspect())
		view = view.Orbit(60*f.Time.Seconds(), 0)
		renderer.Draw(f.Picture, model, view, rasterizer.Options{Samples: 2})
		return nil
	}}
}
