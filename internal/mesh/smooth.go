package mesh

// Smooth normals with creases are made in two passes. The first gives each position the weighted
// mean normal of its faces, and marks it as sharp if any of them strays from that mean. The second,
// in smooth_split.go, takes only sharp positions, a span at a time: it joins their faces into fans across
// edges that are no creases, and gives each fan a normal and, if need be, a copy of the vertex.

import (
	"math/bits"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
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
		commit(job.normals)
		return job.splitFans()
	}

	// Where all faces lie within half the angle of their mean, no edge is a crease. That is most of most meshes.
	ofFaces := make([]uint32, m.Count()+kernel.Widest)
	job.normals = meanNormals(m.Positions, welded, ofFaces)
	job.sharp = sharpVertices(welded, ofFaces, job.normals, leastCosine(creaseDegrees/2))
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
		return meanNormals(m.Positions, m.Indices, nil)
	}
	return Gather(meanNormals(m.Positions, Gather(leaders, m.Indices), nil), leaders)
}

// faceRun is the scratch memory for a run of faces.
type faceRun struct {
	kernel.Faces
	corners [3]kernel.Columns
}

// runIndices is how many indices a faceRun takes at once.
const runIndices = 3 * kernel.MaxGathered

// measure measures a run of faces, and returns how many they are.
func (r *faceRun) measure(positions []geom.Vec3f, indices []uint32) int {
	kernel.GatherCorners(&r.corners, positions, indices)
	kernel.MeasureFaces(&r.Faces, &r.corners, len(indices)/3)
	return len(indices) / 3
}

// meanNormals weights a face by its area times the corner's share of that. By area, a wide flat outweighs the narrow
// fillet beside it; by share, the diagonal that cuts a rectangle changes nothing, so cylinders stay round.
// Its sums are float32. Where that fails, sharpVertices notices. It packs the faces' own normals into ofFaces, unless that is nil.
func meanNormals(positions []geom.Vec3f, indices, ofFaces []uint32) []geom.Vec3f {
	// The first part of many faces has its own sums, of as many vertices as it needs. More parts would cost more in memory than they save.
	var normals, more []geom.Vec3f
	parts, first := 1, 0
	if len(indices) >= 3*parallel.Grain {
		parts, first = 2, len(indices)/3*9/16&^(kernel.Widest-1) // the other part has more memory to clear
	}
	kept := min(first, len(ofFaces))
	parallel.Each(parts, func(i int) {
		if i == 0 {
			normals = make([]geom.Vec3f, len(positions), len(positions)+len(positions)/8) // with room for splits
			sumNormals(normals, ofFaces[kept:], positions, indices[3*first:])
		} else {
			more = make([]geom.Vec3f, kernel.GreatestIndex(indices[:3*first])+1)
			sumNormals(more, ofFaces[:kept], positions, indices[:3*first])
		}
	})
	parallel.Spans(len(positions), parallel.Grain, func(from, to int) {
		sums := normals[from:to]
		for v, sum := range more[min(from, len(more)):min(to, len(more))] {
			sums[v] = sums[v].Add(sum)
		}
		normalize(sums)
	})
	return normals
}

// normalize brings vectors to length 1, or to 0 if they have no direction.
func normalize(vectors []geom.Vec3f) {
	var (
		columns kernel.Columns
		scales  [kernel.MaxGathered]float32
	)
	for first := 0; first < len(vectors); first += len(scales) {
		run := vectors[first:min(first+len(scales), len(vectors))]
		columns.Load(vectors[first:], len(run))
		kernel.InverseLengths(&scales, &columns, len(run))
		for i := range run {
			if scale := scales[uint8(i)]; scale > 1e-15 && scale < 1e15 {
				run[i] = run[i].Scale(scale)
			} else {
				run[i] = run[i].Unit()
			}
		}
	}
}

// sumNormals adds to each vertex's sum the weighted normals of its faces, and packs their own into ofFaces, if it has any room.
func sumNormals(sums []geom.Vec3f, ofFaces []uint32, positions []geom.Vec3f, indices []uint32) {
	grow.Commit(sums) // a new page that is read before it is written faults twice
	grow.Commit(ofFaces)
	var (
		r      faceRun
		packed [kernel.MaxGathered]uint32
	)
	for run := range slices.Chunk(indices, runIndices) {
		n := r.measure(positions, run)
		kernel.WeighNormals(&r.corners, packed[:], &r.Faces, n)
		addAtCorners(sums, &r.corners, Triples(run))
		ofFaces = ofFaces[copy(ofFaces, packed[:n]):]
	}
}

// addAtCorners adds a term to the sum at each corner of some faces. Inlined, it would run out of registers.
//
//go:noinline
func addAtCorners(sums []geom.Vec3f, terms *[3]kernel.Columns, faces [][3]uint32) {
	add := func(sum *geom.Vec3f, term geom.Vec3f) { *sum = sum.Add(term) }
	for i := range faces {
		add(&sums[faces[i][0]], terms[0].At(uint8(i)))
		add(&sums[faces[i][1]], terms[1].At(uint8(i)))
		add(&sums[faces[i][2]], terms[2].At(uint8(i)))
	}
}

// sharpVertices returns those where the cosine between the normal and some face may not be above leastCos, or is unknown.
func sharpVertices(indices, ofFaces []uint32, normals []geom.Vec3f, leastCos float64) bitSet {
	sharp := newBitSet(len(normals))
	parallel.Spans(len(indices)/3, parallel.Grain, func(from, to int) {
		var (
			corners [3]kernel.Columns
			strays  [kernel.MaxGathered + kernel.Widest]uint32
		)
		for first := from; first < to; first += kernel.MaxGathered {
			n := min(to-first, kernel.MaxGathered)
			run := indices[3*first:][:3*n]
			kernel.GatherCorners(&corners, normals, run)
			for k := range corners {
				for _, corner := range strays[:kernel.ListStrays(&strays, ofFaces[first:], &corners[k], uint32(k), float32(leastCos), n)] {
					sharp.add(run[corner])
				}
			}
		}
	})
	return sharp
}
