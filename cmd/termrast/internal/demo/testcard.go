package demo

import (
	"image/color"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
)

// TestCard draws a ball, which shows whether pixels have the right shape, and ramps, which show the range of colours.
func TestCard(dst *framebuffer.Buffer) {
	ball := scene.Sphere(1, 64)
	ball.Material = finish("ball", 0.9, 0.45, 0.08, 0, 0.3)
	view := camera.Camera{Eye: geom.V(0, 0, 4), Ortho: true}.Pan((dst.Aspect()-1)/2, 0)
	new(rasterizer.Renderer).Draw(dst, rasterizer.NewModel(scene.New(ball)), view, rasterizer.Options{Samples: 3})

	left := int(1.1 * float64(dst.Width()) / dst.Aspect())
	for y := range dst.Height() {
		for x := left; x < dst.Width(); x++ {
			v := uint8(0xff * (x + 1 - left) / (dst.Width() - left))
			ramps := [...]color.RGBA{{v, 0, 0, 0xff}, {0, v, 0, 0xff}, {0, 0, v, 0xff}, {v, v, v, 0xff}}
			dst.SetRGBA(x, y, ramps[y*len(ramps)/dst.Height()])
		}
	}
}
