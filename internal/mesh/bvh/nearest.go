package bvh

import (
	"math"

	"example.com/termrast/geom"
)

// Nearest returns the face that is nearest to p, and its distance. It starts from a guess, and the better that is
// the sooner it ends. It also ends at any face within enough of p. The mesh must not be empty.
func (m *Mesh) Nearest(p geom.Vec3, guess uint32, enough float64) (face uint32, distance float64) {
	face, least := guess, m.SquareDistance(p, guess)
	if least <= enough*enough {
		return face, math.Sqrt(least)
	}
	limit := least
	rank := func(b *Box) float64 {
		x, y, z := outside(p.X, b.Min.X, b.Max.X), outside(p.Y, b.Min.Y, b.Max.Y), outside(p.Z, b.Min.Z, b.Max.Z)
		return x*x + y*y + z*z
	}
	m.Search(&limit, rank, func(faces []uint32) {
		for _, f := range faces {
			if square := m.SquareDistance(p, f); square < least {
				face, least, limit = f, square, square
			}
		}
		if least <= enough*enough {
			limit = 0
		}
	})
	return face, math.Sqrt(least)
}

// outside returns how far x lies outside a range, with no branch: at most one term is not 0.
func outside(x float64, low, high float32) float64 {
	below, above := float64(low)-x, x-float64(high)
	return ((below + math.Abs(below)) + (above + math.Abs(above))) * 0.5
}

// SquareDistance returns the square of the distance from p to a face.
func (f *Faces) SquareDistance(p geom.Vec3, face uint32) float64 {
	a, b, c := f.Corners(face)
	ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
	normal := ab.Cross(bc)
	// The nearest point is on an edge that p lies outside of, if there is one. A face with no area has only edges.
	least := math.Inf(1)
	if ap := p.Sub(a); ab.Cross(ap).Dot(normal) <= 0 {
		least = squareToSegment(ap, ab)
	}
	if bp := p.Sub(b); bc.Cross(bp).Dot(normal) <= 0 {
		least = min(least, squareToSegment(bp, bc))
	}
	if cp := p.Sub(c); ca.Cross(cp).Dot(normal) <= 0 {
		least = min(least, squareToSegment(cp, ca))
	}
	if least > math.MaxFloat64 {
		height := p.Sub(a).Dot(normal)
		return height * height / normal.Dot(normal)
	}
	return least
}

// squareToSegment returns the square of the distance from p to the segment from the origin to end.
func squareToSegment(p, end geom.Vec3) float64 {
	switch along, length := p.Dot(end), end.Dot(end); {
	case along >= length:
		p = p.Sub(end)
	case along > 0:
		p = p.Sub(end.Scale(along / length))
	}
	return p.Dot(p)
}
