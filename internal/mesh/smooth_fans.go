package mesh

// A fan is a set of corners at one position that smooth edges join. Nearly every position is the middle
// of a disc, whose faces are wound alike and form one closed ring. Its fans are the arcs between creases.
// Those of any other position take a union-find.

import (
	"math/bits"
	"slices"
)

// maxDiscFaces leaves each face of a disc a bit in one word.
const maxDiscFaces = 64

// fanFinder is the scratch memory for one position.
type fanFinder struct {
	// byNext is a cache of corners by the low bits of the position that follows them.
	byNext [256]discCorner
	// ring lists a disc's corners in their order round the position, twice.
	ring [2 * maxDiscFaces]corner

	star []corner
	edgeTable
	sets UnionFind
	// byFan holds each corner below its fan's root and whether it is wound against that.
	byFan []uint64
}

type discCorner struct {
	out      edge
	previous uint32
	corner   corner
}

// creased reports whether the edge between two faces is a crease, given the cosine between them.
func (job *smoothing) creased(a, b *patchFace, cos float64) bool {
	if job.facets != nil && cos < job.leastFacetCos && max(job.facets[a.number].faces, job.facets[b.number].faces) >= 2 {
		return true
	}
	return cos < job.leastCos
}

// shadeDisc shades the fans of the position that has this first corner. If that is no disc, it does nothing and reports false.
func (p *patch) shadeDisc(first corner) bool {
	count := p.cacheStar(first, p.links)
	if count > maxDiscFaces || !p.closeRing(first, p.links, count) {
		return false
	}
	creases := p.creasesOf(p.ring[:count])
	if creases == 0 {
		creases = 1 << (count - 1)
	}
	// Bit k of creases ends a fan at place k of the ring, so the first fan starts after the last crease.
	for start := bits.Len64(creases); creases != 0; creases &= creases - 1 {
		end := count + bits.TrailingZeros64(creases) + 1
		p.shade(p.ring[start:end], p.sum(p.ring[start:end]))
		start = end
	}
	return true
}

// cacheStar puts c and the later corners at its position into byNext, and counts them.
func (f *fanFinder) cacheStar(c corner, links []faceLinks) (count int) {
	for ; c != noCorner; count++ {
		own, next, previous := links[c.face()].from(c)
		f.byNext[uint8(next)], c = discCorner{edgeBetween(own, next), previous, c}, links[c.face()].later[c.place()]
	}
	return count
}

// closeRing fills the ring, and reports whether it comes back to the first corner after taking in all.
func (f *fanFinder) closeRing(first corner, links []faceLinks, count int) bool {
	own, _, far := links[first.face()].from(first)
	f.ring[0] = first
	for place := 1; place <= count; place++ {
		found := f.byNext[uint8(far)]
		for c := first; found.out != edgeBetween(own, far); c = links[c.face()].later[c.place()] {
			if c == noCorner {
				return false
			}
			_, next, previous := links[c.face()].from(c)
			found = discCorner{edgeBetween(own, next), previous, c}
		}
		f.ring[uint(place)%uint(len(f.ring))], f.ring[uint(place+count)%uint(len(f.ring))] = found.corner, found.corner
		if found.corner == first {
			return place == count
		}
		far = found.previous
	}
	return false
}

// creasesOf returns a bit for each place of a ring that a crease follows.
func (p *patch) creasesOf(ring []corner) (creases uint64) {
	job, faces := p.smoothing, p.faces
	after := &faces[ring[0].face()]
	for i := len(ring) - 1; i >= 0; i-- {
		f := &faces[ring[i].face()]
		creases, after = creases<<1|uint64(bit(job.creased(f, after, f.normal.Dot(after.normal)))), f
	}
	return creases
}

// shadeStar is shadeDisc for any position.
func (p *patch) shadeStar(first corner) {
	p.star, p.edges = p.star[:0], p.edges[:0]
	for c := first; c != noCorner; c = p.links[c.face()].later[c.place()] {
		if own, next, previous := p.links[c.face()].from(c); own != next && next != previous && previous != own {
			p.star, p.edges = append(p.star, c), append(p.edges, edgeBetween(own, next), edgeBetween(previous, own))
		}
	}
	p.sets, p.byFan = p.sets.Reset(len(p.star)), p.byFan[:0]
	for _, a := range p.sorted(p.link()) {
		// Looking back over three finds all pairs where each face is there twice, once for each side.
		for link, tries := p.earlier[a], 0; link != 0 && tries < 3; link, tries = p.earlier[link-1], tries+1 {
			b := link - 1
			f, g, against := &p.faces[p.star[a/2].face()], &p.faces[p.star[b/2].face()], p.edges[a] == p.edges[b]
			if !p.creased(f, g, signOf(against)*f.normal.Dot(g.normal)) {
				p.sets.Union(a/2, b/2, against)
			}
		}
	}
	for i, c := range p.star {
		root, flipped := p.sets.Find(uint32(i))
		p.faces[c.face()].weights[c.place()] *= signOf(flipped != 0)
		p.byFan = append(p.byFan, uint64(root<<1|flipped)<<32|uint64(c))
	}
	slices.Sort(p.byFan)
	fan, alike := p.star[:0], 0
	for i, entry := range p.byFan {
		fan, alike = append(fan, corner(entry)), alike+int(^entry>>32&1)
		if i+1 == len(p.byFan) || p.byFan[i+1]>>33 != entry>>33 {
			sum := p.sum(fan)
			p.shade(fan[:alike], sum)
			p.shade(fan[alike:], sum.Scale(-1))
			fan, alike = fan[:0], 0
		}
	}
}

func signOf(against bool) float64 { return 1 - 2*float64(bit(against)) }
