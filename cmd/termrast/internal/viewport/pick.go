package viewport

import (
	"cmp"
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// Pick returns the place on the model that shows at a point of the picture, on the
// section's cut face too. It snaps to a vertex, or to the outline of the cut,
// that shows within reach heights of the picture.
func (vp *Viewport) Pick(at Point, aspect, reach float64) (geom.Vec3, bool) {
	p := picker{vp, vp.solidPose(), vp.Plane(), at, aspect, reach}
	ray := vp.Camera.Ray(at.X, at.Y, aspect)
	if onPlane, crosses := p.crossing(ray); crosses {
		if point, ok := p.onOutline(onPlane); ok {
			return point, true
		}
		if p.winding(onPlane, ray.Direction) != 0 && p.winding(onPlane, ray.Direction.Scale(-1)) != 0 {
			return onPlane, true
		}
	}
	if hit, struck := vp.strikeSplats(ray); struck {
		return hit.Point, true
	}
	hit, struck := p.pose.Pick(ray, p.plane)
	if !struck { // a lone point or line may lie between the probes
		if height := 2 * vp.Camera.Slope(); vp.Camera.Ortho {
			ray.Radius = reach * height * vp.Camera.Distance()
		} else {
			ray.Spread = reach * height
		}
		hit, struck = p.pose.Pick(ray, p.plane)
	}

	var corners []geom.Vec3
	gather := func(hit scene.Hit, struck bool) {
		if struck {
			corners = append(corners, hit.Corners[:]...)
		}
	}
	gather(hit, struck)
	// The vertex that is meant may belong to a face beside the cursor, as at a corner of the silhouette.
	for i := range probes {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / probes)
		gather(p.pose.Pick(vp.Camera.Ray(at.X+0.8*reach*cos/aspect, at.Y+0.8*reach*sin, aspect), p.plane))
	}
	if corner, ok := p.nearest(corners, p.shows); ok {
		return corner, true
	}
	return hit.Point, struck
}

// PickPart returns the part that shows at a point of the picture, and the place on it.
func (vp *Viewport) PickPart(at Point, aspect float64) (part int, place geom.Vec3, found bool) {
	pose := vp.solidPose()
	hit, struck := vp.strike(pose, vp.Camera.Ray(at.X, at.Y, aspect))
	if !struck {
		return NoPart, geom.Vec3{}, false
	}
	return pose.Instances[hit.Instance].Node, hit.Point, true
}

// Distance returns how far a ray goes before it strikes what is drawn.
func (vp *Viewport) Distance(ray geom.Ray) (float64, bool) {
	hit, struck := vp.strike(vp.Model.Pose, ray)
	return hit.Distance, struck
}

// solidPose returns the pose without its ghosted parts, which a pick passes through.
func (vp *Viewport) solidPose() *scene.Pose {
	if vp.selection.emphasis == Ghost {
		return vp.selectionAlone().Pose
	}
	return vp.Model.Pose
}

// probes is the number of rays that search about a point.
const probes = 8

type picker struct {
	*Viewport
	pose          *scene.Pose
	plane         geom.Plane
	at            Point
	aspect, reach float64
}

// nearest returns the allowed point that shows nearest to the cursor, if one is within reach.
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

// shows reports whether a point is neither cut away nor behind a face.
func (p *picker) shows(point geom.Vec3) bool {
	x, y, _ := p.Camera.Project(point, p.aspect)
	ray := p.Camera.Ray(x, y, p.aspect)
	ray.Radius, ray.Spread = 0, 0
	hit, struck := p.pose.Pick(ray, p.plane)
	return p.plane.Height(point) <= 0 && (!struck || point.Sub(hit.Point).Dot(ray.Direction) < 1e-4*p.Camera.Distance())
}

// crossing returns where the ray meets the section's plane, coming from the side that is removed.
func (p *picker) crossing(ray geom.Ray) (geom.Vec3, bool) {
	height, descent := p.plane.Height(ray.Origin), -p.plane.Normal.Dot(ray.Direction)
	return ray.At(height / descent), height > 0 && descent > 0
}

// winding returns how many more times a ray leaves the model than it enters it.
// A point is on the cap, as the rasterizer draws it, where that is not 0 both ways.
func (p *picker) winding(from, way geom.Vec3) (count int) {
	pose, past := p.pose, max(1e-9*(p.Bounds().Size().Len()+from.Len()), 1e-100)
	for {
		hit, ok := pose.Pick(geom.Ray{Origin: from, Direction: way}, geom.Plane{})
		if !ok {
			return count
		}
		a, b, c := hit.Corners[0], hit.Corners[1], hit.Corners[2]
		count += cmp.Compare(b.Sub(a).Cross(c.Sub(a)).Dot(way)*pose.Instances[hit.Instance].World.Det(), 0)
		from = hit.Point.Add(way.Scale(past))
	}
}

// onOutline returns a corner of the cut's outline within reach of a point of the plane, or else its nearest point.
func (p *picker) onOutline(from geom.Vec3) (geom.Vec3, bool) {
	axis := p.Settings.Section.Axis
	var feet, corners []geom.Vec3
	var sides [][2]geom.Vec3
	for i := range probes {
		way := geom.AxisAngle(axis.Vec(), 2*math.Pi*(float64(i)+0.5)/probes).Rotate(axis.Next().Vec())
		hit, ok := p.pose.Pick(geom.Ray{Origin: from, Direction: way}, geom.Plane{})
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
