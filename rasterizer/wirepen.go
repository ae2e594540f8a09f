package rasterizer

import "example.com/termrast/internal/kernel"

// wireStyle says how strongly a wire is drawn.
type wireStyle uint8

const (
	flatWire    wireStyle = iota // an edge inside a flat face
	plainWire                    // any other edge, or a contour
	featureWire                  // a crease or an open edge
	sectionWire                  // where a section cuts the surface
)

// edgePoint lies a share of the way from one of a cluster's vertices to another.
type edgePoint struct {
	from, to uint8
	share    float32
}

// wirePen draws wires on one cluster.
type wirePen struct {
	tile    *tile
	cluster *clusterRef
	// ready is whether the cluster is projected, which waits until it has a wire to draw.
	ready  bool
	colors wireColors
}

func (p *wirePen) prepare() {
	if t, v := p.tile, p.cluster; !p.ready {
		t.project(v)
		kernel.PlaceWireVertices(&t.wires.vertices, &t.vertices, &t.wires.grid, int(v.vertexCount))
		p.ready, p.colors = true, t.frame.wireColors(v, 0)
	}
}

// clipped reports whether any of three vertices has no place in the tile.
func (p *wirePen) clipped(a, b, c uint8) bool {
	outside := &p.tile.vertices.Outside
	return p.cluster.clip && (outside[a]|outside[b]|outside[c])&kernel.Clipping != 0
}

// draw draws a wire between two points that have at most three vertices between them: a.from, a.to and b.to.
func (p *wirePen) draw(a, b edgePoint, style wireStyle, hiddenToo bool) {
	t, v := p.tile, p.cluster
	var from, to wirePoint
	if p.clipped(a.from, a.to, b.to) {
		start, end := p.clipSpace(a), p.clipSpace(b)
		if style == sectionWire {
			start.section, end.section = 0, 0
		}
		var s stroke
		if !s.place(&t.frame.projection, start, end) {
			return
		}
		from, to = t.wires.crop(s.from, s.to, t.samples)
	} else {
		from, to = p.projected(a), p.projected(b)
	}
	if columnAfter(from.x) == columnAfter(to.x) && columnAfter(from.y) == columnAfter(to.y) {
		return
	}
	if v.instance.mesh.material.colored {
		p.colors = t.frame.wireColors(v, a.from)
	}
	ink := wireInk{layer: &t.wires.plain, color: p.colors.plain, culled: v.instance.facing.Culled != 0}
	switch style {
	case plainWire:
	case flatWire:
		ink.color = kernel.Blend(ink.color, t.frame.wires.palette.Dim, 64)
	case featureWire:
		ink.layer, ink.color = &t.wires.strong, p.colors.strong
	case sectionWire:
		ink.layer, ink.color = &t.wires.strong, t.frame.capColor(v.instance)
	}
	if hiddenToo {
		ink.hidden = [...]uint32{flatWire: 24, plainWire: 36, featureWire: 66}[style]
	}
	ink.color &= 0xffffff
	t.wires.stroke(from, to, &ink)
}

// projected returns a point in the tile, corrected for perspective: depth is 1/w where there is any.
func (p *wirePen) projected(e edgePoint) wirePoint {
	v, depths := &p.tile.wires.vertices, &p.tile.vertices.Depth
	x, y, z := v.X[e.from], v.Y[e.from], depths[e.from]
	if e.from == e.to {
		return wirePoint{x, y, z}
	}
	terms := &p.tile.frame.terms
	near, far := e.share*(terms.Perspective*z+terms.Ortho), (1-e.share)*(terms.Perspective*depths[e.to]+terms.Ortho)
	share := near / (near + far)
	return wirePoint{x + share*(v.X[e.to]-x), y + share*(v.Y[e.to]-y), z + share*(depths[e.to]-z)}
}

func (p *wirePen) clipSpace(e edgePoint) clipVertex {
	x0, y0, z0 := p.cluster.position(e.from)
	x1, y1, z1 := p.cluster.position(e.to)
	return toClipSpace(&p.tile.view, x0+e.share*(x1-x0), y0+e.share*(y1-y0), z0+e.share*(z1-z0))
}
