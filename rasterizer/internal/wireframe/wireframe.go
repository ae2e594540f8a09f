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

// Rank ranks the edges of a mesh of triangles whose bounds have about the given diagonal.
func Rank(m *scene.Mesh, diagonal float64) Ranks {
	s := newSurface(m, diagonal)
	ranks := Ranks{Edges: make([]Edge, len(m.Indices)), Faces: make([]Face, m.Count()), Solid: s.solid}
	var (
		cells                   []float32
		loops                   *network
		flat                    []bool
		typicalCell, loopsReach float32
	)
	steps := []func(){
		func() { cells, flat, typicalCell = s.cellSizes() },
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
	e.Flat = e.Feature == 0 && has(s.flats, side)
	return e
}
