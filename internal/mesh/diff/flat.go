package diff

// A flat of a machined part is cut into long slivers, and each may cross hundreds of the other
// file's. Clipping by every one is needless: triangles that lie level with a face make up a region,
// and only the region's border decides what it covers. So the face is cut by that border alone.

import (
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
)

// border is an edge of the level region, with the plane through it that is square to the face.
type border struct {
	ends [2]geom.Vec3
	wall geom.Plane
}

// coverFace is [overlay.cover] for the whole of the face that start was given.
func (o *overlay) coverFace(face polygon, do func(part polygon, covered bool)) {
	if len(o.near) <= fewPrisms {
		o.cover(face, o.near, do)
		return
	}
	var level, others []*prism
	var borders []border
	twins := o.other.twins()
	for _, p := range o.near {
		facing := o.facing(face, p.face)
		if facing == 0 {
			others = append(others, p)
			continue
		}
		level = append(level, p)
		for k, from := range p.corners {
			// A twin that is wound the same way, and faces the same way, lies on the far side of the edge.
			half := 3*p.face + uint32(k)
			twin := twins[half]
			if twin < mesh.Boundary && o.facing(face, twin/3) == facing && o.other.Positions[o.other.Indices[twin]].Wide() != from {
				continue
			}
			to := p.corners[(k+1)%3]
			across := to.Sub(from).Cross(o.normal).Unit()
			borders = append(borders, border{[2]geom.Vec3{from, to}, geom.Plane{Normal: across, Offset: across.Dot(from)}})
		}
	}
	o.cutAtBorders(face, borders, func(part polygon) {
		center, _ := part.boundingSphere()
		if slices.ContainsFunc(level, func(p *prism) bool { return p.over(center, o.normal) }) {
			do(part, true)
		} else {
			o.cover(part, others, do)
		}
	})
}

// facing returns 0 unless a triangle of the other surface lies level with the face. Then it is 1 or −1, by the way that it faces.
func (o *overlay) facing(face polygon, triangle uint32) float64 {
	a, b, c := o.other.Corners(triangle)
	low, high := polygon{a, b, c}.heights(geom.Plane{Normal: o.normal, Offset: o.normal.Dot(face[0])})
	shadow := b.Sub(a).Cross(c.Sub(a)).Dot(o.normal)
	if max(-low, high) > 0.86*o.within || shadow == 0 {
		return 0
	}
	return math.Copysign(1, shadow)
}

// over reports whether the line through a point along a direction meets the triangle.
func (p *prism) over(point, direction geom.Vec3) bool {
	a, b, c := p.corners[0].Sub(point), p.corners[1].Sub(point), p.corners[2].Sub(point)
	u, v, w := a.Cross(b).Dot(direction), b.Cross(c).Dot(direction), c.Cross(a).Dot(direction)
	return u >= 0 && v >= 0 && w >= 0 || u <= 0 && v <= 0 && w <= 0
}

// cutAtBorders calls do for parts of a piece, which together make it up, and which no border crosses.
func (o *overlay) cutAtBorders(piece polygon, borders []border, do func(part polygon)) {
	borders = narrowed(o, piece, borders, func(b *border) polygon { return b.ends[:] })
	for i, b := range borders {
		if low, high := piece.heights(b.wall); low < -o.within/4 && high > o.within/4 {
			mark := len(o.corners)
			below, above := o.cut(piece, b.wall)
			o.cutAtBorders(below, borders[i+1:], do)
			o.cutAtBorders(above, borders[i+1:], do)
			o.corners = o.corners[:mark]
			return
		}
	}
	do(piece)
}
