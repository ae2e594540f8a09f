package mesh

// Smooth normals with creases are made in two passes. The first gives each position the weighted
// mean normal of its faces, and marks it as sharp if any of them strays from that mean. The second,
// in smooth_split.go, takes only sharp positions, a span at a time: it joins their faces into fans across
// edges that are no creases, and gives each fan a normal and, if need be, a copy of the vertex.

import (
	"math"
	"math/bits"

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
	welded, firsts := m.Welded()
	job := smoothing{mesh: m, welded: welded, ownsWelded: firsts != nil}
	return job.run(creaseDegrees, firsts)
}

// Smooth is [Welder.Triangles] and then [Triangles.Smooth], with no second weld and no copy of the indices.
func (w *Welder) Smooth(creaseDegrees float64) (m Triangles, normals []geom.Vec3f) {
	m = w.Triangles()
	job := smoothing{mesh: m, welded: m.Indices, ownsWelded: true}
	smoothed := job.run(creaseDegrees, nil)
	if len(smoothed.Copied) <= cap(m.Positions)-len(m.Positions) {
		m.Positions = append(m.Positions, Gather(m.Positions, smoothed.Copied)...)
	} else {
		m.Positions = Extend(m.Positions, len(m.Positions), smoothed.Copied)
	}
	return m, smoothed.Normals
}

// run takes the first vertex at each one's position, as [Triangles.Welded] returns them.
func (job *smoothing) run(creaseDegrees float64, firsts []uint32) Smoothed {
	m, welded := job.mesh, job.welded
	kind := m.surfaceKind()
	if kind == scanned {
		creaseDegrees *= 1.5
	}
	job.leastCos = leastCosine(creaseDegrees)
	if kind == machined { // most positions are on creases
		if m.Count() <= maxFaceted {
			job.facets, job.leastFacetCos = m.facets(welded), leastCosine(0.7*creaseDegrees)
		}
		job.normals = make([]geom.Vec3f, len(m.Positions), 3*len(m.Positions)) // with room for splits
		touch(job.normals)
		return job.splitFans()
	}

	// Where all faces lie within half the angle of their mean, no edge is a crease. That is most of most meshes.
	job.normals = meanNormals(m.Positions, welded)
	job.sharp = sharpVertices(m.Positions, welded, job.normals, leastCosine(creaseDegrees/2))
	for i, word := range job.sharp {
		for ; word != 0; word &= word - 1 {
			job.normals[32*i+bits.TrailingZeros32(word)] = geom.Vec3f{}
		}
	}
	if firsts != nil {
		job.normals = Gather(job.normals, firsts)
	}
	return job.splitFans()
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

// cornerShares returns, up to a constant factor, the share of a face that is nearest to each corner,
// bounded as in Meyer et al., "Discrete Differential-Geometry Operators". It takes the dot products
// of the sides that run into and out of each corner.
// Normals are weighted by area times share: by area, a wide flat outweighs
// the narrow fillet beside it; by share, the diagonal that cuts a rectangle changes nothing, so cylinders stay round.
func cornerShares(a, b, c float64) (atA, atB, atC float64) {
	a, b, c = min(a, 0), min(b, 0), min(c, 0) // an obtuse corner counts as a right one
	scale := 1 / (b*c + c*a + a*b + 1e-300)
	return 1 + b*c*scale, 1 + c*a*scale, 1 + a*b*scale
}

// meanNormals works in float32 for speed. Where that fails, sharpVertices notices.
func meanNormals(positions []geom.Vec3f, indices []uint32) []geom.Vec3f {
	// Each half of many faces has its own sums. More parts would cost more in memory than they save.
	parts := make([][]geom.Vec3f, min(len(indices)/(3*parallel.Grain)+1, 2))
	parallel.Each(len(parts), func(i int) {
		faces := len(indices) / 3
		parts[i] = sumNormals(positions, indices[faces*i/len(parts)*3:faces*(i+1)/len(parts)*3])
	})
	parallel.Spans(len(positions), parallel.Grain, func(from, to int) {
		sums := parts[0][from:to]
		for _, part := range parts[1:] {
			for v, sum := range part[from:to] {
				sums[v] = sums[v].Add(sum)
			}
		}
		for v, sum := range sums {
			if square := sum.Dot(sum); square > 1e-30 && square < 1e30 {
				sums[v] = sum.Scale(1 / float32(math.Sqrt(float64(square))))
			} else {
				sums[v] = sum.Unit()
			}
		}
	})
	return parts[0]
}

// sumNormals returns for each vertex the sum of its faces' weighted normals.
func sumNormals(positions []geom.Vec3f, indices []uint32) []geom.Vec3f {
	sums := make([]geom.Vec3f, len(positions), len(positions)+len(positions)/8) // with room for splits
	touch(sums)                                                                 // a new page that is read before it is written faults twice
	for ; len(indices) >= 3; indices = indices[3:] {
		a, b, c := indices[0], indices[1], indices[2]
		ab, bc, ca := positions[b].Sub(positions[a]), positions[c].Sub(positions[b]), positions[a].Sub(positions[c])
		normal := ab.Cross(bc)
		atA, atB, atC := cornerShares(float64(ca.Dot(ab)), float64(ab.Dot(bc)), float64(bc.Dot(ca)))
		sums[a] = sums[a].Add(normal.Scale(float32(atA)))
		sums[b] = sums[b].Add(normal.Scale(float32(atB)))
		sums[c] = sums[c].Add(normal.Scale(float32(atC)))
	}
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
