// Package wireframe ranks a mesh's edges, so that a drawing at any scale can keep those that stand apart.
//
// Each edge gets a clearance: about how far it lies from the edges that outrank it. A drawing shows the
// edges whose clearance spans a few pixels. Clearances do not depend on the view, so the drawing stays
// fixed to the surface as it turns, and zooming in only adds edges. An edge takes the greatest of:
//
//   - the cell size of the polygons beside it (cells.go);
//   - for a crease or an open edge, the distance to the next such feature of a higher rank (features.go);
//   - on a mesh of quads, the distance to the next edge loop of a higher rank (loops.go).
package wireframe

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// CreaseDegrees is the least fold that makes an edge a feature. It takes in the corners of a chamfer.
const CreaseDegrees = 35

// Length is the high half of a float32 in the mesh's units. Lengths compare as the floats do.
type Length uint16

// LengthOf rounds a length that is not negative towards zero.
func LengthOf(x float32) Length { return Length(math.Float32bits(x) >> 16) }

// Edge is the rank of a side of a triangle. It is zero for a diagonal of one of the file's polygons, and for one side of each pair.
type Edge struct {
	// Clearance is the greatest of the edge's clearances. Feature is 0 unless it is a crease
	// or an open edge, and leaves out the clearance of its loop.
	Clearance, Feature Length
	// Flat is set inside a flat face.
	Flat bool
}

// Face describes a triangle.
type Face struct {
	// Cell is the usual width of the polygons here. The triangle's edges have at least that clearance.
	Cell Length
	// Flat is set if the surface is one plane from here to the nearest features.
	Flat bool
}

// Ranks holds the ranks of a mesh's edges.
type Ranks struct {
	// Edges holds one for each index: the side from that corner to the next.
	Edges []Edge
	Faces []Face
	// TypicalCell is the mean of their cells over the surface.
	TypicalCell Length
	// Solid is whether the mesh is closed and faces outward, so that from outside its back faces are hidden.
	Solid bool
	// Loops is the greatest clearance at which edge loops still make a network, or 0 if the mesh is no grid.
	Loops Length
}

// surface is a mesh with what all steps need to know of it. A side is numbered as its first corner is in the indices.
type surface struct {
	mesh.Triangles
	Diagonals []uint8
	// vertices is Indices, welded by position.
	vertices []uint32
	// twins holds the other side of each side's edge, or none.
	twins []uint32
	// normals, which are not of unit length, and areas are for each triangle, and lengths for each side.
	normals        []geom.Vec3f
	areas, lengths []float32
	creases        []uint8
	area           float64
	// scale takes the mesh's lengths to ones near 1, whose squares float32 can hold. All steps work in those.
	scale float32
}

const (
	none     = math.MaxUint32
	spanSize = 1 << 14
)

// Rank ranks the edges of a mesh of triangles whose bounds have about the given diagonal.
func Rank(m *scene.Mesh, diagonal float64) Ranks {
	s := newSurface(m, diagonal)
	ranks := Ranks{Edges: make([]Edge, len(m.Indices)), Faces: make([]Face, m.Count())}
	var (
		cells                   []float32
		loops                   *network
		flat                    []bool
		typicalCell, loopsReach float32
	)
	steps := []func(){
		func() {
			cells, flat, typicalCell = s.cellSizes()
			ranks.Solid = s.isSolid()
		},
		func() {
			curves := s.rankFeatures()
			for _, c := range curves {
				for _, side := range c.sides {
					ranks.Edges[side].Feature = max(s.inMeshUnits(c.clearance), 1)
				}
			}
			if quads := s.findQuads(); quads != nil {
				loops = newNetwork(quads)
				loops.rankLoops(curves)
				loopsReach = loops.reach()
			}
		},
	}
	parallel.Each(len(steps), func(i int) { steps[i]() })
	ranks.TypicalCell, ranks.Loops = s.inMeshUnits(typicalCell), s.inMeshUnits(loopsReach)
	// Polygons vary about their cell size, so they need more room than loops do. A
	// triangulated grid reads better as quads, until there is ample room for its diagonals.
	discount := float32(0.88)
	if loops != nil && len(m.Diagonals) == 0 {
		discount = 0.7
	}
	each(len(cells), func(face uint32) { ranks.Faces[face] = Face{s.inMeshUnits(discount * cells[face]), flat[face]} })
	each(len(ranks.Edges), func(side uint32) { ranks.Edges[side] = s.rankEdge(side, &ranks, loops) })
	return ranks
}

func (s *surface) isSolid() bool {
	var volume float64
	for side := range uint32(len(s.twins)) {
		if s.opposed(side) == none {
			return false
		}
		if side%3 == 0 {
			volume += float64(s.normals[side/3].Dot(s.Positions[s.Indices[side]].Sub(s.Positions[s.Indices[0]])))
		}
	}
	return volume > 0
}

func (s *surface) inMeshUnits(length float32) Length { return LengthOf(length / s.scale) }

func newSurface(m *scene.Mesh, diagonal float64) *surface {
	triangles := mesh.Triangles{Positions: m.Positions, Indices: m.Indices}
	if triangles.Sparse() {
		indices, used := mesh.Compact(m.Indices)
		triangles = mesh.Triangles{Positions: mesh.Gather(m.Positions, used), Indices: indices}
	}
	edges := triangles.HalfEdges()
	s := &surface{
		Triangles: triangles, Diagonals: m.Diagonals, vertices: edges.Indices, twins: edges.Twins,
		creases: triangles.CreasesAt(&edges, CreaseDegrees),
		normals: make([]geom.Vec3f, m.Count()), areas: make([]float32, m.Count()), lengths: make([]float32, len(m.Indices)),
		scale: float32(1 / max(diagonal, 1e-30)),
	}
	parallel.Spans(len(s.normals), spanSize, func(from, to int) {
		for face := uint32(from); face < uint32(to); face++ {
			sides := [3]geom.Vec3f{s.vector(3 * face), s.vector(3*face + 1), s.vector(3*face + 2)}
			s.normals[face] = sides[0].Cross(sides[1])
			s.areas[face] = float32(s.normals[face].Len() / 2)
			for k, vector := range sides {
				side := 3*face + uint32(k)
				s.lengths[side] = float32(vector.Len())
				if s.twins[side] >= mesh.Boundary {
					s.twins[side] = none
				}
			}
		}
	})
	for _, area := range s.areas {
		s.area += float64(area)
	}
	return s
}

// rankEdge combines a side's clearances. The lower side of each pair stands for the edge.
func (s *surface) rankEdge(side uint32, ranks *Ranks, loops *network) Edge {
	twin := s.twins[side]
	if twin < side || has(s.Diagonals, side) {
		return Edge{}
	}
	if twin == none {
		twin = side
	}
	e := ranks.Edges[side]
	e.Clearance = max(e.Feature, ranks.Faces[side/3].Cell, ranks.Faces[twin/3].Cell)
	if e.Feature > 0 {
		e.Feature = e.Clearance
	}
	if loops != nil {
		e.Clearance = max(e.Clearance, min(s.inMeshUnits(max(loops.clearanceAt(side), loops.clearanceAt(twin))), ranks.Loops))
	}
	e.Flat = e.Feature == 0 && s.isFlat(side)
	return e
}

// isFlat reports whether the two triangles at a side lie in one plane, to a twentieth of a degree.
func (s *surface) isFlat(side uint32) bool {
	if s.twins[side] == none {
		return false
	}
	a, b := s.normals[side/3].Wide(), s.normals[s.twins[side]/3].Wide()
	cross, dot := a.Cross(b), a.Dot(b)
	return cross.Dot(cross) <= 1e-6*dot*dot
}

// each calls do for the numbers up to n, on all CPUs.
func each(n int, do func(i uint32)) {
	parallel.Spans(n, spanSize, func(from, to int) {
		for i := from; i < to; i++ {
			do(uint32(i))
		}
	})
}

// has returns a side's bit in a list of masks for each triangle, which may be empty.
func has(masks []uint8, side uint32) bool { return len(masks) > 0 && masks[side/3]>>(side%3)&1 != 0 }

// vector returns the way along a side.
func (s *surface) vector(side uint32) geom.Vec3f {
	return s.Positions[s.Indices[mesh.Next(side)]].Sub(s.Positions[s.Indices[side]]).Scale(s.scale)
}
