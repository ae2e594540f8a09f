package format

import (
	"bytes"
	"encoding/binary"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/termrast/format/internal/columns"
	"example.com/termrast/format/internal/convert"
	"example.com/termrast/format/internal/gltf"
	"example.com/termrast/format/internal/las"
	"example.com/termrast/format/internal/npy"
	"example.com/termrast/format/internal/obj"
	"example.com/termrast/format/internal/off"
	"example.com/termrast/format/internal/pcd"
	"example.com/termrast/format/internal/ply"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/splat"
	"example.com/termrast/format/internal/stl"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/format/internal/threemf"
	"example.com/termrast/format/internal/vtk"
	"example.com/termrast/scene"
)

// reader is a format that this package reads by itself. See identify for how one is chosen.
type reader struct {
	name string
	// extensions are in lower case, without the dot.
	extensions []string
	// shared holds extensions, or whole names such as "meta.json", that other files have too.
	// Such a file is taken for a model only if signature or resembles accepts it.
	shared []string
	mime   []string
	// signature reports that the start of a file is surely in this format, and resembles that it may be.
	// A format with neither is known only by its extensions.
	signature, resembles func(head []byte) bool
	read                 func(*source.Source) (*scene.Scene, error)
	// ownShading says that a mesh without normals is meant to be flat.
	ownShading bool
	// naming returns how many bytes at the start of a file may name pictures. It is nil if none do.
	naming func(*source.Source) int64
}

// readers is the table of formats. Where two accept a file, the earlier wins.
var readers = []*reader{
	{name: "OBJ", extensions: []string{"obj"}, mime: []string{"model/obj"}, resembles: obj.Is, read: obj.Read, ownShading: true},
	{
		name: "GLB", extensions: []string{"glb", "vrm"}, mime: []string{"model/gltf-binary"},
		signature: isGLB, read: gltf.Read, ownShading: true, naming: glbJSONEnd,
	},
	{
		name: "glTF", extensions: []string{"gltf"}, mime: []string{"model/gltf+json"},
		resembles: isJSON, read: gltf.Read, ownShading: true, naming: (*source.Source).Size,
	},
	{name: "PLY", extensions: []string{"ply"}, mime: []string{"application/vnd.ply"}, signature: isPLY,
		read: ply.Read, naming: plyHeaderEnd},
	{name: "OFF", extensions: []string{"off", "coff", "noff"}, mime: []string{"application/vnd.off"}, signature: isOFF, read: off.Read},
	{name: "STL", extensions: []string{"stl", "stla", "stlb"}, mime: []string{"model/stl"}, signature: stl.IsASCII,
		read: stl.Read, ownShading: true},
	{name: "3MF", extensions: []string{"3mf"}, mime: []string{"model/3mf"}, resembles: isZip, read: threemf.Read},
	{name: "LAZ", extensions: []string{"laz"}, mime: []string{"application/vnd.laszip"}, signature: las.IsCompressed, read: las.Read},
	{name: "LAS", extensions: []string{"las"}, mime: []string{"application/vnd.las"}, signature: las.Is, read: las.Read},
	{name: "PCD", extensions: []string{"pcd"}, mime: []string{"application/x-pcd"}, signature: pcd.Is, read: pcd.Read},
	{name: "NumPy", extensions: []string{"npy"}, mime: []string{"application/x-npy"}, signature: npy.Is, read: npy.Read},
	{
		name: "VTK", extensions: []string{"vtk", "vtu", "vtp", "vts", "vtr", "vti", "pvtu", "pvtp", "pvts", "pvtr", "pvti", "vtm", "pvd"},
		mime: []string{"application/x-vtk"}, signature: vtk.Is, read: vtk.Read,
	},
	{name: "SPZ", extensions: []string{"spz"}, mime: []string{"application/x-spz"}, signature: splat.IsSPZ, read: splat.ReadSPZ},
	{name: "Splat", extensions: []string{"splat"}, mime: []string{"application/x-splat"}, read: splat.ReadRaw},
	{ // a .sog file is a zip archive, whose meta.json comes here
		name: "SOG", extensions: []string{"sog"}, shared: []string{"meta.json"}, mime: []string{"application/x-sog"},
		resembles: splat.IsSOG, read: splat.ReadSOG,
	},
	{
		name: "Text points", extensions: []string{"xyz", "pts"}, shared: []string{"csv", "tsv", "txt", "asc"},
		mime: []string{"application/x-xyz-points"}, resembles: columns.Is, read: columns.Read,
	},
}

func isGLB(head []byte) bool {
	return bytes.HasPrefix(head, []byte("glTF")) && len(head) > 7 && head[7] == 0
}

func isJSON(head []byte) bool {
	return text.Looks(head) && bytes.HasPrefix(bytes.TrimSpace(head), []byte("{"))
}

func isPLY(head []byte) bool {
	return ply.Is(head) && (text.Looks(head) || bytes.Contains(head, []byte("element")))
}

func isOFF(head []byte) bool { return off.Is(head) && text.Looks(head[:min(len(head), 128)]) }

func isZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

// glbJSONEnd returns where the first chunk ends. Its length follows a header of 12 bytes.
func glbJSONEnd(src *source.Source) int64 {
	head := src.Head(20)
	if len(head) < 20 {
		return 0
	}
	return 20 + int64(binary.LittleEndian.Uint32(head[12:]))
}

func plyHeaderEnd(src *source.Source) int64 {
	if end := bytes.Index(src.Head(sniffSize), []byte("\nend_header")); end >= 0 {
		return int64(end)
	}
	return 1 << 20 // the longest header
}

func (r *reader) accepts(head []byte) bool {
	return r.signature != nil && r.signature(head) || r.resembles != nil && r.resembles(head)
}

// shares reports whether a file's name is among r.shared.
func (r *reader) shares(name string) bool {
	return slices.Contains(r.shared, extensionOf(name)) || slices.Contains(r.shared, strings.ToLower(filepath.Base(name)))
}

// firstReader returns the first reader that passes a test, or nil.
func firstReader(test func(*reader) bool) *reader {
	if i := slices.IndexFunc(readers, test); i >= 0 {
		return readers[i]
	}
	return nil
}

// readerFor returns the reader that owns an extension, or nil.
func readerFor(extension string) *reader {
	return firstReader(func(r *reader) bool { return slices.Contains(r.extensions, extension) })
}

func extensionOf(name string) string {
	name = strings.TrimSuffix(strings.ToLower(name), ".gz")
	if strings.HasSuffix(name, ".mesh.xml") {
		return "mesh.xml"
	}
	return strings.TrimPrefix(path.Ext(name), ".")
}

// Format describes a kind of file that [Open] reads.
type Format struct {
	// Name is as in [File.Format].
	Name string
	// Extensions are those that [Known] accepts, in lower case and without the dot.
	Extensions []string
	// MIME holds the media types that desktops know it by, if any.
	MIME []string
	// Program is the converter that must be on PATH, or empty if none is needed.
	Program string
}

// Formats lists the formats that their extensions identify, with those that need no converter first.
func Formats() []Format {
	var formats []Format
	for _, r := range readers {
		formats = append(formats, Format{Name: r.name, Extensions: slices.Clone(r.extensions), MIME: slices.Clone(r.mime)})
	}
	for _, c := range convert.Table {
		formats = append(formats, Format{Name: c.Name, Extensions: slices.Clone(c.Extensions), Program: c.Program.Name})
	}
	return slices.DeleteFunc(formats, func(f Format) bool { return len(f.Extensions) == 0 })
}

// Known reports whether a file's name is that of a model. [Open] may read
// others too, and needs a converter for some of these.
func Known(name string) bool {
	extension := extensionOf(name)
	c := convert.For(extension)
	return readerFor(extension) != nil || c != nil && slices.Contains(c.Extensions, extension)
}

// Listed reports whether the regular file at path belongs in a list of a folder's models. It is [Known],
// but also reads the start of a file whose name other files have too, as a .txt file of points does.
func Listed(path string) bool {
	return listed(path, func() (fs.File, error) {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // opening a pipe blocks
			return nil, fs.ErrInvalid
		}
		return source.Open(path)
	})
}

func listed(name string, open func() (fs.File, error)) bool {
	if Known(name) {
		return true
	}
	if firstReader(func(r *reader) bool { return r.shares(name) }) == nil {
		return false
	}
	file, err := open()
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(source.UTF8(file), sniffSize)) // what cannot be read is no model
	return firstReader(func(r *reader) bool { return r.shares(name) && r.accepts(head) }) != nil
}
