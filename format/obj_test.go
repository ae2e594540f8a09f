package format

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

const (
	corners     = "v 0 0 0\nv 2 0 0\nv 0 2 0\n"
	triangleOBJ = corners + "f 1 2 3\n"
	// foldOBJ has two faces at a right angle along the edge from vertex 1 to 2.
	foldOBJ = corners + "v 0 0 2\n"

	everyOBJStatement = "mtllib m.mtl\nv 0 0 0 1 0 0\nv 2 0 0\nv 1 1 0\nv 2 2 0\nv 0 2 0\nvt 0 1\nvn 0 0 1\ng g\nusemtl a\n" +
		"f 1/1/1 2/1/1 3/1/1 4/1/1 5/1/1\n" +
		"s 1\nusemtl b\nf -1/1 -2/1 \\\n-3/1\ns off\nf 1 2 3\nl 1 2 3\np 1 2\n"
	everyMTLStatement = "newmtl a\nKd 1 0 0\nKs 1\nNs 10\nKe 0 1 0\nd 0.5\nmap_Kd -s 2 2 -o 1 -clamp on a.png\nmap_d b.png\n" +
		"norm -bm 2 b.png\n" +
		"newmtl b\nTr 0.5\nPr 0.1\nPm 1\nmap_Pr a.png\nmap_Pm b.png\nmap_Ke a.png\n"
)

func TestOBJSpellings(t *testing.T) {
	for name, data := range map[string]string{
		"faces first":     "f 1 2 3\n" + corners,
		"upper case":      strings.ToUpper(triangleOBJ),
		"tabs":            strings.ReplaceAll(triangleOBJ, " ", " \t"),
		"no-break spaces": strings.ReplaceAll(triangleOBJ, " ", "\u00a0"),
		"comments":        "# C:\\models\\\n" + strings.ReplaceAll(triangleOBJ, "\n", "# note\n"),
		"continued":       corners + "f 1 \\ \r\n 2\\\n3",
		"empty slots":     corners + "f 1// 2// 3//\n",
		"padding":         triangleOBJ + "\x1a\x00\x00\x00",
		"joined files":    "# one\n\ufeff" + triangleOBJ,
	} {
		t.Run(name, func(t *testing.T) { wantShape(t, mustRead(t, "m.obj", data), 1, 2) })
	}
}

func TestOBJFaultsCostOnlyThemselves(t *testing.T) {
	for extra, warning := range map[string]string{
		"v nan 1.#INF -inf\nf 1 2 4\n": "left out 1 triangle with coordinates that are not finite",
		"f 1 2\n":                      "left out 1 face with fewer than three corners",
		"surf 0 1 0 1 1 2 3\n":         "line 5: free-form",
		"what 1\never\n":               `line 5: left out lines that are not OBJ, the first beginning with "what"`,
	} {
		wantShape(t, mustRead(t, "m.obj", triangleOBJ+extra, warning), 1, 2)
	}
	file := mustRead(t, "m.obj", corners+"f 1/1/1 2/2/2 3/3/3\n", "that the file lacks")
	wantDirection(t, file.meshes()[0].Normals[0], geom.V(0, 0, 1))
}

func TestOBJErrors(t *testing.T) {
	wantErrors(t, "m.obj", map[string]string{
		corners + "f 1 2 4\n":               "line 4: vertex index 4 is out of range: the number of vertices is 3",
		corners + "f 1 2 -4\n":              "line 4: vertex index -4 is out of range",
		corners + "f 0 1 2\n":               "line 4: vertex index 0 is out of range: OBJ counts from 1",
		corners + "f 1 2 2000000000\n":      "line 4: vertex index 2000000000 is out of range",
		corners + "f 1 2 4294967299\n":      `line 4: found "4294967299" where a vertex index should be`,
		corners + "f 1 2":                   "line 4: the file is truncated",
		"\r\n\rv 1 x 3\n":                   `line 3: found "x" where a coordinate should be`,
		"v 1,2,3\n":                         `line 1: found "1,2,3"`,
		"v 1 2\nv 1 2 3\n":                  "line 1: the line ends where a coordinate should be",
		"# nothing\n":                       "nothing to draw",
		"v nan 0 0\n":                       "nothing to draw: its coordinates are not finite",
		"\x64\x86\x03\x00\x00\x00\x00\x01a": "not a Wavefront OBJ file",
	})
}

func TestOBJShading(t *testing.T) {
	for faces, want := range map[string]geom.Vec3{
		"f 1 2 3\nf 2 1 4\n":                       {Z: 1},
		"s 1\nf 1 2 3\nf 2 1 4\n":                  {Y: 1, Z: 1},
		"s 1\nf 1 2 3\nusemtl other\nf 2 1 4\n":    {Y: 1, Z: 1},
		"vt 0 0\ns 1\nf 1/1 2/1 3/1\nf 2 1 4\n":    {Y: 1, Z: 1},
		"s 1\nf 1 2 3\ns 2\nf 2 1 4\n":             {Z: 1},
		"vn 1 2 3\ns off\nf 1//1 2//1 3//1\n":      {X: 1, Y: 2, Z: 3},
		"vn 0 0 0\nvn 1 0 0\nf 1//1 2//2 3//2\n":   {Z: 1},
		"vn 1 0 0\nf 2 1 4\nf 1//-1 2//-1 3//-1\n": {X: 1},
	} {
		m := mustRead(t, "m.obj", foldOBJ+faces).meshes()[0]
		wantDirection(t, m.Normals[m.Indices[0]], want)
	}
	if m := mustRead(t, "m.obj", foldOBJ+"s off\nf 1 2 3\n").meshes()[0]; m.Normals != nil || m.Material != nil {
		t.Errorf("a plain flat mesh has normals %v and material %v", m.Normals, m.Material)
	}
}

func TestOBJLinesAndPoints(t *testing.T) {
	if r := mustRead(t, "m.obj", triangleOBJ+"l 1 2 3\np 2\n").report(); r.Triangles != 1 || r.Lines != 2 || r.Points != 1 {
		t.Errorf("%d triangles, %d lines and %d points", r.Triangles, r.Lines, r.Points)
	}
	cloud := mustRead(t, "m.obj", "v 0 0 0 0 0 1\nv 1 0 0 255 0 0\n").meshes()[0]
	if cloud.Kind != scene.Points || !slices.Equal(cloud.Colors, []color.NRGBA{{0, 0, 1, 255}, red}) {
		t.Errorf("bare vertices give kind %v with colours %v", cloud.Kind, cloud.Colors)
	}
}

func TestOBJKeepsDetailFarFromTheOrigin(t *testing.T) {
	file := mustRead(t, "m.obj", "v 0 0 0\nv 1e30 0 0\nv 5e6 5e6 0\nv 5000000.002 5e6 0\nv 5e6 5000000.002 0\nv 5e6 5e6 1\nf 3 4 5\n")
	wantShape(t, file, 1, 2e-6)
}

func TestOBJGroupsFacesByMaterial(t *testing.T) {
	file := folder{
		"m.obj":   foldOBJ + "usemtl A\nf 1 2 3\nusemtl b # note\nf 1 2 4\nusemtl A\nf 1 3 4\nusemtl c\nf 2 3 4\nmtllib one.mtl two.mtl\n",
		"one.mtl": "newmtl A\nKd 1 0 0\n", "two.mtl": "\xff\xfen\x00e\x00w\x00m\x00t\x00l\x00 \x00b\x00",
	}.mustOpen(t, "m.obj", `material "c" is not defined`)
	m := file.meshes()
	if len(m) != 3 || m[0].Material.Name != "A" || m[0].Count() != 2 || m[1].Material.Name != "b" || len(m[1].Positions) != 3 ||
		m[2].Material != nil {
		t.Errorf("meshes are %+v", m)
	}
	if want := []string{"m.obj", "one.mtl", "one.mtl two.mtl", "two.mtl"}; !slices.Equal(file.Paths, want) {
		t.Errorf("paths are %q, want %q", file.Paths, want)
	}
}

func TestFacesKeepTheDefinitionInForce(t *testing.T) {
	files := folder{"r 1.mtl": "newmtl m\nKd 1 0 0", "g 1.mtl": "newmtl m\nKd 0 1 0", "b.mtl": "newmtl m # paint\nKd 0 0 1"}
	for text, want := range map[string]string{
		"mtllib r 1.mtl\nFmtllib g 1.mtl\nF":                  "rg",
		"mtllib r 1.mtl\nFmtllib g 1.mtl\nFmtllib r 1.mtl\nF": "rrg",
		"Fmtllib g 1.mtl # note\n":                            "g",
		"mtllib \"r 1.mtl\" \"g 1.mtl\"\nF":                   "r",
		"mtllib b.mtl\nF":                                     "b",
	} {
		files["m.obj"] = corners + strings.ReplaceAll(text, "F", "usemtl m\nf 1 2 3\n")
		got := ""
		for _, m := range files.mustOpen(t, "m.obj").meshes() {
			got += strings.Repeat(string("rgb"[slices.Index(m.Material.BaseColor[:], 1)]), m.Count())
		}
		if got != want {
			t.Errorf("%q gives the colours %s, want %s", text, got, want)
		}
	}
	folder{"m.obj": "usemtl M #2\n" + triangleOBJ, "m.mtl": "newmtl M #1"}.mustOpen(t, "m.obj", "is not defined")
}

func TestUsemtlFindsTheNearestName(t *testing.T) {
	const mtl = "newmtl Red\nnewmtl wood #2\nnewmtl WOOD\nnewmtl tin # dull"
	for name, want := range map[string]string{
		`"red"`: "Red", `"RED"`: "Red", "red # note": "Red", "Wood": "WOOD", "Wood #2": "wood #2", "Tin": "tin # dull",
	} {
		t.Run(name, func(t *testing.T) {
			m := folder{"m.obj": "usemtl " + name + "\n" + triangleOBJ, "m.mtl": mtl}.mustOpen(t, "m.obj").meshes()[0].Material
			if m == nil || m.Name != want {
				t.Errorf("the material is %+v, want %s", m, want)
			}
		})
	}
}

func TestOBJFindsARenamedMTL(t *testing.T) {
	file := folder{"new.obj": "mtllib old.mtl\nusemtl a\n" + triangleOBJ, "new.mtl": "newmtl a\n"}.mustOpen(t, "new.obj")
	if file.meshes()[0].Material == nil {
		t.Error("no material")
	}
}

func materialOf(t *testing.T, mtl string, warnings ...string) *scene.Material {
	t.Helper()
	grey, lilac := color.NRGBA{64, 64, 64, 255}, color.NRGBA{128, 128, 255, 255}
	return folder{
		"m.obj": "mtllib mats/m.mtl\nusemtl a\nvt 0 0\n" + corners + "f 1/1 2/1 3/1\n", "mats/m.mtl": "newmtl a\n" + mtl,
		"mats/red one.png": pngOf(red, red), "mats/grey.png": pngOf(grey), "mats/lilac.png": pngOf(lilac), "mats/cut.png": pngOf(red)[:45],
		"mats/holes.png": pngOf(red, color.NRGBA{}),
	}.mustOpen(t, "m.obj", warnings...).meshes()[0].Material
}

func TestMTLFactors(t *testing.T) {
	near := func(got, want float32) bool { return math.Abs(float64(got-want)) < 0.005 }
	for mtl, holds := range map[string]func(*scene.Material) bool{
		"Kd 0.5 1 0":                    func(m *scene.Material) bool { return near(m.BaseColor[0], 0.214) && m.BaseColor[1] == 1 },
		"Kd 0 0 0\nmap_Kd red one.png":  func(m *scene.Material) bool { return m.BaseColor == [4]float32{1, 1, 1, 1} },
		"d 0.25\nTr 0.25":               func(m *scene.Material) bool { return m.BaseColor[3] == 0.25 && m.AlphaMode == scene.Blend },
		"Tr 0.25":                       func(m *scene.Material) bool { return m.BaseColor[3] == 0.75 },
		"Tr 1":                          func(m *scene.Material) bool { return m.BaseColor[3] == 1 && m.AlphaMode == scene.Opaque },
		"Ns 30\nKs 0.5 0.5 0.5":         func(m *scene.Material) bool { return near(m.Roughness, 0.5) },
		"Ns 900\nKs 0 0 0":              func(m *scene.Material) bool { return m.Roughness == 1 },
		"Ns 900\nPr 0.75\nPm 1":         func(m *scene.Material) bool { return m.Roughness == 0.75 && m.Metallic == 1 },
		"Ke 0 1 0":                      func(m *scene.Material) bool { return m.Emissive == [3]float32{0, 1, 0} },
		"map_Ke grey.png":               func(m *scene.Material) bool { return m.Emissive == [3]float32{1, 1, 1} && m.EmissiveMap != nil },
		"map_Bump -bm 0.5 lilac.png":    func(m *scene.Material) bool { return m.NormalMap != nil && m.NormalScale == 0.5 },
		"norm grey.png\nbump lilac.png": func(m *scene.Material) bool { return m.NormalMap != nil },
		"bump grey.png":                 func(m *scene.Material) bool { return m.NormalMap == nil },
	} {
		if m := materialOf(t, mtl); !holds(m) {
			t.Errorf("%q gives %+v", mtl, m)
		}
	}
}

func TestMTLMaps(t *testing.T) {
	m := materialOf(t, "map_Kd -clamp on -s 2 4 1 -o 0.5 0.25 \"red one.png\"\nmap_d grey.png\nmap_Pr grey.png\n")
	base := m.BaseColorMap
	if mask := m.OpacityMap; mask.Texture.Name != "grey.png" || mask.Transform != nil || m.AlphaMode != scene.Blend {
		t.Errorf("opacity is %+v in mode %v", mask, m.AlphaMode)
	}
	if want := [2][3]float32{{2, 0, 0.5}, {0, 4, -3.25}}; *base.Transform != want || base.WrapV != scene.Clamp {
		t.Errorf("transform is %v and wrap %v", *base.Transform, base.WrapV)
	}
	if got := m.RoughnessMap.Texture.Image.NRGBAAt(0, 0); got.G != 64 || m.Roughness != 1 || m.Metallic != 0 {
		t.Errorf("surface is %v times %v and %v", got, m.Roughness, m.Metallic)
	}
	if m := materialOf(t, "map_Kd cut.png\nmap_Ke cut.png\nnewmtl unused\nmap_Kd none.png", `texture "cut.png"`); m.BaseColorMap != nil ||
		m.Emissive != [3]float32{} {
		t.Errorf("a damaged picture gives %+v", m)
	}
}

func TestMTLMapStatements(t *testing.T) {
	for statement, want := range map[string]struct {
		file  string
		scale float32
	}{
		"-bm 1.000000 01 a.png": {"01 a.png", 1}, "-mm 0 1 01 a.png": {"01 a.png", 1}, "-s 2 2 2 -boost 1 01 a.png": {"01 a.png", 2},
		"01 a.png -s 2 2 1": {"01 a.png", 2}, "\"01 a.png\"\t# v1.0": {"01 a.png", 1}, "a.png -s 2 # note": {"a.png", 2},
		"a.png #2.png": {"a.png #2.png", 1}, "file:///C:/art/01%20a.png": {"01 a.png", 1}, "-s 2 2\\\n a.png": {"a.png", 2},
	} {
		m := folder{
			"m.obj": "usemtl a\nvt 0 0\n" + corners + "f 1/1 2/1 3/1\n", "m.mtl": "newmtl a\nmap_Kd " + statement,
			"a.png": pngOf(red), "01 a.png": pngOf(red), "a.png #2.png": pngOf(red),
		}.mustOpen(t, "m.obj").meshes()[0].Material.BaseColorMap
		if scale := cmp.Or(m.Transform, &[2][3]float32{{1}})[0][0]; m.Texture.Name != want.file || scale != want.scale {
			t.Errorf("%q gives %q at scale %v", statement, m.Texture.Name, scale)
		}
	}
}

func TestNamesMayEndInABackslash(t *testing.T) {
	const name = "\x95\\" // one character in Shift JIS
	for _, gap := range []string{"\n", "\r\n", "\n\n", "\n# note\n"} {
		file := folder{
			"m.obj": "o " + name + gap + "usemtl " + name + gap + triangleOBJ,
			"m.mtl": "newmtl b\nmap_Kd C:\\maps\\" + gap + "newmtl " + name + gap + "Kd 1 0 0\n",
		}.mustOpen(t, "m.obj")
		if m := file.meshes()[0].Material; parts(file) != name+":1" || m.Name != name || m.BaseColor != [4]float32{1, 0, 0, 1} {
			t.Errorf("before %q, the parts are %q and the material %+v", gap, parts(file), m)
		}
	}
	folder{"m.obj": "mtllib a.mtl\\\n b.mtl\nusemtl b\n" + triangleOBJ, "a.mtl": "", "b.mtl": "newmtl b"}.mustOpen(t, "m.obj")
}

func TestMTLMapsKeepTheirLayouts(t *testing.T) {
	m := materialOf(t, "map_Pr grey.png\nmap_Pm -s 4 4 grey.png")
	if m.RoughnessMap.Transform != nil || m.MetallicMap.Transform[0][0] != 4 || m.Metallic != 1 {
		t.Errorf("roughness is %+v and metalness %v times %+v", m.RoughnessMap, m.Metallic, m.MetallicMap)
	}
	for mtl, want := range map[string]struct {
		mode   scene.AlphaMode
		ownMap bool
	}{
		"map_Kd grey.png\nmap_d grey.png":          {scene.Opaque, false},
		"map_Kd holes.png\nmap_d holes.png":        {scene.Blend, false},
		"map_Kd holes.png\nmap_d -s 2 2 holes.png": {scene.Blend, true},
	} {
		if m := materialOf(t, mtl); m.AlphaMode != want.mode || (m.OpacityMap != nil) != want.ownMap {
			t.Errorf("%q gives %+v", mtl, m)
		}
	}
}

func TestAHeightMapMayAlsoBeAColorMap(t *testing.T) {
	const face = "f 1/1 2/1 3/1\n"
	m := folder{
		"m.obj": "vt 0 0\n" + corners + "usemtl a\n" + face + "usemtl b\n" + face,
		"m.mtl": "newmtl a\nbump a.png\nnewmtl b\nmap_Kd a.png\nbump a.png", "a.png": pngOf(red),
	}.mustOpen(t, "m.obj").meshes()
	if m[0].Material.NormalMap != nil || m[1].Material.NormalMap != nil || m[1].Material.BaseColorMap == nil {
		t.Errorf("materials are %+v and %+v", m[0].Material, m[1].Material)
	}
}

func TestKdShowsWhereItsTextureCannot(t *testing.T) {
	files := folder{"m.mtl": "# Blender\nnewmtl a\nKd 1 0 0\nmap_Kd a.png", "a.png": pngOf(blue)[:45]}
	files["m.obj"] = "usemtl a\nvt 0 0\n" + corners + "f 1/1 2/1 3/1\n"
	damaged := files.mustOpen(t, "m.obj", `texture "a.png"`)
	files["m.obj"], files["a.png"] = "usemtl a\n"+triangleOBJ, pngOf(blue)
	for i, file := range []*File{damaged, files.mustOpen(t, "m.obj")} {
		if got := file.meshes()[0].Material.BaseColor; got != [4]float32{1, 0, 0, 1} {
			t.Errorf("case %d has the colour %v", i, got)
		}
	}
}

func TestOBJAndMTLInDifferentEncodings(t *testing.T) {
	for _, names := range [][2]string{{"caf\xe9", "café"}, {"CAFÉ", "caf\xe9"}, {"caf\xe9", "caf\xe9"}, {"cafe\u0301", "café"}} {
		m := folder{
			"m.obj": "mtllib m.mtl\nusemtl " + names[0] + "\nvt 0 0\n" + corners + "f 1/1 2/1 3/1\n",
			"m.mtl": "newmtl caf\xe8\nnewmtl " + names[1] + "\nmap_Kd " + names[1] + ".png\n", "café.png": pngOf(red),
		}.mustOpen(t, "m.obj").meshes()[0]
		if m.Material.BaseColorMap == nil {
			t.Errorf("%q finds %+v", names, m.Material)
		}
	}
}

func TestCompanionsThatAreLFSPointers(t *testing.T) {
	folder{"m.obj": "mtllib m.mtl\nusemtl a\n" + triangleOBJ, "m.mtl": "newmtl a\nmap_Kd a.png", "a.png": source.LFSSignature}.mustOpen(t,
		"m.obj", "git lfs pull")
}

func TestOBJFaceNormalsSplitNoVertices(t *testing.T) {
	const normals = foldOBJ + "vn 0 0 1\nvn 0 1 0\nvn 0 0.6 0.8\n"
	flat := mustRead(t, "m.obj", normals+"f 1//1 2//1 3//1\nf 2//2 1//2 4//2\n").Scene.Nodes[0].Meshes[0]
	if len(flat.Positions) != 4 || flat.Normals != nil {
		t.Errorf("a flat-shaded fold has %d vertices and the normals %v", len(flat.Positions), flat.Normals)
	}
	mixed := mustRead(t, "m.obj", normals+"f 1//1 2//1 3//1\nf 2//3 1//3 4//3\n").Scene.Nodes[0].Meshes[0]
	for corner, vertex := range mixed.Indices {
		if want := [2]geom.Vec3f{{}, {Y: 0.6, Z: 0.8}}[corner/3]; mixed.Normals[vertex] != want {
			t.Errorf("corner %d has the normal %v, want %v", corner, mixed.Normals[vertex], want)
		}
	}
}

func TestMTLColorSpace(t *testing.T) {
	for header, want := range map[string]float32{"# Blender 4.2.0 MTL File: 'None'\n": 0.5, "# Blender MTL File\r\n": 0.5,
		"# Max\n": 0.216} {
		files := folder{"m.obj": "mtllib m.mtl\nusemtl a\n" + triangleOBJ, "m.mtl": header + "newmtl a\nKd 0.5 0 0\nKe 0.5 0 0"}
		m := files.mustOpen(t, "m.obj").meshes()[0].Material
		if math.Abs(float64(m.BaseColor[0]-want)) > 0.001 || m.Emissive[0] != m.BaseColor[0] {
			t.Errorf("under %q, 0.5 becomes %v and %v, want %v", header, m.BaseColor[0], m.Emissive[0], want)
		}
	}
}

func TestMTLColorSpellings(t *testing.T) {
	want := materialOf(t, "Kd 1 0.4 0\nKe 0 0.2 0")
	for _, mtl := range []string{
		"Kd 255 102 0\nKe 0 51 0", "Kd 1.0, 0.4, 0.0\nKe 0,0.2,0", "Kd 1,0 0,4 0,0\nKe 0, 0,2, 0 # v1.0", "Kd 1.5 0.4 0\nKe 0 0.2 0",
		"Kd 255,102,0\nKe 0,51,0",
	} {
		if m := materialOf(t, mtl); m.BaseColor != want.BaseColor || m.Emissive != want.Emissive {
			t.Errorf("%q gives %v and %v", mtl, m.BaseColor, m.Emissive)
		}
	}
	if got := materialOf(t, "Ke 10 2 0").Emissive; got != [3]float32{10, 10 * want.Emissive[1], 0} {
		t.Errorf("a strong glow is %v", got)
	}
}

func TestBlendersRoughnessAndGlow(t *testing.T) {
	for header, ns := range map[string]string{
		"# Blender 3.4.1": "40", "# Blender v3.4.1 OBJ File": "40", "": "40", "# Blender v2.93.1 OBJ File": "36",
		"# Blender v2.79 (sub 0) OBJ File": "2.8828", "# Blender3D v249 OBJ File": "2.8828",
	} {
		files := folder{"m.obj": header + "\nusemtl a\n" + triangleOBJ, "m.mtl": "# Blender\nnewmtl a\nKs 0.5\nKe 10 2 1\nNs " + ns}
		m := files.mustOpen(t, "m.obj").meshes()[0].Material
		if math.Abs(float64(m.Roughness)-0.8) > 1e-4 || m.Emissive != [3]float32{10, 2, 1} {
			t.Errorf("under %q, roughness is %v and emission %v", header, m.Roughness, m.Emissive)
		}
	}
}

func TestBlendersMetalsAndTheirMaps(t *testing.T) {
	const maps = "\nmap_Ns a.png\nmap_refl a.png"
	for _, c := range []struct {
		header, mtl string
		metallic    float32
		mapped      bool
	}{
		{"# Blender 3.4.1", "# Blender\nnewmtl a\nKa .75 .75 .75\nillum 3", 0.75, false},
		{"# Blender 3.4.1", "# Blender\nnewmtl a\nKa 1 1 1\nillum 2", 0, false},
		{"# Blender 3.4.1", "# Blender\nnewmtl a\nKa 1 1 1\nillum 6\nPm .5", 0.5, false},
		{"# Blender 3.4.1", "# Blender\nnewmtl a\nillum 2" + maps, 1, true},
		{"# Blender v2.79 (sub 0) OBJ File", "# Blender\nnewmtl a\nKa 1 1 1\nillum 3" + maps, 0, false},
		{"", "newmtl a\nKa 1 1 1\nillum 3" + maps, 0, false},
	} {
		model := c.header + "\nmtllib m.mtl\nusemtl a\nvt 0 0\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1/1 2/1 3/1\n"
		m := folder{"m.obj": model, "m.mtl": c.mtl, "a.png": pngOf(red)}.mustOpen(t, "m.obj").meshes()[0].Material
		if m.Metallic != c.metallic || m.RoughnessMap != nil != c.mapped || m.MetallicMap != nil != c.mapped {
			t.Errorf("under %q, %q gives the metalness %v and the maps %v and %v", c.header, c.mtl, m.Metallic, m.RoughnessMap, m.MetallicMap)
		}
	}
}

func TestOBJTextureReplacesDefaultColors(t *testing.T) {
	const painted = "mtllib m.mtl\nusemtl a\nvt 0 0\nv 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nf 1/1 2/1 3/1\n"
	for mtl, want := range map[string]struct {
		green  float32
		colors int
	}{
		"newmtl a\nKd 0.6 0.6 0.6\nmap_Kd a.png":        {1, 0},
		"newmtl a\nKd 1 0 0\nmap_Kd a.png":              {0, 0},
		"# Blender\nnewmtl a\nKd 1 0 0\nmap_Kd a.png":   {1, 0},
		"# Blender\nnewmtl a\nKd .5 .5 .5\nmap_d a.png": {0.5, 3},
	} {
		m := folder{"m.obj": painted, "m.mtl": mtl, "a.png": pngOf(red)}.mustOpen(t, "m.obj").meshes()[0]
		if m.Material.BaseColor[1] != want.green || len(m.Colors) != want.colors {
			t.Errorf("%q gives %v and %d vertex colours, want %v", mtl, m.Material.BaseColor, len(m.Colors), want)
		}
	}
}

func TestOBJPolypaint(t *testing.T) {
	data := "# The following #MRGB block holds paint\n" + corners + "#MRGB ffff000000ff0000\r\n#MRGB ffff0000\n# End\nf 1 2 3\n" +
		corners + corners + "#MRGB " + strings.Repeat("ff0000ff", 3) + "\nf 4 5 6\nf 7 8 9"
	wantFaceColors(t, mustRead(t, "m.obj", data).meshes()[0], red, assemble.Unpainted, blue)
}

func TestOBJUDIMTiles(t *testing.T) {
	const faces = "mtllib m.mtl\nusemtl a\nvt 0.5 0.5\nvt 1.25 2.75\n" + corners + "f 1/2 2/2 3/2\nf 1/1 2/1 3/1\n"
	for pattern, names := range map[string][2]string{"a.<UDIM>.png": {"a.1001.png", "a.1022.png"},
		"<uvtile>.png": {"u1_v1.png", "u2_v3.png"}} {
		files := folder{"m.obj": faces, "m.mtl": "newmtl a\nmap_Kd " + pattern, names[0]: pngOf(red), names[1]: pngOf(blue)}
		meshes := files.mustOpen(t, "m.obj").meshes()
		if len(meshes) != 2 || meshes[0].Material.BaseColorMap.Texture.Name != names[0] {
			t.Fatalf("%s gives %+v", pattern, meshes)
		}
		tile, uv := meshes[1].Material.BaseColorMap, meshes[1].UVs[0][0]
		if u, v := uv.U+tile.Transform[0][2], uv.V+tile.Transform[1][2]; tile.Texture.Name != names[1] || u != 0.25 || v != 0.25 {
			t.Errorf("%s: the second tile is %s at (%v, %v)", pattern, tile.Texture.Name, u, v)
		}
	}
}

// parts lists each node's name and its number of faces.
func parts(f *File) string {
	var list []string
	for _, node := range f.Scene.Nodes {
		count := 0
		for _, m := range node.Meshes {
			count += m.Count()
		}
		list = append(list, fmt.Sprintf("%s:%d", node.Name, count))
	}
	return strings.Join(list, ",")
}

func TestOBJParts(t *testing.T) {
	for text, want := range map[string]string{
		"F":                              ":1",
		"g default\ng left arm\nFg b\nF": "left arm:1,b:1",
		"Fg a\nFg b\nFg a\nF":            ":1,a:2,b:1",
		"o A\ng x\nFg y\nFo B\nFl 1 2\n": "A:2,B:2",
		"o A\nFo B\nFo A\nF":             "A:2,B:1",
		"o A\nFo A\nv 9 9 9\no A\nF":     "A:1,A:1",
		"o A\np 1\no B\np 2 3\n":         "A:1,B:2",
	} {
		if got := parts(mustRead(t, "m.obj", corners+strings.ReplaceAll(text, "F", "f 1 2 3\n"))); got != want {
			t.Errorf("%q has the parts %s, want %s", text, got, want)
		}
	}
}

func TestOBJGroupsLeaveASolidWhole(t *testing.T) {
	file := mustRead(t, "m.obj", foldOBJ+"s 1\ng a\nf 1 3 2\ng b\nf 1 2 4\ng c\nf 1 4 3\nf 2 3 4\n")
	if r := file.report(); len(file.Scene.Nodes) != 3 || r.OpenEdges != 0 || r.Volume == nil || math.Abs(*r.Volume-8.0/6) > 1e-6 {
		t.Errorf("%s has %d open edges and the volume %v", parts(file), r.OpenEdges, r.Volume)
	}
	for _, node := range file.Scene.Nodes {
		m := node.Meshes[0]
		wantDirection(t, m.Normals[slices.Index(m.Positions, geom.Vec3f{})], geom.V(-1, -1, -1))
	}
}

func TestPolygonsKeepTheirOutlines(t *testing.T) {
	const points, faces = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n", "3 0 1 2\n4 0 1 2 3\n"
	for name, data := range map[string]string{
		"m.obj": "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 1 2 3 4\n",
		"m.off": "OFF 4 2 0\n" + points + faces,
		"m.ply": "ply\nformat ascii 1.0\nelement vertex 4\n" + xyz + "element face 2\n" + indexList + "end_header\n" + points + faces,
	} {
		if got := mustRead(t, name, data).meshes()[0].Diagonals; !slices.Equal(got, []uint8{0, 0b100, 0b001}) {
			t.Errorf("%s has the diagonals %03b", name, got)
		}
	}
}
