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

// maxLibraries bounds the mtllib names that are searched for.
const maxLibraries = 4096

// library holds the materials that MTL files define and usemtl statements use.
type library struct {
	src *source.Source
	// named holds the arguments of mtllib, and loaded the files read for them.
	named, loaded map[string]bool
	missing       bool
	// definitions has each under the keys of its name.
	definitions map[string]*definition
	// joined and translucent keep what was worked out from pixels, as many materials share a picture.
	joined      map[pair]*scene.Texture
	translucent map[*scene.Texture]bool
	// uses numbers the names in usemtl statements. Number 0 is no name.
	uses  map[string]int
	names []string
	// plain is the material of faces that have none.
	plain *scene.Material
}

func newLibrary(src *source.Source) library {
	return library{
		src: src, named: map[string]bool{}, loaded: map[string]bool{}, definitions: map[string]*definition{},
		joined: map[pair]*scene.Texture{}, translucent: map[*scene.Texture]bool{},
		uses: map[string]int{"": 0, "(null)": 0}, names: []string{""},
	}
}

// use returns the number of a material's name.
func (l *library) use(name []byte) int {
	use, ok := l.uses[string(name)]
	if !ok {
		use = len(l.names)
		l.names = append(l.names, string(name))
		l.uses[l.names[use]] = use
	}
	return use
}

// include reads the files of an mtllib statement: one name with spaces in it, or else several names.
func (l *library) include(arguments []byte) {
	if len(arguments) == 0 || l.named[string(arguments)] || len(l.named) == maxLibraries {
		return
	}
	name := string(arguments)
	l.named[name] = true
	err := l.load(unquote(name))
	if err == nil {
		return
	}
	found := false
	if words := strings.Fields(name); len(words) > 1 {
		for _, word := range words[:min(len(words), 16)] {
			found = l.load(unquote(word)) == nil || found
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
	for _, d := range parseMTL(data, path.Dir(found)) {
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

// material returns the material for a number that use gave.
func (l *library) material(use int) *scene.Material {
	if use == 0 {
		return l.plain
	}
	if len(l.named) == 0 {
		l.named[""] = true
		l.missing = l.load(l.namesake()) != nil // without mtllib, the names are mere labels
	}
	name := l.names[use]
	beforeComment, _, _ := strings.Cut(name, " #")
	for _, key := range append(keysOf(name), strings.TrimSpace(beforeComment), unquote(name)) {
		if d := l.definitions[key]; d != nil {
			if d.material == nil {
				d.material = l.convert(d)
			}
			return d.material
		}
	}
	if !l.missing {
		l.src.Warnf("material %s is not defined", source.Quote(name))
	}
	return l.plain
}

func unquote(name string) string {
	if len(name) >= 2 && name[0] == '"' && strings.IndexByte(name[1:], '"') == len(name)-2 {
		return name[1 : len(name)-1]
	}
	return name
}
