package rasterizer

import (
	"cmp"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// pile returns one mesh of sheets that cross each other, with a colour for each.
func pile(colors []color.NRGBA, heights [][2]float32, mode scene.AlphaMode) *scene.Mesh {
	mesh := &scene.Mesh{Material: testMaterial(1, 1, 1, 1)}
	mesh.Material.AlphaMode = mode
	for i, c := range colors {
		one := sheet(heights[i][0], heights[i][1], nil)
		for _, index := range one.Indices {
			mesh.Indices = append(mesh.Indices, uint32(len(mesh.Positions))+index)
		}
		mesh.Positions, mesh.Colors = append(mesh.Positions, one.Positions...), append(mesh.Colors, c, c, c, c)
	}
	return mesh
}

func TestAnyNumberOfLayersBlendInOrder(t *testing.T) {
	const width = 24
	random := rand.New(rand.NewPCG(1, 5))
	for _, c := range []struct{ layers, mostAlpha int }{{3, 256}, {40, 256}, {300, 6}} {
		colors, heights, order := make([]color.NRGBA, c.layers), make([][2]float32, c.layers), random.Perm(c.layers)
		for i := range colors {
			colors[i], heights[i] = randomColor(random), [2]float32{-random.Float32(), -random.Float32()}
			colors[i].A = uint8(random.IntN(c.mostAlpha))
		}
		onEachLevel(t, func(t *testing.T) {
			picture := draw(t, scene.New(pile(colors, heights, scene.Blend)), width, width, headOn,
				Options{Shading: Unlit, Background: black})
			for x := range width {
				height := func(i int) float32 { return heights[i][0] + (heights[i][1]-heights[i][0])*(float32(x)+0.5)/width }
				slices.SortFunc(order, func(a, b int) int { return cmp.Compare(height(a), height(b)) })
				var light geom.Vec3f
				for _, i := range order {
					own := Linear(colors[i])
					light = light.Lerp(geom.Vec3f{X: own.R, Y: own.G, Z: own.B}, own.A)
				}
				wantColor(t, "the blend", picture.RGBAAt(x, 7), encoded(light.X, light.Y, light.Z), 2)
			}
		})
	}
}

func TestMaskShowsThroughAnyNumberOfHoles(t *testing.T) {
	colors, heights := make([]color.NRGBA, 300), make([][2]float32, 300)
	colors[299], heights[299] = color.NRGBA{255, 0, 0, 255}, [2]float32{-1e-3, -1e-3}
	mesh := pile(colors, heights, scene.Mask)
	for i := 0; i < len(mesh.Indices); i += 6 {
		copy(mesh.Indices[i+3:i+6], mesh.Indices[i:]) // so that a cluster is 128 layers deep
	}
	wantColor(t, "the last sheet", draw(t, scene.New(mesh), 8, 8, headOn, Options{Shading: Unlit}).RGBAAt(6, 6), encoded(1, 0, 0), 0)
}
