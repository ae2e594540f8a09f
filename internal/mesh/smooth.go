package mesh

// Smooth normals with creases are made in two passes. The first gives each position the weighted
// mean normal of its faces, and marks it as sharp if any of them strays from that mean. The second,
// in smooth_split.go, takes only sharp positions: it joins their faces into fans across edges that are
// no creases, and gives each fan a normal and, if need be, a copy of the vertex.

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
)

// Smoothed is a mesh's vertices after [Triangles.Smooth]: its own, followed by copies of some.
type Smoothed struct {
	Indices []uint32
	Normals []geom.Vec3f
	// Copied lists the source of each added vertex.
	Copied []uint32
}

// Smooth makes normals. Faces that meet at one position share a normal there, unless a crease parts them.
// An edge is a crease if it bends by more than creaseDegrees. Beside the flat polygons of a
// machined part, 0.7 of that is enough; in a fine, noisy scan it takes 1.5 times as much.
func (m Triangles) Smooth(creaseDegrees float64) Smoothed {
	kind := m.surfaceKind()
	if kind == scanned {
		creaseDegrees *= 1.5
	}
	welded, firsts := m.Welded()
	job := &smoothing{mesh: m, welded: welded, leastCos: leastCosine(creaseDegrees), leastFacetCos: leastCosine(0.7 * creaseDegrees)}
	if kind == machined { // most positions are on creases
		if m.Count() <= maxFaceted {
			job.facets = m.facets(welded)
		}
		job.normals = make([]geom.Vec3f, len(m.Positions), 2*len(m.Positions))
		return job.splitFans(nil)
	}

	// Where all faces lie within half the angle of their mean, no edge is a crease. That is most of most meshes.
	job.normals = meanNormals(m.Positions, welded)
	sharp := sharpVertices(m.Positions, welded, job.normals, leastCosine(creaseDegrees/2))
	if firsts != nil {
		job.normals = Gather(job.normals, firsts)
	}
	return job.splitFans(sharp)
}

// MeanNormals returns for each vertex the mean normal of its triangles, at whatever angle they
// meet. If leaders is not nil, it names for each vertex one at its position, and vertices
// with one leader share their triangles.
func (m Triangles) MeanNormals(leaders []uint32) []geom.Vec3f {
	if leaders == nil {
		return meanNormals(m.Positions, m.Indices)
	}
	return Gather(meanNormals(m.Positions, Gather(leaders, m.Indices)), leaders)
}

// cornerShare returns, up to a constant factor, the share of a face that is nearest to its corner a,
// bounded as in Meyer et al., "Discrete Differential-Geometry Operators". It takes the dot products
// of the sides at each corner. Normals are weighted by area times share: by area, a wide flat outweighs
// the narrow fillet beside it; by share, the diagonal that cuts a rectangle changes nothing, so cylinders stay round.
func cornerShare(a, b, c float64) float64 {
	a, b, c = b*c, c*a, a*b
	a += math.Abs(a) // twice max(a, 0), without its care for NaN and −0
	return 1 + a/(a+(b+math.Abs(b))+(c+math.Abs(c))+1e-37)
}

// meanNormals works in float32 for speed. Where that fails, sharpVertices notices.
func meanNormals(positions []geom.Vec3f, indices []uint32) []geom.Vec3f {
	sums := make([]geom.Vec3f, len(positions), len(positions)+len(positions)/8) // with room for splits
	byOwner(len(positions), func(from, count uint32) {
		mine := sums[from : from+count]
		clear(mine) // a new page that is read before it is written faults twice
		add := func(v uint32, normal geom.Vec3f) {
			if v < count {
				mine[v] = mine[v].Add(normal)
			}
		}
		for rest := indices; len(rest) >= 3; rest = rest[3:] {
			if a, b, c := rest[0], rest[1], rest[2]; min(a-from, b-from, c-from) < count {
				ab, bc, ca := positions[b].Sub(positions[a]), positions[c].Sub(positions[b]), positions[a].Sub(positions[c])
				normal := ab.Cross(bc)
				atA, atB, atC := float64(ca.Dot(ab)), float64(ab.Dot(bc)), float64(bc.Dot(ca))
				add(a-from, normal.Scale(float32(cornerShare(atA, atB, atC))))
				add(b-from, normal.Scale(float32(cornerShare(atB, atC, atA))))
				add(c-from, normal.Scale(float32(cornerShare(atC, atA, atB))))
			}
		}
		for v, sum := range mine {
			if square := sum.Dot(sum); square > 1e-30 && square < 1e30 {
				mine[v] = sum.Scale(1 / float32(math.Sqrt(float64(square))))
			} else {
				mine[v] = sum.Unit()
			}
		}
	})
	return sums
}

// sharpVertices returns those where the cosine between the normal and some face is not above leastCos, or is unknown.
func sharpVertices(positions []geom.Vec3f, indices []uint32, normals []geom.Vec3f, leastCos float64) bitSet {
	sharp := newBitSet(len(positions))
	parallel.Spans(len(indices), 3*parallel.Grain, func(from, to int) {
		for rest := indices[from:to]; len(rest) >= 3; rest = rest[3:] {
			a, b, c := rest[0], rest[1], rest[2]
			normal := positions[b].Sub(positions[a]).Cross(positions[c].Sub(positions[a]))
			least := float32(leastCos * normal.Len())
			check := func(v uint32) {
				if !(normals[v].Dot(normal) > least) {
					sharp.add(v)
				}
			}
			check(a)
			check(b)
			check(c)
		}
	})
	return sharp
}
