package mesh

import (
	"slices"
	"sync"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
)

// smoothing is one call of Smooth.
type smoothing struct {
	mesh   Triangles
	welded []uint32
	// ownsWelded lets the result overwrite welded.
	ownsWelded bool
	// sharp holds the positions to work on, or is nil for all. Their vertices start with zero normals.
	sharp   bitSet
	normals []geom.Vec3f
	// facets is nil, or holds the facet of each face.
	facets []facet
	// An edge is smooth down to leastCos, or to leastFacetCos beside a polygon.
	leastCos, leastFacetCos float64
}

// splits is what a span of positions changes.
type splits struct {
	// copied lists the vertices that it copies, and added holds the normals of the copies.
	copied []uint32
	added  []geom.Vec3f
	// moved holds twice each corner of the mesh that takes a copy, plus 1 for the first of each copy.
	moved []uint32
}

// splitFans gives normals to the corners at the sharp positions, and adds the vertices that this takes.
func (job *smoothing) splitFans() Smoothed {
	m, count := job.mesh, len(job.mesh.Positions)
	faces := groupBySpan(m.Count(), count, job.listFaces)
	spans := make([]splits, (count+spanSize-1)/spanSize)
	parallel.Spans(count, spanSize, func(from, to int) {
		p := patches.Get().(*patch)
		defer patches.Put(p)
		p.smoothing, p.splits, p.list = job, splits{p.copied[:0], p.added[:0], p.moved[:0]}, faces.of(p.list, from)
		p.split(p.list, uint32(from), uint32(to))
		p.smoothing, spans[from/spanSize] = nil, splits{slices.Clone(p.copied), slices.Clone(p.added), slices.Clone(p.moved)}
	})
	offsets := make([]int, len(spans)+1)
	for i, span := range spans {
		offsets[i+1] = offsets[i] + len(span.added)
	}
	total := offsets[len(spans)]
	if total == 0 {
		return Smoothed{Indices: m.Indices, Normals: job.normals}
	}
	out := Smoothed{job.welded, job.normals, make([]uint32, total)}
	if !job.ownsWelded {
		out.Indices = Extend(m.Indices, len(m.Indices), nil)
	} else if &job.welded[0] != &m.Indices[0] {
		copy(out.Indices, m.Indices)
	}
	if count+total > cap(out.Normals) {
		out.Normals = make([]geom.Vec3f, count+total)
		parallel.Spans(count, parallel.Grain, func(from, to int) { copy(out.Normals[from:to], job.normals[from:to]) })
	}
	out.Normals = out.Normals[:count+total]
	parallel.Spans(len(spans), parallel.Grain/spanSize, func(from, to int) {
		grow.Commit(out.Copied[offsets[from]:offsets[to]])
		grow.Commit(out.Normals[count:][offsets[from]:offsets[to]])
		for i, span := range spans[from:to] {
			copy(out.Normals[count+offsets[from+i]:], span.added)
			copy(out.Copied[offsets[from+i]:], span.copied)
			added := offsets[from+i] - 1
			for _, entry := range span.moved {
				added += int(entry & 1)
				out.Indices[entry>>1] = uint32(count + added)
			}
		}
	})
	return out
}

// listFaces lists each face that has a sharp corner, once for each span that it touches.
func (job *smoothing) listFaces(members []member, from, to int) (count int) {
	welded, sharp := Triples(job.welded)[:to], job.sharp
	for i := from; i < len(welded); i++ {
		face, a, b, c := uint32(i), welded[i][0], welded[i][1], welded[i][2]
		if sharp != nil && !sharp.has(a) && !sharp.has(b) && !sharp.has(c) {
			continue
		}
		members[count] = member{face, a}
		count++
		members[count] = member{face, b}
		count += int(bit(a^b >= spanSize))
		members[count] = member{face, c}
		count += int(bit(min(a^c, b^c) >= spanSize))
	}
	return count
}

var patches = sync.Pool{New: func() any { return new(patch) }}

const (
	// maxPatch is the most faces in a patch, at some 100 bytes each, unless they are all at one position.
	maxPatch = 1 << 15
	// maxStar is the most faces at one position that are told apart. More share one normal.
	maxStar = 1 << 19
)

// split halves the positions from first up to end until the faces that touch them fit a patch, and shades them.
// It uses up the list.
func (p *patch) split(faces []uint32, first, end uint32) {
	switch {
	case len(faces) > maxPatch && end-first > 1:
		middle := first + (end-first)/2
		upper := p.appendTouching(nil, faces, middle, end)
		p.split(p.appendTouching(faces[:0], faces, first, middle), first, middle)
		p.split(upper, middle, end)
	case end-first == 1 && !p.isSharp(first): // it has its normal
	case len(faces) > maxStar:
		p.shareNormal(faces, first)
	case len(faces) > 0:
		p.shadeAll(faces, first, end)
	}
}

func (job *smoothing) isSharp(position uint32) bool {
	return job.sharp == nil || job.sharp.has(position)
}

// appendTouching appends the faces that have a position from first up to end.
func (job *smoothing) appendTouching(list, faces []uint32, first, end uint32) []uint32 {
	welded := Triples(job.welded)
	for _, face := range faces {
		if at := &welded[face]; min(at[0]-first, at[1]-first, at[2]-first) < end-first {
			list = append(grow.By(list, 1), face)
		}
	}
	return list
}

// shareNormal gives the corners at a position the mean of their faces' normals, weighted by area.
func (job *smoothing) shareNormal(faces []uint32, position uint32) {
	var sum geom.Vec3
	for _, face := range faces {
		a, b, c := job.mesh.Corners(int(face))
		sum = sum.Add(b.Sub(a).Cross(c.Sub(a)))
	}
	for _, face := range faces {
		for corner := 3 * face; corner < 3*face+3; corner++ {
			if job.welded[corner] == position {
				job.normals[job.mesh.Indices[corner]] = sum.Unit().Narrow()
			}
		}
	}
}
