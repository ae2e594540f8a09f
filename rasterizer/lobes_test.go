package rasterizer

import (
	"image/color"
	"slices"
	"testing"

	"example.com/termrast/camera"
	"example.com/termrast/geom"
	"example.com/termrast/internal/srgb"
	"example.com/termrast/scene"
)

var white3 = [3]float32{1, 1, 1}

func TestLobesOfNoStrengthChangeNothing(t *testing.T) {
	none := solidMap(color.NRGBA{})
	onEachLevel(t, func(t *testing.T) {
		want := middleOf(t, testMaterial(0.5, 0.25, 0.1, 1), Options{})
		for name, add := range map[string]func(m *scene.Material){
			"specular": func(m *scene.Material) {
				m.Specular = &scene.Specular{Reflectance: [3]float32{0.04, 0.04, 0.04}, Strength: 1}
			},
			"sheen":     func(m *scene.Material) { m.Sheen = &scene.Sheen{Color: white3, ColorMap: none} },
			"clearcoat": func(m *scene.Material) { m.Clearcoat = &scene.Clearcoat{Strength: 1, StrengthMap: none} },
			"transmission": func(m *scene.Material) {
				m.Transmission = &scene.Transmission{Strength: 1, StrengthMap: none, Tint: white3}
			},
		} {
			m := testMaterial(0.5, 0.25, 0.1, 1)
			add(m)
			wantColor(t, name, middleOf(t, m, Options{}), want, 2)
		}
	})
}

func TestReflectanceRunsFromNothingToAMetal(t *testing.T) {
	dull, bright, gold := testMaterial(0, 0, 0, 1), testMaterial(0, 0, 0, 1), testMaterial(1, 0.7, 0.2, 1)
	dull.Specular, gold.Metallic = &scene.Specular{Reflectance: white3}, 1
	bright.Specular = &scene.Specular{Reflectance: [3]float32{1, 0.7, 0.2}, Strength: 1}
	wantColor(t, "no specular", middleOf(t, dull, Options{}), black, 0)
	wantColor(t, "gold's reflectance", middleOf(t, bright, Options{}), middleOf(t, gold, Options{}), 3)
}

func TestSheenRisesAtASlantAndACoatHasItsOwnHighlight(t *testing.T) {
	ball := func(m *scene.Material) (middle, rim, brightest color.RGBA) {
		sphere := scene.Sphere(1, 64)
		sphere.Material, m.Roughness = m, 1
		picture := draw(t, scene.New(sphere), 64, 64, camera.Camera{Eye: geom.V(0, 0, 1), FOV: 90, Ortho: true}, Options{})
		for _, word := range picture.Words() {
			brightest.G = max(brightest.G, uint8(word>>8))
		}
		return picture.RGBAAt(32, 32), picture.RGBAAt(11, 11), brightest
	}
	velvet, varnished := testMaterial(0, 0, 0, 1), testMaterial(0.3, 0, 0, 1)
	velvet.Sheen = &scene.Sheen{Color: [3]float32{0, 0, 1}, Roughness: 0.5}
	if middle, rim, _ := ball(velvet); middle.B < middle.R+20 || rim.B < middle.B+50 {
		t.Errorf("velvet is %v head on and %v at a slant", middle, rim)
	}
	_, _, matte := ball(varnished)
	varnished.Clearcoat = &scene.Clearcoat{Strength: 1, Roughness: 0.2}
	if _, _, highlight := ball(varnished); matte.G > 80 || highlight.G < 200 {
		t.Errorf("the brightest green is %d without the coat and %d with it", matte.G, highlight.G)
	}
}

func TestGlassFiltersWhatIsBehindItAndMetalDoesNot(t *testing.T) {
	onEachLevel(t, func(t *testing.T) {
		wall, glass := testMaterial(0.8, 0.4, 0.2, 1), testMaterial(0.25, 1, 0.5, 0)
		wall.Unlit, glass.AlphaMode, glass.Roughness = true, scene.Opaque, 0
		glass.Transmission = &scene.Transmission{Strength: 1, Tint: white3}
		s, dark := scene.New(sheet(-0.5, -0.5, wall), sheet(0, 0, glass)), Options{Lights: new(Lights)}
		const passing = 0.94
		wantColor(t, "the wall through glass", draw(t, s, 9, 9, headOn, dark).RGBAAt(4, 4),
			encoded(0.2*passing, 0.4*passing, 0.1*passing), 2)
		glass.Metallic, glass.MetallicRoughnessMap = 1, solidMap(color.NRGBA{255, 255, 255, 255})
		wantColor(t, "the wall behind metal", draw(t, s, 9, 9, headOn, dark).RGBAAt(4, 4), black, 0)
	})
}

func TestHighlightsRollOffAndKeepTheirHue(t *testing.T) {
	onEachLevel(t, func(t *testing.T) {
		glowing := func(peak float32, exposure float64) color.RGBA {
			m := testMaterial(0, 0, 0, 1)
			m.Emissive = [3]float32{peak, peak / 2, peak / 4}
			return middleOf(t, m, Options{Lights: new(Lights), Exposure: exposure})
		}
		wantColor(t, "a colour below the knee", glowing(0.8, 0), encoded(0.8, 0.4, 0.2), 1)
		wantColor(t, "a colour two stops up", glowing(0.1, 2), encoded(0.4, 0.2, 0.1), 1)
		last := uint8(0)
		for _, peak := range []float32{0.9, 1.1, 1.5, 4} {
			c := glowing(peak, 0)
			wantColor(t, "a highlight", c, encoded(srgb.Decode(c.R), srgb.Decode(c.R)/2, srgb.Decode(c.R)/4), 1)
			if c.R <= last {
				t.Errorf("%v is no brighter than what is below it", peak)
			}
			last = c.R
		}
	})
}

func TestPlainColorIsOnlyForMeshesWithNone(t *testing.T) {
	opt := Options{Shading: Unlit, PlainColor: color.NRGBA{200, 100, 50, 255}}
	wantColor(t, "a plain mesh", middleOf(t, nil, opt), color.RGBA(opt.PlainColor), 1)
	wantColor(t, "a blue one", middleOf(t, testMaterial(0, 0, 1, 1), opt), color.RGBA{B: 255, A: 255}, 1)
}

func TestStoredTangentsOrientTheNormalMap(t *testing.T) {
	onEachLevel(t, func(t *testing.T) {
		lit := func(texel color.NRGBA, tangents ...scene.Tangent) color.RGBA {
			m := sheet(0, 0, testMaterial(0.5, 0.5, 0.5, 1))
			m.Material.NormalMap, m.Tangents = solidMap(texel), slices.Repeat(tangents, 4)
			m.Normals = slices.Repeat([]geom.Vec3f{{Z: 1}}, 4)
			return draw(t, scene.New(m), 9, 9, headOn, Options{}).RGBAAt(4, 4)
		}
		right, up, down := color.NRGBA{204, 128, 230, 255}, color.NRGBA{128, 204, 230, 255}, color.NRGBA{128, 51, 230, 255}
		wantColor(t, "a tangent that points up", lit(right, scene.Tangent{Direction: geom.Vec3f{Y: 1}, Sign: 1}), lit(up), 1)
		wantColor(t, "a mirrored bitangent", lit(up, scene.Tangent{Direction: geom.Vec3f{X: 1}, Sign: -1}), lit(down), 1)
	})
}
