package scene

import (
	"math"
	"slices"
	"sync"

	"example.com/termrast/geom"
)

// shape holds what a pose has worked out about a mesh, each part on first use.
type shape struct {
	mesh *Mesh
	// number tells the mesh from the others of its pose, and instances is how many it has there.
	number, instances int

	measure sync.Once
	// used lists the vertices that are drawn, unless all are.
	used    []uint32
	allUsed bool
	// points are the stored positions of those vertices, and box bounds them.
	points []geom.Vec3f
	box    geom.Box
}

// drawn returns the positions of an instance's vertices that are drawn, and their bounds in its own space.
func (p *Pose) drawn(in *Instance) ([]geom.Vec3f, geom.Box) {
	if in.Hidden {
		return nil, geom.EmptyBox()
	}
	s := p.shapes[in.Mesh]
	s.measure.Do(func() {
		s.used, s.allUsed = s.mesh.usedVertices()
		s.points = s.pick(s.mesh.Positions)
		s.box = boxOf(s.points)
	})
	if !in.Deformed {
		return s.points, s.box
	}
	points := s.pick(in.Positions)
	return points, boxOf(points)
}

func (s *shape) pick(positions []geom.Vec3f) []geom.Vec3f {
	if s.allUsed {
		return positions
	}
	return gather(positions, s.used)
}

// usedVertices lists, in order, the vertices that primitives use, or reports that all are used.
func (m *Mesh) usedVertices() (used []uint32, all bool) {
	if m.Kind == Points {
		return nil, true
	}
	if len(m.Indices) < len(m.Positions)/16 { // a small part of positions that many meshes share
		return slices.Compact(slices.Sorted(slices.Values(m.Indices))), false
	}
	marks := make([]bool, len(m.Positions))
	for _, v := range m.Indices {
		marks[v] = true
	}
	if !slices.Contains(marks, false) {
		return nil, true
	}
	used = make([]uint32, 0, len(marks))
	for v, mark := range marks {
		if mark {
			used = append(used, uint32(v))
		}
	}
	return used, false
}

// Bounds returns the smallest box in the world that holds every vertex that is drawn.
func (p *Pose) Bounds() geom.Box {
	// A vertex of each instance comes first, so that few of very many stick out and need a closer look.
	bounds := geom.EmptyBox()
	for i := range p.Instances {
		if in := &p.Instances[i]; len(in.Mesh.Indices) > 0 && !in.Hidden {
			bounds = bounds.With(in.World.Point(in.Positions[in.Mesh.Indices[0]].Wide()))
		}
	}
	for i := range p.Instances {
		in := &p.Instances[i]
		points, box := p.drawn(in)
		loose := bounds.Union(box.Transformed(in.World))
		if loose != bounds && !keepsAxes(&in.World) {
			loose = bounds.Union(worldBox(points, &in.World))
		}
		bounds = loose
	}
	return bounds
}

// keepsAxes reports whether m takes an axis-aligned box to another.
func keepsAxes(m *geom.Matrix) bool {
	for _, row := range m {
		if row[0]*row[1] != 0 || row[1]*row[2] != 0 || row[2]*row[0] != 0 {
			return false
		}
	}
	return true
}

func boxOf(points []geom.Vec3f) geom.Box {
	return unionOfSpans(points, func(span []geom.Vec3f) geom.Box {
		inf := float32(math.Inf(1))
		low, high := geom.Vec3f{X: inf, Y: inf, Z: inf}, geom.Vec3f{X: -inf, Y: -inf, Z: -inf}
		for _, p := range span {
			if p.X < low.X || p.Y < low.Y || p.Z < low.Z || p.X > high.X || p.Y > high.Y || p.Z > high.Z {
				low = geom.Vec3f{X: min(low.X, p.X), Y: min(low.Y, p.Y), Z: min(low.Z, p.Z)}
				high = geom.Vec3f{X: max(high.X, p.X), Y: max(high.Y, p.Y), Z: max(high.Z, p.Z)}
			}
		}
		return geom.Box{Min: low.Wide(), Max: high.Wide()}
	})
}

func worldBox(points []geom.Vec3f, world *geom.Matrix) geom.Box {
	return unionOfSpans(points, func(span []geom.Vec3f) geom.Box {
		box := geom.EmptyBox()
		for _, p := range span {
			if p := world.Point(p.Wide()); !box.Contains(p) {
				box = box.With(p)
			}
		}
		return box
	})
}

func unionOfSpans(points []geom.Vec3f, bound func(span []geom.Vec3f) geom.Box) geom.Box {
	if len(points) <= spanSize {
		return bound(points)
	}
	union := geom.EmptyBox()
	for _, box := range mapSpans(len(points), func(from, to int) geom.Box { return bound(points[from:to]) }) {
		union = union.Union(box)
	}
	return union
}
