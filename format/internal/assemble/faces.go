// Package assemble builds meshes from the lists of vertices and faces that the formats have in common.
package assemble

import (
	"fmt"

	"example.com/termrast/format/internal/polygon"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/printable"
	"example.com/termrast/scene"
)

// Faces collects polygons as triangles, n−2 for n corners, in the order in which they are added.
type Faces struct {
	indices []uint32
	fans    []polygon.Fan
	// short counts the faces with fewer than three corners.
	short int
}

// Len returns the number of triangles.
func (f *Faces) Len() int { return len(f.indices) / 3 }

// Indices returns the triangles so far. Until [Faces.Triangulate], each polygon is a fan.
func (f *Faces) Indices() []uint32 { return f.indices }

// Grow makes room for this many more triangles.
func (f *Faces) Grow(triangles int) { f.indices = grow.By(f.indices, 3*triangles) }

// Reserve is the function of that name for the triangles that a block has added.
func (f *Faces) Reserve(added int, forecast Forecast) {
	f.indices = Reserve(f.indices, 3*added, forecast)
}

// Add adds one face.
func (f *Faces) Add(corners []uint32) {
	switch {
	case len(corners) < 3:
		f.short++
		return
	case len(corners) > 3:
		f.fans = append(grow.By(f.fans, 1), polygon.Fan{First: uint32(f.Len()), Corners: uint32(len(corners))})
	}
	f.Grow(len(corners) - 2)
	for i := 2; i < len(corners); i++ {
		f.indices = append(f.indices, corners[0], corners[i-1], corners[i])
	}
}

// AddTriangles adds a face for every three corners.
func (f *Faces) AddTriangles(corners []uint32) { f.indices = Append(f.indices, corners) }

// Triangulate gives m its indices and diagonals. It must have its positions, which shape the triangles.
func (f *Faces) Triangulate(src *source.Source, m *scene.Mesh) error {
	if f.short > 0 {
		src.Warnf("left out %s with fewer than three corners", printable.Count(f.short, "face"))
	}
	m.Indices = f.indices
	if len(f.fans) > 0 {
		m.Diagonals = make([]uint8, f.Len())
	}
	tangled, err := polygon.Triangulate(src.Context(), m.Positions, m.Indices, m.Diagonals, f.fans)
	if tangled > 0 {
		src.Warnf("%s too tangled to cut into triangles exactly", printable.Count(tangled, "polygon"))
	}
	return err
}

// CheckLimits refuses a file as soon as it is known to pass the scene's limits.
func CheckLimits(triangles, vertices int) error {
	switch {
	case triangles > scene.MaxTriangles:
		return fmt.Errorf("%w of %d triangles and lines", scene.ErrLimit, scene.MaxTriangles)
	case vertices > scene.MaxPoints:
		return fmt.Errorf("%w of %d vertices or points", scene.ErrLimit, scene.MaxPoints)
	}
	return nil
}

// OutOfRange returns the error for an index, as the file has it, that names none of the vertices.
func OutOfRange[T int | uint32](index T, vertices int) error {
	return fmt.Errorf("vertex index %d is out of range: the number of vertices is %d", index, vertices)
}
