package scene

import (
	"math"

	"example.com/termrast/geom"
)

// Hit is where a ray strikes a pose.
type Hit struct {
	// Point is in the world, on the triangle, line or point that was struck.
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
	best := Hit{Distance: math.Inf(1)}
	for n, in := range p.Instances {
		for i := 0; in.Mesh.Kind == Triangles && i < len(in.Mesh.Indices); i += 3 {
			a, b, c := triangle(in.Positions, in.Mesh.Indices, i)
			corners := [3]geom.Vec3{in.World.Point(a), in.World.Point(b), in.World.Point(c)}
			a, b, c = corners[0].Sub(ray.Origin), corners[1].Sub(ray.Origin), corners[2].Sub(ray.Origin)
			u, v, w := b.Cross(c).Dot(ray.Direction), c.Cross(a).Dot(ray.Direction), a.Cross(b).Dot(ray.Direction)
			t := a.Dot(b.Cross(c)) / (u + v + w)
			if (min(u, v, w) >= 0 || max(u, v, w) <= 0) && t >= 0 && t < best.Distance && section.Height(ray.At(t)) <= 0 {
				best = Hit{ray.At(t), t, corners, n}
			}
		}
	}
	return best, !math.IsInf(best.Distance, 1)
}
