package scene

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
)

// CreaseDegrees is the usual angle between faces above which their edge is a crease.
// It lies between the bends of a ten-sided cylinder and of a chamfer.
const CreaseDegrees = 40

// Smooth replaces the normals of a triangle mesh. Faces that meet at one position
// share a normal there, even across a texture seam, unless an edge that bends by
// more than creaseDegrees parts them. Vertices are split where they need two normals.
// Each normal points to the front of its face, however the neighbours are wound.
func (m *Mesh) Smooth(creaseDegrees float64) {
	if m.Kind != Triangles {
		return
	}
	m.Normals = nil
	m.shrink()
	crease := min(max(creaseDegrees, 0), 180) * math.Pi / 180
	welded, firsts := positionIndices(m.Positions, m.Indices)

	// Where all faces lie within half the angle of their mean, no edge is a crease. That is most of most meshes.
	normals := meanNormals(m.Positions, welded)
	sharp := sharpVertices(m.Positions, welded, normals, math.Cos(crease/2))
	if firsts != nil {
		normals = gather(normals, firsts)
	}

	stars := groupBy(welded, len(m.Positions), sharp)
	splitters := mapSpans(len(m.Positions), func(from, to int) *splitter {
		s := &splitter{mesh: m, welded: welded, normals: normals, leastCos: math.Cos(crease) - 1e-6}
		for v := from; v < to; v++ {
			if corners := stars.of(v); len(corners) > 0 {
				s.joinFans(corners)
				s.assign(corners)
			}
		}
		return s
	})
	m.addSplits(normals, splitters)
}

// cornerWeights returns a face's normal at a length in step with its area, and
// each corner's share of it: the part of the face that is nearest to the corner,
// bounded as in Meyer et al., "Discrete Differential-Geometry Operators". By area,
// a wide flat outweighs the narrow fillet beside it; by these shares, it makes no
// difference which diagonal cuts a rectangle, so cylinders stay round.
func cornerWeights(a, b, c geom.Vec3) (normal geom.Vec3, atA, atB, atC float64) {
	ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
	normal = ab.Cross(bc)
	dotA, dotB, dotC := ca.Dot(ab), ab.Dot(bc), bc.Dot(ca)
	scale := 1 / (normal.Dot(normal) + 1e-300)
	share := func(cotangents float64) float64 { // 1 + min(max(cotangents, 0), 1), without branches
		return (3 + math.Abs(cotangents) - math.Abs(cotangents-1)) / 2
	}
	return normal, share(dotB * dotC * scale), share(dotC * dotA * scale), share(dotA * dotB * scale)
}

func meanNormals(positions []geom.Vec3f, indices []uint32) []geom.Vec3f {
	sums := make([]geom.Vec3f, len(positions), len(positions)+len(positions)/8) // with room for splits
	byOwner(len(positions), func(from, count uint32) {
		mine := sums[from : from+count]
		add := func(v uint32, normal geom.Vec3, weight float64) {
			if v < uint32(len(mine)) {
				mine[v] = mine[v].Add(normal.Scale(weight).Narrow())
			}
		}
		for rest := indices; len(rest) >= 3; rest = rest[3:] {
			if a, b, c := rest[0], rest[1], rest[2]; min(a-from, b-from, c-from) < count {
				normal, atA, atB, atC := cornerWeights(positions[a].Wide(), positions[b].Wide(), positions[c].Wide())
				add(a-from, normal, atA)
				add(b-from, normal, atB)
				add(c-from, normal, atC)
			}
		}
		for v, sum := range mine {
			mine[v] = sum.Unit()
		}
	})
	return sums
}

// sharpVertices returns those where the cosine between the normal and some face is below leastCos.
func sharpVertices(positions []geom.Vec3f, indices []uint32, normals []geom.Vec3f, leastCos float64) bitSet {
	sharp := newBitSet(len(positions))
	parallel.Spans(len(indices), 3*spanSize, func(from, to int) {
		for rest := indices[from:to]; len(rest) >= 3; rest = rest[3:] {
			a := positions[rest[0]].Wide()
			normal := positions[rest[1]].Wide().Sub(a).Cross(positions[rest[2]].Wide().Sub(a))
			least := leastCos * normal.Len()
			for _, v := range rest[:3] {
				if !(normals[v].Wide().Dot(normal) >= least) {
					sharp.add(v)
				}
			}
		}
	})
	return sharp
}
