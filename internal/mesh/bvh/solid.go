package bvh

// A line that misses a closed body's box is outside the body. So where only a stretch of a line matters, only the
// bodies near that stretch need be searched, and each body has a tree of its own. That tree's boxes are turned
// to fit the body (Gottschalk, Lin and Manocha, "OBBTree", 1996), since a slanted strut fills little of one along the axes.

import (
	"cmp"
	"context"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/parallel"
)

// Solid is a tree over closed bodies of triangles.
type Solid struct {
	Faces
	// Whole is nil unless the faces were given as one body, which is then this tree.
	Whole  *Mesh
	tree   Tree
	bodies []body
}

// body is a tree over faces. Its boxes are in the space that turn gives, or in the faces' own if that is nil.
type body struct {
	Tree
	turn *geom.Matrix
	// faces is nil for the tree that sparse bodies share. Otherwise it lists those of the body with this number.
	faces  []uint32
	number int
}

// NewSolid builds the trees. It takes over bodies, which lists the faces of each, or is nil if all are of one.
func NewSolid(ctx context.Context, faces Faces, bodies [][]uint32) (s *Solid, err error) {
	s = &Solid{Faces: faces}
	if bodies == nil {
		if s.Whole, err = NewMesh(ctx, faces); err != nil {
			return nil, err
		}
		s.bodies = []body{{Tree: s.Whole.Tree, faces: s.Whole.Order}}
		s.tree, err = OverBoxes(ctx, []geom.Box{s.Whole.Bounds()})
		return s, err
	}
	s.bodies = make([]body, len(bodies))
	boxes, sparse := make([]geom.Box, len(bodies)), make([]bool, len(bodies))
	parallel.Spans(len(bodies), len(bodies)/256+1, func(from, to int) {
		for i := from; i < to && ctx.Err() == nil; i++ {
			box := s.bounds(bodies[i])
			boxes[i], s.bodies[i].faces, s.bodies[i].number = box.Wide(), bodies[i], i
			if s.bodies[i].turn, sparse[i] = s.fit(bodies[i], boxes[i]); !sparse[i] {
				s.bodies[i].Tree, _ = build(ctx, s.sourceIn(s.bodies[i].turn), bodies[i], s.leafSize()) // its only error is the context's
			}
		}
	})
	// A line passes through the boxes of many sparse bodies, such as bent wires, for each that it crosses. They share one tree.
	var shared []uint32
	count := 0
	for i := range bodies {
		if sparse[i] {
			shared = append(shared, bodies[i]...)
		} else {
			s.bodies[count], boxes[count] = s.bodies[i], boxes[i]
			count++
		}
	}
	s.bodies, boxes = s.bodies[:count], boxes[:count]
	tree, err := build(ctx, &s.Faces, shared, s.leafSize())
	if err != nil {
		return nil, err
	}
	if len(shared) > 0 {
		s.bodies, boxes = append(s.bodies, body{Tree: tree}), append(boxes, tree.Bounds())
	}
	s.tree, err = OverBoxes(ctx, boxes)
	return s, err
}

// fit returns a rotation that gives some faces a much smaller box than they have, or nil, and whether they are sparse even
// in the better box. It tries the plane of the face with the longest edge, and its next longest, which in a quad is a side.
func (f *Faces) fit(faces []uint32, box geom.Box) (turn *geom.Matrix, sparse bool) {
	if len(faces) > parallel.Grain {
		return nil, false
	}
	var (
		area, longest float64
		edges         [3]geom.Vec3
	)
	for _, face := range faces {
		a, b, c := f.Corners(face)
		ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
		area += ab.Cross(bc).Len() / 2
		if square := max(ab.Dot(ab), bc.Dot(bc), ca.Dot(ca)); square > longest {
			longest, edges = square, [3]geom.Vec3{ab, bc, ca}
		}
	}
	slices.SortFunc(edges[:], func(a, b geom.Vec3) int { return cmp.Compare(a.Dot(a), b.Dot(b)) })
	along := edges[1].Unit()
	across := along.Cross(edges[0]).Cross(along).Unit()
	rotation := geom.FromColumns(along, across, along.Cross(across), geom.Vec3{})
	least := mesh.BoxArea(box)
	if across != (geom.Vec3{}) {
		rotation = rotation.Inverse()
		if turned := (turnedFaces{f, &rotation}).bounds(faces); mesh.BoxArea(turned.Wide()) < 0.75*least {
			turn, least = new(rotation), mesh.BoxArea(turned.Wide())
		}
	}
	return turn, least > 8*area
}

func (f *Faces) sourceIn(turn *geom.Matrix) source {
	if turn == nil {
		return f
	}
	return turnedFaces{f, turn}
}

type turnedFaces struct {
	faces *Faces
	turn  *geom.Matrix
}

func (t turnedFaces) center(face uint32) geom.Vec3f {
	return t.turn.Point(t.faces.center(face).Wide()).Narrow()
}

func (t turnedFaces) bounds(faces []uint32) Box {
	box := geom.EmptyBox()
	for _, face := range faces {
		a, b, c := t.faces.Corners(face)
		box = box.With(t.turn.Point(a)).With(t.turn.Point(b)).With(t.turn.Point(c))
	}
	return boxAround(box)
}

// Placed is a solid at a place in the world.
type Placed struct {
	Solid *Solid
	World geom.Matrix
}

// Solids is the top level over solids.
type Solids struct {
	Instances []Placed
	// fromWorld holds the inverse of each World.
	fromWorld []geom.Matrix
	tree      Tree
}

// NewSolids builds the tree over instances, none of which may be empty or flattened.
func NewSolids(ctx context.Context, instances []Placed) (*Solids, error) {
	g, boxes := &Solids{Instances: instances, fromWorld: make([]geom.Matrix, len(instances))}, make([]geom.Box, len(instances))
	parallel.Spans(len(instances), 1024, func(from, to int) {
		for i := from; i < to && ctx.Err() == nil; i++ {
			in := &instances[i]
			boxes[i], g.fromWorld[i] = in.Solid.tree.Bounds().Transformed(in.World), in.World.Inverse()
		}
	})
	var err error
	g.tree, err = OverBoxes(ctx, boxes)
	return g, err
}

// Body is one body of one instance, numbered as [NewSolid] was given them.
type Body struct {
	Instance, Number int
	Faces            []uint32
}

// Alone returns the one body whose faces may come into a box. It reports false if there is none, or may be more.
func (g *Solids) Alone(box geom.Box) (found Body, ok bool) {
	count := 0
	g.tree.Meeting(box, func(instances []uint32) bool {
		s, own := g.Instances[instances[0]].Solid, box.Transformed(g.fromWorld[instances[0]])
		s.tree.Meeting(own, func(bodies []uint32) bool {
			b, turned := &s.bodies[bodies[0]], own
			if b.turn != nil {
				turned = own.Transformed(*b.turn)
			}
			b.Meeting(turned, func([]uint32) bool {
				found, count = Body{int(instances[0]), b.number, b.faces}, count+1
				return false
			})
			return count < 2
		})
		return count < 2
	})
	return found, count == 1 && found.Faces != nil
}
