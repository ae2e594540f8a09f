// Package polygon cuts faces with any number of corners into triangles.
package polygon

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// maxFan is the most corners for which a fan is tried. A larger fan is all slivers.
const maxFan = 16

// maxCorners bounds a polygon, each corner of which takes a hundred bytes to cut.
const maxCorners = 1 << 22

// Fan is a polygon stored as the fan of triangles around its first corner.
// Readers store faces so, as they may meet a face before its vertices.
type Fan struct {
	// First is the number of its first triangle.
	First   uint32
	Corners uint32
}

// Triangulate rewrites the triangles of each fan so that they cover its polygon
// once, and keep its winding. A polygon may be concave, bent, or reach its holes
// along doubled edges. It marks the edges inside each polygon in diagonals, which has
// a mask for each triangle as [scene.Mesh] has, and returns how many were too tangled to finish.
func Triangulate(ctx context.Context, positions []geom.Vec3f, indices []uint32, diagonals []uint8, fans []Fan) (tangled int, err error) {
	if slices.ContainsFunc(fans, func(fan Fan) bool { return fan.Corners > maxCorners }) {
		return 0, fmt.Errorf("a polygon is %w of %d corners", scene.ErrLimit, maxCorners)
	}
	var count atomic.Int64
	parallel.Spans(len(fans), 4096, func(from, to int) {
		if ctx.Err() != nil {
			return
		}
		c := clipper{ctx: ctx}
		for _, fan := range fans[from:to] {
			triangles := indices[3*int(fan.First):][:3*int(fan.Corners-2)]
			masks := diagonals[fan.First:][:fan.Corners-2]
			markFan(masks)
			if fan.Corners == 4 && isGoodQuad(positions, triangles) {
				continue
			}
			c.load(positions, triangles)
			c.masks = masks[:0]
			if !c.isGoodFan() && !c.clip(triangles[:0]) {
				count.Add(1)
			}
		}
	})
	return int(count.Load()), ctx.Err()
}

// markFan marks the edges from a fan's first corner, but for the polygon's own two.
func markFan(masks []uint8) {
	for i := range masks {
		masks[i] = 0b101
	}
	masks[0] &^= 0b001
	masks[len(masks)-1] &^= 0b100
}

// isGoodQuad reports whether two triangles face the same way.
func isGoodQuad(positions []geom.Vec3f, triangles []uint32) bool {
	a := positions[triangles[0]].Wide()
	b, c, d := positions[triangles[1]].Wide().Sub(a), positions[triangles[2]].Wide().Sub(a), positions[triangles[5]].Wide().Sub(a)
	return b.Cross(c).Dot(c.Cross(d)) > 0
}

// load lays the fan's polygon counter-clockwise in the axis plane that shows most of it.
func (c *clipper) load(positions []geom.Vec3f, triangles []uint32) {
	c.corners = append(c.corners[:0], corner{vertex: triangles[0]}, corner{vertex: triangles[1]})
	var normal geom.Vec3
	first := positions[triangles[0]].Wide()
	for i := 2; i < len(triangles); i += 3 {
		c.corners = append(c.corners, corner{vertex: triangles[i]})
		normal = normal.Add(positions[triangles[i-1]].Wide().Sub(first).Cross(positions[triangles[i]].Wide().Sub(first)))
	}
	c.finite = normal.Finite()
	x, y, z := math.Abs(normal.X), math.Abs(normal.Y), math.Abs(normal.Z)
	for i := range c.corners {
		k := &c.corners[i]
		switch p := positions[k.vertex].Wide(); {
		case x > y && x > z:
			k.point = point{p.Y * math.Copysign(1, normal.X), p.Z}
		case y > z:
			k.point = point{p.Z * math.Copysign(1, normal.Y), p.X}
		default:
			k.point = point{p.X * math.Copysign(1, normal.Z), p.Y}
		}
	}
}

// isGoodFan reports whether the fan may stay. With a corner that is not finite, nothing is better.
func (c *clipper) isGoodFan() bool {
	good := len(c.corners) <= maxFan
	for i := 2; good && i < len(c.corners); i++ {
		good = turn(c.corners[0].point, c.corners[i-1].point, c.corners[i].point) > 0
	}
	return good || !c.finite
}

type point struct{ x, y float64 }

// turn is positive if a, b and c run counter-clockwise. The conversions stop
// a fused multiply-add from finding an area between equal points.
func turn(a, b, c point) float64 { return float64((b.x-a.x)*(c.y-a.y)) - float64((b.y-a.y)*(c.x-a.x)) }
