package mesh

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sync"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
)

// smoothing is one call of Smooth.
type smoothing struct {
	mesh    Triangles
	welded  []uint32
	normals []geom.Vec3f
	// indices is the result. Until a corner has its vertex, it holds a link: see linkStars.
	indices []uint32
	// facets is nil, or holds the facet of each face.
	facets []facet
	// An edge is smooth down to leastCos, or to leastFacetCos beside a polygon.
	leastCos, leastFacetCos float64
}

// maxFan is the most corners at one position that are told apart, at some 200 bytes each. More share one normal.
const maxFan = 1 << 19

// splitFans gives normals to the corners at the wanted positions, or at all if that is nil, and adds the vertices that this takes.
func (job *smoothing) splitFans(wanted bitSet) Smoothed {
	m, count := job.mesh, len(job.mesh.Positions)
	corners := wantedPlaces(job.welded, wanted)
	heads := job.linkStars(corners)
	added := parallel.Map(count, func(from, to int) []addedVertex {
		s := splitters.Get().(*splitter)
		defer splitters.Put(s)
		return s.splitSpan(job, heads[:to], from)
	})
	offsets := make([]uint32, len(added)+1)
	for i, list := range added {
		offsets[i+1] = offsets[i] + uint32(len(list))
	}
	total := int(offsets[len(added)])
	if total == 0 {
		return Smoothed{Indices: m.Indices, Normals: job.normals}
	}
	sources, normals := make([]uint32, total), job.normals
	if count+total > cap(normals) {
		normals = make([]geom.Vec3f, count+total)
		parallel.Spans(count, parallel.Grain, func(from, to int) { copy(normals[from:to], job.normals[from:to]) })
	}
	normals = normals[:count+total]
	parallel.Each(len(added), func(i int) {
		sources, normals := sources[offsets[i]:offsets[i+1]], normals[count:][offsets[i]:offsets[i+1]]
		grow.Commit(sources)
		grow.Commit(normals)
		for k, v := range added[i] {
			sources[k], normals[k] = v.source, v.normal
		}
	})
	parallel.Spans(len(job.indices), 4*parallel.Grain, func(from, to int) {
		for ; from < to; from += 32 {
			if corners != nil && corners[from/32] == 0 {
				continue
			}
			indices, welded := job.indices[from:min(from+32, to)], job.welded[from:]
			for i, v := range indices {
				indices[i] = v + offsets[welded[i]/parallel.Grain]&-uint32(bit(v >= uint32(count)))
			}
		}
	})
	return Smoothed{job.indices, normals, sources}
}

// linkStars threads the given corners of each position, or all if that is nil, through job.indices, in order,
// and returns the first of each list. A link is a corner plus 1, or 0 at the end. Every other corner gets its vertex.
func (job *smoothing) linkStars(corners bitSet) (heads []uint32) {
	welded := job.welded
	heads = make([]uint32, len(job.mesh.Positions))
	touch(heads)
	if corners == nil {
		links := make([]uint32, len(welded))
		touch(links)
		for corner, position := range slices.Backward(welded) {
			links[corner], heads[position] = heads[position], uint32(corner)+1
		}
		job.indices = links
		return heads
	}
	links := Extend(job.mesh.Indices, len(welded), nil)
	for i, word := range slices.Backward(corners) {
		for word != 0 {
			last := bits.Len32(word) - 1
			word &^= 1 << last
			corner := 32*i + last
			head := &heads[welded[corner]]
			links[corner], *head = *head, uint32(corner)+1
		}
	}
	job.indices = links
	return heads
}

// splitter does the work of splitFans for a span of positions. It numbers its added vertices as if no other added any.
type splitter struct {
	*smoothing
	added []addedVertex

	// stars lists the positions in hand. Their corners follow each other, and discFaces has one for each.
	stars     []star
	corners   []uint32
	discFaces []discFace

	// The rest describes the present position, and is kept for its memory.
	disc  disc
	faces []fanFace
	fans  UnionFind
	edges []incidentEdge
}

var splitters = sync.Pool{New: func() any { return new(splitter) }}

// star is a position whose corners end at a place in a list. A seam gives them several vertices.
type star struct {
	position uint32
	end      int
	seam     bool
}

// splitSpan replaces the links of the positions from first on with vertices, and returns those that it added.
func (s *splitter) splitSpan(job *smoothing, heads []uint32, first int) []addedVertex {
	const batch = 256 // corners
	s.smoothing, s.added = job, s.added[:0]
	for first < len(heads) {
		s.stars, s.corners = s.stars[:0], s.corners[:0]
		for ; first < len(heads) && len(s.corners) < batch; first++ {
			if heads[first] != 0 {
				s.unlink(uint32(first), heads[first])
			}
		}
		from, measured := 0, 0
		for _, star := range s.stars {
			if !star.seam && star.end-from <= maxDiscFaces {
				measured = star.end
			}
			from = star.end
		}
		s.measureDiscFaces(s.corners[:measured])
		from = 0
		for _, star := range s.stars {
			corners := s.corners[from:star.end]
			if star.seam || star.end > measured || !s.splitDisc(star.position, corners, s.discFaces[from:star.end]) {
				s.splitStar(corners, star.seam)
			}
			from = star.end
		}
	}
	s.smoothing = nil
	return slices.Clone(s.added)
}

// unlink adds a position to the stars, and gives its corners back their own vertices.
func (s *splitter) unlink(position, link uint32) {
	corners, seam, own, links := s.corners, false, s.mesh.Indices, s.indices
	isWelded := &own[0] == &s.welded[0] // which saves a cache miss
	for link != 0 {
		corner, vertex := link-1, position
		if !isWelded {
			vertex = own[corner]
		}
		link, links[corner] = links[corner], vertex
		corners, seam = append(corners, corner), seam || vertex != position
	}
	s.corners, s.stars = corners, append(s.stars, star{position, len(corners), seam})
}

// splitStar gives normals and vertices to the corners of any position.
func (s *splitter) splitStar(corners []uint32, seam bool) {
	if len(corners) > maxFan {
		s.shareNormal(corners)
		return
	}
	if seam { // assign needs the corners of each vertex together
		slices.SortFunc(corners, func(a, b uint32) int {
			return cmp.Or(cmp.Compare(s.mesh.Indices[a], s.mesh.Indices[b]), cmp.Compare(a, b))
		})
	}
	s.measureFaces(corners)
	s.joinFans(corners)
	s.sumFans()
	s.assign(corners)
}

// shareNormal gives the corners the mean of their faces' normals, weighted by area.
func (s *splitter) shareNormal(corners []uint32) {
	var sum geom.Vec3
	for _, corner := range corners {
		a, b, c := s.mesh.Corners(int(corner / 3))
		sum = sum.Add(b.Sub(a).Cross(c.Sub(a)))
	}
	for _, corner := range corners {
		s.normals[s.mesh.Indices[corner]] = sum.Unit().Narrow()
	}
}

// addVertex returns the number of a new copy of source.
func (s *splitter) addVertex(source uint32, normal geom.Vec3f) uint32 {
	s.added = append(grow.By(s.added, 1), addedVertex{source, normal})
	return uint32(len(s.mesh.Positions) + len(s.added) - 1)
}

// addedVertex is a copy of a vertex with another normal.
type addedVertex struct {
	source uint32
	normal geom.Vec3f
}

// fanFace is one face at a vertex. A fan is a set of them that smooth edges join.
type fanFace struct {
	normal geom.Vec3
	weight float64
	facet  facet
	// fanNormal and largestFacet are set for the root of a fan.
	fanNormal    geom.Vec3
	largestFacet float64
	// made holds the vertex that last got fanNormal, and its opposite.
	made [2]madeVertex
}

// madeVertex is the vertex that stands for a source in one fan.
type madeVertex struct {
	source, vertex uint32
	valid          bool
}

// measureFaces starts on the corners of one position.
func (s *splitter) measureFaces(corners []uint32) {
	s.faces, s.fans = grow.Reuse(s.faces, len(corners)), s.fans.Reset(len(corners))
	for i, corner := range corners {
		p := s.mesh.Positions
		a, b, c := p[s.welded[corner]].Wide(), p[s.welded[Next(corner)]].Wide(), p[s.welded[Previous(corner)]].Wide()
		ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
		normal := ab.Cross(bc)
		length := normal.Len()
		face := &s.faces[i]
		*face = fanFace{normal: normal.Scale(1 / (length + 1e-300))}
		switch {
		case length == 0:
		case s.facets != nil:
			face.facet, face.weight = s.facets[corner/3], math.Atan2(length, -ca.Dot(ab))
		default:
			share, _, _ := cornerShares(ca.Dot(ab), ab.Dot(bc), bc.Dot(ca))
			face.weight = share * length
		}
	}
}

func (s *splitter) joinFans(corners []uint32) {
	s.edges = incidentEdges(s.edges, s.welded, corners)
	for i, a := range s.edges {
		// Looking back over three finds all pairs where each face is there twice, once for each side.
		for j := i - 1; j >= max(i-3, 0) && s.edges[j].farEnd() == a.farEnd(); j-- {
			b := s.edges[j]
			faceA, faceB := &s.faces[a.corner()], &s.faces[b.corner()]
			cos, against := faceA.normal.Dot(faceB.normal), a.inward() == b.inward()
			if against {
				cos = -cos
			}
			if cos >= s.leastFacetCos || cos >= s.leastCos && max(faceA.facet.faces, faceB.facet.faces) < 2 {
				s.fans.Union(a.corner(), b.corner(), against)
			}
		}
	}
}

func (s *splitter) sumFans() {
	for i := 0; i < len(s.faces) && s.facets != nil; i++ {
		root, _ := s.fans.Find(uint32(i))
		s.faces[root].largestFacet = max(s.faces[root].largestFacet, s.faces[i].facet.area)
	}
	for i := range s.faces {
		root, flipped := s.fans.Find(uint32(i))
		face, fan := &s.faces[i], &s.faces[root]
		weight := face.weight * signOf(flipped)
		if fan.largestFacet > 0 {
			weight *= face.facet.weight(fan.largestFacet)
		}
		fan.fanNormal = fan.fanNormal.Add(face.normal.Scale(weight))
	}
}

func signOf(flipped uint32) float64 { return 1 - 2*float64(flipped) }

// assign gives each corner its fan's normal. A vertex keeps the first normal that it is given, and is copied for others.
func (s *splitter) assign(corners []uint32) {
	served := uint32(math.MaxUint32)
	for i, corner := range corners {
		face := &s.faces[i]
		if source := s.mesh.Indices[corner]; face.weight == 0 {
			if source != served {
				s.normals[source] = geom.Vec3f{} // until a face with an area comes
			}
			continue
		}
		root, flipped := s.fans.Find(uint32(i))
		normal, made := s.faces[root].fanNormal.Unit().Scale(signOf(flipped)), &s.faces[root].made[flipped]
		if normal.Dot(face.normal) < s.leastCos { // the fan goes round a tip, such as a cone's
			normal, made = face.normal, &madeVertex{}
		}
		switch source := s.mesh.Indices[corner]; {
		case source != served:
			served, s.normals[source], *made = source, normal.Narrow(), madeVertex{source, source, true}
		case !made.valid || made.source != source:
			*made = madeVertex{source, s.addVertex(source, normal.Narrow()), true}
		}
		s.indices[corner] = made.vertex
	}
}

// wantedPlaces returns the places of the keys that are wanted. Nil stands for all, in both.
func wantedPlaces(keys []uint32, wanted bitSet) bitSet {
	if wanted == nil {
		return nil
	}
	places := newBitSet(len(keys))
	parallel.Spans(len(keys), parallel.Grain, func(from, to int) {
		for ; from < to; from += 32 {
			var word uint32
			for _, key := range slices.Backward(keys[from:min(from+32, to)]) {
				word = word<<1 | uint32(bit(wanted[key/32]&(1<<(key%32)) != 0))
			}
			places[from/32] = word
		}
	})
	return places
}
