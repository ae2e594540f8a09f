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
	"example.com/termrast/internal/srgb"
	"example.com/termrast/scene"
)

var (
	unlit = Options{Shading: Unlit, Background: black}
	red   = color.NRGBA{255, 0, 0, 255}
	blue  = color.NRGBA{0, 0, 255, 255}
)

// middleOf returns the colour at the middle of a sheet of a material.
func middleOf(t *testing.T, m *scene.Material, opt Options) color.RGBA {
	return draw(t, scene.New(sheet(0, 0, m)), 9, 9, headOn, opt).RGBAAt(4, 4)
}

func TestCrossingSurfacesBlendInDepthOrder(t *testing.T) {
	onEachLevel(t, func(t *testing.T) {
		rising, falling := sheet(-1, 1, testMaterial(1, 0, 0, 0.5)), sheet(1, -1, testMaterial(0, 0, 1, 0.25))
		wall, hidden := sheet(-2, -2, testMaterial(0, 1, 0, 1)), sheet(-3, -3, testMaterial(1, 1, 1, 0.9))
		for _, s := range []*scene.Scene{scene.New(rising, falling, wall, hidden), scene.New(hidden, wall, falling, rising)} {
			picture := draw(t, s, 32, 32, headOn, unlit)
			wantColor(t, "blue over red over green", picture.RGBAAt(4, 16), encoded(0.75*0.5, 0.75*0.5, 0.25), 1)
			wantColor(t, "red over blue over green", picture.RGBAAt(28, 16), encoded(0.5, 0.5*0.75, 0.5*0.25), 1)
		}
	})
}

func TestManyLayersOverATransparentBackground(t *testing.T) {
	onEachLevel(t, func(t *testing.T) {
		for _, layers := range []int{1, 10, 100} {
			s := scene.New()
			for i := range layers {
				z := float32(i*37%layers) / 100
				s.Nodes[0].Meshes = append(s.Nodes[0].Meshes, sheet(z, z, testMaterial(1, 0, 0, 0.2)))
			}
			alpha := uint8(255*(1-math.Pow(0.8, float64(layers))) + 0.5)
			// Each layer rounds to 8 bits, so a deep stack stops just short of opaque.
			wantColor(t, "the stack", draw(t, s, 8, 8, headOn, Options{Shading: Unlit}).RGBAAt(3, 3),
				color.RGBA{R: alpha, A: alpha}, 2+layers/50)
		}
	})
}

func TestAlphaModes(t *testing.T) {
	for _, c := range []struct {
		mode        scene.AlphaMode
		texel, want uint8
	}{{scene.Opaque, 0, 255}, {scene.Mask, 127, 0}, {scene.Mask, 128, 255}, {scene.Blend, 100, 100}} {
		m := testMaterial(1, 1, 1, 1)
		m.AlphaMode, m.BaseColorMap = c.mode, solidMap(color.NRGBA{255, 255, 255, c.texel})
		if got := middleOf(t, m, Options{}).A; got != c.want {
			t.Errorf("mode %d shows alpha %d as %d, want %d", c.mode, c.texel, got, c.want)
		}
	}
}

func TestOpacityMapHasItsOwnLayout(t *testing.T) {
	for _, texels := range [][2]color.NRGBA{{{255, 0, 255, 255}, {0, 255, 0, 255}}, {{255, 255, 255, 0}, {A: 255}}} {
		for _, mode := range []scene.AlphaMode{scene.Mask, scene.Blend} {
			m := testMaterial(1, 1, 1, 1)
			m.AlphaMode, m.OpacityMap = mode, mapOf(2, 1, func(x, _ int) color.NRGBA { return texels[x] })
			m.OpacityMap.Nearest, m.OpacityMap.Transform = true, &[2][3]float32{{2, 0, 0}, {0, 1, 0}}
			m.BaseColorMap = mapOf(2, 1, func(x, _ int) color.NRGBA { return [2]color.NRGBA{red, {B: 255}}[x] })
			m.BaseColorMap.Nearest = true
			picture := draw(t, scene.New(sheet(0, 0, m)), 16, 16, headOn, unlit)
			for i, want := range []color.NRGBA{{A: 255}, red, {A: 255}, blue} {
				wantColor(t, "a stripe", picture.RGBAAt(4*i+2, 9), color.RGBA(want), 0)
			}
		}
	}
}

func TestColoursUnderAMaskStayOutOfTheMipmaps(t *testing.T) {
	for _, maskWidth := range []int{64, 128, 256} {
		m := testMaterial(1, 1, 1, 1)
		m.AlphaMode, m.BaseColorMap = scene.Blend, mapOf(128, 64, func(x, _ int) color.NRGBA { return [2]color.NRGBA{red, blue}[x/2%2] })
		m.OpacityMap = mapOf(maskWidth, 64, func(x, _ int) color.NRGBA { return color.NRGBA{G: uint8(x * 64 / maskWidth % 2 * 255), A: 255} })
		wantColor(t, "blue stripes, half clear", middleOf(t, m, Options{Shading: Unlit}), color.RGBA{B: 128, A: 128}, 6)
	}
}

func TestChannelMapsEqualTheirFactors(t *testing.T) {
	mapped, plain := testMaterial(1, 0.5, 0, 1), testMaterial(1, 0.5, 0, 0.4)
	mapped.AlphaMode, mapped.OpacityMap = scene.Blend, solidMap(color.NRGBA{0, 102, 0, 255})
	mapped.Roughness, mapped.RoughnessMap = 1, solidMap(color.NRGBA{0, 102, 0, 255})
	mapped.Metallic, plain.Metallic, plain.Roughness = 0.8, 0.8, 0.4
	wantColor(t, "a roughness map alone", middleOf(t, mapped, Options{}), middleOf(t, plain, Options{}), 2)
	mapped.Metallic, mapped.MetallicMap = 1, solidMap(color.NRGBA{0, 0, 204, 255})
	mapped.MetallicRoughnessMap = solidMap(color.NRGBA{A: 255})
	wantColor(t, "both channels replaced", middleOf(t, mapped, Options{}), middleOf(t, plain, Options{}), 2)
}

func TestWrapsAndTransforms(t *testing.T) {
	onEachLevel(t, func(t *testing.T) {
		// Across the sheet, u runs from −1 to 2 over a red and a blue texel.
		for wrap, want := range map[scene.Wrap]string{scene.Repeat: "rbrbrb", scene.Clamp: "rrrbbb", scene.Mirror: "brrbbr"} {
			m := testMaterial(1, 1, 1, 1)
			m.BaseColorMap = mapOf(2, 1, func(x, _ int) color.NRGBA { return [2]color.NRGBA{red, blue}[x] })
			m.BaseColorMap.WrapU, m.BaseColorMap.Nearest, m.BaseColorMap.Transform = wrap, true, &[2][3]float32{{3, 0, -1}, {0, 1, 0}}
			picture := draw(t, scene.New(sheet(0, 0, m)), 24, 24, headOn, unlit)
			for x := range 24 {
				wantColor(t, want, picture.RGBAAt(x, 9), color.RGBA(map[byte]color.NRGBA{'r': red, 'b': blue}[want[x/4]]), 0)
			}
		}
	})
}

func TestTexturesAreBilinearAndMipmapped(t *testing.T) {
	checkers := func(side int) *scene.Material {
		m := testMaterial(1, 1, 1, 1)
		m.BaseColorMap = mapOf(side, side, func(x, y int) color.NRGBA { return [2]color.NRGBA{red, blue}[(x+y)%2] })
		return m
	}
	onEachLevel(t, func(t *testing.T) {
		magnified := draw(t, scene.New(sheet(0, 0, checkers(2))), 10, 10, headOn, unlit)
		wantColor(t, "a texel's centre", magnified.RGBAAt(2, 2), color.RGBA(red), 0)
		wantColor(t, "a fifth of the way to the next", magnified.RGBAAt(3, 2), color.RGBA{204, 0, 51, 255}, 2)
		wantColor(t, "two fifths of the way around", magnified.RGBAAt(0, 2), color.RGBA{153, 0, 102, 255}, 2)
		minified := draw(t, scene.New(sheet(0, 0, checkers(256))), 37, 37, headOn, unlit)
		if wrong := count(minified, func(_ image.Point, c color.RGBA) bool { return apart(c, encoded(0.5, 0, 0.5)) > 1 }); wrong > 0 {
			t.Errorf("%d pixels are not the mean in linear light", wrong)
		}
	})
}

func TestMagnifiedTexturesAreSampledAsOthers(t *testing.T) {
	m, random := testMaterial(1, 1, 1, 1), rand.New(rand.NewPCG(12, 12))
	m.BaseColorMap = mapOf(64, 64, func(x, y int) color.NRGBA { return [2]color.NRGBA{red, blue}[(x+y)%2] })
	model := NewModel(scene.New(sheet(0, 0, m)))
	for round := range 60 {
		var r Renderer
		cam := camera.Camera{Eye: randomVec(random).Unit().Scale(1.5 + 2*random.Float64()), FOV: 60, Ortho: round%5 == 0}
		opt, got, want := Options{Shading: Unlit, Samples: 1 + round%3, Workers: 1}, framebuffer.New(90, 90), framebuffer.New(90, 90)
		r.Draw(got, model, cam, opt)
		r.tiles[0].batch.magnified = 0
		r.Draw(want, model, cam, opt)
		if wrong := differing(got, want, 0); wrong > 0 {
			t.Errorf("round %d: %d pixels differ", round, wrong)
		}
	}
}

func TestMapsEqualTheirFactors(t *testing.T) {
	opt := Options{Background: black}
	onEachLevel(t, func(t *testing.T) {
		mapped, plain := testMaterial(1, 1, 1, 1), testMaterial(srgb.Decode(200), srgb.Decode(100), srgb.Decode(50), 1)
		mapped.BaseColorMap = solidMap(color.NRGBA{200, 100, 50, 255})
		mapped.Metallic, mapped.Roughness, mapped.MetallicRoughnessMap = 1, 1, solidMap(color.NRGBA{0, 102, 204, 255})
		mapped.Emissive, mapped.EmissiveMap = [3]float32{0, 0, 0.5}, solidMap(color.NRGBA{255, 255, 188, 255})
		plain.Metallic, plain.Roughness, plain.Emissive = 0.8, 0.4, [3]float32{0, 0, 0.5 * srgb.Decode(188)}
		wantColor(t, "the mapped surface", middleOf(t, mapped, opt), middleOf(t, plain, opt), 2)

		// Occlusion takes half of the indirect light, and none of the key light or of what glows.
		open, closed := testMaterial(0.5, 0, 0, 1), testMaterial(0.5, 0, 0, 1)
		closed.OcclusionMap, closed.OcclusionStrength, closed.Emissive = solidMap(color.NRGBA{A: 255}), 0.5, [3]float32{0, 0, 0.5}
		open.Emissive = closed.Emissive
		all, key := middleOf(t, open, opt), middleOf(t, open, Options{Lights: &Lights{Key: StudioLights().Key, Environment: 1}})
		mean := func(a, b uint8) float32 { return (srgb.Decode(a) + srgb.Decode(b)) / 2 }
		wantColor(t, "the occluded surface", middleOf(t, closed, opt), encoded(mean(all.R, key.R), mean(all.G, key.G), mean(all.B, key.B)),
			2)
	})
}

func TestNormalMapTiltsAsNormalsDo(t *testing.T) {
	onEachLevel(t, func(t *testing.T) {
		for _, texel := range []color.NRGBA{{204, 128, 230, 255}, {128, 204, 230, 255}, {60, 70, 220, 255}} {
			bumped := testMaterial(0.5, 0.5, 0.5, 1)
			bumped.NormalMap = solidMap(texel)
			tilted := sheet(0, 0, testMaterial(0.5, 0.5, 0.5, 1))
			n := geom.Vec3f{X: float32(texel.R) - 127.5, Y: float32(texel.G) - 127.5, Z: float32(texel.B) - 127.5}
			tilted.Normals = []geom.Vec3f{n, n, n, n}
			wantColor(t, "the bumped surface", middleOf(t, bumped, Options{}),
				draw(t, scene.New(tilted), 9, 9, headOn, Options{}).RGBAAt(4, 4), 1)
		}
	})
}

func TestBothSidesAreLitAndNormalsAreNotFlipped(t *testing.T) {
	s, behind := scene.New(sheet(0, 0, nil)), camera.Camera{Eye: geom.V(0, 0, -1), FOV: 90}
	wantColor(t, "the back", draw(t, s, 9, 9, behind, Options{}).RGBAAt(4, 4), middleOf(t, nil, Options{}), 1)
	wantColor(t, "the back's normal", draw(t, s, 9, 9, behind, Options{Shading: Normals}).RGBAAt(4, 4), color.RGBA{128, 128, 255, 255}, 1)
	if shown := covered(draw(t, s, 9, 9, behind, Options{Cull: CullBack})); shown > 0 {
		t.Errorf("%d pixels of a culled back show", shown)
	}
}

func TestFrontWinsOverABackInTheSamePlane(t *testing.T) {
	front, back := sheet(-0.3, 0.3, testMaterial(1, 0, 0, 1)), sheet(-0.3, 0.3, testMaterial(0, 0, 1, 1))
	back.Indices = []uint32{2, 1, 0, 3, 2, 0}
	picture := draw(t, scene.New(back, front), 64, 64, atAnAngle, unlit)
	if shown := count(picture, func(_ image.Point, c color.RGBA) bool { return c.B > 0 }); shown > 0 {
		t.Errorf("%d pixels show the back", shown)
	}
}

func TestNoSideIsBlack(t *testing.T) {
	for _, metallic := range []float32{0, 1} {
		for _, roughness := range []float32{0, 0.5, 1} {
			ball := scene.Sphere(0.9, 32)
			ball.Material = testMaterial(1, 1, 1, 1)
			ball.Material.Metallic, ball.Material.Roughness = metallic, roughness
			picture := draw(t, scene.New(ball), 64, 64, headOn, Options{})
			if dark := count(picture, func(_ image.Point, c color.RGBA) bool { return c.A > 0 && c.G < 55 }); dark > 0 {
				t.Errorf("metallic %v, roughness %v: %d pixels are dark", metallic, roughness, dark)
			}
		}
	}
}

func masked(m *scene.Map) *scene.Material {
	material := scene.NewMaterial()
	material.AlphaMode, material.BaseColorMap = scene.Mask, m
	return material
}

func TestMaskShowsBehindAnyNumberOfClearOnes(t *testing.T) {
	s := scene.New(sheet(0, 0, masked(mapOf(2, 1, func(x, _ int) color.NRGBA { return color.NRGBA{R: 255, A: uint8(255 - x)} }))))
	clear := masked(solidMap(color.NRGBA{}))
	for i := range 200 {
		s.Nodes[0].Meshes = append(s.Nodes[0].Meshes, sheet(float32(i+1), float32(i+1), clear))
	}
	s.Nodes[0].Meshes = append(s.Nodes[0].Meshes, sheet(-1, -1, masked(solidMap(color.NRGBA{B: 255, A: 200}))))
	wantColor(t, "the nearest solid mask", draw(t, s, 8, 8, headOn, unlit).RGBAAt(3, 3), color.RGBA(red), 0)
}

func TestDistantMaskKeepsItsCoverageAndColour(t *testing.T) {
	fence := masked(mapOf(256, 256, func(x, _ int) color.NRGBA { return [4]color.NRGBA{red}[x%4] }))
	picture := draw(t, scene.New(sheet(0, 0, fence)), 16, 16, headOn, Options{Shading: Unlit})
	if shown := count(picture, func(_ image.Point, c color.RGBA) bool { return apart(c, color.RGBA(red)) <= 2 }); shown < 16*16/4 {
		t.Errorf("%d pixels show the fence", shown)
	}
}

func TestSamplesBlendNeighbouringMipmaps(t *testing.T) {
	// Stripes one texel wide have full contrast in the picture, and none in any mipmap.
	stripes := testMaterial(1, 1, 1, 1)
	stripes.BaseColorMap = mapOf(256, 256, func(_, y int) color.NRGBA { return [2]color.NRGBA{red, blue}[y%2] })
	stripes.BaseColorMap.Transform = &[2][3]float32{{math.Sqrt2, 0, 0}, {0, math.Sqrt2, 0}}
	picture := draw(t, scene.New(sheet(0, 0, stripes)), 128, 128, headOn, Options{Shading: Unlit, Samples: 2})
	// The mipmap is 188 in linear light, and the stripes average to 128 in levels.
	if got := picture.RGBAAt(60, 60); int(got.R)+int(got.B) < 2*150 || int(got.R)+int(got.B) > 2*166 {
		t.Errorf("halfway between two mipmaps, the colour is %v", got)
	}
}

func TestNormalMapFollowsTheBackOfASurface(t *testing.T) {
	bumped := testMaterial(0.5, 0.5, 0.5, 1)
	bumped.NormalMap = solidMap(color.NRGBA{204, 128, 230, 255})
	tilted, n := sheet(0, 0, testMaterial(0.5, 0.5, 0.5, 1)), geom.Vec3f{X: 76.5, Z: 102.5}
	tilted.Normals = []geom.Vec3f{n, n, n, n}
	back := func(m *scene.Mesh) color.RGBA {
		return draw(t, scene.New(m), 9, 9, camera.Camera{Eye: geom.V(0, 0, -1), Ortho: true}, Options{}).RGBAAt(4, 4)
	}
	wantColor(t, "the bumped back", back(sheet(0, 0, bumped)), back(tilted), 1)
}

func TestBlendedCoatShowsOnItsOwnSurface(t *testing.T) {
	for _, ortho := range []bool{false, true} {
		cam := atAnAngle
		cam.Ortho = ortho
		s := scene.New(sheet(-0.3, 0.3, testMaterial(0, 0, 1, 1)), sheet(-0.3, 0.3, testMaterial(1, 0, 0, 0.5)))
		picture := draw(t, s, 64, 64, cam, unlit)
		if bare := count(picture, func(_ image.Point, c color.RGBA) bool { return c.B > 0 && c.R == 0 }); bare > 0 {
			t.Errorf("ortho %v: %d pixels lack the coat", ortho, bare)
		}
	}
}

func TestZeroNormalsShadeFlat(t *testing.T) {
	zeroed := sheet(-0.5, 0.5, nil)
	zeroed.Normals = make([]geom.Vec3f, 4)
	want := color.RGBA{70, 128, 242, 255} // (−1, 0, 2) / √5
	wantColor(t, "the normal", draw(t, scene.New(zeroed), 9, 9, headOn, Options{Shading: Normals}).RGBAAt(4, 4), want, 1)
}
