package obj

import (
	"bytes"
	"cmp"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/scene"
)

// maxLibraries bounds the mtllib names that are searched for, each of which costs a look at the disk.
const maxLibraries = 4096

// library holds the materials that MTL files define and usemtl statements use.
type library struct {
	src *source.Source
	// named holds the arguments of mtllib, and loaded the files read for them.
	named, loaded map[string]bool
	missing       bool
	// definitions has each under the keys of its name.
	definitions map[string]*definition
	// translucent keeps what was worked out from pixels, as many materials share a picture.
	translucent map[*scene.Texture]bool
	// uses numbers the names in usemtl statements. Number 0 is no name.
	uses numbering[string]
	// materials holds what has been converted.
	materials map[variant]*scene.Material
	// byUse holds each use's definition, or nil, once it has been looked for.
	byUse    map[int]*definition
	searches int
	// blenderNs is the result of that function for the model.
	blenderNs float64
	// plain is the material of faces that have none.
	plain *scene.Material
}

func newLibrary(src *source.Source) library {
	uses := newNumbering[string]()
	uses.numbers["(null)"] = 0 // Blender's name for none
	return library{
		src: src, named: map[string]bool{}, loaded: map[string]bool{}, definitions: map[string]*definition{},
		translucent: map[*scene.Texture]bool{},
		uses:        uses, materials: map[variant]*scene.Material{}, byUse: map[int]*definition{},
		blenderNs: blenderNs(src.Head(32)),
	}
}

// include reads the files of an mtllib statement: one name with spaces in it, or else several names.
func (l *library) include(arguments []byte) {
	if len(arguments) == 0 || l.named[string(arguments)] || l.searches > maxLibraries {
		return
	}
	name := string(arguments)
	l.named[name] = true
	err := l.load(source.Unquote(name))
	if err == nil {
		return
	}
	found := false
	if words := strings.Fields(name); len(words) > 1 {
		for _, word := range words {
			found = l.load(source.Unquote(word)) == nil || found
		}
	}
	// People rename a model and its MTL together.
	if !found && l.load(l.namesake()) != nil {
		l.missing = true
		l.src.Warnf("material file %s: %v", source.Quote(name), err)
	}
}

func (l *library) namesake() string {
	return strings.TrimSuffix(l.src.Name(), path.Ext(l.src.Name())) + ".mtl"
}

func (l *library) load(name string) error {
	l.searches++
	if l.searches > maxLibraries {
		l.missing = true
		l.src.Warnf("it is %v of %d material files, and the rest are left out", scene.ErrLimit, maxLibraries)
		return nil
	}
	found, err := l.src.Find(".", name)
	if err != nil || l.loaded[found] {
		return err
	}
	data, err := l.src.ReadFile(found)
	if err != nil {
		return err
	}
	l.loaded[found] = true
	data, _ = io.ReadAll(source.UTF8(bytes.NewReader(data))) // memory does not fail
	for _, d := range parseMTL(l.src, data, path.Dir(found)) {
		l.definitions[d.name] = d
		for _, key := range keysOf(d.name) {
			l.definitions[key] = cmp.Or(l.definitions[key], d)
		}
	}
	return nil
}

// keysOf returns the forms under which a material's name is found, the surest first.
func keysOf(name string) []string {
	keys := []string{name}
	for _, spelling := range source.Spellings(name) {
		if utf8.ValidString(spelling) {
			keys = append(keys, source.Fold(spelling))
		}
	}
	return keys
}

// variant is a definition with its maps on one UDIM tile, or 0 if they have no tiles, for meshes with or without texture coordinates.
type variant struct {
	*definition
	tile   int
	hasUVs bool
}

// apply gives a mesh the material of a use. It returns the mesh, or one for each UDIM tile.
func (l *library) apply(use int, mesh *scene.Mesh) (meshes []*scene.Mesh) {
	d, known := l.byUse[use]
	if !known && use != 0 {
		d = l.find(l.uses.keys[use])
		l.byUse[use] = d
	}
	if d == nil {
		mesh.Material = l.plain
		return []*scene.Mesh{mesh}
	}
	for _, tile := range d.splitByTile(mesh) {
		v := variant{d, tile.Group, len(d.maps) > 0 && len(tile.UVs[0]) > 0}
		if l.materials[v] == nil {
			l.materials[v] = l.convert(d.onTile(tile.Group), v.hasUVs)
		}
		tile.Material = l.materials[v]
		// Scans carry the same colours twice, and their product is too dark.
		if base := tile.Material.BaseColorMap; base != nil && base.Texture != nil && v.hasUVs {
			tile.Colors = nil
		}
		meshes = append(meshes, tile.Mesh)
	}
	return meshes
}

// find returns the definition that a usemtl statement names, or nil.
func (l *library) find(name string) *definition {
	if len(l.named) == 0 {
		l.named[""] = true
		l.missing = l.load(l.namesake()) != nil // without mtllib, the names are mere labels
	}
	beforeComment, _, _ := strings.Cut(name, " #")
	for _, key := range append(keysOf(name), strings.TrimSpace(beforeComment), source.Unquote(name)) {
		if d := l.definitions[key]; d != nil {
			return d
		}
	}
	if !l.missing {
		l.src.Warnf("material %s is not defined", source.Quote(name))
	}
	return nil
}
