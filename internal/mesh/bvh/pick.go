package bvh

import (
	"math"

	"example.com/termrast/geom"
)

// Picking works in the ray's own space, where it is the Z axis. A triangle is struck where its edge functions agree,
// and a line or a point where it comes within the ray's thickness. The search is branch and bound: a box
// ranks no higher than anything in it, so one that ranks above the best hit so far is never opened.

// Hit is where a ray strikes a group.
type Hit struct {
	// Point is in the world, on what was struck, and Distance is how far along the ray it lies.
	Point          geom.Vec3
	Distance       float64
	Instance, Face uint32
}

// Pick returns what the ray strikes first: either side of a triangle, or a line or point within its
// thickness. Unless the section's Normal is zero, what lies on the side that it points to is ignored.
func (g *Group) Pick(ray geom.Ray, section geom.Plane) (Hit, bool) {
	across := ray.Direction.Cross(geom.X.Vec())
	if across.Len() < 0.5 {
		across = ray.Direction.Cross(geom.Y.Vec())
	}
	across = across.Unit()
	toWorld := geom.FromColumns(across, ray.Direction.Cross(across), ray.Direction, ray.Origin)
	fromWorld := toWorld.Inverse()
	k := picker{rank: math.Inf(1)}
	if section.Normal != (geom.Vec3{}) {
		k.section = geom.Plane{Normal: fromWorld.Direction(section.Normal), Offset: -section.Height(ray.Origin)}
	}
	g.tree.Search(&k.rank, k.boxRank(fromWorld, ray), func(items []uint32) {
		in, ray := &g.Instances[items[0]], ray
		if in.Mesh.Sides == 3 {
			ray.Radius, ray.Spread = 0, 0
		}
		toRay := fromWorld.Mul(in.World)
		in.Mesh.Search(&k.rank, k.boxRank(toRay, ray), func(faces []uint32) {
			for _, face := range faces {
				a, b, c := in.Mesh.Corners(face)
				if at, ok := approach(toRay.Point(a), toRay.Point(b), toRay.Point(c), in.Mesh.Sides); ok {
					k.offer(Hit{at, at.Z, items[0], face}, ray)
				}
			}
		})
	})
	k.best.Point = toWorld.Point(k.best.Point)
	return k.best, !math.IsInf(k.rank, 1)
}

// picker works in the ray's space, where the ray runs from the origin along +Z.
type picker struct {
	section geom.Plane
	// best is the hit of the lowest rank so far.
	best Hit
	rank float64
}

// boxRank returns a function that gives the least rank of anything in a box, which toRay takes to the ray's space.
func (k *picker) boxRank(toRay geom.Matrix, ray geom.Ray) func(*Box) float64 {
	if ray.Radius == 0 && ray.Spread == 0 && k.section.Normal == (geom.Vec3{}) {
		if rank := slabRank(toRay); rank != nil {
			return rank
		}
	}
	return func(b *Box) float64 {
		box := b.Wide()
		center, half := toRay.Point(box.Center()), box.Size().Scale(0.5)
		pad := 1e-12 * (center.Len() + half.Len())
		reach := func(row geom.Vec3) float64 { return row.Abs().Dot(half) + pad }
		extent := geom.V(reach(toRay.Row(0)), reach(toRay.Row(1)), reach(toRay.Row(2)))
		aside, far := max(math.Abs(center.X)-extent.X, math.Abs(center.Y)-extent.Y, 0), center.Z+extent.Z
		n := k.section.Normal
		lowest := k.section.Height(center) - math.Abs(n.X)*extent.X - math.Abs(n.Y)*extent.Y - math.Abs(n.Z)*extent.Z
		if far >= 0 && aside <= ray.Radius+ray.Spread*far && lowest <= 0 {
			return center.Z - extent.Z + offAxisCost*aside
		}
		return math.Inf(1)
	}
}

// slabRank is boxRank for a thin ray and no section, by the slab test (Kay and Kajiya, 1986). It is nil if toRay flattens space.
func slabRank(toRay geom.Matrix) func(*Box) float64 {
	const slack = 1e-9
	local := toRay.Inverse()
	origin, direction := local.Column(3), local.Column(2)
	if !(toRay.Direction(direction).Sub(geom.Z.Vec()).Len() < slack/1000) {
		return nil
	}
	// The boxes are padded by moving the origin, so that a ray along a face strikes it.
	pad := geom.V(1, 1, 1).Scale(slack*origin.Len() + 1e-100)
	low, high, inverse := origin.Add(pad), origin.Sub(pad), geom.V(1/direction.X, 1/direction.Y, 1/direction.Z)
	return func(b *Box) float64 {
		x0, x1 := (float64(b.Min.X)-low.X)*inverse.X, (float64(b.Max.X)-high.X)*inverse.X
		y0, y1 := (float64(b.Min.Y)-low.Y)*inverse.Y, (float64(b.Max.Y)-high.Y)*inverse.Y
		z0, z1 := (float64(b.Min.Z)-low.Z)*inverse.Z, (float64(b.Max.Z)-high.Z)*inverse.Z
		if inverse.X < 0 {
			x0, x1 = x1, x0
		}
		if inverse.Y < 0 {
			y0, y1 = y1, y0
		}
		if inverse.Z < 0 {
			z0, z1 = z1, z0
		}
		near, far := max(max(x0, y0), max(z0, 0))*(1-slack), min(x1, y1, z1)
		if near <= far {
			return near
		}
		return math.Inf(1)
	}
}

// approach returns where the Z axis passes through a triangle, or nearest to a line or point.
func approach(a, b, c geom.Vec3, sides int) (at geom.Vec3, ok bool) {
	if sides == 3 {
		u, v, w := edgeFunctions(a, b, c)
		return geom.V(0, 0, (u*a.Z+v*b.Z+w*c.Z)/(u+v+w)), min(u, v, w) >= 0 || max(u, v, w) <= 0
	}
	across := geom.V(b.X-a.X, b.Y-a.Y, 0)
	return a.Lerp(b, min(max(-a.Dot(across)/(across.Dot(across)+1e-300), 0), 1)), true
}

// offAxisCost ranks a point that is beside the ray as if it were further along by this many times its
// offset, so that on a sloping surface the point under the cursor wins, not the nearest at the ray's rim.
const offAxisCost = 4

func (k *picker) offer(hit Hit, ray geom.Ray) {
	at := hit.Point
	aside := math.Sqrt(at.X*at.X + at.Y*at.Y)
	rank := at.Z + offAxisCost*aside
	if at.Z >= 0 && aside <= ray.Radius+ray.Spread*at.Z && k.section.Height(at) <= 0 && rank < k.rank {
		k.best, k.rank = hit, rank
	}
}
