package format

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"example.com/termrast/format/internal/gltf"
	"example.com/termrast/format/internal/obj"
	"example.com/termrast/format/internal/off"
	"example.com/termrast/format/internal/ply"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/stl"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/format/internal/threemf"
	"example.com/termrast/scene"
)

// sniffSize is enough to see past a licence at the top of an OBJ file.
const sniffSize = 16 << 10

// reader is a format and the way to read it.
type reader struct {
	name string
	// read is nil for a format that assimp converts. Its extension is then name in lower case.
	read func(*source.Source) (*scene.Scene, error)
	// ownShading says that a mesh without normals is meant to be flat.
	ownShading bool
}

var (
	objReader     = reader{name: "OBJ", read: obj.Read, ownShading: true}
	stlReader     = reader{name: "STL", read: stl.Read}
	plyReader     = reader{name: "PLY", read: ply.Read}
	offReader     = reader{name: "OFF", read: off.Read}
	gltfReader    = reader{name: "glTF", read: gltf.Read, ownShading: true}
	glbReader     = reader{name: "GLB", read: gltf.Read, ownShading: true}
	threeMFReader = reader{name: "3MF", read: threemf.Read}
)

func readerFor(extension string) (r reader, ok bool) {
	switch extension {
	case "obj":
		return objReader, true
	case "stl", "stla", "stlb":
		return stlReader, true
	case "ply":
		return plyReader, true
	case "off", "coff", "noff":
		return offReader, true
	case "gltf":
		return gltfReader, true
	case "glb", "vrm":
		return glbReader, true
	case "3mf":
		return threeMFReader, true
	}
	return reader{name: strings.ToUpper(extension)}, slices.Contains(convertedModels, extension) || slices.Contains(convertedOthers, extension)
}

func extensionOf(name string) string {
	name = strings.TrimSuffix(strings.ToLower(name), ".gz")
	if strings.HasSuffix(name, ".mesh.xml") {
		return "mesh.xml"
	}
	return strings.TrimPrefix(path.Ext(name), ".")
}

// Known reports whether a file's name is that of a model, for choosing among a
// folder's files. [Open] may read others too, and needs assimp for some of these.
func Known(name string) bool {
	extension := extensionOf(name)
	_, ok := readerFor(extension)
	return ok && !slices.Contains(convertedOthers, extension)
}

// identify goes by sure signatures first, then by the name, and then by weaker signs.
func identify(src *source.Source) (reader, error) {
	head := src.Head(sniffSize)
	if stl.IsBinary(src) {
		return stlReader, nil
	}
	if r, ok := bySignature(head); ok {
		return r, nil
	}
	if err := refuse(src, head); err != nil {
		return reader{}, err
	}
	named, isNamed := readerFor(extensionOf(src.Name()))
	isText, start := text.Looks(head), bytes.TrimSpace(head)
	switch {
	case obj.Is(head):
		return objReader, nil
	case isNamed && named.read == nil:
		return named, nil
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return threeMFReader, nil
	case isText && bytes.HasPrefix(start, []byte("{")):
		return gltfReader, nil
	case !isText && stl.MayBeBinary(src) && (isNamed || path.Ext(src.Name()) == ""):
		return stlReader, nil
	case named.name == objReader.name && !isText:
		return reader{}, errors.New("not a Wavefront OBJ file: it holds binary data, as a compiler's .obj file does")
	case isNamed:
		return named, nil
	}
	return reader{}, errors.New("not a model in a known format: OBJ, STL, PLY, OFF, glTF, 3MF, or one that assimp converts")
}

func bySignature(head []byte) (reader, bool) {
	has := func(signature string) bool { return bytes.HasPrefix(head, []byte(signature)) }
	isXML := func(root string) bool {
		return has("<") && bytes.Contains(head[:min(len(head), 1024)], []byte("<"+root))
	}
	switch {
	case has("glTF") && len(head) > 7 && head[7] == 0:
		return glbReader, true
	case ply.Is(head) && (text.Looks(head) || bytes.Contains(head, []byte("element"))):
		return plyReader, true
	case off.Is(head) && text.Looks(head[:min(len(head), 128)]):
		return offReader, true
	case stl.IsASCII(head):
		return stlReader, true
	case has("Kaydara FBX Binary"), has("; FBX"):
		return readerFor("fbx")
	case has("BLENDER"):
		return readerFor("blend")
	case isXML("COLLADA"):
		return readerFor("dae")
	case isXML("X3D"):
		return readerFor("x3d")
	case isXML("amf"):
		return readerFor("amf")
	}
	return reader{}, false
}
