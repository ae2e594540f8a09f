package bvh

import (
	"context"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
)

// Faces is triangles, lines or points. Lines and points serve as triangles that repeat their last corner.
type Faces struct {
	Positions []geom.Vec3f
	// Indices is empty for points.
	Indices []uint32
	// Sides is the number of vertices in a face: 3, 2 or 1.
	Sides int
}

// Count returns the number of faces.
func (f *Faces) Count() int {
	if f.Sides == 1 {
		return len(f.Positions)
	}
	return len(f.Indices) / f.Sides
}

// Vertices returns the vertices of a face.
func (f *Faces) Vertices(face uint32) (a, b, c uint32) {
	switch f.Sides {
	case 3:
		corners := f.Indices[3*face : 3*face+3]
		return corners[0], corners[1], corners[2]
	case 2:
		return f.Indices[2*face], f.Indices[2*face+1], f.Indices[2*face+1]
	}
	return face, face, face
}

// Corners returns the positions of a face's vertices.
func (f *Faces) Corners(face uint32) (a, b, c geom.Vec3) {
	i, j, k := f.Vertices(face)
	return f.Positions[i].Wide(), f.Positions[j].Wide(), f.Positions[k].Wide()
}

func (f *Faces) center(face uint32) geom.Vec3f {
	a, b, c := f.Vertices(face)
	return f.Positions[a].Add(f.Positions[b]).Add(f.Positions[c]).Scale(1.0 / 3)
}

// bounds takes no branch, since a leaf has too few corners for one to be predicted.
func (f *Faces) bounds(faces []uint32) Box {
	low, high := emptyBox.Min, emptyBox.Max
	for _, face := range faces {
		i, j, k := f.Vertices(face)
		a, b, c := f.Positions[i], f.Positions[j], f.Positions[k]
		low = geom.Vec3f{X: min(a.X, b.X, c.X, low.X), Y: min(a.Y, b.Y, c.Y, low.Y), Z: min(a.Z, b.Z, c.Z, low.Z)}
		high = geom.Vec3f{X: max(a.X, b.X, c.X, high.X), Y: max(a.Y, b.Y, c.Y, high.Y), Z: max(a.Z, b.Z, c.Z, high.Z)}
	}
	return Box{low, high}
}

// Mesh is a tree whose items are faces.
type Mesh struct {
	Faces
	Tree
	// Order lists the faces leaf by leaf, so that neighbours in it are mostly near each other.
	Order []uint32
}

// leafSize is small for quick queries, at 25 bytes a face. A very large mesh gets by on 8.
func (f *Faces) leafSize() int {
	if f.Count() > 1<<22 {
		return 24
	}
	return 4
}

// NewMesh builds the tree. The faces must not change while it is in use.
func NewMesh(ctx context.Context, faces Faces) (m *Mesh, err error) {
	m = &Mesh{Faces: faces, Order: mesh.Sequence(faces.Count())}
	m.Tree, err = build(ctx, &m.Faces, m.Order, m.leafSize())
	return m, err
}

// Instance is a mesh at a place in the world.
type Instance struct {
	Mesh  *Mesh
	World geom.Matrix
}

// Group is the top level of a two-level hierarchy.
type Group struct {
	Instances []Instance
	tree      Tree
}

// NewGroup builds the tree over instances, none of which may be empty.
func NewGroup(ctx context.Context, instances []Instance) (*Group, error) {
	boxes := make([]geom.Box, len(instances))
	for i, in := range instances {
		if i%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		boxes[i] = in.Mesh.Bounds().Transformed(in.World)
	}
	tree, err := OverBoxes(ctx, boxes)
	return &Group{instances, tree}, err
}
