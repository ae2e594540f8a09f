package mesh

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
)

// patch is the faces that touch a span of positions, each measured once.
type patch struct {
	*smoothing
	splits
	fanFinder
	run   faceRun
	list  []uint32
	links []faceLinks
	faces []patchFace
	// strays holds the corners that share no normal.
	strays []corner
	// stars holds the first corner at each position. Those at other positions go to the last.
	stars [spanSize + 1]corner
}

// corner holds a face of a patch above a place in it, which takes two bits.
type corner uint32

const noCorner corner = 3

func (c corner) face() uint32  { return uint32(c >> 2) }
func (c corner) place() uint32 { return uint32(c & 3) }

type faceLinks struct {
	// positions goes on round the face, so that each corner has two after it.
	positions [5]uint32
	// later holds the next corner at each position.
	later [3]corner
}

// from returns the face's positions, starting at one of its corners.
func (f *faceLinks) from(c corner) (own, next, previous uint32) {
	k := c.place()
	return f.positions[k], f.positions[k+1], f.positions[k+2]
}

// patchFace has a unit normal, and its weight at each corner. Both are zero if it has no area.
type patchFace struct {
	normal   geom.Vec3
	weights  [3]float64
	vertices [3]uint32
	number   uint32
}

// shadeAll shades the sharp positions from first up to end, given the faces that touch them.
func (p *patch) shadeAll(faces []uint32, first, end uint32) {
	p.links, p.faces, p.strays = grow.Reuse(p.links, len(faces)), grow.Reuse(p.faces, len(faces)), p.strays[:0]
	grow.Fill(p.stars[:end-first], noCorner)
	grow.Fill(p.byNext[:], discCorner{out: math.MaxUint64})
	p.linkStars(faces, first)
	for from := 0; from < len(faces); from += kernel.MaxGathered {
		p.weigh(from, min(from+kernel.MaxGathered, len(faces)))
	}
	for i, c := range p.stars[:end-first] {
		if c != noCorner && p.isSharp(first+uint32(i)) && !p.shadeDisc(c) {
			p.shadeStar(c)
		}
	}
	for _, c := range p.strays {
		if f := &p.faces[c.face()]; f.normal != (geom.Vec3{}) && p.needsCopy(f.vertices[c.place()], f.normal.Narrow()) {
			p.move(f, c, true)
		}
	}
}

// linkStars takes in the faces, and threads a list through the corners at each position from first on.
func (p *patch) linkStars(faces []uint32, first uint32) {
	welded, own, links, taken := Triples(p.welded), Triples(p.mesh.Indices), p.links[:len(faces)], p.faces[:len(faces)]
	for i, face := range faces {
		a, b, c, to := welded[face][0], welded[face][1], welded[face][2], &links[i].positions
		to[0], to[1], to[2], to[3], to[4] = a, b, c, a, b
		taken[i].vertices, taken[i].number = own[face], face
	}
	for i := len(links) - 1; i >= 0; i-- {
		f := &links[i]
		link := func(place corner) {
			star := &p.stars[min(f.positions[place]-first, spanSize)]
			f.later[place], *star = *star, corner(i)<<2|place
		}
		link(2)
		link(1)
		link(0)
	}
}

// weigh sets the normals and weights of a run of faces. The weights are those of meanNormals or, among facets, the angles.
func (p *patch) weigh(from, to int) {
	var indices [kernel.MaxGathered][3]uint32
	for i := range p.links[from:to] {
		indices[i] = [3]uint32(p.links[from+i].positions[:])
	}
	r, faces := &p.run, p.faces[from:to]
	r.measure(p.mesh.Positions, grow.As[uint32](indices[:len(faces)]))
	for k := range faces {
		f, i := &faces[k], uint8(k)
		f.normal = r.Normal.At(i).Wide()
		area, unit, w := float64(r.Area[i]), float64(r.Unit[i]), &f.weights
		if p.facets != nil && area > 0 {
			w[0], w[1] = math.Atan2(area, -float64(r.Dot[0][i])), math.Atan2(area, -float64(r.Dot[1][i]))
			w[2] = math.Pi - w[0] - w[1]
			continue
		}
		area *= unit * unit
		w[0], w[1], w[2] = area*float64(r.Share[0][i]), area*float64(r.Share[1][i]), area*float64(r.Share[2][i])
	}
}

// sum returns the weighted sum of a fan's normals.
func (p *patch) sum(fan []corner) (sum geom.Vec3) {
	if p.facets != nil {
		p.weighFacets(fan)
	}
	faces := p.faces
	for _, c := range fan {
		f := &faces[c.face()]
		sum = sum.Add(f.normal.Scale(f.weights[c.place()]))
	}
	return sum
}

// shade gives corners of one fan the direction of its sum as their normal. Where the fan goes
// round a tip, such as a cone's, those that stray from that get their faces' own.
func (p *patch) shade(corners []corner, sum geom.Vec3) {
	square := sum.Dot(sum)
	faces, least := p.faces, signedSquare(p.leastCos)*square
	last, moves := uint32(math.MaxUint32), false
	for _, c := range corners {
		f := &faces[c.face()]
		if !(signedSquare(sum.Dot(f.normal)) > least) {
			p.strays = append(p.strays, c)
			continue
		}
		vertex := f.vertices[c.place()]
		first := vertex != last
		if first {
			last, moves = vertex, p.needsCopy(vertex, sum.Scale(1/math.Sqrt(square)).Narrow())
		}
		if moves {
			p.move(f, c, first)
		}
	}
}

// signedSquare keeps the order of numbers, so that cosines can be compared with no square root.
func signedSquare(x float64) float64 { return x * math.Abs(x) }

// move gives a corner the copy that was added last.
func (p *patch) move(f *patchFace, c corner, first bool) {
	p.moved = append(p.moved, (3*f.number+c.place())<<1|uint32(bit(first)))
}

func (p *patch) weighFacets(fan []corner) {
	var largest float64
	for _, c := range fan {
		largest = max(largest, p.facets[p.faces[c.face()].number].area)
	}
	for _, c := range fan {
		f := &p.faces[c.face()]
		f.weights[c.place()] *= p.facets[f.number].weight(largest)
	}
}

// needsCopy gives a vertex its first normal. For any other it adds a copy, and reports true.
func (p *patch) needsCopy(vertex uint32, normal geom.Vec3f) bool {
	if own := &p.normals[vertex]; *own == (geom.Vec3f{}) || *own == normal {
		*own = normal
		return false
	}
	p.added, p.copied = append(p.added, normal), append(p.copied, vertex)
	return true
}
