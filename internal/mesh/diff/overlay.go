package diff

// Two triangulations of one surface share no face, so a face is compared with all that are near it.
// Each of those has a prism: the space straight above and below it. What lies in the prism, and
// close to the triangle's plane, is covered by it and is clipped away. What no triangle covers is off the other
// surface. Triangles are taken in a scrambled order, which keeps the recursion shallow, as in a random BSP tree.

import (
	"math"
	"math/rand/v2"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh/bvh"
)

// prism is a triangle with its planes, which have unit normals. The walls face outwards.
type prism struct {
	face    uint32
	corners [3]geom.Vec3
	plane   geom.Plane
	walls   [3]geom.Plane
	// bluntness is the inradius over the longest edge. Moving the walls out by x times that moves no corner by more than x.
	bluntness float64
}

// set makes p the prism of a triangle, and reports whether that has an area.
func (p *prism) set(a, b, c geom.Vec3) bool {
	normal := b.Sub(a).Cross(c.Sub(a))
	twiceArea := normal.Len()
	if twiceArea == 0 {
		return false
	}
	normal = normal.Scale(1 / twiceArea)
	p.corners, p.plane = [3]geom.Vec3{a, b, c}, geom.Plane{Normal: normal, Offset: normal.Dot(a)}
	var perimeter, longest float64
	for k, from := range p.corners {
		edge := p.corners[(k+1)%3].Sub(from)
		length := edge.Len()
		outwards := edge.Cross(normal).Scale(1 / length)
		p.walls[k] = geom.Plane{Normal: outwards, Offset: outwards.Dot(from)}
		perimeter, longest = perimeter+length, max(longest, length)
	}
	p.bluntness = twiceArea / perimeter / longest
	return true
}

// overlay compares faces with the other surface. It is for one goroutine.
type overlay struct {
	clipper
	other *surface
	// within is how close the other surface must be to cover a face.
	within float64
	// near holds the prisms near the present face, whose normal is this.
	near   []*prism
	prisms []prism
	normal geom.Vec3
}

// start finds the triangles that come within a distance of a face, and reports whether the face has an area.
func (o *overlay) start(face polygon, within float64) bool { return o.startPart(face, face, within) }

// startPart is start for only a part of the face.
func (o *overlay) startPart(face, part polygon, within float64) bool {
	var own prism
	if !own.set(face[0], face[1], face[2]) {
		return false
	}
	o.within, o.normal, o.prisms, o.near = within, own.plane.Normal, o.prisms[:0], o.near[:0]
	box := geom.BoxAbout(part).Grown(geom.V(within, within, within))
	limit, leaves := 1.0, 0
	rank := func(b *bvh.Box) float64 {
		if b.Apart(&box) {
			return 1
		}
		if leaves > 16 && own.apart(b.Wide(), within) { // a long face's box holds much that is far from the face
			return 1
		}
		return 0
	}
	o.other.Search(&limit, rank, func(faces []uint32) {
		leaves++
		for _, f := range faces {
			a, b, c := o.other.Corners(f)
			if !own.excludes(a, b, c, within) {
				o.prisms = append(o.prisms, prism{face: f})
				if !o.prisms[len(o.prisms)-1].set(a, b, c) {
					o.prisms = o.prisms[:len(o.prisms)-1]
				}
			}
		}
	})
	for i := range o.prisms {
		o.near = append(o.near, &o.prisms[i])
	}
	if len(o.near) > fewPrisms {
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(o.near), func(i, j int) { o.near[i], o.near[j] = o.near[j], o.near[i] })
	}
	return true
}

// fewPrisms is the most that are quicker to try than to sort out.
const fewPrisms = 16

// excludes reports that a triangle is further than margin from p's, beyond one of its planes.
func (p *prism) excludes(a, b, c geom.Vec3, margin float64) bool {
	for i := range p.walls {
		if wall := &p.walls[i]; wall.Height(a) > margin && wall.Height(b) > margin && wall.Height(c) > margin {
			return true
		}
	}
	ha, hb, hc := p.plane.Height(a), p.plane.Height(b), p.plane.Height(c)
	return ha > margin && hb > margin && hc > margin || ha < -margin && hb < -margin && hc < -margin
}

// apart is excludes for a box.
func (p *prism) apart(box geom.Box, margin float64) bool {
	center, half := box.Center(), box.Size().Scale(0.5)
	reach := func(n geom.Vec3) float64 { return n.Abs().Dot(half) + margin }
	for _, wall := range p.walls {
		if wall.Height(center) > reach(wall.Normal) {
			return true
		}
	}
	return math.Abs(p.plane.Height(center)) > reach(p.plane.Normal)
}

// narrowed moves the items that may come near a piece to the front, and returns them.
func narrowed[T any](o *overlay, piece polygon, items []T, corners func(*T) polygon) []T {
	last := piece[len(piece)-1]
	for _, corner := range piece {
		edge := corner.Sub(last)
		last = corner
		if edge.Len() < o.within/16 { // too short to have a direction
			continue
		}
		outwards := edge.Cross(o.normal).Unit()
		wall, count := geom.Plane{Normal: outwards, Offset: outwards.Dot(corner) + o.within}, 0
		for i := range items {
			if corners(&items[i]).reaches(&wall) {
				items[i], items[count] = items[count], items[i]
				count++
			}
		}
		items = items[:count]
	}
	return items
}

// nearPiece returns the prisms that may matter to a piece.
func (o *overlay) nearPiece(piece polygon, near []*prism) []*prism {
	if len(near) <= fewPrisms {
		return near
	}
	return narrowed(o, piece, near, func(p **prism) polygon { return (*p).corners[:] })
}

// clip returns the part of a piece that is in a prism whose walls have moved out by margin, and the parts that
// are not. The first is empty if the piece only touches the prism, or is nowhere near the triangle.
func (o *overlay) clip(piece polygon, p *prism, margin, touch float64) (inner polygon, outer [3]polygon) {
	for k := range p.walls {
		if low, _ := piece.heights(p.walls[k]); low >= touch {
			return nil, outer
		}
	}
	if low, high := piece.heights(p.plane); low > o.within || high < -o.within {
		return nil, outer
	}
	inner = piece
	for k := 0; k < len(p.walls) && inner != nil; k++ {
		inner, outer[k] = o.cut(inner, geom.Plane{Normal: p.walls[k].Normal, Offset: p.walls[k].Offset + margin})
	}
	return inner, outer
}

// cover calls do for parts of a piece, which together make it up. A covered part is within o.within of a triangle.
func (o *overlay) cover(piece polygon, near []*prism, do func(part polygon, covered bool)) {
	near = o.nearPiece(piece, near)
	mark := len(o.corners)
	for i, p := range near {
		// Wider prisms close the gaps at the edges of a curved surface. The height allows for the margin.
		margin := o.within / 2 * p.bluntness
		inner, outer := o.clip(piece, p, margin, -margin/64)
		if inner == nil {
			o.corners = o.corners[:mark]
			continue
		}
		if low, high := inner.heights(p.plane); max(-low, high) > 0.86*o.within {
			o.corners = o.corners[:mark]
			continue
		}
		do(inner, true)
		for _, part := range outer {
			if part != nil {
				o.cover(part, near[i+1:], do)
			}
		}
		o.corners = o.corners[:mark]
		return
	}
	do(piece, false)
}

// separate calls do for parts of a piece, which together make it up, and through which no triangle passes.
func (o *overlay) separate(piece polygon, near []*prism, do func(part polygon)) {
	near = o.nearPiece(piece, near)
	mark := len(o.corners)
	defer func() { o.corners = o.corners[:mark] }()
	for i, p := range near {
		inner, _ := o.clip(piece, p, o.within/4, o.within/4)
		if inner == nil {
			continue
		}
		if low, high := inner.heights(p.plane); low < -o.within && high > o.within {
			below, above := o.cut(piece, p.plane)
			o.separate(below, near[i+1:], do)
			o.separate(above, near[i+1:], do)
			return
		}
	}
	do(piece)
}
