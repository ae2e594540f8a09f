// Package demo holds what termrast can show with no file: a built-in scene and small programs.
package demo

import (
	"image/color"
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// ShowpieceName stands where a file's name would.
const ShowpieceName = "built-in scene"

// Showpiece returns the built-in scene: a lacquered knot between a gold moon and a silver one.
// Its shapes are stout, so that their wires enclose cells in a terminal of 80×24.
func Showpiece() *scene.Scene {
	knot := tube(0.72, func(t float64) geom.Vec3 {
		return geom.V(math.Sin(t)+2*math.Sin(2*t), math.Cos(t)-2*math.Cos(2*t), -1.15*math.Sin(3*t))
	})
	knot.Material = finish("lacquer", 1, 1, 1, 0, 0.22)
	for _, uv := range knot.UVs[0] {
		knot.Colors = append(knot.Colors, rainbow(float64(uv.V)))
	}
	gold, silver := scene.Sphere(1.15, 48), scene.Sphere(1.1, 48)
	gold.Material = finish("gold", 1, 0.6, 0.14, 1, 0.22)
	silver.Material = finish("silver", 0.95, 0.95, 0.97, 1, 0.15)

	s, facing := &scene.Scene{}, geom.AxisAngle(geom.V(-0.55, 1, 0.1), 0.62)
	add := func(name string, at geom.Vec3, mesh *scene.Mesh) {
		place := geom.Compose(facing.Rotate(at), facing, geom.V(1, 1, 1))
		s.Nodes = append(s.Nodes, scene.Node{Name: name, Parent: scene.Root, Transform: place, Meshes: []*scene.Mesh{mesh}})
	}
	add("knot", geom.Vec3{}, knot)
	add("gold moon", geom.V(4.4, -0.6, 0), gold)
	add("silver moon", geom.V(-4.6, -0.6, 0), silver)
	return s
}

func finish(name string, r, g, b, metallic, roughness float32) *scene.Material {
	m := scene.NewMaterial()
	m.Name, m.BaseColor, m.Metallic, m.Roughness = name, [4]float32{r, g, b, 1}, metallic, roughness
	return m
}

// rainbow returns a bright colour that goes once round the hues as turn goes from 0 to 1.
func rainbow(turn float64) color.NRGBA {
	wave := func(phase float64) float64 { return 1.15 + math.Cos(2*math.Pi*(turn-phase)) }
	r, g, b := wave(0), wave(1.0/3), wave(2.0/3)
	scale := 245 / max(r, g, b)
	return color.NRGBA{uint8(r * scale), uint8(0.9 * g * scale), uint8(b * scale), 0xff}
}

// tube returns a closed tube along a curve that repeats every 2π and is nowhere straight.
func tube(radius float64, curve func(t float64) geom.Vec3) *scene.Mesh {
	const sides, rings, step = 24, 256, 0.01
	// The rings are spaced by the length along the curve, so that its wires are even.
	lengths := make([]float64, 16*rings)
	parameter := func(i int) float64 { return 2 * math.Pi * float64(i) / float64(len(lengths)-1) }
	for i := 1; i < len(lengths); i++ {
		lengths[i] = lengths[i-1] + curve(parameter(i)).Sub(curve(parameter(i-1))).Len()
	}
	return scene.Surface(sides, rings, func(u, v float64) (position, normal geom.Vec3) {
		i, _ := slices.BinarySearch(lengths, math.Mod(v, 1)*lengths[len(lengths)-1])
		t := parameter(i)
		before, centre, after := curve(t-step), curve(t), curve(t+step)
		forward := after.Sub(before).Unit()
		aside := forward.Cross(before.Lerp(after, 0.5).Sub(centre)).Unit()
		sin, cos := math.Sincos(2 * math.Pi * math.Mod(u, 1))
		normal = aside.Scale(cos).Add(aside.Cross(forward).Scale(sin))
		return centre.Add(normal.Scale(radius)), normal
	})
}
