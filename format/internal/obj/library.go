package obj

import (
	"bytes"
	"cmp"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/lazy"
	"example.com/termrast/scene"
)

// maxLibraries bounds the mtllib names that are searched for, each of which costs a look at the disk.
const maxLibraries = 4096

// library holds the materials that MTL files define and usemtl statements use.
type library struct {
	src *source.Source
	// named holds the files of each mtllib statement, by its arguments, and loaded each file by its path.
	named   map[string][]*mtlFile
	loaded  map[string]*mtlFile
	missing bool
	// clock counts the times that a file has been named.
	clock int
	// definitions has, under each key of a name, one for each file that defines it.
	definitions map[string][]*definition
	// translucent keeps what was worked out from pixels, as many materials share a picture.
	translucent map[*scene.Texture]bool
	// uses numbers the usemtl statements that differ. Number 0 is no name.
	uses numbering[use]
	// current holds the numbers of the names used since the last mtllib statement.
	current map[string]int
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

// mtlFile is an MTL file that has been read. Of those that define a name, the last to be named is in force.
type mtlFile struct{ namedAt int }

// use is a name in a usemtl statement, and the definition in force there, or nil.
type use struct {
	name    string
	inForce *definition
}

func newLibrary(src *source.Source) library {
	uses := newNumbering[use]()
	uses.numbers[use{name: "(null)"}] = 0 // Blender's name for none
	return library{
		src: src, named: map[string][]*mtlFile{}, loaded: map[string]*mtlFile{}, definitions: map[string][]*definition{},
		translucent: map[*scene.Texture]bool{}, uses: uses, current: map[string]int{},
		materials: map[variant]*scene.Material{}, byUse: map[int]*definition{}, blenderNs: blenderNs(src.Head(32)),
	}
}

// use returns the number of a usemtl statement.
func (l *library) use(name []byte) int {
	number, known := l.current[string(name)]
	if !known {
		u := use{name: string(name)}
		u.inForce = l.lookUp(u.name)
		number = l.uses.number(u)
		l.current[u.name] = number
	}
	return number
}

// include carries out an mtllib statement. Its first file comes before the others.
func (l *library) include(arguments []byte) {
	files, known := l.named[string(arguments)]
	if !known && len(arguments) > 0 && l.searches <= maxLibraries {
		files = l.loadAll(string(arguments))
		l.named[string(arguments)] = files
	}
	for _, file := range slices.Backward(files) {
		if l.clock == 0 || file.namedAt < l.clock {
			l.clock++
			file.namedAt, l.current = l.clock, map[string]int{}
		}
	}
}

// fileNames matches each name in a list.
var fileNames = lazy.Regexp(`"[^"]*"|\S+`)

// loadAll reads the files of an mtllib statement: one name with spaces in it, or else several names.
func (l *library) loadAll(arguments string) (files []*mtlFile) {
	load := func(name string) error {
		file, err := l.load(source.Unquote(name))
		if file != nil {
			files = append(files, file)
		}
		return err
	}
	err, bare := load(arguments), beforeComment(arguments)
	if err == nil || bare != arguments && load(bare) == nil {
		return files
	}
	found := false
	if names := fileNames().FindAllString(arguments, -1); len(names) > 1 {
		for _, name := range names {
			if name == "#" {
				break
			}
			found = load(name) == nil || found
		}
	}
	// People rename a model and its MTL together.
	if !found && load(l.namesake()) != nil {
		l.missing = true
		l.src.Warnf("material file %s: %v", source.Quote(arguments), err)
	}
	return files
}

func (l *library) namesake() string {
	return strings.TrimSuffix(l.src.Name(), path.Ext(l.src.Name())) + ".mtl"
}

// load returns neither a file nor an error past the limit.
func (l *library) load(name string) (*mtlFile, error) {
	l.searches++
	if l.searches > maxLibraries {
		l.missing = true
		l.src.Warnf("it is %v of %d material files, and the rest are left out", scene.ErrLimit, maxLibraries)
		return nil, nil
	}
	found, err := l.src.Find(".", name)
	if err != nil || l.loaded[found] != nil {
		return l.loaded[found], err
	}
	data, err := l.src.ReadFile(found)
	if err != nil {
		return nil, err
	}
	file := new(mtlFile)
	l.loaded[found] = file
	data, _ = io.ReadAll(source.UTF8(bytes.NewReader(data))) // memory does not fail
	for _, d := range parseMTL(l.src, data, path.Dir(found), l.blenderNs > 0) {
		d.file = file
		for _, key := range keysOf(d.name) {
			l.define(key, d)
		}
		if bare := beforeComment(d.name); bare != d.name {
			l.define(bareMark+source.Fold(bare), d)
		}
	}
	return file, nil
}

// define puts a definition under a key. Within a file, the last of a name counts, and the first of those that are alike.
func (l *library) define(key string, d *definition) {
	switch list := l.definitions[key]; {
	case len(list) == 0 || list[len(list)-1].file != d.file:
		l.definitions[key] = append(list, d)
	case key == d.name:
		list[len(list)-1] = d
	}
}

// looseMark begins the key of a name in any case or encoding, and bareMark that of one without its comment. No name begins with either.
const looseMark, bareMark = " ", "\t"

// keysOf returns a name, and then the keys that it shares with those that differ only in case or encoding.
func keysOf(name string) []string {
	keys := []string{name}
	for _, spelling := range source.Spellings(name) {
		if utf8.ValidString(spelling) {
			keys = append(keys, looseMark+source.Fold(spelling))
		}
	}
	return keys
}

// lookUp returns the definition that is now in force for a usemtl statement, or nil.
func (l *library) lookUp(name string) *definition {
	list := l.definitions[name]
	if len(list) == 0 {
		// A comment is dropped on one side only, or "Material #1" would pass for "Material #2".
		bare := []string{bareMark + source.Fold(name)}
		for _, key := range slices.Concat(keysOf(name), bare, keysOf(beforeComment(name)), keysOf(source.Unquote(name))) {
			if list = l.definitions[key]; len(list) > 0 {
				break
			}
		}
	}
	if len(list) == 0 {
		return nil
	}
	return slices.MaxFunc(list, func(a, b *definition) int { return cmp.Compare(a.file.namedAt, b.file.namedAt) })
}

// find returns the definition of a use, or nil. It may have come after the usemtl statement.
func (l *library) find(u use) *definition {
	if u.inForce != nil {
		return u.inForce
	}
	if len(l.named) == 0 {
		l.named[""] = nil
		_, err := l.load(l.namesake())
		l.missing = err != nil // without mtllib, the names are mere labels
	}
	d := l.lookUp(u.name)
	if d == nil && !l.missing {
		l.src.Warnf("material %s is not defined", source.Quote(u.name))
	}
	return d
}
