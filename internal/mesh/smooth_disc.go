package mesh

// Nearly every position is the middle of a disc: its faces are wound alike, have an area, and form
// one closed ring. Its fans are then the arcs between creases, and need no sorting and no union-find.
// This is a fast path for smooth_split.go, and gives the same normals but for rounding.

import (
	"math"
	"math/bits"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
)

const maxDiscFaces = 64

// disc is the scratch memory of splitDisc.
type disc struct {
	// ring lists the faces in their order round the position.
	ring [maxDiscFaces]uint8
	// byNext is a cache of faces by the low bits of their next vertex.
	byNext [256]uint8
}

type discFace struct {
	// normal is twice the face's area long, and square is that length squared.
	normal              geom.Vec3
	square, share       float64
	own, next, previous uint32
}

// signedSquare keeps the order of numbers, so that cosines can be compared with no square root.
func signedSquare(x float64) float64 { return x * math.Abs(x) }

// measureDiscFaces sets discFaces. Its loops run over many positions, so that their long chains of arithmetic overlap.
func (s *splitter) measureDiscFaces(corners []uint32) {
	faces := grow.Reuse(s.discFaces, len(corners))
	positions, welded := s.mesh.Positions, s.welded
	for i, corner := range corners {
		k := corner % 3
		f, face := &faces[i], (*[3]uint32)(welded[corner-k:])
		f.own, f.next, f.previous = face[k], face[[...]uint8{1, 2, 0}[k]], face[[...]uint8{2, 0, 1}[k]]
	}
	for i := range faces {
		f := &faces[i]
		a := positions[f.own].Wide()
		ab, ac := positions[f.next].Wide().Sub(a), positions[f.previous].Wide().Sub(a)
		atA := ab.Dot(ac)
		f.normal, f.share = ab.Cross(ac), (ab.Dot(ab)-atA)*(ac.Dot(ac)-atA)
	}
	s.discFaces = faces
	if s.facets != nil {
		s.weighByAngle(faces)
		return
	}
	for i := range faces {
		// This is cornerShares for one corner: where no angle is obtuse, its divisor is the square.
		f := &faces[i]
		f.square = f.normal.Dot(f.normal)
		f.share = 2 + min(-1-min(-f.share/f.square, 0), 0)
	}
}

// weighByAngle sets the shares that make each normal as long as the angle at its corner.
func (s *splitter) weighByAngle(faces []discFace) {
	positions := s.mesh.Positions
	for i := range faces {
		f := &faces[i]
		a := positions[f.own].Wide()
		f.square = f.normal.Dot(f.normal)
		length := math.Sqrt(f.square)
		f.share = math.Atan2(length, positions[f.next].Wide().Sub(a).Dot(positions[f.previous].Wide().Sub(a))) / length
	}
}

// splitDisc gives normals and vertices to the corners of one vertex. If they form no disc, it does nothing and reports false.
func (s *splitter) splitDisc(vertex uint32, corners []uint32, faces []discFace) bool {
	d, count, least := &s.disc, len(corners), signedSquare(s.leastCos)
	if count > maxDiscFaces {
		return false
	}
	for i := range faces {
		if !(faces[i].square > 1e-120 && faces[i].square < 1e120) {
			return false
		}
		d.byNext[uint8(faces[i].next)] = uint8(i)
	}
	var inPolygon uint64
	for i := 0; s.facets != nil && i < count; i++ {
		inPolygon |= uint64(bit(s.facets[corners[i]/3].faces >= 2)) << i
	}
	creases, closed := d.walk(faces, &[2]float64{least, signedSquare(s.leastFacetCos)}, inPolygon)
	if !closed {
		return false
	}
	// Bit k of creases ends a fan at place k of the ring, so the first fan starts after the last crease.
	start := bits.Len64(creases)
	if creases == 0 {
		creases, start = 1<<(count-1), count
	}
	served := false
	vertexFor := func(normal geom.Vec3) uint32 {
		if served {
			return s.addVertex(vertex, normal.Narrow())
		}
		served, s.normals[vertex] = true, normal.Narrow()
		return vertex
	}
	for start -= count; creases != 0; creases &= creases - 1 {
		end := bits.TrailingZeros64(creases) + 1
		at := func(place int) uint8 { return d.ring[uint(place+count&(place>>63))%maxDiscFaces] }
		if s.facets != nil {
			var largest float64
			for place := start; place < end; place++ {
				largest = max(largest, s.facets[corners[at(place)]/3].area)
			}
			for place := start; place < end; place++ {
				faces[at(place)].share *= s.facets[corners[at(place)]/3].weight(largest)
			}
		}
		var sum geom.Vec3
		for place := start; place < end; place++ {
			f := &faces[at(place)]
			sum = sum.Add(f.normal.Scale(f.share))
		}
		square := sum.Dot(sum)
		shared := uint32(math.MaxUint32)
		for place := start; place < end; place++ {
			f := &faces[at(place)]
			if !(signedSquare(sum.Dot(f.normal)) > least*square*f.square) { // the fan goes round a tip, such as a cone's
				s.indices[corners[at(place)]] = vertexFor(f.normal.Unit())
				continue
			}
			if shared == math.MaxUint32 {
				shared = vertexFor(sum.Scale(1 / math.Sqrt(square)))
			}
			s.indices[corners[at(place)]] = shared
		}
		start = end
	}
	return true
}

// walk fills the ring from face 0. It returns a bit for each place that a crease follows, and whether the ring took in every face.
// least holds the signed squares of the least cosines: the usual one, and that beside the faces whose bits inPolygon has.
func (d *disc) walk(faces []discFace, least *[2]float64, inPolygon uint64) (creases uint64, closed bool) {
	at, count := 0, len(faces)
	for place := range count {
		f, beside := &faces[at], inPolygon>>(at&63)
		d.ring[uint(place)%maxDiscFaces] = uint8(at)
		at = int(d.byNext[uint8(f.previous)])
		if at >= count || faces[at].next != f.previous {
			at = 0
			for at < count && faces[at].next != f.previous {
				at++
			}
		}
		if at == count || (at == 0) != (place == count-1) {
			return 0, false
		}
		g, leastSquaredCos := &faces[at], least[(beside|inPolygon>>(at&63))&1]
		creases |= uint64(bit(signedSquare(f.normal.Dot(g.normal)) < leastSquaredCos*f.square*g.square)) << (uint(place) % maxDiscFaces)
	}
	return creases, true
}
