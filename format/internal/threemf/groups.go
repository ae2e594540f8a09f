package threemf

import (
	"image/color"
	"math"
	"path"
	"strings"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/srgb"
	"example.com/termrast/scene"
)

const (
	// maxLayers bounds the layers of a multi-property, and maxConstituents the materials of a composite.
	maxLayers       = 8
	maxConstituents = 256
)

// group is a list of properties that triangles pick from. They are of one kind: colours, places in a picture, or layers of both.
type group struct {
	colors []color.NRGBA
	// names is empty unless the colours are base materials.
	names []string

	picture *picture
	uvs     []scene.UV

	layers []layer
	// picks holds, for each property, an index into each layer.
	picks []int32
}

// layer is a group that lies over those before it.
type layer struct {
	*group
	multiplies bool
}

// picture is a texture of the archive, which is decoded when a triangle first needs it.
type picture struct {
	key, name string
	// mapping has no Texture before that, nor if it is missing.
	mapping scene.Map
	// Beyond the picture's edge a layer is clear, and not repeated.
	clearU, clearV bool
}

func (g *group) has(property int32) bool {
	count := max(len(g.colors), len(g.uvs))
	if len(g.layers) > 0 {
		count = len(g.picks) / len(g.layers)
	}
	return property >= 0 && int(property) < count
}

func (m *model) newGroup(s *scanner) *group {
	g := &group{}
	m.groups[s.index("id")] = g
	return g
}

func (m *model) readColors(s *scanner, element, attribute string) {
	g, warned := m.newGroup(s), false
	for name := range s.children() {
		if string(name) != element {
			continue
		}
		c, ok := parseColor(string(s.value(attribute)))
		if !ok && !warned {
			m.warnf("%s is not a colour", source.Quote(s.value(attribute)))
			warned = true
		}
		if element == "base" {
			m.archive.countRecord(s)
			c, g.names = opaque(c), append(g.names, s.string("name"))
		}
		g.colors = append(g.colors, c)
	}
}

// readComposites mixes base materials' colours in the shares that they have.
func (m *model) readComposites(s *scanner) {
	bases := m.groups[s.optionalIndex("matid")]
	var constituents [][4]float32
	for _, index := range s.floats(make([]float64, 0, maxConstituents), "matindices") {
		if bases == nil || index < 0 || index >= float64(len(bases.colors)) {
			return // the triangles that use it will warn
		}
		constituents = append(constituents, srgb.DecodeColor(bases.colors[int(index)]))
	}
	g, shares := m.newGroup(s), make([]float64, 0, maxConstituents)
	for range s.children() {
		m.archive.countRecord(s)
		shares = s.floats(shares[:0], "values")
		var total float64
		for i := range constituents {
			total += at(shares, i)
		}
		var mixed [3]float32
		for i, constituent := range constituents {
			share := 1 / float64(len(constituents))
			if total > 0 {
				share = at(shares, i) / total
			}
			for c := range mixed {
				mixed[c] += float32(share) * constituent[c]
			}
		}
		g.colors = append(g.colors, linearRGB(mixed).color())
	}
}

func (m *model) readPicture(s *scanner) {
	wraps := map[string]scene.Wrap{"mirror": scene.Mirror, "clamp": scene.Clamp, "none": scene.Clamp}
	name, u, v := s.string("path"), s.string("tilestyleu"), s.string("tilestylev")
	m.pictures[s.index("id")] = &picture{
		key: m.archive.resolve(m.key, name), name: path.Base(name), clearU: u == "none", clearV: v == "none",
		mapping: scene.Map{WrapU: wraps[u], WrapV: wraps[v], Nearest: s.string("filter") == "nearest"},
	}
}

func (m *model) readTexCoords(s *scanner) {
	picture := m.pictures[s.optionalIndex("texid")]
	if picture == nil {
		m.warnf("texture %s is not defined", source.Quote(s.value("texid")))
		return
	}
	g := m.newGroup(s)
	g.picture = picture
	for name := range s.children() {
		if string(name) == "tex2coord" {
			g.uvs = append(grow.By(g.uvs, 1), scene.UV{U: float32(s.float("u")), V: float32(1 - s.float("v"))})
		}
	}
}

// readLayers reads multi-properties.
func (m *model) readLayers(s *scanner) {
	var layers []layer
	methods := strings.Fields(s.string("blendmethods"))
	for i, id := range s.floats(make([]float64, 0, maxLayers), "pids") {
		g := m.groups[int32(id)]
		if g == nil || g.layers != nil {
			return // the triangles that use it will warn
		}
		// What lies directly on a material always covers it.
		multiplies := i > 0 && at(methods, i-1) == "multiply" && (i > 1 || layers[0].names == nil)
		layers = append(layers, layer{g, multiplies})
	}
	g, picks := m.newGroup(s), make([]float64, 0, maxLayers)
	g.layers = layers
	for range s.children() {
		if s.value("pindices") == nil {
			s.badValue("pindices", "a list")
		}
		picks = s.floats(picks[:0], "pindices")
		for i := range layers {
			g.picks = append(grow.By(g.picks, 1), int32(min(max(at(picks, i), none), math.MaxInt32)))
		}
	}
}
