package rasterizer

import (
	"math"

	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/rasterizer/internal/wireframe"
)

// clusterWires holds a cluster's ranked edges.
type clusterWires struct {
	// edges has the greatest clearance first.
	edges []wireEdge
	faces []wireframe.Face
	// typicalCell is the geometric mean of the faces' cells.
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
	// wires holds those of each group, by its first cluster, which its deformed copies share.
	wires       map[*cluster][]clusterWires
	typicalCell wireframe.Length
	solid       bool
}

// rankEdges ranks the mesh's edges, and lists them by cluster.
func (m *clusteredMesh) rankEdges() {
	ranks := wireframe.Rank(m.source, m.bounds.Size().Len())
	m.edges.meshWires = meshWires{map[*cluster][]clusterWires{}, ranks.TypicalCell, ranks.Solid}
	for g := range m.groups {
		m.edges.wires[&m.groups[g].clusters[0]] = make([]clusterWires, len(m.groups[g].clusters))
	}
	parallel.Each(len(m.groups), func(g int) { m.groups[g].listWires(m.edges.wires[&m.groups[g].clusters[0]], &ranks) })
}

// listWires sets the wires of each of the group's clusters.
func (g *group) listWires(wires []clusterWires, ranks *wireframe.Ranks) {
	faces, found := make([]wireframe.Face, 0, len(g.primitives)), make([]wireEdge, 0, 3*kernel.MaxTriangles)
	var keys, spare [3 * kernel.MaxTriangles]uint64
	for i := range wires {
		v := clusterRef{group: g, cluster: g.clusters[i]}
		w, edges, sum := clusterWires{contoursFrom: math.MaxUint16}, found, 0
		for _, packed := range v.indices() {
			triangle := v.primitive(packed)
			for k, e := range ranks.Edges[3*int(triangle):][:3] {
				if e.Clearance > 0 {
					keys[len(edges)] = uint64(^e.Clearance)<<32 | uint64(len(edges))
					edges = append(edges, wireEdge{e, corner(packed, k), corner(packed, (k+1)%3)})
					w.mostClearance, w.mostFeature = max(w.mostClearance, e.Clearance), max(w.mostFeature, e.Feature)
				}
			}
			face := ranks.Faces[triangle]
			faces = append(faces, face)
			sum += int(face.Cell)
			w.contoursFrom = min(w.contoursFrom, max(face.Cell, ranks.Loops))
		}
		w.edges, w.faces = make([]wireEdge, len(edges)), faces[v.firstPrimitive:]
		for k, key := range sortKeys(keys[:len(edges)], spare[:len(edges)]) {
			w.edges[k] = edges[uint32(key)]
		}
		w.typicalCell = wireframe.Length(sum / len(w.faces))
		wires[i] = w
	}
}
