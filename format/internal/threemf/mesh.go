package threemf

import (
	"slices"

	"example.com/termrast/format/internal/text"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// farAway is the distance from the origin beyond which float32 would cost a mesh its detail.
const farAway = 1 << 14

// mesh is an object's geometry as it is stored.
type mesh struct {
	// The positions are measured from origin.
	origin    geom.Vec3
	positions []geom.Vec3f
	// triangles holds three vertices each, and beams two.
	triangles, beams []uint32
	// properties and paint end at the last triangle that has any.
	properties []properties
	paint      []filament
}

// properties names one property of a group for each corner of a triangle. The zero value names none.
type properties struct {
	given   bool
	group   int32
	corners [3]int32
}

func (m *model) readMesh(s *scanner) *mesh {
	mesh := &mesh{}
	for name := range s.children() {
		switch string(name) {
		case "vertices":
			mesh.readVertices(s)
		case "triangles":
			mesh.readTriangles(s)
		case "beamlattice":
			m.warnf("the beams of lattices are shown as lines")
			mesh.readBeams(s)
		}
	}
	return mesh
}

func (m *mesh) readVertices(s *scanner) {
	for name := range s.children() {
		if string(name) != "vertex" {
			continue
		}
		for xyz, more := [3]float64{s.float("x"), s.float("y"), s.float("z")}, true; more; xyz, more = nextPlain(s, &plainVertex, text.Float) {
			p := geom.V(xyz[0], xyz[1], xyz[2])
			if len(m.positions) == 0 && p.Len() > farAway && p.Narrow().Finite() {
				m.origin = p
			}
			m.positions = append(withRoom(m.positions, 1), p.Sub(m.origin).Narrow())
		}
	}
}

func (m *mesh) readTriangles(s *scanner) {
	for name := range s.children() {
		if string(name) != "triangle" {
			continue
		}
		if len(s.attributes) > 3 {
			m.readAppearance(s, len(m.triangles)/3)
		}
		for v, more := [3]int{int(s.index("v1")), int(s.index("v2")), int(s.index("v3"))}, true; more; v, more = nextPlain(s, &plainTriangle, text.Int) {
			if len(m.triangles) == 3*scene.MaxTriangles {
				s.failf("%w of %d triangles", scene.ErrLimit, scene.MaxTriangles)
			}
			m.triangles = append(withRoom(m.triangles, 3), m.vertex(s, v[0]), m.vertex(s, v[1]), m.vertex(s, v[2]))
		}
	}
}

// vertex makes s fail unless v is one of the mesh's vertices.
func (m *mesh) vertex(s *scanner, v int) uint32 {
	if uint(v) >= uint(len(m.positions)) {
		m.failVertex(s, v)
	}
	return uint32(v)
}

func (m *mesh) failVertex(s *scanner, v int) {
	s.failf("<%s> uses vertex %d, but its mesh has only %d", s.name, v, len(m.positions))
}

func (m *mesh) readAppearance(s *scanner, triangle int) {
	if group, first := s.optionalIndex("pid"), s.optionalIndex("p1"); group != none || first != none {
		corners := [3]int32{first, s.optionalIndex("p2"), s.optionalIndex("p3")}
		if corners[1] == none || corners[2] == none {
			corners[1], corners[2] = first, first
		}
		m.properties = appendAt(m.properties, triangle, properties{true, group, corners})
	}
	for _, name := range [...]string{"paint_color", ":mmu_segmentation"} {
		if code := s.value(name); len(code) > 0 {
			m.paint = appendAt(m.paint, triangle, mainFilament(code))
			break
		}
	}
}

func (m *mesh) readBeams(s *scanner) {
	for range s.children() {
		for name := range s.children() {
			if string(name) == "beam" {
				m.beams = append(m.beams, m.vertex(s, int(s.index("v1"))), m.vertex(s, int(s.index("v2"))))
			}
		}
	}
}

// withRoom returns list with room for n more. It doubles, where append would copy a long list five times over.
func withRoom[T any](list []T, n int) []T {
	if cap(list)-len(list) >= n {
		return list
	}
	return slices.Grow(list, max(n, len(list)))
}

// appendAt pads list with zero values so that value lands at index.
func appendAt[T any](list []T, index int, value T) []T {
	list = withRoom(list, index+1-len(list))[:index+1]
	list[index] = value
	return list
}

// at returns an element of a list that is zero beyond its end.
func at[T any](list []T, index int) (value T) {
	if index < len(list) {
		return list[index]
	}
	return value
}
