package mesh

import (
	"example.com/termrast/geom"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/parallel"
)

// Bounds returns the smallest box that holds the points.
func Bounds(points []geom.Vec3f) geom.Box {
	return unionOfSpans(points, func(span []geom.Vec3f) geom.Box {
		var columns kernel.Columns
		box := geom.EmptyBox()
		for first := 0; first < len(span); first += kernel.MaxGathered {
			n := min(len(span)-first, kernel.MaxGathered)
			columns.Load(span[first:], n)
			box = box.Union(columns.Bounds(n))
		}
		return box
	})
}

// BoundsAfter returns the smallest box that holds the points after a transform.
func BoundsAfter(points []geom.Vec3f, by geom.Matrix) geom.Box {
	return unionOfSpans(points, func(span []geom.Vec3f) geom.Box {
		box := geom.EmptyBox()
		for _, p := range span {
			if p := by.Point(p.Wide()); !box.Contains(p) {
				box = box.With(p)
			}
		}
		return box
	})
}

func unionOfSpans(points []geom.Vec3f, bound func(span []geom.Vec3f) geom.Box) geom.Box {
	if len(points) <= parallel.Grain {
		return bound(points)
	}
	union := geom.EmptyBox()
	for _, box := range parallel.Map(len(points), func(from, to int) geom.Box { return bound(points[from:to]) }) {
		union = union.Union(box)
	}
	return union
}

// BoxArea returns that of a box's surface. The chance that a line meets the box is proportional to it, and so is the mean area of its outline.
func BoxArea(box geom.Box) float64 {
	size := box.Size()
	return 2 * (size.X*size.Y + size.Y*size.Z + size.Z*size.X)
}
