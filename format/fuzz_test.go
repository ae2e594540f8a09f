package format

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/scene"
)

// samples returns the test files of one format.
func samples(t testing.TB, extension string) (files [][]byte) {
	paths, _ := filepath.Glob("testdata/*/*." + extension)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, data)
	}
	for _, data := range map[string][]string{
		"obj": {everyOBJStatement}, "mtl": {everyMTLStatement}, "stl": {asciiSquare}, "off": {everyOFFField},
		"ply": {
			texturedPLY, triangleTop + "0 0\n0 1 0 0 0\n1 0 3 0\n1 2", encodePLY(mixedHeader, mixedRows, "binary_big_endian"),
			trainedPLY, compressedSplatPLY,
		},
		"pcd": {asciiPCD, binaryPCD, compressedPCD}, "npy": {matrixNPY, recordsNPY}, "xyz": textClouds, "vtk": vtkSamples(),
		"spz": spzSamples(), "splat": {rawSplat + rawSplat}, "sog": sogSamples(), "gltf": splatGLTFSamples(),
	}[extension] {
		files = append(files, []byte(data))
	}
	if len(files) == 0 {
		t.Fatalf("no samples of %s", extension)
	}
	return files
}

var fuzzPictures = fstest.MapFS{"a.png": {Data: []byte(pngOf(red, green))}, "b.png": {Data: []byte(pngOf(blue))}}

// survive wants a reader to refuse data or to give a valid scene.
func survive(t *testing.T, r *reader, data, mtl []byte) {
	files := fstest.MapFS{"m.mtl": {Data: mtl}, "a.png": fuzzPictures["a.png"], "b.png": fuzzPictures["b.png"]}
	for name, data := range sogPictures {
		files[name] = &fstest.MapFile{Data: []byte(data)}
	}
	src := source.FromBytes("m", data, source.FSFolder(files, "."))
	s, err := r.read(src)
	if err != nil {
		return
	}
	if err := finish(src, s, r.ownShading, nil); err != nil && !strings.HasPrefix(err.Error(), "nothing to draw") &&
		!strings.Contains(err.Error(), scene.ErrLimit.Error()) {
		t.Fatalf("the reader made an invalid scene of %q: %v", data, err)
	}
}

func readMTL(t *testing.T, data []byte) {
	survive(t, readerFor("obj"), []byte(everyOBJStatement), data)
}

func readerCheck(r *reader) func(*testing.T, []byte) {
	return func(t *testing.T, data []byte) { survive(t, r, data, []byte(everyMTLStatement)) }
}

func fuzz(f *testing.F, extension string, check func(*testing.T, []byte)) {
	for _, data := range samples(f, extension) {
		f.Add(data)
	}
	f.Fuzz(check)
}

func FuzzOBJ(f *testing.F) { fuzz(f, "obj", readerCheck(readerFor("obj"))) }
func FuzzMTL(f *testing.F) { fuzz(f, "mtl", readMTL) }
func FuzzSTL(f *testing.F) { fuzz(f, "stl", readerCheck(readerFor("stl"))) }
func FuzzPLY(f *testing.F) { fuzz(f, "ply", readerCheck(readerFor("ply"))) }
func FuzzOFF(f *testing.F) { fuzz(f, "off", readerCheck(readerFor("off"))) }
func FuzzLAS(f *testing.F) { fuzz(f, "las", readerCheck(readerFor("las"))) }
func FuzzLAZ(f *testing.F) { fuzz(f, "laz", readerCheck(readerFor("laz"))) }
func FuzzPCD(f *testing.F) { fuzz(f, "pcd", readerCheck(readerFor("pcd"))) }
func FuzzNPY(f *testing.F) { fuzz(f, "npy", readerCheck(readerFor("npy"))) }
func FuzzVTK(f *testing.F) { fuzz(f, "vtk", readerCheck(readerFor("vtk"))) }
func FuzzXYZ(f *testing.F) { fuzz(f, "xyz", readerCheck(readerFor("xyz"))) }
func FuzzSPZ(f *testing.F) { fuzz(f, "spz", readerCheck(readerFor("spz"))) }
func FuzzSOG(f *testing.F) { fuzz(f, "sog", readerCheck(readerFor("sog"))) }

func FuzzSplat(f *testing.F)     { fuzz(f, "splat", readerCheck(readerFor("splat"))) }
func FuzzSplatGLTF(f *testing.F) { fuzz(f, "gltf", readerCheck(readerFor("gltf"))) }

// FuzzRead takes in gzip, encodings and the choice of a reader.
func FuzzRead(f *testing.F) {
	f.Setenv("PATH", "") // assimp is not ours to fuzz
	f.Add(gzipped(triangleOBJ))
	for _, extension := range []string{"obj", "stl", "ply", "off"} {
		for _, data := range samples(f, extension) {
			f.Add(string(data))
		}
	}
	f.Fuzz(func(t *testing.T, data string) {
		if _, err := Read(t.Context(), strings.NewReader(data), "m", Options{}); err != nil &&
			strings.ContainsAny(err.Error(), "\x1b\r\n\a") {
			t.Fatalf("the error holds a control character: %q", err)
		}
	})
}

func TestEveryPrefixSurvives(t *testing.T) {
	for _, extension := range []string{"obj", "mtl", "stl", "ply", "off", "las", "laz", "pcd", "npy", "xyz",
		"vtk", "spz", "splat", "sog", "gltf"} {
		check := readMTL
		if extension != "mtl" {
			check = readerCheck(readerFor(extension))
		}
		for _, data := range samples(t, extension) {
			for length := range data {
				check(t, data[:length])
			}
		}
	}
}
