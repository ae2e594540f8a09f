package gltf

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

var red, blue = color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 0, 255, 255}

const blueWebP = "data:image/webp;base64,UklGRhwAAABXRUJQVlA4TA8AAAAvAUAAAAcQ0f/+ByKi/wEA"

// painted returns a square with TEXCOORD_0 and TEXCOORD_2 and the material. Image 0 is red, and image 1 is as given.
func painted(material, texture, image string) []byte {
	f := quad()
	return f.glb(only(`"attributes":{"POSITION":0,"TEXCOORD_0":2,"TEXCOORD_2":%d},"indices":1,"material":0`,
		add(f, "VEC2", "", make([]float32, 8))) +
		fmt.Sprintf(`,"materials":[{%s}],"textures":[{%s}],"images":[{"bufferView":%d},{%s}],"samplers":[{"magFilter":9728,`+
			`"wrapS":33071,"wrapT":33648}]`,
			material, texture, f.view(onePixel(red), ""), image))
}

func TestMaterialFactors(t *testing.T) {
	const plastic = `"pbrMetallicRoughness":{"metallicFactor":0,"roughnessFactor":0},`
	for text, change := range map[string]func(m *scene.Material){
		`"name":"metal"`: func(m *scene.Material) { m.Name, m.Metallic, m.Roughness = "metal", 1, 1 },
		`"pbrMetallicRoughness":{"baseColorFactor":[0.5,2,-1,0.25],
			"metallicFactor":0.5,"roughnessFactor":0.75},"alphaMode":"BLEND"`: func(m *scene.Material) {
			m.BaseColor, m.Metallic, m.Roughness, m.AlphaMode = [4]float32{0.5, 1, 0, 0.25}, 0.5, 0.75, scene.Blend
		},
		plastic + `"doubleSided":true`:                      func(m *scene.Material) { m.SingleSided = false },
		plastic + `"alphaMode":"MASK","alphaCutoff":0.25`:   func(m *scene.Material) { m.AlphaMode, m.AlphaCutoff = scene.Mask, 0.25 },
		plastic + `"extensions":{"KHR_materials_unlit":{}}`: func(m *scene.Material) { m.Unlit = true },
		plastic + `"emissiveFactor":[1,0.5,0],
			"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":4}}`: func(m *scene.Material) {
			m.Emissive = [3]float32{4, 2, 0}
		},
		plastic + `"extensions":{"KHR_materials_transmission":{"transmissionFactor":1}}`: func(m *scene.Material) {
			m.Transmission = &scene.Transmission{Strength: 1, Tint: [3]float32{1, 1, 1}}
		},
		plastic + `"extensions":{"KHR_materials_transmission":{"transmissionFactor":0.5},
			"KHR_materials_volume":{"thicknessFactor":2,"attenuationDistance":1,"attenuationColor":[1,0.5,0]}}`: func(m *scene.Material) {
			m.Transmission = &scene.Transmission{Strength: 0.5, Tint: [3]float32{1, 0.25, 0}}
		},
		plastic + `"extensions":{"KHR_materials_ior":{"ior":3},
			"KHR_materials_specular":{"specularFactor":0.5,"specularColorFactor":[1,2,8]}}`: func(m *scene.Material) {
			m.Specular = &scene.Specular{Reflectance: [3]float32{0.25, 0.5, 2}, Strength: 0.5}
		},
		plastic + `"extensions":{"KHR_materials_ior":{},"KHR_materials_specular":{},"KHR_materials_sheen":{},
			"KHR_materials_clearcoat":{},"KHR_materials_transmission":{}}`: func(*scene.Material) {},
		plastic + `"extensions":{"KHR_materials_sheen":{"sheenColorFactor":[0,0.5,1],"sheenRoughnessFactor":0.25},
			"KHR_materials_clearcoat":{"clearcoatFactor":1,"clearcoatRoughnessFactor":0.5}}`: func(m *scene.Material) {
			m.Sheen = &scene.Sheen{Color: [3]float32{0, 0.5, 1}, Roughness: 0.25}
			m.Clearcoat = &scene.Clearcoat{Strength: 1, Roughness: 0.5}
		},
		`"extensions":{"KHR_materials_pbrSpecularGlossiness":{"diffuseFactor":[1,0,0],"glossinessFactor":0.75}}`: func(m *scene.Material) {
			m.BaseColor, m.Roughness = [4]float32{1, 0, 0, 1}, 0.25
		},
		`"extensions":{"KHR_materials_pbrSpecularGlossiness":{"diffuseFactor":[0,0,0,1],
			"specularFactor":[1,0.75,0.25]}}`: func(m *scene.Material) {
			m.BaseColor, m.Metallic = [4]float32{1, 0.75, 0.25, 1}, 1
		},
	} {
		want := scene.NewMaterial()
		want.Roughness, want.SingleSided = 0, true
		change(want)
		equal(t, text, firstMesh(t, painted(text, "", "")).Material, want)
	}
}

const everyMap = `"pbrMetallicRoughness":{"baseColorTexture":{"index":0,"texCoord":2},"metallicRoughnessTexture":{"index":0}},
	"normalTexture":{"index":0,"scale":2},"occlusionTexture":{"index":0,"strength":0.5},"emissiveFactor":[1,1,1],
	"emissiveTexture":{"index":0,"extensions":{"KHR_texture_transform":{"offset":[5,6],"rotation":1.5707963267948966,"scale":[2,` +
	`3],"texCoord":2}}}`

func TestMaps(t *testing.T) {
	mesh := firstMesh(t, painted(everyMap, `"source":0,"sampler":0`, `"uri":"unused.png"`))
	m := mesh.Material
	equal(t, "strengths", floats(m.NormalScale, m.OcclusionStrength), floats(2, 0.5))
	for i, u := range floats(0, 1, 1, 1, 0) { // tells the two sets apart
		got := m.Maps()[i]
		equal(t, "U of the last vertex", mesh.UVs[got.UVSet][3].U, u)
		if got.Texture != m.BaseColorMap.Texture || got.WrapU != scene.Clamp || got.WrapV != scene.Mirror || !got.Nearest {
			t.Errorf("map %d is %+v", i, got)
		}
	}
	// A quarter turn counter-clockwise takes right (+U) to up (−V).
	for r, row := range [2][3]float64{{0, 3, 5}, {-2, 0, 6}} {
		for c, want := range row {
			if math.Abs(float64(m.EmissiveMap.Transform[r][c])-want) > 1e-6 {
				t.Fatalf("transform is %v", m.EmissiveMap.Transform)
			}
		}
	}
}

func TestPictureSources(t *testing.T) {
	files := fstest.MapFS{"model/sky blue.png": {Data: onePixel(blue)}}
	for _, c := range []struct {
		texture, uri string
		want         color.NRGBA
	}{
		{`"source":1`, dataURI(onePixel(blue)), blue},
		{`"source":1`, "sky%20blue.png", blue},
		{`"source":1`, `C:\Users\me\Sky Blue.png`, blue},
		{`"extensions":{"EXT_texture_webp":{"source":1}}`, blueWebP, blue},
		{`"source":0,"extensions":{"KHR_texture_basisu":{"source":1}}`, dataURI(onePixel(blue)), blue},
	} {
		model := open(t, painted(everyMap, c.texture, fmt.Sprintf(`"uri":%q`, c.uri)), files)
		equal(t, c.uri, model.Nodes[0].Meshes[0].Material.BaseColorMap.Texture.Image.NRGBAAt(0, 0), c.want)
	}
}

func TestImagesOfOneViewAreDecodedOnce(t *testing.T) {
	f := quad()
	image := fmt.Sprintf(`{"bufferView":%d}`, f.view(onePixel(red), ""))
	m := firstMesh(t, f.glb(only(`"attributes":{"POSITION":0,"TEXCOORD_0":2},"material":0`)+`,"images":[`+repeated(image, 2)+`],
		"textures":[{"source":0},{"source":1}],"materials":[{"normalTexture":{"index":0},"occlusionTexture":{"index":1}}]`)).Material
	if m.NormalMap.Texture != m.OcclusionMap.Texture {
		t.Error("each image has its own texture")
	}
}

func TestLostMapsLeaveNeitherMetalNorGlow(t *testing.T) {
	want := scene.NewMaterial()
	want.Roughness, want.SingleSided = 0.6, true
	for warning, file := range map[string][]byte{
		"KTX2 data is damaged": painted(everyMap, `"extensions":{"KHR_texture_basisu":{"source":1}}`,
			`"uri":"data:image/ktx2;base64,q0tUWCAyMLsNChoK"`),
		`"gone.png": not found`: painted(everyMap, `"source":1`, `"uri":"gone.png"`),
		"nothing is fetched":    painted(everyMap, `"source":1`, `"uri":"https://example.invalid/a.png"`),
		"BigTIFF is not read":   painted(everyMap, `"source":1`, `"uri":"data:image/tiff;base64,SUkrAAgAAAA="`),
		"not a PNG":             painted(everyMap, `"source":1`, `"bufferView":0`),
		"not enough pixel data": painted(everyMap, `"source":1`, fmt.Sprintf(`"uri":%q`, dataURI(onePixel(red)[:45]))),
		"there is no image 5":   painted(everyMap, `"source":5`, ""),
		"it has no TEXCOORD_1": painted(`"pbrMetallicRoughness":{"baseColorTexture":{"index":0,"texCoord":1},`+
			`"metallicRoughnessTexture":{"index":0,"texCoord":1}},
			"emissiveFactor":[1,1,1],"emissiveTexture":{"index":0,"texCoord":1}`, `"source":0`, ""),
	} {
		got := firstMesh(t, file, warning).Material
		got.NormalScale, got.OcclusionStrength = 1, 1 // without their maps they do nothing
		equal(t, warning, got, want)
	}
}

func TestTangentsComeWithANormalMap(t *testing.T) {
	f := quad()
	tangents := add(f, "VEC4", "", slices.Repeat(floats(1, 0, 0, -1), 4))
	body := only(`"attributes":{"POSITION":0,"NORMAL":0,"TEXCOORD_0":2,"TANGENT":%d},"indices":1,"material":0`, tangents) +
		fmt.Sprintf(`,"textures":[{"source":0}],"images":[{"bufferView":%d}],`, f.view(onePixel(red), ""))
	want := slices.Repeat([]scene.Tangent{{Direction: geom.Vec3f{X: 1}, Sign: -1}}, 4)
	equal(t, "with", firstMesh(t, f.glb(body+`"materials":[{"normalTexture":{"index":0}}]`)).Tangents, want)
	equal(t, "without", firstMesh(t, f.glb(body+`"materials":[{}]`)).Tangents, nil)
}

func TestSpecularGlossinessMapsAreConverted(t *testing.T) {
	const material = `"extensions":{"KHR_materials_pbrSpecularGlossiness":{"diffuseFactor":[%v,%v,%v,1],` +
		`"specularGlossinessTexture":{"index":0}}}`
	for _, c := range []struct {
		diffuse             float64
		texel, base, packed color.NRGBA
	}{
		{0, color.NRGBA{255, 215, 120, 204}, color.NRGBA{255, 215, 120, 255}, color.NRGBA{255, 51, 255, 255}}, // gold
		{0.5, color.NRGBA{56, 56, 56, 0}, color.NRGBA{188, 188, 188, 255}, color.NRGBA{255, 255, 0, 255}},     // a grey plastic
	} {
		file := painted(fmt.Sprintf(material, c.diffuse, c.diffuse, c.diffuse), `"source":1`,
			fmt.Sprintf(`"uri":%q`, dataURI(onePixel(c.texel))))
		m := firstMesh(t, file).Material
		equal(t, "base colour", m.BaseColorMap.Texture.Image.NRGBAAt(0, 0), c.base)
		equal(t, "roughness and metalness", m.MetallicRoughnessMap.Texture.Image.NRGBAAt(0, 0), c.packed)
		equal(t, "factors", floats(m.BaseColor[0], m.Metallic, m.Roughness), floats(1, 1, 1))
	}
}

func TestSpecularGlossinessMapsKeepTheirLayouts(t *testing.T) {
	const material = `"extensions":{"KHR_materials_pbrSpecularGlossiness":{"diffuseTexture":{"index":0},
		"specularGlossinessTexture":{"index":0,%s}}}`
	texel := color.NRGBA{255, 215, 120, 204}
	for _, layout := range []string{`"texCoord":2`, `"extensions":{"KHR_texture_transform":{"scale":[4,4]}}`} {
		m := firstMesh(t, painted(fmt.Sprintf(material, layout), `"source":1`, fmt.Sprintf(`"uri":%q`, dataURI(onePixel(texel))))).Material
		reflectance, surface := m.Specular.ReflectanceMap, m.MetallicRoughnessMap
		if m.BaseColorMap.SameLayout(reflectance) || !surface.SameLayout(reflectance) {
			t.Errorf("%s: the maps are %+v, %+v and %+v", layout, m.BaseColorMap, reflectance, surface)
		}
		equal(t, "base colour", m.BaseColorMap.Texture.Image.NRGBAAt(0, 0), texel)
		equal(t, "reflectance", reflectance.Texture.Image.NRGBAAt(0, 0), texel)
		equal(t, "roughness", surface.Texture.Image.NRGBAAt(0, 0).G, 51)
		equal(t, "factors", floats(m.Metallic, m.Roughness), floats(0, 1))
	}
}

func TestExtensionsThatAreNotAppliedAreNamed(t *testing.T) {
	used := `,"extensionsUsed":["KHR_materials_sheen","KHR_xmp","KHR_materials_iridescence","ACME_notes","KHR_lights_punctual"]`
	used = strings.Replace(used, "[", `["KHR_materials_volume",`, 1) // no material has a thickness, so it changes nothing
	firstMesh(t, quad().glb(only(`"attributes":{"POSITION":0},"indices":1`)+used),
		`drawn without "KHR_lights_punctual", "KHR_materials_iridescence"`)
}
