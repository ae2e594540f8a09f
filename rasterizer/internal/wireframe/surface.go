package wireframe

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// surface is a mesh with what all steps need to know of it. A side is numbered as its first corner is in the indices.
type surface struct {
	mesh.Triangles
	// Diagonals, creases and flats have a bit for each side of a triangle. flats is for the lower side of an edge between two in one plane.
	Diagonals, creases, flats []uint8
	// vertices is Indices, welded by position.
	vertices []uint32
	// twins holds the other side of each side's edge, or none.
	twins []uint32
	// areas is for each triangle, and lengths for each side.
	areas, lengths []float32
	area           float64
	// solid is Ranks.Solid.
	solid bool
	// scale takes the mesh's lengths to ones near 1, whose squares float32 can hold. All steps work in those.
	scale float32
}

const none = math.MaxUint32

func newSurface(m *scene.Mesh, diagonal float64) *surface {
	triangles := mesh.Triangles{Positions: m.Positions, Indices: m.Indices}.Dense()
	edges := triangles.HalfEdges()
	s := &surface{
		Triangles: triangles, Diagonals: m.Diagonals, vertices: edges.Indices, twins: edges.Twins,
		creases: triangles.CreasesAt(&edges, CreaseDegrees), flats: make([]uint8, m.Count()),
		areas: make([]float32, m.Count()), lengths: make([]float32, len(m.Indices)),
		scale: float32(1 / max(diagonal, 1e-30)),
	}
	normals := make([]geom.Vec3f, m.Count()) // not of unit length
	each(len(normals), func(face uint32) {
		sides := [3]geom.Vec3f{s.vector(3 * face), s.vector(3*face + 1), s.vector(3*face + 2)}
		normals[face] = sides[0].Cross(sides[1])
		s.areas[face] = float32(normals[face].Len() / 2)
		for k, vector := range sides {
			side := 3*face + uint32(k)
			s.lengths[side] = float32(vector.Len())
			if s.twins[side] >= mesh.Boundary {
				s.twins[side] = none
			}
		}
	})
	each(len(normals), func(face uint32) {
		for k, twin := range s.twins[3*face:][:3] {
			if twin != none && twin/3 > face && parallelNormals(normals[face].Wide(), normals[twin/3].Wide()) {
				s.flats[face] |= 1 << k
			}
		}
	})
	for _, area := range s.areas {
		s.area += float64(area)
	}
	s.solid = s.isSolid(normals)
	return s
}

// parallelNormals reports whether two lie along one line, to a twentieth of a degree.
func parallelNormals(a, b geom.Vec3) bool {
	cross, dot := a.Cross(b), a.Dot(b)
	return cross.Dot(cross) <= 1e-6*dot*dot
}

func (s *surface) isSolid(normals []geom.Vec3f) bool {
	var volume float64
	for side := range uint32(len(s.twins)) {
		if s.opposed(side) == none {
			return false
		}
		if side%3 == 0 {
			volume += float64(normals[side/3].Dot(s.Positions[s.Indices[side]].Sub(s.Positions[s.Indices[0]])))
		}
	}
	return volume > 0
}

// opposed returns a side's twin if it runs the other way, as on a surface that is wound consistently, or else none.
func (s *surface) opposed(side uint32) uint32 {
	if twin := s.twins[side]; twin != none && s.vertices[twin] != s.vertices[side] {
		return twin
	}
	return none
}

// vector returns the way along a side.
func (s *surface) vector(side uint32) geom.Vec3f {
	return s.Positions[s.Indices[mesh.Next(side)]].Sub(s.Positions[s.Indices[side]]).Scale(s.scale)
}

func (s *surface) inMeshUnits(length float32) Length { return LengthOf(length / s.scale) }

// has returns a side's bit in a list of masks for each triangle, which may be empty.
func has(masks []uint8, side uint32) bool { return len(masks) > 0 && masks[side/3]>>(side%3)&1 != 0 }

// each calls do for the numbers up to n, on all CPUs.
func each(n int, do func(i uint32)) { eachOf(n, n, do) }

// eachOf is each for n things that have so many small items in all.
func eachOf(n, items int, do func(i uint32)) {
	parallel.Spans(n, n/(2*items/parallel.Grain+1)+1, func(from, to int) {
		for i := from; i < to; i++ {
			do(uint32(i))
		}
	})
}
