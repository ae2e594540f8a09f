package rasterizer

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/srgb"
	"example.com/termrast/scene"
)

var (
	black = color.RGBA{A: 255}
	// headOn sees the square from −1 to 1 in the plane z = 0.
	headOn    = camera.Camera{Eye: geom.V(0, 0, 1), FOV: 90, Ortho: true}
	atAnAngle = camera.Camera{Eye: geom.V(1.5, 1, 2.4), FOV: 40}
)

func draw(tb testing.TB, s *scene.Scene, width, height int, cam camera.Camera, opt Options) *framebuffer.Buffer {
	tb.Helper()
	if err := s.Validate(); err != nil {
		tb.Fatal(err)
	}
	picture := framebuffer.New(width, height)
	new(Renderer).Draw(picture, NewModel(s), cam, opt)
	return picture
}

// onEachLevel runs a test on the kernels' Go, and then on each assembly that this machine runs.
func onEachLevel(t *testing.T, test func(t *testing.T)) {
	best := kernel.Using
	defer func() { kernel.Using = best }()
	for kernel.Using = kernel.Go; kernel.Using <= best; kernel.Using++ {
		t.Run(kernel.Using.String(), test)
	}
}

func apart(a, b color.RGBA) int {
	gap := func(a, b uint8) int { return int(max(a, b) - min(a, b)) }
	return max(gap(a.R, b.R), gap(a.G, b.G), gap(a.B, b.B), gap(a.A, b.A))
}

func wantColor(t *testing.T, what string, got, want color.RGBA, levels int) {
	t.Helper()
	if apart(got, want) > levels {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// count returns how many pixels pass a test.
func count(picture *framebuffer.Buffer, test func(at image.Point, c color.RGBA) bool) (n int) {
	for i := range picture.Words() {
		if at := image.Pt(i%picture.Width(), i/picture.Width()); test(at, picture.RGBAAt(at.X, at.Y)) {
			n++
		}
	}
	return n
}

func covered(picture *framebuffer.Buffer) int {
	return count(picture, func(_ image.Point, c color.RGBA) bool { return c.A > 0 })
}

func differing(a, b *framebuffer.Buffer, levels int) int {
	return count(a, func(at image.Point, c color.RGBA) bool { return apart(c, b.RGBAAt(at.X, at.Y)) > levels })
}

// encoded returns the colour of linear light.
func encoded(r, g, b float32) color.RGBA {
	return color.RGBA{srgb.Encode(r), srgb.Encode(g), srgb.Encode(b), 255}
}

func testMaterial(r, g, b, a float32) *scene.Material {
	m := scene.NewMaterial()
	if m.BaseColor = [4]float32{r, g, b, a}; a < 1 {
		m.AlphaMode = scene.Blend
	}
	return m
}

// sheet returns the square that headOn sees, with its left and right edges at the given heights.
func sheet(left, right float32, m *scene.Material) *scene.Mesh {
	return &scene.Mesh{
		Positions: []geom.Vec3f{{X: -1, Y: -1, Z: left}, {X: 1, Y: -1, Z: right}, {X: 1, Y: 1, Z: right}, {X: -1, Y: 1, Z: left}},
		UVs:       [2][]scene.UV{{{V: 1}, {U: 1, V: 1}, {U: 1}, {}}},
		Indices:   []uint32{0, 1, 2, 0, 2, 3}, Material: m,
	}
}

func mapOf(width, height int, texel func(x, y int) color.NRGBA) *scene.Map {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		picture.SetNRGBA(i%width, i/width, texel(i%width, i/width))
	}
	return &scene.Map{Texture: &scene.Texture{Image: picture}}
}

func solidMap(c color.NRGBA) *scene.Map { return mapOf(2, 2, func(_, _ int) color.NRGBA { return c }) }

func randomColor(random *rand.Rand) color.NRGBA {
	bits := random.Uint32()
	return color.NRGBA{uint8(bits), uint8(bits >> 8), uint8(bits >> 16), 255}
}

func randomVec(random *rand.Rand) geom.Vec3 {
	return geom.V(random.NormFloat64(), random.NormFloat64(), random.NormFloat64())
}

// knot returns a closed tube in the unit sphere that hides parts of itself, with about the given number of triangles.
func knot(triangles int) *scene.Mesh {
	path := func(u float64) geom.Vec3 {
		a := 2 * math.Pi * u
		return geom.V((2+math.Cos(3*a))*math.Cos(2*a), (2+math.Cos(3*a))*math.Sin(2*a), math.Sin(3*a)).Scale(0.26)
	}
	rows := int(math.Sqrt(float64(triangles) / 20))
	return scene.Surface(10*rows, rows, func(u, v float64) (position, normal geom.Vec3) {
		ahead := path(u + 1e-4).Sub(path(u - 1e-4)).Unit()
		normal = geom.AxisAngle(ahead, -2*math.Pi*v).Rotate(ahead.Cross(geom.Z.Vec()).Unit())
		return path(u).Add(normal.Scale(0.19)), normal
	})
}

// dressed gives a mesh a material with the first n of the five maps.
func dressed(mesh *scene.Mesh, n int) *scene.Mesh {
	m := testMaterial(1, 0.9, 0.8, 1)
	for _, slot := range []**scene.Map{&m.BaseColorMap, &m.MetallicRoughnessMap, &m.NormalMap, &m.OcclusionMap, &m.EmissiveMap}[:n] {
		*slot = mapOf(256, 128, func(x, y int) color.NRGBA {
			return color.NRGBA{uint8(128 + 60*math.Sin(float64(x)*math.Pi/16)), uint8(150 + 60*math.Sin(float64(y)*math.Pi/16)), 230, 255}
		})
	}
	mesh.Material = m
	if n > 1 {
		m.Metallic, m.Roughness, m.Emissive = 0.5, 0.9, [3]float32{0.02, 0.04, 0}
	}
	return mesh
}

func cloud(mesh *scene.Mesh) *scene.Mesh {
	return &scene.Mesh{Kind: scene.Points, Positions: mesh.Positions}
}

// foliage returns a ball of square cards, each with a leaf whose alpha is on or off.
func foliage(cards int, size float64, mode scene.AlphaMode) *scene.Mesh {
	mesh, random := &scene.Mesh{Material: testMaterial(1, 1, 1, 1)}, rand.New(rand.NewPCG(1, 2))
	mesh.Material.AlphaMode = mode
	mesh.Material.BaseColorMap = mapOf(128, 128, func(x, y int) color.NRGBA {
		if math.Hypot(float64(x-64)/36, float64(y-64)/60) < 1 {
			return color.NRGBA{uint8(x), uint8(100 + y), 40, 255}
		}
		return color.NRGBA{}
	})
	for range cards {
		card, turn := sheet(0, 0, nil), geom.AxisAngle(randomVec(random), 6*random.Float64())
		center := randomVec(random).Unit().Scale(0.8 * math.Cbrt(random.Float64()))
		for _, index := range card.Indices {
			mesh.Indices = append(mesh.Indices, uint32(len(mesh.Positions))+index)
		}
		for _, p := range card.Positions {
			mesh.Positions = append(mesh.Positions, turn.Rotate(p.Wide().Scale(size/2)).Add(center).Narrow())
		}
		mesh.UVs[0] = append(mesh.UVs[0], card.UVs[0]...)
	}
	return mesh
}

// parts returns a scene with a node for each mesh.
func parts(meshes ...*scene.Mesh) *scene.Scene {
	s := &scene.Scene{}
	for _, mesh := range meshes {
		s.Nodes = append(s.Nodes, scene.Node{Parent: scene.Root, Transform: geom.Identity(), Meshes: []*scene.Mesh{mesh}})
	}
	return s
}

// feature is a way to draw a knot.
type feature struct {
	name  string
	dress func(*scene.Mesh) *scene.Mesh
	opt   Options
}

func (f feature) scene(triangles int) *scene.Scene {
	if f.dress == nil {
		return scene.New(knot(triangles))
	}
	return scene.New(f.dress(knot(triangles)))
}

var features = []feature{
	{name: "fill"},
	{name: "culled", opt: Options{Cull: CullBack}},
	{name: "flat", opt: Options{Shading: Flat}},
	{name: "normals", opt: Options{Shading: Normals}},
	{name: "textured", dress: func(m *scene.Mesh) *scene.Mesh { return dressed(m, 1) }},
	{name: "unlit", dress: func(m *scene.Mesh) *scene.Mesh { return dressed(m, 1) }, opt: Options{Shading: Unlit}},
	{name: "all-maps", dress: func(m *scene.Mesh) *scene.Mesh { return dressed(m, 5) }},
	{name: "vertex-colors", dress: func(m *scene.Mesh) *scene.Mesh {
		for _, n := range m.Normals {
			m.Colors = append(m.Colors, color.NRGBA{uint8(128 + 127*n.X), uint8(128 + 127*n.Y), 90, 255})
		}
		return m
	}},
	{name: "transparent", dress: func(m *scene.Mesh) *scene.Mesh { m.Material = testMaterial(0.2, 0.7, 0.9, 0.4); return m }},
	{name: "all-lobes", dress: func(m *scene.Mesh) *scene.Mesh {
		m.Material = testMaterial(0.2, 0.7, 0.9, 1)
		m.Material.Specular, m.Material.Sheen = &scene.Specular{Reflectance: white3, Strength: 0.2}, &scene.Sheen{Color: white3}
		m.Material.Clearcoat, m.Material.Transmission = &scene.Clearcoat{Strength: 1}, &scene.Transmission{Strength: 0.5, Tint: white3}
		return m
	}},
	{name: "wire", opt: Options{Mode: Wire}},
	{name: "edges", opt: Options{Edges: true}},
	{name: "vertices", opt: Options{Mode: Points}},
	{name: "cloud", dress: cloud},
	{name: "splats", dress: func(m *scene.Mesh) *scene.Mesh {
		splats := randomSplats(len(m.Positions), 3)
		splats.Positions = m.Positions
		return splats
	}},
	{name: "lines", dress: func(m *scene.Mesh) *scene.Mesh {
		m.Kind, m.Indices, m.Diagonals = scene.Lines, m.Indices[:len(m.Indices)/6*2], nil
		return m
	}},
	{name: "section", opt: Options{Section: geom.Plane{Normal: geom.Z.Vec(), Offset: 0.05}}},
	{name: "overlay", opt: Options{Lines: []Line{
		{From: geom.V(-2, 0, 0), To: geom.V(9, 1, 9), Color: color.NRGBA{255, 0, 0, 255}, Hidden: 0.3},
	}}},
	{name: "shader", opt: Options{Shader: ShaderFunc(func(f *Fragments) {
		values := f.Field("absent")
		for i, p := range f.Positions() {
			if math.IsNaN(values[i]) {
				f.Colors[i].R = float32(p.X+1) / 2
			}
		}
	})}},
	{name: "target", opt: Options{Target: &Target{Identify: true}}},
	{name: "sun", opt: Options{Lights: &Lights{Key: Light{geom.V(1, 2, 1), 1, color.NRGBA{255, 200, 90, 255}}, InWorld: true}}},
	{name: "2x2", opt: Options{Samples: 2}},
	{name: "shadows", opt: Options{Samples: 3, Occlusion: true, Shadows: 0.8}},
	{name: "ground", opt: Options{Ground: Ground{Under: geom.Box{Min: geom.V(-1, -1, -0.5), Max: geom.V(1, 1, 0.5)}, Up: geom.Y.Vec()}}},
	{name: "refined", opt: Options{Samples: 3, Occlusion: true}},
}

// bending returns a scene whose one animation lifts the right side of a skinned mesh by 1 in a second.
func bending(mesh *scene.Mesh) *scene.Scene {
	influences := make([]scene.Influence, len(mesh.Positions))
	for i, p := range mesh.Positions {
		right := min(max(p.X+0.5, 0), 1)
		influences[i] = scene.Influence{Joints: [4]uint16{0, 1}, Weights: [4]float32{1 - right, right}}
	}
	mesh.Influences = [][]scene.Influence{influences}
	s := scene.New(mesh)
	s.Nodes[0].Skin = &scene.Skin{Joints: []int{0, 1}, InverseBind: []geom.Matrix{geom.Identity(), geom.Identity()}}
	s.Nodes = append(s.Nodes, scene.Node{Transform: geom.Identity(), Rest: &scene.Parts{Scale: geom.V(1, 1, 1)}})
	s.Animations = []scene.Animation{{Channels: []scene.Channel{{Node: 1, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 0, 1, 0}}}}}
	return s
}
