package mesh

import (
	"cmp"
	"math"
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
	// facets is nil, or holds the facet of each face.
	facets []facet
	// An edge is smooth down to leastCos, or to leastFacetCos beside a polygon.
	leastCos, leastFacetCos float64
}

// maxFan is the most corners at one position that are told apart, at some 200 bytes each. More
// keep the mean of their normals. It exceeds all the corners of a mesh that has facets, and so no means.
const maxFan = 4 * maxFaceted

// splitFans gives normals to the corners that stars lists for each position, and adds the vertices that this takes.
func (job *smoothing) splitFans(stars groups) Smoothed {
	m, normals, count := job.mesh, job.normals, len(job.mesh.Positions)
	indices := sync.OnceValue(func() []uint32 { return Extend(m.Indices, len(m.Indices), nil) })
	splitters := parallel.Map(count, func(from, to int) *splitter {
		s := &splitter{smoothing: job, indices: indices}
		s.corners = stars.places[stars.starts[from]:stars.starts[to]]
		s.added = make([]addedVertex, 0, len(s.corners)/5) // a vertex on a crease has about six corners, and needs one copy
		for v := from; v < to && len(s.corners) > 0; v++ {
			if corners := stars.of(v); len(corners) > 0 && len(corners) <= maxFan {
				s.measureFaces(corners)
				s.joinFans(corners)
				s.sumFans()
				s.assign(corners)
			}
		}
		return s
	})
	offsets := make([]int, len(splitters)+1)
	for i, s := range splitters {
		offsets[i+1] = offsets[i] + len(s.added)
	}
	added := offsets[len(splitters)]
	sources := make([]uint32, added)
	if added > 0 {
		m.Indices, normals = indices(), slices.Grow(normals, added)[:count+added]
		parallel.Each(len(splitters), func(i int) {
			for k, v := range splitters[i].added {
				sources[offsets[i]+k], normals[count+offsets[i]+k] = v.source, v.normal
			}
			for _, corner := range splitters[i].corners {
				if m.Indices[corner] >= uint32(count) {
					m.Indices[corner] += uint32(offsets[i])
				}
			}
		})
	}
	return Smoothed{m.Indices, normals, sources}
}

// splitter does the work of splitFans for a span of positions.
type splitter struct {
	*smoothing
	// indices returns the new indices, in which the splitter numbers its added vertices as if no other added any.
	indices func() []uint32
	corners []uint32
	added   []addedVertex

	// The rest describes the present vertex, and is kept for its memory.
	faces []fanFace
	fans  UnionFind
	edges []incidentEdge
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
	if &s.welded[0] != &s.mesh.Indices[0] { // assign needs the corners of each vertex together
		slices.SortFunc(corners, func(a, b uint32) int {
			return cmp.Or(cmp.Compare(s.mesh.Indices[a], s.mesh.Indices[b]), cmp.Compare(a, b))
		})
	}
	s.faces, s.fans = slices.Grow(s.faces[:0], len(corners))[:len(corners)], s.fans.Reset(len(corners))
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
	s.edges = incidentEdges(s.edges, s.welded, corners, 0)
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
			*made = madeVertex{source, uint32(len(s.mesh.Positions) + len(s.added)), true}
			s.added = append(grow.By(s.added, 1), addedVertex{source, normal.Narrow()})
		}
		if made.vertex != served {
			s.indices()[corner] = made.vertex
		}
	}
}
