package rasterizer

import (
	"image"
	"image/color"
	"math"
	"testing"

	"example.com/termrast/camera"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

func TestIdleShaderChangesNothing(t *testing.T) {
	for _, f := range features {
		if f.opt.Shader != nil {
			continue
		}
		want := draw(t, f.scene(1000), 90, 70, atAnAngle, f.opt)
		f.opt.Shader = ShaderFunc(func(*Fragments) {})
		if wrong := differing(draw(t, f.scene(1000), 90, 70, atAnAngle, f.opt), want, 1); wrong > 0 {
			t.Errorf("%s: %d pixels differ", f.name, wrong)
		}
	}
}

func TestFragmentsAgreeWithTheirPlace(t *testing.T) {
	for _, kind := range []scene.Kind{scene.Triangles, scene.Lines, scene.Points} {
		mesh := scene.Surface(6, 6, func(u, v float64) (position, normal geom.Vec3) { return geom.V(u, v, 0), geom.Z.Vec() })
		mesh.Kind, mesh.Diagonals, mesh.Material = kind, nil, testMaterial(1, 1, 1, 1)
		mesh.Material.Metallic = 0.25
		if kind == scene.Points {
			mesh.Indices = nil
		}
		var xs, numbers scene.Array[float32]
		for i, p := range mesh.Positions {
			xs, mesh.UVs[0][i] = append(xs, 10*p.X), scene.UV{U: p.Y, V: p.X}
		}
		for i := range mesh.Count() {
			numbers = append(numbers, float32(i))
		}
		mesh.Fields = []scene.Field{{Name: "x", Values: xs}, {Name: "number", On: scene.OnFaces, Values: numbers}}
		s := scene.New(mesh)
		s.Nodes[0].Transform = geom.Translation(geom.V(-0.5, -0.5, 0.25))
		// Fragments that are right become green. The eye is behind the sheet.
		shader := ShaderFunc(func(f *Fragments) {
			normals, uvs, x, number, ids := f.Normals(), f.UVs(0), f.Field("x"), f.Field("number"), f.IDs()
			roughness, metallic := f.Roughness(), f.Metallic()
			facing := map[bool]float64{true: -1, false: 1}[kind == scene.Triangles]
			for i, p := range f.Positions() {
				off := math.Abs(p.Z-0.25) + math.Abs(x[i]/10-0.5-p.X) + math.Abs(float64(uvs[i].U)-0.5-p.Y) +
					math.Abs(normals[i].Z-facing) +
					math.Abs(number[i]-float64(ids[i].Primitive)) + math.Abs(float64(roughness[i])-0.5) +
					math.Abs(float64(metallic[i])-0.25)
				f.Colors[i] = Color{R: 1, A: 1}
				if off < 1e-4 {
					f.Colors[i] = Color{G: 1, A: 1}
				}
			}
			f.Unlit = true
		})
		picture := draw(t, s, 90, 70, camera.Camera{Eye: geom.V(0.6, 0.5, -1.5), FOV: 50}, Options{Shader: shader})
		wrong := count(picture, func(_ image.Point, c color.RGBA) bool { return c.R > 0 || c.B > 0 })
		if wrong > 0 || covered(picture) < 40 {
			t.Errorf("kind %d: %d of %d pixels are wrong", kind, wrong, covered(picture))
		}
	}
}

func TestShaderPositionsFollowPerspective(t *testing.T) {
	target := new(Target)
	shader := ShaderFunc(func(f *Fragments) {
		for i, p := range f.Positions() {
			f.Colors[i] = Color{float32(p.X+1) / 2, float32(p.Y+1) / 2, 0.5, 1}
		}
		f.Unlit = true
	})
	picture := draw(t, scene.New(sheet(-1, 1, nil)), 80, 60, atAnAngle, Options{Shader: shader, Target: target})
	wrong := count(picture, func(at image.Point, c color.RGBA) bool {
		p, shown := target.Point(at.X, at.Y)
		return shown && apart(c, encoded(float32(p.X+1)/2, float32(p.Y+1)/2, 0.5)) > 2
	})
	if wrong > 0 || covered(picture) < 500 {
		t.Errorf("%d of %d pixels are wrong", wrong, covered(picture))
	}
}

func TestLightsAreOptions(t *testing.T) {
	s, studio := scene.New(sheet(0, 0, testMaterial(1, 1, 1, 1))), StudioLights()
	s.Nodes[0].Meshes[0].Material.Roughness = 1
	if wrong := differing(draw(t, s, 20, 20, atAnAngle, Options{Lights: &studio}), draw(t, s, 20, 20, atAnAngle, Options{}), 0); wrong > 0 {
		t.Errorf("the studio lights change %d pixels", wrong)
	}
	// The sun stands 60° from the normal, so a matte sheet is half lit from wherever it is seen.
	sun := &Lights{Key: Light{Direction: geom.V(math.Sqrt(3), 0, 1), Intensity: 1, Color: color.NRGBA{R: 255, B: 255}}, InWorld: true}
	for _, cam := range []camera.Camera{headOn, atAnAngle} {
		wantColor(t, "the sheet in the sun", draw(t, s, 20, 20, cam, Options{Lights: sun}).RGBAAt(10, 10), encoded(0.49, 0, 0.49), 3)
	}
	wantColor(t, "the sheet in the dark", draw(t, s, 20, 20, headOn, Options{Lights: &Lights{}}).RGBAAt(10, 10), black, 0)
}
