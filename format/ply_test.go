package format

import (
	"encoding/binary"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

const (
	xyz         = "property float x\nproperty float y\nproperty float z\n"
	indexList   = "property list uchar int vertex_indices\n"
	rgb         = "property uchar red\nproperty uchar green\nproperty uchar blue\n"
	triangleTop = "ply\nformat ascii 1.0\nelement vertex 3\n" + xyz + "element face 1\n" + indexList + "end_header\n"
	texturedPLY = "ply\nformat ascii 1.0\ncomment TextureFile a.png\ncomment TextureFile b.png\nelement vertex 3\n" + xyz +
		"element face 2\n" + indexList +
		"property list uchar float texcoord\nproperty int texnumber\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2 6 0 0 1 0 0 1 1\n" +
		"3 0 2 1 6 0.5 0.25 0 0 0 0 0\n"

	// mixedHeader has faces first, every type, and lists to pass over.
	mixedHeader = "element face 2\nproperty list ushort char junk\nproperty list int uint vertex_indices\n" + rgb +
		"element vertex 5\nproperty double z\nproperty list uint8 float junk\nproperty short y\nproperty int64 x\n"
)

// mixedRows holds values of the types in mixedHeader: a red square of area 4 and a blue triangle of area 1.
var mixedRows = [][]any{
	{uint16(1), int8(-1), int32(4), uint32(0), uint32(1), uint32(2), uint32(3), uint8(255), uint8(0), uint8(0)},
	{uint16(0), int32(3), uint32(1), uint32(4), uint32(2), uint8(0), uint8(0), uint8(255)},
	{0.5, uint8(0), int16(-1), int64(-1)}, {0.5, uint8(1), float32(9), int16(-1), int64(1)},
	{0.5, uint8(0), int16(1), int64(1)}, {0.5, uint8(0), int16(1), int64(-1)}, {0.5, uint8(0), int16(0), int64(2)},
}

func encodePLY(header string, rows [][]any, encoding string) string {
	data := []byte("ply\nformat " + encoding + " 1.0\n" + header + "end_header\n")
	order := map[string]binary.ByteOrder{"binary_little_endian": binary.LittleEndian, "binary_big_endian": binary.BigEndian}[encoding]
	for _, row := range rows {
		if order == nil {
			data = fmt.Appendln(data, row...)
			continue
		}
		for _, value := range row {
			data, _ = binary.Append(data, order, value)
		}
	}
	return string(data)
}

func TestPLYEncodings(t *testing.T) {
	for _, encoding := range []string{"ascii", "binary_little_endian", "binary_big_endian"} {
		file := mustRead(t, "m.ply", encodePLY(mixedHeader, mixedRows, encoding))
		wantShape(t, file, 3, 5)
		wantFaceColors(t, file.meshes()[0], red, red, blue)
		if got, want := file.report().Bounds, (geom.Box{Min: geom.V(-1, -1, 0.5), Max: geom.V(2, 1, 0.5)}); got != want {
			t.Errorf("%s: bounds are %v, want %v", encoding, got, want)
		}
	}
}

func TestPLYRowsNeedNotBeLines(t *testing.T) {
	terrain := newTerrain(120) // several blocks
	large := string(writeText(terrain, plyHeader(terrain, "ascii", terrain.Count()), "%g %g %g\n", "3 %d %d %d\n", 0))
	for _, data := range []string{encodePLY(mixedHeader, mixedRows, "ascii"), large} {
		want := mustRead(t, "m.ply", data).report()
		header, body, _ := strings.Cut(data, "end_header")
		for _, perLine := range []int{1, 2, 7, len(body)} {
			wrapped := []string{header + "end_header"}
			for values := range slices.Chunk(strings.Fields(body), perLine) {
				wrapped = append(wrapped, strings.Join(values, " "))
			}
			wantShape(t, mustRead(t, "m.ply", strings.Join(wrapped, "\r\n")), want.Triangles, want.Area)
		}
	}
	const short = "ply\nformat ascii 1.0\nelement vertex 2\n" + xyz + "element camera 1\n" + xyz + "end_header\n0 0\n1 1 1\n2 2 2\n"
	wantErrors(t, "m.ply", map[string]string{short: "line 12: the line ends"})
}

func TestPLYHeaderEndsInOneLineEnding(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n", "\r", " \n"} {
		for _, first := range []string{"\n", "\r", " "} {
			header := "ply\nformat binary_little_endian 1.0\nelement vertex 1\nproperty uchar x\nproperty uchar y\n" +
				"property uchar z\nend_header\n"
			got := mustRead(t, "m.ply", strings.ReplaceAll(header, "\n", ending)+first+"\x01\x02").meshes()[0].Positions[0]
			if want := (geom.Vec3f{X: float32(first[0]), Y: 1, Z: 2}); got != want {
				t.Errorf("after %q the point is %v, want %v", ending, got, want)
			}
		}
	}
}

func TestPLYColorScales(t *testing.T) {
	half := color.NRGBA{128, 0, 255, 255}
	for _, c := range []struct{ kind, names, values string }{
		{"uchar", "red green blue", "128 0 255"}, {"float", "r g b", "0.5 0 1"}, {"float", "red green blue", "128 0 255"},
		{"ushort", "diffuse_red diffuse_green diffuse_blue", "32896 0 65535"}, {"float", "f_dc_0 f_dc_1 f_dc_2", "0 -9 99"},
	} {
		header := "ply\nformat ascii 1.0\nelement vertex 1\n" + xyz
		for name := range strings.FieldsSeq(c.names) {
			header += "property " + c.kind + " " + name + "\n"
		}
		if m := mustRead(t, "m.ply", header+"end_header\n0 0 0 "+c.values).meshes()[0]; m.Kind != scene.Points || m.Colors[0] != half {
			t.Errorf("%v gives %v", c, m.Colors)
		}
	}
}

func TestPLYTextures(t *testing.T) {
	m := folder{"m.ply": texturedPLY, "a.png": pngOf(red), "b.png": pngOf(blue)}.mustOpen(t, "m.ply").meshes()
	if len(m) != 2 || m[0].Material.Name != "a.png" || m[0].UVs[0][m[0].Indices[0]] != (scene.UV{U: 0.5, V: 0.75}) ||
		m[1].Material.Name != "b.png" {
		t.Errorf("meshes are %+v", m)
	}
	quoted := strings.Replace(texturedPLY, "a.png", `"a 1.png"`, 1)
	folder{"m.ply": quoted, "a 1.png": pngOf(red), "b.png": pngOf(blue)}.mustOpen(t, "m.ply")
	wantShape(t, mustRead(t, "m.ply", texturedPLY, `"a.png": not found`, `"b.png": not found`), 2, 1)
}

func TestPLYStripsAndEdges(t *testing.T) {
	top := "ply\nformat ascii 1.0\nelement vertex 4\n" + xyz
	points := "end_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n"
	m := mustRead(t, "m.ply", top+"element tristrips 1\nproperty list int int vertex_indices\n"+points+"9 0 1 2 3 -1 0 0 2 1\n").meshes()[0]
	if m.Count() != 3 || slices.ContainsFunc(m.Normals, func(n geom.Vec3f) bool { return n.Z <= 0 }) {
		t.Errorf("strips give indices %v and normals %v", m.Indices, m.Normals)
	}
	if r := mustRead(t, "m.ply", top+"element edge 2\nproperty int vertex1\nproperty int vertex2\n"+points+
		"0 1\n1 3\n").report(); r.Lines != 2 || r.Points != 0 {
		t.Errorf("edges give %d lines and %d points", r.Lines, r.Points)
	}
}

func TestPLYWarnsOfWhatItPassesOver(t *testing.T) {
	data := strings.Replace(triangleTop, "element", "Created by hand\nelement", 1) + "0 0 0 7\n2 0 0\n0 2 0\n3 0 1 2\n"
	wantShape(t, mustRead(t, "m.ply", data, "line 3: left out header lines", "more values than the header names"), 1, 2)
}

func TestPLYErrors(t *testing.T) {
	body := "0 0 0\n1 0 0\n0 1 0\n"
	badIndex := slices.Clone(mixedRows)
	badIndex[1] = []any{uint16(0), int32(3), uint32(1), uint32(5), uint32(2), uint8(0), uint8(0), uint8(0)}
	badFile := encodePLY(mixedHeader, badIndex, "binary_big_endian")
	wantErrors(t, "m.ply", map[string]string{
		triangleTop + body + "3 0 1 3\n":               "line 13: vertex index 3 is out of range",
		triangleTop + body + "2000000000 0 1 2\n":      "line 13: the line ends",
		triangleTop + body:                             `line 13: the file is truncated: it ends after 0 of 1 rows of "face"`,
		triangleTop + "0 0\n" + body:                   `line 10: the line ends where a value of "z" should be`,
		"ply\n" + strings.Repeat("element e 1\n", 300): "line 258: past the limit",
		triangleTop[:50]:                               "line 4: the file is truncated",
		"ply\nformat binary 1.0\n":                     `line 2: found "binary" where ascii`,
		"ply\nelement vertex -1\n":                     `line 2: found "-1" where a count should be`,
		"ply\nelement v 1\nproperty real x\n":          `line 3: found "real" where a type`,
		"ply\nformat ascii 1.0\nend_header\n":          "nothing to draw",
		badFile: fmt.Sprintf("byte %d: vertex index 5 is out of range",
			strings.Index(badFile, "end_header\n")+11+26),
	})
}

func TestPLYOneRowShort(t *testing.T) {
	vertex := func(x, y float32) []any { return []any{x, y, float32(0)} }
	face := func(a, b, c int32) []any { return []any{uint8(3), a, b, c} }
	rows := [][]any{vertex(0, 0), vertex(1, 0), vertex(1, 1), vertex(0, 1), face(0, 1, 2), face(0, 2, 3)}
	for _, encoding := range []string{"ascii", "binary_little_endian"} {
		counting := func(vertices, faces int, rows [][]any) string {
			return encodePLY(fmt.Sprintf("element vertex %d\n%selement face %d\n%s", vertices, xyz, faces, indexList), rows, encoding)
		}
		wantShape(t, mustRead(t, "m.ply", counting(4, 3, rows), `2 of the 3 rows of "face"`), 2, 1)
		wantShape(t, mustRead(t, "m.ply", counting(5, 2, rows), `4 of the 5 rows of "vertex"`), 2, 1)
		if got := mustRead(t, "m.ply", counting(5, 0, rows[:4]), "one row short").report().Points; got != 4 {
			t.Errorf("%s: %d points", encoding, got)
		}
		whole := counting(4, 2, rows)
		for _, cut := range []string{counting(4, 4, rows), whole[:len(whole)-3]} {
			if _, err := (folder{"m.ply": cut}).open(t, "m.ply"); err == nil || !strings.Contains(err.Error(), "truncated") {
				t.Errorf("%s: a file that lacks more, or part of a row, gives %v", encoding, err)
			}
		}
	}
}

func TestPLYEdgeColors(t *testing.T) {
	m := mustRead(t, "m.ply", "ply\nformat ascii 1.0\nelement vertex 3\n"+xyz+
		"element edge 2\nproperty int vertex1\nproperty int vertex2\n"+rgb+
		"end_header\n0 0 0\n1 0 0\n0 1 0\n0 1 255 0 0\n1 2 0 0 255\n").meshes()[0]
	for i, v := range m.Indices {
		if want := [...]color.NRGBA{red, blue}[i/2]; m.Colors[v] != want {
			t.Errorf("end %d is %v, want %v", i, m.Colors[v], want)
		}
	}
}

func TestPLYExtraPropertiesAreFields(t *testing.T) {
	const header = "element vertex 4\n" + xyz + "property double GPS_Time\nproperty bool keep\nproperty float t\n" +
		"element face 2\nproperty short label\n" + indexList + rgb + "property uchar alpha\n"
	var rows [][]any
	for i, p := range []geom.Vec3f{{}, {X: 1}, {X: 1, Y: 1}, {Y: 1}} {
		rows = append(rows, []any{p.X, p.Y, p.Z, 1e9 + float64(p.X)/8, uint8(i % 2), p.Y})
	}
	rows = append(rows, []any{int16(-7), uint8(4), int32(0), int32(1), int32(2), int32(3), uint8(255), uint8(0), uint8(0), uint8(9)},
		[]any{int16(2), uint8(3), int32(0), int32(2), int32(1), uint8(0), uint8(0), uint8(255), uint8(9)})
	for _, encoding := range []string{"ascii", "binary_big_endian"} {
		m := mustRead(t, "m.ply", encodePLY(header, rows, encoding)).meshes()[0]
		if len(m.Fields) != 4 || m.Field("keep") == nil {
			t.Fatalf("%s: the fields are %+v", encoding, m.Fields)
		}
		for v, p := range m.Positions {
			if time, y := m.Field("GPS_Time").At(v), m.Field("t").At(v); time != 1e9+float64(p.X)/8 || y != float64(p.Y) {
				t.Errorf("%s: at %v the values are %v and %v", encoding, p, time, y)
			}
		}
		if f := m.Field("label"); f.On != scene.OnFaces || !f.Classes || !slices.Equal(f.Values.(scene.Array[int16]), []int16{-7, -7, 2}) {
			t.Errorf("%s: the labels are %+v", encoding, f)
		}
	}
}

func TestCloudsStandUp(t *testing.T) {
	cloud := func(properties, values string, place func(x, y float64) geom.Vec3) string {
		text := "ply\nformat ascii 1.0\nelement vertex 2500\n" + xyz + properties + "end_header\n0 0 1000 " + values + "\n" // a stray
		var rows strings.Builder
		for i := 1; i < 2500; i++ {
			p := place(float64(i%50)/50, float64(i/50)/50)
			fmt.Fprintln(&rows, p.X, p.Y, p.Z, values)
		}
		return text + rows.String()
	}
	hills := func(x, y float64) geom.Vec3 { return geom.V(x, y, x*y/4) }
	figure := func(x, y float64) geom.Vec3 {
		if y < 0.9 { // below the arms
			x = 0.5 + x/10
		}
		return geom.V(x, y, math.Mod(97*x*y, 0.2))
	}
	const splat = "property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\nproperty float opacity\n"
	for name, c := range map[string]struct {
		data string
		up   geom.Axis
	}{
		"hills":      {cloud("", "", hills), geom.Z},
		"hills on y": {cloud("", "", func(x, y float64) geom.Vec3 { return geom.V(x, x*y/4, y) }), geom.Y},
		"slope":      {cloud("", "", func(x, y float64) geom.Vec3 { return geom.V(x, y, x) }), geom.Y},
		"figure":     {cloud("", "", figure), geom.Y},
		"splats":     {cloud(splat, "0 0 0 0", hills), geom.NegY},
		"OBJ":        {corners, geom.Z},
		"OFF":        {"OFF 3 0 0\n0 0 0\n1 0 0\n0 1 0\n", geom.Z},
		"a mesh":     {triangleOBJ, geom.Y},
	} {
		if file := mustRead(t, "m", c.data); file.Scene.Up != c.up || len(file.meshes()[0].Fields) > 0 {
			t.Errorf("%s: up is %v, want %v; fields %v", name, file.Scene.Up, c.up, len(file.meshes()[0].Fields))
		}
	}
}

func TestPLYEdgesBesideFaces(t *testing.T) {
	data := "ply\nformat ascii 1.0\nelement vertex 4\n" + xyz + "element face 1\n" + indexList +
		"element edge 2\nproperty int vertex1\nproperty int vertex2\nend_header\n0 0 0\n1 0 0\n0 1 0\n0 0 5\n3 0 1 2\n0 2\n0 3\n"
	if r := mustRead(t, "m.ply", data).report(); r.Triangles != 1 || r.Lines != 1 || r.Bounds.Max.Z != 5 {
		t.Errorf("%d triangles and %d lines reach %v, want the face and the loose edge", r.Triangles, r.Lines, r.Bounds.Max)
	}
}

func TestPLYWithoutZLiesInAPlane(t *testing.T) {
	f := mustRead(t, "m.ply", strings.Replace(triangleTop, "property float z\n", "", 1)+"1 1\n3 1\n1 4\n3 0 1 2\n", "no z")
	wantShape(t, f, 1, 3)
	if got, want := f.report().Bounds, (geom.Box{Min: geom.V(1, 1, 0), Max: geom.V(3, 4, 0)}); got != want {
		t.Errorf("bounds are %v, want %v", got, want)
	}
}

func TestPLYFacesWithoutATextureKeepTheirColors(t *testing.T) {
	const top = "ply\nformat ascii 1.0\ncomment TextureFile a.png\ncomment TextureFile b.png\nelement vertex 3\n" + xyz
	const faces = "element face 3\n" + indexList + "property list uchar float texcoord\nproperty int texnumber\n"
	body := func(vertex, face string) string {
		return fmt.Sprintf("end_header\n0 0 0%[1]s\n1 0 0%[1]s\n0 1 0%[1]s\n%[3]s -1%[2]s\n%[3]s 0%[2]s\n%[3]s 1%[2]s\n",
			vertex, face, "3 0 1 2 6 0 0 1 0 0 1")
	}
	for _, data := range []string{top + rgb + faces + body(" 0 255 0", ""), top + faces + rgb + body("", " 0 255 0")} {
		m := folder{"m.ply": data, "a.png": pngOf(red)}.mustOpen(t, "m.ply", `"b.png": not found`).meshes()
		if len(m) != 2 || m[0].Material.BaseColorMap == nil || len(m[0].Colors) > 0 {
			t.Fatalf("%d meshes, want one with only a texture and one with colours", len(m))
		}
		wantFaceColors(t, m[1], green, green)
	}
}

func TestPLYSignedColorsAreUnsigned(t *testing.T) {
	for kind, row := range map[string][]any{
		"char":  {float32(0), float32(0), float32(0), uint8(200), uint8(100), uint8(255)},
		"short": {float32(0), float32(0), float32(0), uint16(200 * 257), uint16(100 * 257), uint16(65535)},
		"int8":  {float32(0), float32(0), float32(0), int8(-56), int8(100), int8(-1)},
		"int16": {float32(0), float32(0), float32(0), int16(200*257 - 65536), int16(100 * 257), int16(-1)},
	} {
		for _, encoding := range []string{"ascii", "binary_big_endian"} {
			data := encodePLY("element vertex 1\n"+xyz+strings.ReplaceAll(rgb, "uchar", kind), [][]any{row}, encoding)
			if got := mustRead(t, "m.ply", data).meshes()[0].Colors; !slices.Equal(got, []color.NRGBA{{200, 100, 255, 255}}) {
				t.Errorf("%s in %s gives %v", kind, encoding, got)
			}
		}
	}
}

func TestPLYFromArtecHasItsTextures(t *testing.T) {
	const data = "ply\nformat ascii 1.0\nelement vertex 4\n" + xyz + "element face 3\n" + indexList +
		"element multi_texture_vertex 3\nproperty uchar tx\nproperty float u\nproperty float v\n" +
		"element multi_texture_face 3\nproperty uchar tx\nproperty uint tn\nproperty list uchar int texture_vertex_indices\nend_header\n" +
		"0 0 0\n1 0 0\n0 1 0\n1 1 0\n3 0 1 2\n3 3 2 1\n3 0 1 3\n0 0 0.25\n0 1 0.25\n0 0 0.5\n0 1 3 2 1 0\n1 0 3 0 1 2\n0 2 3 0 1 7\n"
	m := folder{"m.ply": data, "m_0.png": pngOf(red), "m_1.png": pngOf(green)}.mustOpen(t, "m.ply", "1 row of multi_texture_face").meshes()
	if len(m) != 3 || m[2].Material != nil {
		t.Fatalf("%d meshes, want two with a texture and one without", len(m))
	}
	for i, want := range []struct {
		texture string
		at      geom.Vec3f
		uv      scene.UV
	}{{"m_0.png", geom.Vec3f{X: 1, Y: 1}, scene.UV{V: 0.5}}, {"m_1.png", geom.Vec3f{}, scene.UV{V: 0.25}}} {
		first := m[i].Indices[0]
		if name, at, uv := m[i].Material.Name, m[i].Positions[first], m[i].UVs[0][first]; name != want.texture || at != want.at || uv != want.uv {
			t.Errorf("%s has %v at %v, want %+v", name, uv, at, want)
		}
	}
	folder{"m.ply": data, "m_0.png": pngOf(red)}.mustOpen(t, "m.ply", "1 row of", "texture number 1 is not found")
	wantShape(t, folder{"m.ply": data}.mustOpen(t, "m.ply", `"m_0.jpg": not found`), 3, 1.5)
}
