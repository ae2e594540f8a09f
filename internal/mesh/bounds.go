package mesh

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
)

// Bounds returns the smallest box that holds the points.
func Bounds(points []geom.Vec3f) geom.Box {
	return unionOfSpans(points, func(span []geom.Vec3f) geom.Box {
		inf := float32(math.Inf(1))
		low, high := geom.Vec3f{X: inf, Y: inf, Z: inf}, geom.Vec3f{X: -inf, Y: -inf, Z: -inf}
		for _, p := range span {
			if p.X < low.X || p.Y < low.Y || p.Z < low.Z || p.X > high.X || p.Y > high.Y || p.Z > high.Z {
				low = geom.Vec3f{X: min(low.X, p.X), Y: min(low.Y, p.Y), Z: min(low.Z, p.Z)}
				high = geom.Vec3f{X: max(high.X, p.X), Y: max(high.Y, p.Y), Z: max(high.Z, p.Z)}
			}
		}
		return geom.Box{Min: low.Wide(), Max: high.Wide()}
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
