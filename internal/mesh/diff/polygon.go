package diff

import (
	"math"

	"example.com/termrast/geom"
)

// polygon is a convex part of a face. For a line or a point, its corners repeat.
type polygon []geom.Vec3

// boundingSphere returns the mean of the corners, and how far the furthest is from it.
func (p polygon) boundingSphere() (center geom.Vec3, radius float64) {
	for _, corner := range p {
		center = center.Add(corner.Sub(p[0]))
	}
	center = p[0].Add(center.Scale(1 / float64(len(p))))
	for _, corner := range p {
		if d := corner.Sub(center); d.Dot(d) > radius {
			radius = d.Dot(d)
		}
	}
	return center, math.Sqrt(radius)
}

func (p polygon) area() float64 {
	var sum geom.Vec3
	for i := 2; i < len(p); i++ {
		sum = sum.Add(p[i-1].Sub(p[0]).Cross(p[i].Sub(p[0])))
	}
	return sum.Len() / 2
}

// normal returns that of a triangle, or zero if it has no area.
func (p polygon) normal() geom.Vec3 { return p[1].Sub(p[0]).Cross(p[2].Sub(p[0])).Unit() }

// reaches reports whether any corner is on or below a plane.
func (p polygon) reaches(plane *geom.Plane) bool {
	for i := range p {
		if plane.Height(p[i]) <= 0 {
			return true
		}
	}
	return false
}

// heights returns the least and greatest height of the corners above a plane.
func (p polygon) heights(plane geom.Plane) (low, high float64) {
	low = plane.Height(p[0])
	high = low
	for _, corner := range p[1:] {
		h := plane.Height(corner)
		if h < low {
			low = h
		}
		if h > high {
			high = h
		}
	}
	return low, high
}

// clipper cuts polygons, by Sutherland and Hodgman's method.
type clipper struct {
	// corners holds the polygons that it has made. Cutting it back to an earlier length frees those made since.
	corners []geom.Vec3
	// values has a number for each corner of the polygon that split is to cut.
	values []float64
}

// cut returns the parts of p below and above a plane. Either may be empty.
func (c *clipper) cut(p polygon, plane geom.Plane) (below, above polygon) {
	c.values = c.values[:0]
	for _, corner := range p {
		c.values = append(c.values, plane.Height(corner))
	}
	return c.split(p)
}

// split returns the parts of p where the values, taken as linear along each edge, are negative and positive.
func (c *clipper) split(p polygon) (negative, positive polygon) {
	anyNegative, anyPositive := false, false
	for _, value := range c.values {
		anyNegative, anyPositive = anyNegative || value < 0, anyPositive || value > 0
	}
	switch {
	case !anyPositive:
		return p, nil
	case !anyNegative:
		return nil, p
	}
	return c.side(p, -1), c.side(p, 1)
}

func (c *clipper) side(p polygon, sign float64) polygon {
	first, last := len(c.corners), len(p)-1
	for i, corner := range p {
		from, to := sign*c.values[last], sign*c.values[i]
		if from < 0 && to > 0 || from > 0 && to < 0 {
			c.corners = append(c.corners, p[last].Lerp(corner, from/(from-to)))
		}
		if to >= 0 {
			c.corners = append(c.corners, corner)
		}
		last = i
	}
	return c.corners[first:len(c.corners):len(c.corners)]
}
