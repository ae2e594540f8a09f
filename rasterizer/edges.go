package rasterizer

import (
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/pixel"
	"example.com/termrast/rasterizer/internal/wireframe"
)

// drawEdges draws silhouettes and creases over a fill.
func (t *tile) drawEdges() {
	f := t.frame
	if f.creased {
		t.traverse(trianglePasses, unoccluded, (*tile).drawCreases)
	}
	// The surface must fall away this many times as far as the outline is wide.
	const cliff = 9
	style := kernel.OutlineStyle{
		DepthScale: f.depthScale(float64(cliff * f.grid.apron)), Ink: pixel.Solid(edgeColor), Share: uint32(edgeColor.A) * 220 / 255,
	}
	across, down := f.grid.apron, f.grid.apron*int(t.window.Width)
	depth := t.target.Opaque.Depth[:]
	kernel.Outline(t.color[down:], depth[down:], depth[down-across:], depth[down+across:], depth, depth[2*down:], &style, t.size()-2*down)
}

func (m *clusteredMesh) findCreases() {
	m.edges.creases = mesh.Triangles{Positions: m.source.Positions, Indices: m.source.Indices}.Creases(wireframe.CreaseDegrees)
}

func (t *tile) drawCreases(v *clusterRef) {
	s := stroke{width: t.frame.lineWidth, color: pixel.Solid(edgeColor), shown: float64(edgeColor.A)}
	creases, primitives := v.instance.mesh.edges.creases, v.group.primitives[v.firstPrimitive:]
	t.project(v)
	for i, packed := range v.indices() {
		for k, sharp := 0, creases[primitives[i]]; sharp != 0; k, sharp = k+1, sharp>>1 {
			if sharp&1 != 0 {
				t.strokeBetween(&s, v, corner(packed, k), corner(packed, (k+1)%3))
			}
		}
	}
}
