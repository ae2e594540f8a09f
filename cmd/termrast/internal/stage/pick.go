package stage

import (
	"cmp"
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// Pick returns the point of the model that shows at a spot of the picture, on the
// section's cut face too. It snaps to a vertex, or to the outline of the cut,
// that shows within reach heights of the picture.
func (s *Stage) Pick(at Spot, aspect, reach float64) (geom.Vec3, bool) {
	p := picker{s, s.Plane(), at, aspect, reach}
	ray := s.Camera.Ray(at.X, at.Y, aspect)
	if onPlane, crosses := p.crossing(ray); crosses {
		if point, ok := p.onOutline(onPlane); ok {
			return point, true
		}
		if p.winding(onPlane, ray.Direction) != 0 && p.winding(onPlane, ray.Direction.Scale(-1)) != 0 {
			return onPlane, true
		}
	}
	hit, struck := s.Model.Pose.Pick(ray, p.plane)

	var corners []geom.Vec3
	gather := func(hit scene.Hit, struck bool) {
		if struck {
			corners = append(corners, hit.Corners[:]...)
		}
	}
	gather(hit, struck)
	// The vertex that is meant may belong to a face beside the spot, as at a corner of the silhouette.
	for i := range probes {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / probes)
		gather(s.Model.Pose.Pick(s.Camera.Ray(at.X+0.8*reach*cos/aspect, at.Y+0.8*reach*sin, aspect), p.plane))
	}
	if corner, ok := p.nearest(corners, func(corner geom.Vec3) bool { return p.plane.Height(corner) <= 0 }); ok {
		return corner, true
	}
	return hit.Point, struck
}

// probes is the number of rays that search about a spot.
const probes = 8

type picker struct {
	*Stage
	plane         geom.Plane
	at            Spot
	aspect, reach float64
}

// nearest returns the allowed point that shows nearest to the spot, if one is within reach.
func (p *picker) nearest(points []geom.Vec3, allowed func(geom.Vec3) bool) (best geom.Vec3, found bool) {
	least := p.reach
	for _, point := range points {
		x, y, ahead := p.Camera.Project(point, p.aspect)
		if gap := math.Hypot((x-p.at.X)*p.aspect, y-p.at.Y); ahead && gap < least && allowed(point) {
			best, found, least = point, true, gap
		}
	}
	return best, found
}

// crossing returns where the ray meets the section's plane, coming from the side that is removed.
func (p *picker) crossing(ray geom.Ray) (geom.Vec3, bool) {
	height, descent := p.plane.Height(ray.Origin), -p.plane.Normal.Dot(ray.Direction)
	return ray.At(height / descent), height > 0 && descent > 0
}

// winding returns how many more times a ray leaves the model than it enters it.
// A point is on the cap, as the rasterizer draws it, where that is not 0 both ways.
func (p *picker) winding(from, way geom.Vec3) (count int) {
	const maxSurfaces = 64
	pose, past := p.Model.Pose, 1e-9*(p.Bounds().Size().Len()+from.Len())
	for range maxSurfaces {
		hit, ok := pose.Pick(geom.Ray{Origin: from, Direction: way}, geom.Plane{})
		if !ok {
			break
		}
		a, b, c := hit.Corners[0], hit.Corners[1], hit.Corners[2]
		count += cmp.Compare(b.Sub(a).Cross(c.Sub(a)).Dot(way)*pose.Instances[hit.Instance].World.Det(), 0)
		from = hit.Point.Add(way.Scale(past))
	}
	return count
}

// onOutline returns a corner of the cut's outline within reach of a point of the plane, or else its nearest point.
func (p *picker) onOutline(from geom.Vec3) (geom.Vec3, bool) {
	axis := p.Settings.Section.Axis
	var feet, corners []geom.Vec3
	var sides [][2]geom.Vec3
	for i := range probes {
		way := geom.AxisAngle(axis.Vec(), 2*math.Pi*(float64(i)+0.5)/probes).Rotate(axis.Next().Vec())
		hit, ok := p.Model.Pose.Pick(geom.Ray{Origin: from, Direction: way}, geom.Plane{})
		if side, cut := cutTriangle(hit.Corners, p.plane); ok && cut {
			sides = append(sides, side)
		}
	}
	for i, side := range sides {
		along := side[1].Sub(side[0])
		feet = append(feet, side[0].Lerp(side[1], min(max(from.Sub(side[0]).Dot(along)/along.Dot(along), 0), 1)))
		for _, other := range sides[:i] {
			bent := along.Unit().Cross(other[1].Sub(other[0]).Unit()).Len() > 0.1
			for _, end := range side {
				if bent && min(end.Sub(other[0]).Len(), end.Sub(other[1]).Len()) < 1e-6*along.Len() {
					corners = append(corners, end)
				}
			}
		}
	}
	if corner, ok := p.nearest(corners, geom.Vec3.Finite); ok {
		return corner, true
	}
	return p.nearest(feet, geom.Vec3.Finite)
}

// cutTriangle returns the segment that a triangle has in a plane, if it crosses it.
func cutTriangle(corners [3]geom.Vec3, plane geom.Plane) (ends [2]geom.Vec3, ok bool) {
	n := 0
	for i, from := range corners {
		to := corners[(i+1)%3]
		if a, b := plane.Height(from), plane.Height(to); (a >= 0) != (b >= 0) {
			ends[n] = from.Lerp(to, a/(a-b))
			n++
		}
	}
	return ends, n == 2 && ends[0] != ends[1]
}
