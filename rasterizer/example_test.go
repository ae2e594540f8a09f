package rasterizer_test

import (
	"fmt"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
)

func Example() {
	model := rasterizer.NewModel(scene.New(scene.Cube(1)))
	picture := framebuffer.New(64, 48)

	var renderer rasterizer.Renderer
	renderer.Draw(picture, model, camera.Camera{Eye: geom.V(4, 0, 0)}, rasterizer.Options{Shading: rasterizer.Normals})

	fmt.Println("red in the middle:", picture.RGBAAt(32, 24).R)
	fmt.Println("alpha in the corner:", picture.RGBAAt(0, 0).A)
	// Output:
	// red in the middle: 255
	// alpha in the corner: 0
}

// A shader that paints the upper half of a model red. The renderer then lights it.
func ExampleShader() {
	paint := rasterizer.ShaderFunc(func(f *rasterizer.Fragments) {
		for i, p := range f.Positions() {
			if p.Y > 0 {
				f.Colors[i] = rasterizer.Color{R: 1, A: 1}
			}
		}
	})
	picture := framebuffer.New(64, 48)

	var renderer rasterizer.Renderer
	model := rasterizer.NewModel(scene.New(scene.Cube(1)))
	renderer.Draw(picture, model, camera.Camera{Eye: geom.V(4, 0, 0)}, rasterizer.Options{Shader: paint})

	upper, lower := picture.RGBAAt(32, 20), picture.RGBAAt(32, 28)
	fmt.Println(upper.R > upper.B, lower.R > lower.B)
	// Output: true false
}

// Finding what lies at a pixel, with no picture drawn.
func ExampleTarget() {
	target := &rasterizer.Target{Width: 64, Height: 48, Identify: true}

	var renderer rasterizer.Renderer
	model := rasterizer.NewModel(scene.New(scene.Cube(1)))
	renderer.Draw(nil, model, camera.Camera{Eye: geom.V(4, 0, 0)}, rasterizer.Options{Target: target})

	id, _ := target.At(32, 24)
	point, _ := target.Point(32, 24)
	fmt.Printf("node %d, at x = %.2f\n", id.Node, point.X)
	// Output: node 0, at x = 0.50
}
