package rasterizer

import (
	"slices"

	"example.com/termrast/rasterizer/internal/wireframe"
)

// clusterWires holds a cluster's ranked edges.
type clusterWires struct {
	edges []wireEdge
	// cells holds each triangle's cell size, and typicalCell is their geometric mean.
	cells                                   []wireframe.Length
	typicalCell, mostClearance, mostFeature wireframe.Length
	// contoursFrom is the clearance past which some triangle keeps neither its own edges nor a network of loops.
	contoursFrom wireframe.Length
}

type wireEdge struct {
	wireframe.Edge
	from, to uint8
}

// meshWires holds a mesh's ranked edges.
type meshWires struct {
	wires       map[*cluster]*clusterWires
	typicalCell wireframe.Length
	solid       bool
}

// rankEdges ranks the mesh's edges, and lists them by cluster.
func (m *clusteredMesh) rankEdges() {
	ranks := wireframe.Rank(m.source, m.bounds.Size().Len())
	m.edges.meshWires = meshWires{map[*cluster]*clusterWires{}, ranks.TypicalCell, ranks.Solid}
	edges, cells := make([]wireEdge, 0, len(ranks.Edges)/2), make([]wireframe.Length, 0, len(ranks.Cells))
	for g := range m.groups {
		for i := range m.groups[g].clusters {
			v := clusterRef{group: &m.groups[g], index: i}
			w, firstEdge, firstCell, sum := new(clusterWires), len(edges), len(cells), 0
			for _, packed := range v.indices() {
				triangle := v.primitive(packed)
				for k, e := range ranks.Edges[3*int(triangle):][:3] {
					if e.Clearance > 0 {
						edges = append(edges, wireEdge{e, corner(packed, k), corner(packed, (k+1)%3)})
						w.mostClearance, w.mostFeature = max(w.mostClearance, e.Clearance), max(w.mostFeature, e.Feature)
					}
				}
				cells = append(cells, ranks.Cells[triangle])
				sum += int(ranks.Cells[triangle])
			}
			w.edges, w.cells = edges[firstEdge:], cells[firstCell:]
			w.typicalCell, w.contoursFrom = wireframe.Length(sum/len(w.cells)), max(slices.Min(w.cells), ranks.Loops)
			m.edges.wires[v.cluster()] = w
		}
	}
}
