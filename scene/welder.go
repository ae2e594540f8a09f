package scene

import (
	"slices"

	"example.com/termrast/geom"
)

// Welder turns a stream of triangle corners into a mesh in which equal
// positions are one vertex. The zero value is ready. It spreads its own work
// over the CPUs, and is for one goroutine at a time.
type Welder struct{ corners []geom.Vec3f }

// Grow makes room for this many more triangles. It is only a hint.
func (w *Welder) Grow(triangles int) { w.corners = slices.Grow(w.corners, 3*triangles) }

// Add appends corners, three for each triangle. It keeps no reference to them,
// and is quickest with thousands at a time.
func (w *Welder) Add(corners ...geom.Vec3f) { w.corners = append(w.corners, corners...) }

// Mesh returns the triangles in the order in which they were added, and empties the welder.
func (w *Welder) Mesh() *Mesh {
	m := &Mesh{Positions: w.corners}
	m.Weld()
	*w = Welder{}
	return m
}
