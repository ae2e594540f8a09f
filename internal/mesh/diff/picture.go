package diff

// The picture is the surface of three regions: the material of both solids, that of the new one alone, and that of the
// old one alone. A piece of a face is drawn for the regions that it parts (sides.go), facing out of each, so that each is closed
// and a section caps it. Where a side is no solid, what only the new one has is added, and what only the old one has is removed.

import (
	"context"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// The nodes of [Result.Scene].
const (
	Unchanged = iota
	Added
	Removed
	// void is the class of what is not drawn.
	void
)

// Scene returns the two shapes as one, with a node each for Unchanged, Added and Removed. Their meshes have no material.
func (r *Result) Scene(ctx context.Context) (*scene.Scene, error) {
	var byClass [void]classMeshes
	if r.before != nil {
		solids := r.Differs() && r.before.interior != nil && r.after.interior != nil
		tangled := solids && (!r.before.interior.Simple(ctx) || !r.after.interior.Simple(ctx))
		sorter{surface: r.after, same: Unchanged, outside: Added, inside: Removed, solids: solids, tangled: tangled}.sort(ctx, &byClass)
		sorter{surface: r.before, same: void, outside: Removed, inside: Added, solids: solids, tangled: tangled}.sort(ctx, &byClass)
	}
	s := &scene.Scene{Nodes: make([]scene.Node, len(byClass)), Up: r.like.Up, Unit: r.Unit, Backward: r.like.Backward}
	parallel.Each(len(byClass), func(class int) {
		name := [...]string{Unchanged: "unchanged", Added: "added", Removed: "removed"}[class]
		s.Nodes[class] = scene.Node{Name: name, Parent: scene.Root, Transform: geom.Translation(r.origin)}
		if ctx.Err() == nil {
			s.Nodes[class].Meshes = byClass[class].meshes()
		}
	})
	return s, ctx.Err()
}

// classMeshes collects what is drawn of one class, with a mesh for each scene.Kind.
type classMeshes [scene.Points + 1]scene.Mesh

func (c *classMeshes) meshes() (meshes []*scene.Mesh) {
	for kind := range c {
		m := &c[kind]
		m.Kind = scene.Kind(kind)
		if m.Count() > 0 {
			m.Smooth(scene.CreaseDegrees)
			meshes = append(meshes, m)
		}
	}
	return meshes
}

// sort adds each face and patch to the meshes of the classes that it parts.
func (s sorter) sort(ctx context.Context, byClass *[void]classMeshes) {
	faces := slices.Repeat([]sides{hidden}, s.Count())
	count := s.Count() + len(s.patches)
	runs := make([][]piece, count/runLength+1)
	parallel.Spans(count, runLength, func(from, to int) {
		s := s.forRun()
		for i := from; i < to && ctx.Err() == nil; i++ {
			if i%groupSize == 0 || i == s.Count() {
				s.survey(ctx, s.Order[min(i, s.Count()):min(i+groupSize, s.Count())])
			}
			if i >= s.Count() {
				p := &s.patches[i-s.Count()]
				if whole := s.sidesOf(p.face, p.polygon, p.state); whole != hidden {
					s.pieces = append(s.pieces, piece{p.polygon, whole})
				}
				continue
			}
			face, st := s.Order[i], state{changed: true}
			if s.states != nil { // or else the other side is empty
				st = s.states[face]
			}
			if !st.split {
				s.corners[0], s.corners[1], s.corners[2] = s.Corners(face)
				faces[face] = s.sidesOf(face, s.corners[:], st)
			}
		}
		runs[from/runLength] = s.pieces
	})
	pieces := slices.Concat(runs...)
	parallel.Each(len(byClass), func(class int) {
		to := &byClass[class]
		for _, side := range [...]int{behind, ahead} {
			first := len(to[scene.Triangles].Indices)
			bounds := func(s sides) bool { return s[side] == uint8(class) && s[behind] != s[ahead] }
			s.addFaces(to, faces, bounds)
			for _, p := range pieces {
				if bounds(p.sides) {
					to.addPolygon(p.polygon)
				}
			}
			if side == ahead {
				slices.Reverse(to[scene.Triangles].Indices[first:])
			}
		}
	})
}

// addFaces adds the faces that bound a class to its meshes.
func (s *surface) addFaces(to *classMeshes, faces []sides, bounds func(sides) bool) {
	var indices [scene.Points][]uint32
	for face := range faces {
		if !bounds(faces[face]) {
			continue
		}
		switch a, b, c := s.Vertices(uint32(face)); {
		case a == b && b == c:
			to[scene.Points].Positions = append(grow.By(to[scene.Points].Positions, 1), s.Positions[a])
		case b == c:
			indices[scene.Lines] = append(grow.By(indices[scene.Lines], 2), a, b)
		default:
			indices[scene.Triangles] = append(grow.By(indices[scene.Triangles], 3), a, b, c)
		}
	}
	for kind := range indices {
		m := &to[kind]
		renumbered, used := mesh.Compact(indices[kind])
		m.Indices = slices.Grow(m.Indices, len(renumbered))
		for _, v := range renumbered {
			m.Indices = append(m.Indices, v+uint32(len(m.Positions)))
		}
		m.Positions = append(m.Positions, mesh.Gather(s.Positions, used)...)
	}
}

func (c *classMeshes) addPolygon(p polygon) {
	m := &c[scene.Triangles]
	first := uint32(len(m.Positions))
	for i, corner := range p {
		m.Positions = append(m.Positions, corner.Narrow())
		if i >= 2 {
			m.Indices = append(m.Indices, first, first+uint32(i)-1, first+uint32(i))
		}
	}
}
