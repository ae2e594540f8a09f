package viewport

import (
	"image/color"
	"math"

	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
)

// Shading is how a surface gets its colour.
type Shading uint8

// The shadings. The first four are the rasterizer's, and the others are shaders over Smooth.
const (
	Smooth          = Shading(rasterizer.Smooth)
	Flat            = Shading(rasterizer.Flat)
	Unlit           = Shading(rasterizer.Unlit)
	Normals         = Shading(rasterizer.Normals)
	Checker Shading = iota
	Roughness
	Metalness
)

// String returns the word that --shading takes.
func (s Shading) String() string {
	return [...]string{"smooth", "flat", "unlit", "normals", "checker", "roughness", "metalness"}[s]
}

func (s Shading) base() rasterizer.Shading {
	if s > Normals {
		return rasterizer.Smooth
	}
	return rasterizer.Shading(s)
}

// shadeChecker paints the first texture coordinates as eight by eight squares. The dark ones
// grow redder with U and greener with V, which shows a flip or a seam. Without coordinates a surface is grey.
func shadeChecker(f *rasterizer.Fragments) {
	const squares = 8
	for i, uv := range f.UVs(0) {
		column, row := int(math.Floor(float64(uv.U)*squares))&(squares-1), int(math.Floor(float64(uv.V)*squares))&(squares-1)
		c := color.NRGBA{236, 236, 236, 255}
		if uv == (scene.UV{}) {
			c = color.NRGBA{150, 150, 150, 255}
		} else if (column+row)%2 == 0 {
			c = color.NRGBA{uint8(30 + 28*column), uint8(30 + 24*row), 130, 255}
		}
		f.Colors[i] = rasterizer.Linear(c)
	}
}
