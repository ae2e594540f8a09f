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
