package bvh

// Parallel lines that lie close together cross nearly the same faces, so they search the hierarchy once, as a beam
// (Heckbert and Hanrahan, "Beam Tracing Polygonal Objects", 1984). The faces that it finds are sheared once. The lines
// are then halved again and again, and each half keeps the faces that overlap the rectangle about it.
// Rectangles are turned to the beam's longest side, since the lines through a sliver lie in a row.

import (
	"math"

	"example.com/termrast/geom"
)

const (
	// fewLines is the most that are not worth a beam, or halving.
	fewLines = 4
	// facesPerLine bounds a beam. One that would hold more is so wide that its halves search on their own.
	facesPerLine = 32
)

// Beam is the memory for casting parallel lines. The zero value is ready. It is for one goroutine.
type Beam struct {
	shear  shear
	window Window
	// along is the direction of the longest side, once sheared.
	along point
	// origins are sheared, and places holds them turned.
	origins []geom.Vec3
	places  []point
	faces   []beamFace
	// lists holds indices into faces, for each depth of halving.
	lists     []int32
	crossings []Crossing
}

// beamFace is a face that the lines may cross.
type beamFace struct {
	outline
	// a, b and c are sheared. Crossing names the face, and has the sign of a crossing where that faces +Z.
	a, b, c geom.Vec3
	Crossing
}

// Cast gives found what [Solids.Crossings] would for each of the lines, in order, with a window on wanted, and what that then knows.
// It is quickest if neighbours in the list are neighbours in space. The next call of found reuses the memory.
func (b *Beam) Cast(g *Solids, origins []geom.Vec3, direction geom.Vec3, wanted Span, found func(crossings []Crossing, known Span)) {
	switch b.window = NewWindow(wanted); {
	case len(origins) <= fewLines:
		for _, origin := range origins {
			b.window = NewWindow(wanted)
			b.crossings = g.Crossings(b.crossings[:0], origin, direction, &b.window)
			found(b.crossings, b.window.Known)
		}
	case b.collect(g, origins, direction):
		b.castAt(0, 0, len(origins), found)
	default:
		b.Cast(g, origins[:len(origins)/2], direction, wanted, found)
		b.Cast(g, origins[len(origins)/2:], direction, wanted, found)
	}
}

// turn returns a sheared point's place along the beam's longest side, and across that.
func (b *Beam) turn(p geom.Vec3) point {
	return point{b.along.x*p.X + b.along.y*p.Y, b.along.x*p.Y - b.along.y*p.X}
}

func (b *Beam) aim(origins []geom.Vec3, direction geom.Vec3) {
	b.shear, b.origins, b.places = newShear(origins[0], direction), b.origins[:0], b.places[:0]
	farthest, most := point{1, 0}, 0.0
	for _, origin := range origins {
		p := b.shear.point(origin)
		if b.origins = append(b.origins, p); p.X*p.X+p.Y*p.Y > most {
			farthest, most = point{p.X, p.Y}, p.X*p.X+p.Y*p.Y
		}
	}
	length := math.Hypot(farthest.x, farthest.y)
	b.along = point{farthest.x / length, farthest.y / length}
	for _, p := range b.origins {
		b.places = append(b.places, b.turn(p))
	}
}

// collect aims the beam, and lists the faces that its lines may cross. It gives up, and reports false, if those are too many.
func (b *Beam) collect(g *Solids, origins []geom.Vec3, direction geom.Vec3) bool {
	b.aim(origins, direction)
	b.faces, b.lists = b.faces[:0], b.lists[:0]
	box, whole := geom.BoxAbout(origins), rectangleAbout(b.places)
	inWorld := lines{box.Center(), box.Size().Scale(0.5), direction}
	across := b.shear.y.Scale(b.along.x).Sub(b.shear.x.Scale(b.along.y))
	limit, room := math.Inf(1), facesPerLine*len(origins)
	b.window.search(&g.tree, inWorld, func(instance uint32) {
		in, inSolid := &g.Instances[instance], inWorld.transformed(&g.fromWorld[instance])
		sign := b.shear.handedness * int32(math.Copysign(1, in.World.Det()))
		place := func(p geom.Vec3) geom.Vec3 { return b.shear.point(in.World.Point(p)) }
		b.window.search(&in.Solid.tree, inSolid, func(i uint32) {
			body := &in.Solid.bodies[i]
			slabs := inSolid.transformed(body.turn).slabs(&body.Tree)
			strip := newStrip(across, across.Dot(origins[0])+whole.center.y, whole.half.y, &in.World, body)
			rank := func(node *Box) float64 {
				if !strip.meets(node) {
					return math.Inf(1)
				}
				return slabs.rank(node)
			}
			body.Search(&limit, rank, func(faces []uint32) {
				for _, face := range faces {
					p, q, r := in.Solid.Corners(face)
					p, q, r = place(p), place(q), place(r)
					if o := outlineOf(b.turn(p), b.turn(q), b.turn(r)); o.overlap(&whole) != 0 {
						b.lists, b.faces = append(b.lists, int32(len(b.faces))), append(b.faces, beamFace{o, p, q, r, Crossing{0, instance, face, sign}})
					}
				}
				if room -= len(faces); room < 0 {
					limit = 0
				}
			})
		})
	})
	return room >= 0
}

// castAt casts a range of the lines at the faces that are listed from first on.
func (b *Beam) castAt(first, from, to int, found func([]Crossing, Span)) {
	end := len(b.lists)
	if middle := (from + to) / 2; to-from > fewLines {
		for _, half := range [2][2]int{{from, middle}, {middle, to}} {
			r, count := rectangleAbout(b.places[half[0]:half[1]]), end
			b.lists = append(b.lists[:end], b.lists[first:end]...)
			for _, i := range b.lists[first:end] {
				b.lists[count] = i
				count += b.faces[i].overlap(&r)
			}
			b.lists = b.lists[:count]
			b.castAt(end, half[0], half[1], found)
		}
		return
	}
	for _, origin := range b.origins[from:to] {
		b.crossings = b.crossings[:0]
		for _, i := range b.lists[first:] {
			f := &b.faces[i]
			if at, sign := crossAxis(f.a.Sub(origin), f.b.Sub(origin), f.c.Sub(origin)); sign != 0 {
				b.crossings = append(b.crossings, Crossing{at, f.Instance, f.Face, sign * f.Sign})
			}
		}
		found(b.crossings, b.window.Known)
	}
}

// strip is the space between two parallel planes.
type strip struct {
	normal       geom.Vec3
	middle, half float64
}

// newStrip returns where, among a body's boxes, the product of a point in the world with a normal is within half of middle.
func newStrip(normal geom.Vec3, middle, half float64, world *geom.Matrix, b *body) strip {
	own := geom.V(normal.Dot(world.Column(0)), normal.Dot(world.Column(1)), normal.Dot(world.Column(2)))
	if b.turn != nil {
		own = b.turn.Direction(own)
	}
	offset, bounds := normal.Dot(world.Column(3)), b.Bounds()
	return strip{own, middle - offset, half + rounding*(normal.Len()*world.Column(3).Len()+own.Len()*(bounds.Min.Len()+bounds.Max.Len()))}
}

func (s *strip) meets(b *Box) bool {
	low, high := b.Min.Wide(), b.Max.Wide()
	return math.Abs(s.normal.Dot(low.Add(high))-2*s.middle) <= s.normal.Abs().Dot(high.Sub(low))+2*s.half
}
