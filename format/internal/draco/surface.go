package draco

import (
	"slices"
)

// surface is a mesh's connectivity as its attributes see it.
type surface struct {
	// whole is that of the positions.
	whole *cornerTable
	// cut holds it cut along each set of seams, and is whole itself for a set without any.
	cut []*cornerTable
	// pointCorners holds one corner of each point. Corners share a point if they share a vertex in all tables.
	pointCorners []int32
}

// surface cuts the builder's mesh along the seams, and sets the mesh's indices and points.
func (d *decoder) surface(b *builder) *surface {
	whole := &b.table
	survivors := b.survivors()
	whole.onBorder, whole.vertices = make([]bool, len(b.grown)), len(survivors)
	s := &surface{whole: whole, pointCorners: make([]int32, 0, len(survivors)+len(survivors)/4)}
	var cut []*cornerTable
	for _, seams := range b.seams {
		table := d.cutAlong(whole, seams)
		s.cut = append(s.cut, table)
		if table != whole {
			cut = append(cut, table)
		}
	}
	if d.err != nil {
		return nil
	}
	d.mesh.Indices = make([]uint32, len(whole.vertex))
	var fan []int32
	unseen := len(whole.vertex)
	for _, v := range survivors {
		fan = b.fan(v, fan[:0])
		if fan == nil {
			break
		}
		unseen -= len(fan)
		for _, table := range cut {
			table.addVertices(fan)
		}
		s.addPoints(fan, whole.onBorder[v], cut, d.mesh.Indices)
	}
	if unseen != 0 || fan == nil && len(survivors) > 0 {
		d.failf("the connectivity is damaged: the triangles of a vertex do not form a fan")
	}
	d.setPoints(len(s.pointCorners))
	return s
}

// cutAlong returns a table without vertices in which the seams are borders, or whole if there are none.
func (d *decoder) cutAlong(whole *cornerTable, seams flagReader) *cornerTable {
	var opposite []int32
	for corner, facing := range whole.opposite {
		if int(facing) < corner || !seams.next() {
			continue
		}
		if opposite == nil {
			if !d.reserve(len(whole.opposite)) {
				break
			}
			opposite = slices.Clone(whole.opposite)
		}
		opposite[corner], opposite[facing] = none, none
	}
	if opposite == nil {
		return whole
	}
	return &cornerTable{vertex: make([]int32, len(opposite)), opposite: opposite, onBorder: make([]bool, 0, cap(whole.onBorder))}
}

// fan appends the corners of v from left to right, and settles their vertex.
// It returns nil if one belongs to another vertex.
func (b *builder) fan(v int32, corners []int32) []int32 {
	first := b.grown[v].leftmost
	for corner := first; b.table.vertex[corner] == v || b.vertexAt(corner) == v; {
		b.table.vertex[corner] = v
		corners = append(corners, corner)
		corner = b.table.swingRight(corner)
		if corner == first || corner == none {
			b.table.onBorder[v] = corner == none
			return corners
		}
	}
	return nil
}

// addVertices makes a vertex of each piece that the table's borders cut a fan into.
func (t *cornerTable) addVertices(fan []int32) {
	startsPiece := func(corner int32) bool { return t.opposite[next(corner)] == none }
	start := slices.IndexFunc(fan, startsPiece)
	if start < 0 {
		for _, corner := range fan {
			t.vertex[corner] = int32(t.vertices)
		}
		t.onBorder, t.vertices = append(t.onBorder, false), t.vertices+1
		return
	}
	for _, part := range [...][]int32{fan[start:], fan[:start]} {
		for _, corner := range part {
			if startsPiece(corner) {
				t.onBorder, t.vertices = append(t.onBorder, true), t.vertices+1
			}
			t.vertex[corner] = int32(t.vertices - 1)
		}
	}
}

// addPoints makes a point of each run of a fan's corners that no table tells apart.
func (s *surface) addPoints(fan []int32, open bool, cut []*cornerTable, indices []uint32) {
	// A closed fan starts where the first table that parts it changes vertex.
	start, parted := 0, false
	for _, t := range cut {
		first := t.vertex[fan[0]]
		if !t.onBorder[first] {
			continue
		}
		if change := slices.IndexFunc(fan, func(corner int32) bool { return t.vertex[corner] != first }); change > 0 {
			parted = true
			if !open {
				start = change
			}
			break
		}
	}
	last := fan[start]
	s.pointCorners = append(s.pointCorners, last)
	for _, part := range [...][]int32{fan[start:], fan[:start]} {
		for _, corner := range part {
			if parted && slices.ContainsFunc(cut, func(t *cornerTable) bool { return t.vertex[corner] != t.vertex[last] }) {
				s.pointCorners, last = append(s.pointCorners, corner), corner
			}
			indices[corner] = uint32(len(s.pointCorners) - 1)
		}
	}
}
