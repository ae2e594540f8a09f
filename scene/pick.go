package scene

import (
	"cmp"
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
)

// Hit is where a ray strikes a pose.
type Hit struct {
	// Point is in the world, on what was struck.
	Point geom.Vec3
	// Distance is how far along the ray Point lies.
	Distance float64
	// Corners are the vertices of what was struck, in the world. A line or a point repeats its last.
	Corners [3]geom.Vec3
	// Instance is an index into Pose.Instances.
	Instance int
}

// Pick returns what the ray strikes first: either side of a triangle, or a line
// or point within its thickness. Unless the section's Normal is zero, what lies
// on the side that it points to is ignored.
func (p *Pose) Pick(ray geom.Ray, section geom.Plane) (Hit, bool) {
	across := ray.Direction.Cross(geom.X.Vec())
	if across.Len() < 0.5 {
		across = ray.Direction.Cross(geom.Y.Vec())
	}
	across = across.Unit()
	toWorld := geom.FromColumns(across, ray.Direction.Cross(across), ray.Direction, ray.Origin)
	k := picker{ray: ray, fromWorld: toWorld.Inverse()}
	if section.Normal != (geom.Vec3{}) {
		k.section = geom.Plane{Normal: k.fromWorld.Direction(section.Normal), Offset: -section.Height(ray.Origin)}
	}
	best, instance := noStrike, -1
	for i := range p.Instances {
		if _, box := p.drawn(&p.Instances[i]); !box.Empty() {
			if s := k.instance(&p.Instances[i], box); s.rank < best.rank {
				best, instance = s, i
			}
		}
	}
	if instance < 0 {
		return Hit{}, false
	}
	in := &p.Instances[instance]
	hit := Hit{Point: toWorld.Point(best.at), Distance: best.at.Z, Instance: instance}
	for i, v := range best.vertices {
		hit.Corners[i] = in.World.Point(in.Positions[v].Wide())
	}
	if in.Mesh.Kind == Points {
		hit.Point = hit.Corners[0]
	}
	return hit, true
}

// picker works in the ray's space, where the ray runs from the origin along +Z.
type picker struct {
	ray       geom.Ray
	fromWorld geom.Matrix
	section   geom.Plane
	// toRay and quadrants belong to the present instance.
	toRay     geom.Matrix
	quadrants []uint8
}

// strike is a candidate for a Hit. The lowest rank wins.
type strike struct {
	rank     float64
	at       geom.Vec3
	vertices [3]uint32
}

var noStrike = strike{rank: math.Inf(1)}

func (k *picker) instance(in *Instance, box geom.Box) strike {
	k.toRay = k.fromWorld.Mul(in.World)
	box = box.Transformed(k.toRay)
	if reach := k.ray.Radius + k.ray.Spread*box.Max.Z; box.Max.Z < 0 || max(box.Min.X, box.Min.Y, -box.Max.X, -box.Max.Y) > reach {
		return noStrike
	}
	search := k.points
	switch in.Mesh.Kind {
	case Lines:
		search = k.lines
	case Triangles:
		search = k.triangles
		k.findQuadrants(in)
	}
	strikes := mapSpans(in.Mesh.Count(), func(from, to int) strike {
		best := noStrike
		search(in, from, to, &best)
		return best
	})
	return slices.MinFunc(strikes, func(a, b strike) int { return cmp.Compare(a.rank, b.rank) })
}

// findQuadrants notes which sides of the ray each vertex is on. A triangle that is wholly on one side is missed.
func (k *picker) findQuadrants(in *Instance) {
	if k.quadrants = k.quadrants[:0]; len(in.Mesh.Indices) < len(in.Positions) {
		return
	}
	k.quadrants = slices.Grow(k.quadrants, len(in.Positions))[:len(in.Positions)]
	parallel.Spans(len(in.Positions), spanSize, func(from, to int) {
		for v := from; v < to; v++ {
			p := k.toRay.Point(in.Positions[v].Wide())
			k.quadrants[v] = bit(p.X < 0) | bit(p.X > 0)<<1 | bit(p.Y < 0)<<2 | bit(p.Y > 0)<<3
		}
	})
}

func (k *picker) triangles(in *Instance, from, to int, best *strike) {
	quadrants := k.quadrants
	for rest := in.Mesh.Indices[3*from : 3*to]; len(rest) >= 3; rest = rest[3:] {
		if len(quadrants) > 0 && quadrants[rest[0]]&quadrants[rest[1]]&quadrants[rest[2]] != 0 {
			continue
		}
		a, b, c := triangle(in.Positions, rest, 0)
		a, b, c = k.toRay.Point(a), k.toRay.Point(b), k.toRay.Point(c)
		if u, v, w := edgeFunctions(a, b, c); min(u, v, w) >= 0 || max(u, v, w) <= 0 {
			k.offer(best, geom.V(0, 0, (u*a.Z+v*b.Z+w*c.Z)/(u+v+w)), [3]uint32(rest))
		}
	}
}

func (k *picker) lines(in *Instance, from, to int, best *strike) {
	for ends := range slices.Chunk(in.Mesh.Indices[2*from:2*to], 2) {
		a, b := k.toRay.Point(in.Positions[ends[0]].Wide()), k.toRay.Point(in.Positions[ends[1]].Wide())
		across := geom.V(b.X-a.X, b.Y-a.Y, 0)
		nearest := min(max(-a.Dot(across)/(across.Dot(across)+1e-300), 0), 1)
		k.offer(best, a.Lerp(b, nearest), [3]uint32{ends[0], ends[1], ends[1]})
	}
}

func (k *picker) points(in *Instance, from, to int, best *strike) {
	for v := uint32(from); v < uint32(to); v++ {
		if p := k.toRay.Point(in.Positions[v].Wide()); k.within(p) {
			k.offer(best, p, [3]uint32{v, v, v})
		}
	}
}

// within reports whether p lies in the ray's thickness.
func (k *picker) within(p geom.Vec3) bool {
	reach := k.ray.Radius + k.ray.Spread*p.Z
	return p.X*p.X+p.Y*p.Y <= reach*reach && p.Z >= 0
}

// offAxisCost ranks a point that is beside the ray as if it were further along by this many times its
// offset, so that on a sloping surface the point under the cursor wins, not the nearest at the ray's rim.
const offAxisCost = 4

func (k *picker) offer(best *strike, at geom.Vec3, vertices [3]uint32) {
	if !k.within(at) || k.section.Height(at) > 0 {
		return
	}
	if rank := at.Z + offAxisCost*math.Hypot(at.X, at.Y); rank < best.rank {
		*best = strike{rank, at, vertices}
	}
}
