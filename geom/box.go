package geom

import "math"

// Box is an axis-aligned box that includes its faces.
type Box struct{ Min, Max Vec3 }

// EmptyBox returns the box that holds no point, to be grown with [Box.With].
func EmptyBox() Box {
	inf := math.Inf(1)
	return Box{Vec3{inf, inf, inf}, Vec3{-inf, -inf, -inf}}
}

// BoxAbout returns the smallest box that holds the points.
func BoxAbout(points []Vec3) Box {
	box := EmptyBox()
	for _, p := range points {
		if !box.Contains(p) {
			box = box.With(p)
		}
	}
	return box
}

// Empty reports whether b holds no point.
func (b Box) Empty() bool { return !(b.Min.X <= b.Max.X) }

// Contains reports whether b holds p.
func (b Box) Contains(p Vec3) bool {
	return p.X >= b.Min.X && p.Y >= b.Min.Y && p.Z >= b.Min.Z && p.X <= b.Max.X && p.Y <= b.Max.Y && p.Z <= b.Max.Z
}

// With returns the smallest box that holds b and p.
func (b Box) With(p Vec3) Box { return b.Union(Box{p, p}) }

// Union returns the smallest box that holds b and c.
func (b Box) Union(c Box) Box {
	return Box{
		Vec3{min(b.Min.X, c.Min.X), min(b.Min.Y, c.Min.Y), min(b.Min.Z, c.Min.Z)},
		Vec3{max(b.Max.X, c.Max.X), max(b.Max.Y, c.Max.Y), max(b.Max.Z, c.Max.Z)},
	}
}

// Grown returns b with a margin on both sides along each axis. A negative one shrinks it.
func (b Box) Grown(margin Vec3) Box { return Box{b.Min.Sub(margin), b.Max.Add(margin)} }

// Size returns the extent along each axis.
func (b Box) Size() Vec3 { return b.Max.Sub(b.Min) }

// Center returns the middle of b.
func (b Box) Center() Vec3 { return b.Min.Lerp(b.Max, 0.5) }

// Corners returns the eight corners. Bits 0, 1 and 2 of the index choose Max for X, Y and Z.
func (b Box) Corners() (corners [8]Vec3) {
	ends := [2]Vec3{b.Min, b.Max}
	for i := range corners {
		corners[i] = Vec3{ends[i&1].X, ends[i>>1&1].Y, ends[i>>2].Z}
	}
	return corners
}

// Transformed returns the smallest box that holds b's corners after m.
func (b Box) Transformed(m Matrix) Box {
	out := EmptyBox()
	if b.Empty() {
		return out
	}
	for _, corner := range b.Corners() {
		out = out.With(m.Point(corner))
	}
	return out
}

// Plane is the set of points p with Normal·p = Offset.
type Plane struct {
	Normal Vec3
	Offset float64
}

// Height returns how far p lies on the side that Normal points to, in lengths of Normal.
func (pl Plane) Height(p Vec3) float64 { return pl.Normal.Dot(p) - pl.Offset }
