package threemf

import (
	"slices"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	meshes "example.com/termrast/internal/mesh"
	"example.com/termrast/scene"
)

// mesh is an object's geometry as it is stored.
type mesh struct {
	// The positions are measured from origin.
	origin    assemble.Origin
	positions []geom.Vec3f
	// triangles holds three vertices each, and beams two.
	triangles, beams []uint32
	// properties and paint end at the last triangle that has any.
	properties []properties
	paint      []paintNode
	trees      paintTrees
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
	if err := m.archive.src.Unpack(4 * int64(len(mesh.trees))); err != nil {
		s.failf("%w", err)
	}
	return mesh
}

func (m *mesh) readVertices(s *scanner) {
	batch := make([]geom.Vec3, 0, 256)
	for name := range s.children() {
		if string(name) != "vertex" {
			continue
		}
		xyz := [3]float64{s.float("x"), s.float("y"), s.float("z")}
		for more := true; more; xyz, more = nextPlain(s, &plainVertex, text.Float) {
			batch = append(batch, geom.V(xyz[0], xyz[1], xyz[2]))
			if len(batch) == cap(batch) {
				m.positions, batch = m.origin.Narrow(m.positions, batch), batch[:0]
			}
		}
	}
	m.positions = m.origin.Narrow(m.positions, batch)
}

func (m *mesh) readTriangles(s *scanner) {
	for name := range s.children() {
		if string(name) != "triangle" {
			continue
		}
		if len(s.attributes) > 3 {
			m.readAppearance(s, len(m.triangles)/3)
		}
		v := [3]int{int(s.index("v1")), int(s.index("v2")), int(s.index("v3"))}
		for more := true; more; v, more = nextPlain(s, &plainTriangle, text.Int) {
			if len(m.triangles) == 3*scene.MaxTriangles {
				s.failf("%w of %d triangles", scene.ErrLimit, scene.MaxTriangles)
			}
			m.triangles = append(grow.By(m.triangles, 3), m.vertex(s, v[0]), m.vertex(s, v[1]), m.vertex(s, v[2]))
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
	s.failf("%w", assemble.OutOfRange(v, len(m.positions)))
}

func (m *mesh) readAppearance(s *scanner, triangle int) {
	if group, first := s.optionalIndex("pid"), s.optionalIndex("p1"); group != none || first != none {
		corners := [3]int32{first, s.optionalIndex("p2"), s.optionalIndex("p3")}
		if corners[1] == none || corners[2] == none {
			corners[1], corners[2] = first, first
		}
		m.properties = append(grow.By(assemble.Pad(m.properties, triangle, properties{}), 1), properties{true, group, corners})
	}
	for _, name := range [...]string{"paint_color", ":mmu_segmentation"} {
		if code := s.value(name); len(code) > 0 {
			m.paint = append(assemble.Pad(m.paint, triangle, 0), m.trees.decode(&paintCode{code, name != "paint_color"}, 0))
			if len(m.trees) > maxPaintNodes {
				s.failf("the paint is %w of %d pieces", scene.ErrLimit, maxPaintNodes)
			}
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

// volume returns a run of the triangles, with the range of vertices that it uses.
func (m *mesh) volume(run *settings) *scene.Mesh {
	v := &scene.Mesh{Positions: m.positions, Indices: m.triangles[3*int(run.first) : 3*int(run.last+1)]}
	if len(v.Indices) > 0 && len(v.Indices) < len(m.triangles) {
		first := slices.Min(v.Indices)
		v.Positions, v.Indices = m.positions[first:slices.Max(v.Indices)+1], slices.Clone(v.Indices)
		for i := range v.Indices {
			v.Indices[i] -= first
		}
	}
	v.VertexIDs = meshes.Sequence(len(v.Positions))
	return v
}

// at returns an element of a list that is zero beyond its end.
func at[T any](list []T, index int) (value T) {
	if index < len(list) {
		return list[index]
	}
	return value
}
