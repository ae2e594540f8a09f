package format

import (
	"encoding/binary"
	"image/color"
	"strings"
	"testing"

	"example.com/termrast/geom"
)

const asciiSquare = `solid vertex valve
facet normal 0 0 1
outer loop
vertex 0 0 0
vertex 1 0 0
vertex 1 1 0
endloop
endfacet
facet normal nan nan nan
outer loop
vertex 0 0 0
vertex 1 1 0
vertex 0 1 0
endloop
endfacet
endsolid vertex valve
`

// binarySTL returns a row of triangles of area 1, one for each of the spares.
func binarySTL(title string, count uint32, spares ...uint16) string {
	data := binary.LittleEndian.AppendUint32([]byte(title+strings.Repeat(" ", 80-len(title))), count)
	for i, spare := range spares {
		x := float32(i)
		data, _ = binary.Append(data, binary.LittleEndian, [12]float32{0, 0, 1, x, 0, 0, x + 1, 0, 0, x, 2, 0})
		data = binary.LittleEndian.AppendUint16(data, spare)
	}
	return string(data)
}

func TestASCIISTLSpellings(t *testing.T) {
	for name, data := range map[string]string{
		"plain":         asciiSquare,
		"one line":      strings.ReplaceAll(asciiSquare, "\n", " "),
		"a word a line": strings.ReplaceAll(strings.ReplaceAll(asciiSquare, " vertex valve", ""), " ", "\n"),
		"mixed case":    strings.ReplaceAll(asciiSquare, "vertex", "Vertex"),
		"no solid":      asciiSquare[strings.Index(asciiSquare, "facet"):],
		"a loop of four": "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 1 1 0\nvertex 0 1 0\n" +
			"endloop\nendfacet\nendsolid",
		"trailing text":   asciiSquare + "# saved via a script\n",
		"comments inside": strings.ReplaceAll(asciiSquare, "endfacet\n", "endfacet\n# very good\n"),
	} {
		t.Run(name, func(t *testing.T) {
			file := mustRead(t, "m.stl", data)
			wantShape(t, file, 2, 1)
			if m := file.meshes()[0]; len(m.Positions) != 4 || m.Material != nil || file.Scene.Up != geom.Z {
				t.Errorf("%d vertices, material %v, up %v", len(m.Positions), m.Material, file.Scene.Up)
			}
		})
	}
	wantShape(t, mustRead(t, "m.stl", asciiSquare[:strings.Index(asciiSquare, "endsolid")], "without endsolid"), 2, 1)
}

func TestSTLErrors(t *testing.T) {
	wantErrors(t, "m.stl", map[string]string{
		strings.Replace(asciiSquare, "1 1 0", "1 one 0", 1):       `line 6: found "one" where a coordinate should be`,
		strings.Replace(asciiSquare, "vertex 1 1 0\n", "", 1):     `line 6: found "endloop" where a vertex should be`,
		strings.Replace(asciiSquare, "1 1 0", "1 1 0 7", 1):       `line 6: found "7" where endloop should be`,
		asciiSquare[:strings.Index(asciiSquare, "nan")]:           "line 9: the file is truncated",
		asciiSquare[:strings.LastIndex(asciiSquare, "endloop")-3]: "line 13: the file is truncated",
		"404: Not Found":             "line 1: this is text, but not STL",
		"solid a\nendsolid a\n":      "nothing to draw",
		binarySTL("", 0):             "nothing to draw",
		binarySTL("solid", 4e9, 0):   "byte 134: the file is truncated: it ends after 1 of the 4000000000 triangles",
		binarySTL("", 2, 0, 0)[:150]: "byte 150: the file is truncated",
	})
}

func TestBinarySTLCount(t *testing.T) {
	wantShape(t, mustRead(t, "m.stl", binarySTL("", 1, 0, 0, 0), "counts 1 triangles, but the file holds 3"), 3, 3)
	wantShape(t, mustRead(t, "m", binarySTL("solid", 1, 0)+strings.Repeat("\x00", 100)), 1, 1)
	for _, title := range []string{"ply\nelement", "\x1f\x8b\x08", "\xff\xfe", "<html>", "OFF"} {
		wantShape(t, mustRead(t, "m", binarySTL(title, 1, 0)), 1, 1)
	}
}

func TestBinarySTLColors(t *testing.T) {
	wantFaceColors(t, mustRead(t, "m.stl", binarySTL("", 2, 0xfc00, 0x801f)).meshes()[0], red, blue)
	wantFaceColors(t, mustRead(t, "m.stl", binarySTL("COLOR=\x00\xff\x00\xff", 3, 0x001f, 0x8000, 0)).meshes()[0], red, green,
		color.NRGBA{A: 255})
	wantFaceColors(t, mustRead(t, "m.stl", binarySTL("COLOR=\x00\xff\x00\xff", 1, 0)).meshes()[0], green)
	for _, filling := range []uint16{0, 0x2020, 0xffff} {
		if m := mustRead(t, "m.stl", binarySTL("", 1, filling)).meshes()[0]; m.Colors != nil || m.Material != nil {
			t.Errorf("%#x is taken for a colour", filling)
		}
	}
}

func TestSTLKeepsCreases(t *testing.T) {
	file, err := Open(t.Context(), "testdata/stl/zero-normals.stl", Options{})
	if err != nil {
		t.Fatal(err)
	}
	m := file.meshes()[0]
	for i, v := range m.Indices {
		a, b, c := m.Positions[m.Indices[i/3*3]], m.Positions[m.Indices[i/3*3+1]], m.Positions[m.Indices[i/3*3+2]]
		wantDirection(t, m.Normals[v], b.Sub(a).Cross(c.Sub(a)).Wide())
	}
}

func TestMeshLabSTLColors(t *testing.T) {
	const title = "COLOR=\x7f\x7f\x7f MATERIAL=\x7f\x7f\x7f \x7f\x7f\x7f \x7f\x7f\x7f"
	white := color.NRGBA{255, 255, 255, 255}
	wantFaceColors(t, mustRead(t, "m.stl", binarySTL(title, 3, 0x801f, 0xfc00, 0xffff)).meshes()[0], red, blue, white)
	if m := mustRead(t, "m.stl", binarySTL(title, 1, 0)).meshes()[0]; m.Colors != nil {
		t.Errorf("a file without colours has %v", m.Colors)
	}
}

func TestSTLSolidsAreParts(t *testing.T) {
	data := strings.ReplaceAll(asciiSquare, "vertex valve", "Inlet Valve") + strings.ReplaceAll(asciiSquare, "endsolid", "end solid") +
		"solid empty\nendsolid\n" + strings.ReplaceAll(asciiSquare, " vertex valve", "")
	for _, data := range []string{data, strings.ReplaceAll(data, "\n", "\r\n")} {
		if got := parts(mustRead(t, "m.stl", data)); got != "Inlet Valve:2,vertex valve:2,:2" {
			t.Errorf("the parts are %s", got)
		}
	}
	oneLine := strings.ReplaceAll(asciiSquare+strings.ReplaceAll(asciiSquare, "vertex valve", "b"), "\n", " ")
	if got := parts(mustRead(t, "m.stl", oneLine)); got != "vertex valve:2,b:2" {
		t.Errorf("on one line, the parts are %s", got)
	}
	const many = 3000 // several blocks
	if got := parts(mustRead(t, "m.stl", strings.Repeat(asciiSquare, many))); got+"," != strings.Repeat("vertex valve:2,", many) {
		t.Errorf("%d solids give %d parts", many, strings.Count(got, ":"))
	}
}
