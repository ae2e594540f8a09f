package mesh

// Nearly every position is the middle of a disc: its faces are wound alike, have an area, and form
// one closed ring. Its fans are then the arcs between creases, and need no sorting and no union-find.
// This is a fast path for smooth_split.go, and gives the same normals but for rounding.

import (
	"math"
	"math/bits"

	"example.com/termrast/geom"
)

const maxDiscFaces = 64

// disc is the scratch memory of splitDisc.
type disc struct {
	faces [maxDiscFaces]discFace
	// ring lists the faces in their order round the position.
	ring [maxDiscFaces]uint8
	// byNext is a cache of faces by the low bits of their next vertex.
	byNext [256]uint8
}

type discFace struct {
	// normal is twice the face's area long, and square is that length squared.
	normal         geom.Vec3
	square, share  float64
	next, previous uint32
}

// within reports whether the cosine between two vectors is at least leastCos, given their dot product and squared lengths.
func within(dot, squares, leastCos float64) bool {
	return dot*math.Abs(dot) >= leastCos*math.Abs(leastCos)*squares
}

// splitDisc gives normals and vertices to the corners of one vertex. If they form no disc, it does nothing and reports false.
func (s *splitter) splitDisc(vertex uint32, corners []uint32) bool {
	d, count := &s.disc, len(corners)
	if count > maxDiscFaces {
		return false
	}
	positions, welded := s.mesh.Positions, s.welded
	a := positions[vertex].Wide()
	for i, corner := range corners {
		k := corner % 3
		face := (*[3]uint32)(welded[corner-k:])
		next, previous := face[[...]uint8{1, 2, 0}[k]], face[[...]uint8{2, 0, 1}[k]]
		ab, ac := positions[next].Wide().Sub(a), positions[previous].Wide().Sub(a)
		normal, atA := ab.Cross(ac), -ab.Dot(ac)
		square := normal.Dot(normal)
		if !(square > 1e-120 && square < 1e120) {
			return false
		}
		share, _, _ := cornerShares(atA, -atA-ab.Dot(ab), -atA-ac.Dot(ac))
		f := &d.faces[i%maxDiscFaces]
		f.normal, f.square, f.share, f.next, f.previous = normal, square, share, next, previous
		d.byNext[uint8(next)] = uint8(i)
	}
	creases, closed := d.walk(count, s.leastCos)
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
		at := func(place int) uint8 { return d.ring[(place+count&(place>>63))%maxDiscFaces] % maxDiscFaces }
		var sum geom.Vec3
		for place := start; place < end; place++ {
			f := &d.faces[at(place)]
			sum = sum.Add(f.normal.Scale(f.share))
		}
		sum = sum.Scale(1 / math.Sqrt(sum.Dot(sum)))
		shared := uint32(math.MaxUint32)
		for place := start; place < end; place++ {
			f := &d.faces[at(place)]
			if !within(sum.Dot(f.normal), f.square, s.leastCos) { // the fan goes round a tip, such as a cone's
				s.indices[corners[at(place)]] = vertexFor(f.normal.Unit())
				continue
			}
			if shared == math.MaxUint32 {
				shared = vertexFor(sum)
			}
			s.indices[corners[at(place)]] = shared
		}
		start = end
	}
	return true
}

// walk fills the ring from face 0. It returns a bit for each place that a crease follows, and whether the ring took in every face.
func (d *disc) walk(count int, leastCos float64) (creases uint64, closed bool) {
	at := 0
	for place := range count {
		f := &d.faces[at%maxDiscFaces]
		d.ring[place%maxDiscFaces] = uint8(at)
		at = int(d.byNext[uint8(f.previous)])
		if at >= count || d.faces[at%maxDiscFaces].next != f.previous {
			at = 0
			for at < count && d.faces[at%maxDiscFaces].next != f.previous {
				at++
			}
		}
		if at == count || (at == 0) != (place == count-1) {
			return 0, false
		}
		g := &d.faces[at%maxDiscFaces]
		creases |= uint64(bit(!within(f.normal.Dot(g.normal), f.square*g.square, leastCos))) << (place % maxDiscFaces)
	}
	return creases, true
}
