package rasterizer

import (
	"image/color"

	"example.com/termrast/internal/pixel"
	"example.com/termrast/internal/srgb"
	"example.com/termrast/rasterizer/internal/kernel"
)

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

// wirePen draws wires on one cluster, which it projects only if there are any.
type wirePen struct {
	tile      *tile
	cluster   *clusterRef
	projected bool
	colors    wireColors
}

func (p *wirePen) draw(a, b edgePoint, style wireStyle, hiddenToo bool) {
	t, v := p.tile, p.cluster
	if !p.projected {
		t.project(v)
		p.projected, p.colors = true, t.frame.wireColors(v, 0)
	}
	var from, to wirePoint
	if outside := &t.vertices.Outside; v.clip && (outside[a.from]|outside[a.to]|outside[b.from]|outside[b.to])&kernel.Clipping != 0 {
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
		from, to = p.projectedPoint(a), p.projectedPoint(b)
	}
	if !t.wires.touches(from, to) {
		return
	}
	if v.instance.mesh.material.colored {
		p.colors = t.frame.wireColors(v, a.from)
	}
	ink := wireInk{layer: &t.wires.plain, color: p.colors.plain, culled: v.instance.facing.Culled != 0}
	switch style {
	case flatWire:
		ink.color = kernel.Blend(ink.color, t.frame.wires.palette.Dim, 64)
	case featureWire:
		ink.layer, ink.color = &t.wires.strong, p.colors.strong
	case sectionWire:
		ink.layer, ink.color = &t.wires.strong, t.frame.capColor(v.instance)
	}
	if hiddenToo {
		ink.hidden = [...]float32{flatWire: 0.09, plainWire: 0.14, featureWire: 0.26}[style]
	}
	t.wires.stroke(from, to, &ink)
}

// projectedPoint returns a point in the tile, corrected for perspective: depth is 1/w where there is any.
func (p *wirePen) projectedPoint(e edgePoint) wirePoint {
	t := p.tile
	v, terms := &t.vertices, &t.frame.terms
	x, y, z := float32(v.X[e.from]), float32(v.Y[e.from]), v.Depth[e.from]
	if e.from != e.to {
		near, far := e.share*(terms.Perspective*z+terms.Ortho), (1-e.share)*(terms.Perspective*v.Depth[e.to]+terms.Ortho)
		share := near / (near + far)
		x, y, z = x+share*(float32(v.X[e.to])-x), y+share*(float32(v.Y[e.to])-y), z+share*(v.Depth[e.to]-z)
	}
	return t.wires.point(x*(1.0/kernel.Subpixels), y*(1.0/kernel.Subpixels), z)
}

func (p *wirePen) clipSpace(e edgePoint) clipVertex {
	x0, y0, z0 := p.cluster.position(e.from)
	x1, y1, z1 := p.cluster.position(e.to)
	return toClipSpace(&p.tile.view, x0+e.share*(x1-x0), y0+e.share*(y1-y0), z0+e.share*(z1-z0))
}

// wireColors holds the colours of plain wires, and of features and silhouettes.
type wireColors struct{ plain, strong uint32 }

// hueShare returns how much of a colour its wires take, out of 256. A grey has none to give.
func hueShare(c color.NRGBA) uint32 {
	high, low := int(max(c.R, c.G, c.B, 1)), int(min(c.R, c.G, c.B))
	return uint32(min(max(900*(high-low)/high-225, 0), 220))
}

// tints reports whether an instance's wires may have a hue of their own.
func (f *frame) tints(in *instance) bool {
	m := in.mesh.material
	base := color.NRGBA{R: srgb.Encode(m.base.Color.X), G: srgb.Encode(m.base.Color.Y), B: srgb.Encode(m.base.Color.Z)}
	return in.recolored() || f.opt.Ink.A == 0 && (m.colored || hueShare(base) > 0)
}

// wireColors returns the colours at a vertex: the surface's hue, at a brightness that suits the backdrop, or else the ink's.
func (f *frame) wireColors(v *clusterRef, vertex uint8) wireColors {
	ink, paper := pixel.Solid(f.ink), f.wires.palette.Dim
	own := v.instance.source.Color
	switch {
	case f.opt.Ink.A != 0 && v.instance.recolored():
		return wireColors{pixel.Solid(own), pixel.Solid(own)}
	case f.opt.Ink.A != 0:
		return wireColors{ink, ink}
	case !v.instance.recolored():
		own = vertexColor(v, vertex)
	}
	plain, brightest := pixel.Solid(wireOnDark), 255
	if f.opt.LightBackdrop {
		plain, brightest = pixel.Solid(wireOnLight), 176
	}
	share, high := hueShare(own), int(max(own.R, own.G, own.B, 1))
	own.R, own.G, own.B = uint8(int(own.R)*brightest/high), uint8(int(own.G)*brightest/high), uint8(int(own.B)*brightest/high)
	hue := pixel.Solid(own)
	return wireColors{kernel.Blend(plain, hue, share), kernel.Blend(ink, kernel.Blend(hue, paper^0xffffff, 100), share)}
}
