package rasterizer

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/pixel"
	"example.com/termrast/rasterizer/internal/kernel"
)

// creaseDegrees is the least fold between two faces that Options.Edges draws. It takes in the corners of a chamfer.
const creaseDegrees = 35

// strokeBetween draws s between two vertices of a cluster that is projected.
func (t *tile) strokeBetween(s *stroke, v *clusterRef, from, to uint8) {
	p := &t.vertices
	if v.clip && (p.Outside[from]|p.Outside[to])&kernel.Clipping != 0 {
		x0, y0, z0 := v.position(from)
		x1, y1, z1 := v.position(to)
		if s.place(&t.frame.projection, toClipSpace(&t.view, x0, y0, z0), toClipSpace(&t.view, x1, y1, z1)) {
			t.drawStroke(s)
		}
		return
	}
	end := func(i uint8) geom.Vec3 {
		return geom.V(float64(p.X[i])/kernel.Subpixels, float64(p.Y[i])/kernel.Subpixels, float64(p.Depth[i]))
	}
	t.drawSegment(s, end(from), end(to))
}

// drawEdges draws silhouettes and, over a fill, creases.
func (t *tile) drawEdges() {
	f, ink := t.frame, t.frame.ink
	if f.opt.Mode == Fill {
		ink = edgeColor
		t.traverse(trianglePasses, unoccluded, (*tile).drawCreases)
	}
	// The surface must fall away this many times as far as the outline is wide.
	const cliff = 9
	contour := kernel.OutlineStyle{DepthScale: f.depthScale(float64(cliff * f.grid.apron)), Ink: pixel.Solid(ink), Share: uint32(ink.A) * 220 / 255}
	across, down := f.grid.apron, f.grid.apron*int(t.window.Width)
	depth := t.target.Opaque.Depth[:]
	kernel.Outline(t.color[down:], depth[down:], depth[down-across:], depth[down+across:], depth, depth[2*down:], &contour, t.size()-2*down)
}

func (t *tile) drawCreases(v clusterRef) {
	s := stroke{width: t.frame.lineWidth, color: pixel.Solid(edgeColor), shown: float64(edgeColor.A)}
	creases, primitives := v.instance.mesh.creases(), v.group.primitives[v.cluster().firstPrimitive:]
	t.project(&v)
	for i, packed := range v.indices() {
		for k, sharp := 0, creases[primitives[i]]; sharp != 0; k, sharp = k+1, sharp>>1 {
			if sharp&1 != 0 {
				t.strokeBetween(&s, &v, corner(packed, k), corner(packed, (k+1)%3))
			}
		}
	}
}

// drawHiddenWires draws all edges faintly, as the visible ones are drawn again
// with the surface. They fade out as triangles get too small to see through.
func (t *tile) drawHiddenWires(v clusterRef) {
	const faintest, clearest, opacity = 7, 20, 64 // a triangle's size in line widths, and its ink
	f := t.frame
	fade := func(size float64) float64 { return min((size/f.lineWidth-faintest)/(clearest-faintest), 1) }
	if fade(2*f.samplesAcross(v.group.spacing(v.index)*v.instance.size, v.bounds.depth)) <= 0 {
		return
	}
	indices, p := v.indices(), &t.vertices
	if t.project(&v); !v.clip {
		indices = t.cullSmall(indices)
	}
	s := stroke{width: f.lineWidth, color: pixel.Solid(f.ink)}
	for _, packed := range indices {
		a, b, c := corner(packed, 0), corner(packed, 1), corner(packed, 2)
		area := float64(p.X[b]-p.X[a])*float64(p.Y[c]-p.Y[a]) - float64(p.X[c]-p.X[a])*float64(p.Y[b]-p.Y[a])
		if s.shown = opacity * fade(math.Sqrt(math.Abs(area))/kernel.Subpixels); s.shown <= 0 {
			continue
		}
		s.hidden = s.shown
		for k := range 3 {
			// The two triangles at an edge run along it in opposite directions, so one draws it.
			if from, to := corner(packed, k), corner(packed, (k+1)%3); p.X[from] < p.X[to] || p.X[from] == p.X[to] && p.Y[from] < p.Y[to] {
				t.strokeBetween(&s, &v, from, to)
			}
		}
	}
}
