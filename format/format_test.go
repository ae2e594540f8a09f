package format

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/termrast/format/internal/spool"
)

func gzipped(data string) string {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = io.WriteString(w, data) // a buffer cannot fail
	_ = w.Close()
	return out.String()
}

func TestContentDecidesTheFormat(t *testing.T) {
	for data, format := range map[string]string{
		triangleOBJ: "OBJ", strings.ToUpper(triangleOBJ): "OBJ", asciiSquare: "STL", binarySTL("", 1, 0): "STL", everyOFFField: "OFF",
		encodePLY(mixedHeader, mixedRows, "binary_big_endian"): "PLY",
		string(samples(t, "gltf")[4]):                          "glTF", string(samples(t, "3mf")[0]): "3MF",
	} {
		for _, name := range []string{"m", "m.OBJ", "m.stl", "m.ply", "m.glb", "m.txt"} {
			for _, data := range []string{data, gzipped(data), gzipped(data) + strings.Repeat("\x00", 20)} {
				if file, err := Read(t.Context(), strings.NewReader(data), name, Options{}); err != nil || file.Format != format {
					t.Errorf("%s as %s: %+v, %v", format, name, file, err)
				}
			}
		}
	}
}

func TestTextSavedAnotherWay(t *testing.T) {
	for _, data := range []string{triangleOBJ, asciiSquare, encodePLY(mixedHeader, mixedRows, "ascii"), everyOFFField,
		string(samples(t, "gltf")[4])} {
		want := mustRead(t, "m", data).report()
		utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(data)
		for _, variant := range []string{
			"\ufeff" + data, utf16, gzipped(utf16), "\n\n" + data, strings.TrimSpace(data), strings.ReplaceAll(data, " ", "\t "),
			strings.ReplaceAll(data, "\n", "\r\n"), strings.ReplaceAll(data, "\n", "\r"), strings.ReplaceAll(data, "\n", " \r\r\n\n  "),
		} {
			wantShape(t, mustRead(t, "modèle", variant), want.Triangles, want.Area)
		}
	}
}

func TestWhatIsNotAModel(t *testing.T) {
	damaged := []byte(gzipped(triangleOBJ))
	damaged[len(damaged)-6]++
	wantErrors(t, "m", map[string]string{
		" \n":                         "the file is empty",
		"\ufeff":                      "the file is empty",
		gzipped(""):                   "the file is empty",
		"\n<!DOCTYPE HTML>":           "this is an HTML web page",
		"<Error><Code>AccessDenied":   "this is a server's error",
		"Rar!\x1a\x07":                "this is a compressed archive",
		gzipped(gzipped(triangleOBJ)): "this is a compressed archive",
		strings.Repeat("\x00", 257) + "ustar\x00\n" + triangleOBJ:             "this is a tar archive",
		strings.Repeat("v\x00 \x00", 30):                                      "this is UTF-16 text without",
		"ISO-10303-21;":                                                       "its content is STEP",
		"ncols 3\nnrows 3\ncellsize 1\n" + strings.Repeat("1.5 2.5 3.5\n", 3): "this is an Esri ASCII grid",
		"PXR-USDC":                "this is a USD",
		"BLENDER-v402REND":        "this file is from Blender 4.0 or later",
		"BLENDER17-01v0500":       "this file is from Blender 4.0 or later",
		"dear reader":             "not a model in a known format",
		gzipped(triangleOBJ)[:20]: "byte 20: the gzip data is truncated",
		string(damaged):           "before byte",
	})
	wantErrors(t, "m.blend", map[string]string{zstdSignature + "x": "this file was compressed by Blender"})
	wantErrors(t, "m.usdz", map[string]string{zipped(folder{"m.usdc": "x"}): "this is a USD"})
	if _, err := Open(t.Context(), filepath.Join(t.TempDir(), "none"), Options{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	if _, err := Open(t.Context(), t.TempDir(), Options{}); err == nil || !strings.Contains(err.Error(), "folder") {
		t.Errorf("a folder gives %v", err)
	}
}

func TestGzipBombIsRefused(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	bomb := strings.Repeat(gzipped(strings.Repeat("\x00", 4<<20)), 2000)
	wantErrors(t, "m.stl.gz", map[string]string{bomb: "it unpacks past the limit"})
}

func TestGzipDoesNotRaiseTheLimits(t *testing.T) {
	const large = `{"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
		"accessors":[{"componentType":5126,"count":3e7,"type":"VEC3"}]}`
	wantErrors(t, "m.gltf.gz", map[string]string{gzipped(large +
		strings.Repeat(" ", 6<<20)): "mesh 0, primitive 0: POSITION: it unpacks past the limit"})
}

func TestMessagesHoldNoControlCharacters(t *testing.T) {
	const name = "m\x1b[2J.obj"
	file := mustRead(t, name, "mtllib \x1b]0;x\a\n"+triangleOBJ, `m\x1b[2J.obj: material file "\x1b]0;x\a"`)
	_, err := folder{name: "v \x1b[31m 1 2 3 4 5 6 7 8 9 10 11 12 13 14\n"}.open(t, name)
	if all := file.Warnings[0] + err.Error(); strings.ContainsAny(all, "\x1b\a") {
		t.Errorf("messages are %q", all)
	}
}

func TestKnown(t *testing.T) {
	for name, want := range map[string]bool{"a.OBJ": true, "a.stl.gz": true, "a.fbx": true, "a.mtl": false, "a.raw": false,
		"a.gz": false, "obj": false} {
		if Known(name) != want {
			t.Errorf("Known(%q) is %v", name, !want)
		}
	}
}

func TestEachExtensionHasOneFormat(t *testing.T) {
	owners := map[string]string{}
	for _, f := range Formats() {
		for _, extension := range f.Extensions {
			if owners[extension] != "" || !Known("m."+extension) {
				t.Errorf("%s has %q, as has %q; known: %v", f.Name, extension, owners[extension], Known("m."+extension))
			}
			owners[extension] = f.Name
		}
	}
}

func TestLargeFilesAgree(t *testing.T) {
	const side = 150
	for _, w := range writers {
		var fractions []float64
		file, err := Read(t.Context(), bytes.NewReader(w.write(newTerrain(side))), "m",
			Options{Progress: func(f float64) { fractions = append(fractions, f) }})
		if err != nil {
			t.Fatalf("%s: %v", w.name, err)
		}
		if len(fractions) < 3 || !slices.IsSorted(fractions) || fractions[len(fractions)-1] != 1 {
			t.Errorf("%s: progress is %v", w.name, fractions)
		}
		want, m := newTerrain(side), file.meshes()[0]
		if w.name == "ply-points" {
			m.Indices = want.Indices
		}
		if !slices.EqualFunc(m.Indices, want.Indices, func(a,
			b uint32) bool {
			return m.Positions[a].Sub(want.Positions[b]).Len() < 1e-5
		}) {
			t.Errorf("%s: the triangles differ", w.name)
		}
	}
}

func TestTheEarliestErrorIsReported(t *testing.T) {
	vertices := strings.Repeat("v 0.125 0.125 0.125\r\n", 30_000)
	wantErrors(t, "m.obj", map[string]string{vertices + "v first\r\n" + vertices + "v second\r\n": `line 30001: found "first"`})
}

func TestLinesLongerThanABlock(t *testing.T) {
	continued := corners + "l" + strings.Repeat(" 1 2 \\\r\n 3", 60_000) + "\n"
	if got := mustRead(t, "m.obj", continued).report().Lines; got != 3*60_000-1 {
		t.Errorf("%d lines", got)
	}
}

func TestCancel(t *testing.T) {
	for _, w := range writers {
		ctx, cancel := context.WithCancel(t.Context())
		calls := 0
		_, err := Read(ctx, bytes.NewReader(w.write(newTerrain(150))), "m", Options{Progress: func(float64) { calls++; cancel() }})
		if !errors.Is(err, context.Canceled) || calls != 1 {
			t.Errorf("%s: %v after %d reports", w.name, err, calls)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	stalled, w := io.Pipe()
	defer w.Close()
	go func() {
		_, _ = io.WriteString(w, "v") // returns once Read has begun
		cancel()
	}()
	if _, err := Read(ctx, stalled, "m", Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a stalled stream gives %v", err)
	}
}

func TestLongStreamsGoThroughAFile(t *testing.T) {
	data := corners + strings.Repeat("#"+strings.Repeat(" ", 1022)+"\n", spool.MaxMemory>>10+9) + "f 1 2 3\n"
	file, err := Read(t.Context(), io.MultiReader(strings.NewReader(data)), "m", Options{})
	if err != nil {
		t.Fatal(err)
	}
	wantShape(t, file, 1, 2)
}

func TestFaultyNodesAreNamedAsInTheFile(t *testing.T) {
	const mesh = `{"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"accessors":[{"componentType":5126,"count":3,"type":"VEC3"}],`
	wantErrors(t, "m.gltf", map[string]string{
		mesh + `"nodes":[{"mesh":0,"scale":[1e99,1,1]},{"children":[0]}]}`: `node "0": a transform`,
		mesh + `"nodes":[{"mesh":0,"scale":[1e99,1,1],"name":"Wheel"}]}`:   `node "Wheel": a transform`,
	})
}
