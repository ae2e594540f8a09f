package diff

// A changed patch of the new surface bounds added material, unless it lies inside the old solid: it is
// then the wall of something removed. For the old surface it is the reverse. Where a side is no solid,
// what only the new one has is added, and what only the old one has is removed.

import (
	"context"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/mesh/solid"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// The nodes of [Result.Scene].
const (
	Unchanged = iota
	Added
	Removed
	// omitted is the class of what is not drawn.
	omitted
)

// Scene returns the two shapes as one, with a node each for Unchanged, Added and Removed. Their meshes have no material.
func (r *Result) Scene(ctx context.Context) (*scene.Scene, error) {
	var byClass [omitted]classMeshes
	if r.before != nil {
		r.after.sort(ctx, &byClass, Unchanged, Added, Removed)
		r.before.sort(ctx, &byClass, omitted, Removed, Added)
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

// sort adds each face and patch to the meshes of its class: same if it is unchanged, and else by the side of the other solid that it is on.
func (s *surface) sort(ctx context.Context, byClass *[omitted]classMeshes, same, outside, inside int) {
	classOf := func(probe *solid.Probe, face uint32, piece polygon, st state) int {
		switch {
		case st.changed && s.inOther(probe, piece, st.match):
			return inside
		case face >= s.negatives: // a negative part shows only where it cuts the other side
			return omitted
		case st.changed:
			return outside
		}
		return same
	}
	classes := make([]uint8, s.Count()+len(s.patches))
	parallel.Spans(len(classes), runLength, func(from, to int) {
		probe := s.other.interior.Probe()
		for i := from; i < to && ctx.Err() == nil; i++ {
			switch {
			case i >= s.Count():
				p := &s.patches[i-s.Count()]
				classes[i] = uint8(classOf(probe, p.face, p.polygon, p.state))
			case s.states == nil: // the other side is empty
				classes[i] = uint8(classOf(probe, uint32(i), nil, state{changed: true}))
			case s.states[i].split:
				classes[i] = omitted
			default:
				a, b, c := s.Corners(uint32(i))
				classes[i] = uint8(classOf(probe, uint32(i), polygon{a, b, c}, s.states[i]))
			}
		}
	})
	add := func(to *classMeshes, class int) {
		s.addFaces(to, classes[:s.Count()], uint8(class))
		for i, p := range s.patches {
			if classes[s.Count()+i] == uint8(class) {
				to.addPolygon(p.polygon)
			}
		}
	}
	parallel.Each(len(byClass), func(class int) {
		triangles := &byClass[class][scene.Triangles]
		first := len(triangles.Indices)
		add(&byClass[class], class)
		// What is inside the other solid parts changed material from the rest. It closes both, so that a section caps them.
		switch class {
		case inside:
			slices.Reverse(triangles.Indices[first:])
		case Unchanged:
			add(&byClass[class], inside)
		}
	})
}

// inOther reports whether both sides are solids, and a piece that is off the other's surface is inside it.
func (s *surface) inOther(probe *solid.Probe, piece polygon, match uint32) bool {
	if s.interior == nil || s.other.interior == nil {
		return false
	}
	center, _ := piece.boundingSphere()
	// Straight above or below a face of a plain solid, that face tells.
	a, b, c := s.other.Corners(match)
	height := center.Sub(a).Dot(b.Sub(a).Cross(c.Sub(a)).Unit())
	if s.other.interior.Plain() && height*height > 0.9*s.other.SquareDistance(center, match) {
		return height < 0
	}
	return probe.Holds(s.other.toPose.Point(center))
}

// addFaces adds the faces of one class to its meshes.
func (s *surface) addFaces(to *classMeshes, classes []uint8, class uint8) {
	var indices [scene.Points][]uint32
	for face := range classes {
		if classes[face] != class {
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
