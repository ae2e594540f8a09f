package format

import (
	"strings"
	"testing"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/geom"
)

const everyOFFField = "STCN4OFF\n3 2 0\n0 0 0 2  1 0 0  0 1 0 1  0 0\n4 0 0 2  1 0 0  0 1 0 1  0 0\n0 4 0 2  1 0 0  0 1 0 1  0 0\n" +
	"3 0 1 2 255 0 0\n2 0 1\n"

func TestOFFHeaders(t *testing.T) {
	for _, header := range []string{"OFF\n3 1 0", "OFF3 1 0", "off 3 1", "OFF\n3\n1\n0", "3 1 0", "# note\nOFF# note\n\n3\n1 3"} {
		wantShape(t, mustRead(t, "m.off", header+"\n0 0 0\n2 0 0\n0 2 0\n3 0 1 2"), 1, 2)
	}
}

func TestOFFFields(t *testing.T) {
	file := mustRead(t, "m", everyOFFField)
	wantShape(t, file, 1, 2)
	wantFaceColors(t, file.meshes()[1], green)
	wantDirection(t, file.meshes()[1].Normals[0], geom.V(1, 0, 0))
	if lines := file.report().Lines; lines != 1 {
		t.Errorf("%d lines", lines)
	}
}

func TestOFFFaceColors(t *testing.T) {
	file := mustRead(t, "m.off", "OFF 4 3 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2 7\n4 0 1 2 3 1.0 0 0 0.5\n3 0 1 2\n")
	wantFaceColors(t, file.meshes()[0], assemble.Unpainted, red, red, assemble.Unpainted)
}

func TestOFFErrors(t *testing.T) {
	wantErrors(t, "m.off", map[string]string{
		"OFF\n1 1 0\n0 0 0\n3 0 0 1\n":   "line 4: vertex index 1 is out of range",
		"OFF\n2 0 0\n0 0 0\n":            "line 4: the file is truncated: it ends after 1 of 2 vertices",
		"OFF\n2000000000 1 0\n0 0 0\n":   "line 2: the file is truncated: its header claims",
		"OFF\nmany\n":                    `line 2: found "many"`,
		"OFF BINARY\n\x00\x00\x00\x03\n": "line 1: binary OFF is not supported",
	})
}

func TestOFFRowsNeedNotBeLines(t *testing.T) {
	for _, vertices := range []string{"0 0 0\n1 0 0\n1 1 0\n0 1 0\n", "0 0 0 1 0\n0 1 1 0 0 1 0\n"} {
		file := mustRead(t, "m.off", "OFF\n4 2 0\n"+vertices+"4 0\n1\n# note\n2\n3 1 0 0\n3\n0 1 2 0 0 1\n")
		wantShape(t, file, 3, 1.5)
		wantFaceColors(t, file.meshes()[0], red, red, blue)
	}
	wantErrors(t, "m.off", map[string]string{"OFF\n4 2 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1\n3 0 1 2\n": "line 7: the line ends"})
}

func TestOFFLineColors(t *testing.T) {
	m := mustRead(t, "m.off", "OFF\n3 2 0\n0 0 0\n1 0 0\n1 1 0\n2 0 1\n2 1 2 1 0 0\n").meshes()[0]
	if m.Colors[m.Indices[1]] != assemble.Unpainted || m.Colors[m.Indices[2]] != red {
		t.Errorf("the lines %v have the colours %v", m.Indices, m.Colors)
	}
}

func TestOFFWithAValueOnEachLine(t *testing.T) {
	for _, counts := range []string{"3 1", "3 1 0"} {
		wantShape(t, mustRead(t, "m.off", strings.ReplaceAll("OFF "+counts+" 0 0 0 2 0 0 0 2 0 3 0 1 2", " ", "\n")), 1, 2)
	}
}

func TestDataBeyondTheCountsGivesAWarning(t *testing.T) {
	const rows = "0 0 0\n2 0 0\n0 2 0\n3 0 1 2\n"
	binary := encodePLY(mixedHeader, mixedRows, "binary_little_endian")
	for _, data := range []string{"OFF 3 1 0\n" + rows, triangleTop + rows, binary} {
		mustRead(t, "m", data+"3 0 2 1\n", "more than its header counts")
		for _, padding := range []string{"\r\n \n", "\x1a\x00\x00", "# note\n", "comment the end\n"} {
			mustRead(t, "m", data+padding)
		}
	}
}
