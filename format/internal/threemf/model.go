package threemf

import (
	"cmp"
	"strings"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
)

// model is one model part of the archive. Its ids mean nothing in other parts.
type model struct {
	archive   *archive
	key, name string
	unit      string
	objects   map[int32]*object
	// ordered lists the objects as the part does.
	ordered  []*object
	groups   map[int32]*group
	pictures map[int32]*picture
	build    []reference
	// needs holds the keys of the other parts that it refers to.
	needs map[string]bool
}

// object is a mesh, or other objects put together.
type object struct {
	model *model
	id    int32
	name  string
	// The object's property is that of each triangle that has none.
	group, property int32
	mesh            *mesh
	components      []reference
	role            role
}

// reference places an object, as a component or as an item of the build.
type reference struct {
	// part is the key of the object's model.
	part      string
	id        int32
	transform geom.Matrix
	// unprintable marks an item that a slicer has been told to pass over.
	unprintable bool
}

func newModel(a *archive, key string) *model {
	return &model{
		archive: a, key: key, name: a.files[key].Name,
		objects: map[int32]*object{}, groups: map[int32]*group{}, pictures: map[int32]*picture{}, needs: map[string]bool{},
	}
}

func (m *model) warnf(format string, args ...any) {
	m.archive.src.Warnf("%s: "+format, append([]any{m.name}, args...)...)
}

func (m *model) read(s *scanner) {
	if string(s.name) != "model" {
		s.failf("the root element is %s, not a 3MF model", source.Quote(s.name))
	}
	m.readUnit(s.string("unit"))
	m.checkExtensions(s)
	for name := range s.children() {
		switch string(name) {
		case "resources":
			for range s.children() {
				m.readResource(s)
			}
		case "build":
			m.build = m.readReferences(s, "item", m.build)
		}
	}
}

func (m *model) readUnit(name string) {
	symbols := map[string]string{"": "mm", "micron": "µm", "millimeter": "mm", "centimeter": "cm", "meter": "m", "inch": "in", "foot": "ft"}
	m.unit = symbols[strings.ToLower(strings.TrimSpace(name))]
	if m.unit == "" {
		m.warnf("the unit %s is unknown", source.Quote(name))
	}
}

// checkExtensions looks at the extensions without which, the part says, it cannot be understood.
func (m *model) checkExtensions(s *scanner) {
	prefixes := strings.Fields(s.string("requiredextensions"))
	for _, prefix := range prefixes[:min(len(prefixes), maxAttributes)] {
		namespace := s.string("xmlns:" + prefix)
		_, extension, _ := strings.Cut(namespace, "/3dmanufacturing/")
		extension, _, _ = strings.Cut(extension, "/")
		switch extension {
		case "core", "material", "production", "trianglesets", "slice":
		case "beamlattice", "booleanoperations", "displacement": // these warn where they are used
		case "securecontent":
			s.failf("the model is encrypted, with the secure content extension")
		default:
			m.warnf("it is shown without the required extension %s", source.Quote(cmp.Or(namespace, prefix)))
		}
	}
}

func (m *model) readResource(s *scanner) {
	m.archive.countRecord(s)
	switch string(s.name) {
	case "object":
		m.readObject(s)
	case "texture2d":
		m.readPicture(s)
	case "basematerials":
		m.readColors(s, "base", "displaycolor")
	case "colorgroup":
		m.readColors(s, "color", "color")
	case "compositematerials":
		m.readComposites(s)
	case "texture2dgroup":
		m.readTexCoords(s)
	case "multiproperties":
		m.readLayers(s)
	}
}

func (m *model) readObject(s *scanner) {
	o := &object{model: m, id: s.index("id"), name: s.string("name")}
	o.group, o.property = s.optionalIndex("pid"), max(s.optionalIndex("pindex"), 0)
	if kind := s.string("type"); kind == "support" || kind == "solidsupport" {
		o.role = support
	}
	m.objects[o.id], m.ordered = o, append(m.ordered, o)
	for name := range s.children() {
		switch string(name) {
		case "displacementmesh":
			m.warnf("displacement maps are not applied")
			fallthrough
		case "mesh":
			o.mesh = m.readMesh(s)
		case "components":
			o.components = m.readReferences(s, "component", o.components)
		case "booleanshape":
			m.warnf("boolean shapes are shown as their base objects")
			o.components = append(o.components, m.readReference(s))
		case "metadatagroup":
			o.role = cmp.Or(readCuraRole(s), o.role)
		}
	}
}

func (m *model) readReferences(s *scanner, element string, list []reference) []reference {
	for name := range s.children() {
		if string(name) == element {
			list = append(list, m.readReference(s))
		}
	}
	return list
}

func (m *model) readReference(s *scanner) reference {
	m.archive.countRecord(s)
	r := reference{part: m.key, id: s.index("objectid"), transform: s.transform()}
	printable := s.string("printable")
	r.unprintable = printable == "0" || printable == "false"
	if path := cmp.Or(s.string(":path"), s.string("path")); path != "" {
		r.part = m.archive.resolve(m.key, path)
		if m.archive.files[r.part] == nil {
			s.failf("the part %s is missing from the archive", source.Quote(path))
		}
		m.needs[r.part] = true
	}
	return r
}
