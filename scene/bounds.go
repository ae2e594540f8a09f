package scene

import (
	"math"
	"sync"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/mesh/bvh"
)

// meshCache holds what a pose and its clones have worked out about a mesh, each part on first use.
type meshCache struct {
	// number tells the mesh from the others of its scene.
	number int
	// tree is guarded by Pose.building.
	tree *bvh.Mesh

	measure sync.Once
	// used lists the vertices that are drawn, or is nil if all are.
	used []uint32
	// points are the stored positions of those vertices, and box bounds them.
	points []geom.Vec3f
	box    geom.Box
}

// drawn returns the positions of the vertices that an instance's primitives use, and their bounds in its own space.
func (p *Pose) drawn(in *Instance) ([]geom.Vec3f, geom.Box) {
	m, c := in.Mesh, p.meshes[in.Mesh]
	c.measure.Do(func() {
		c.points = m.Positions
		if m.Kind != Points && !mesh.UsesAll(m.Indices, len(m.Positions)) {
			_, c.used = mesh.Compact(m.Indices)
			c.points = mesh.Gather(m.Positions, c.used)
		}
		c.box = mesh.Bounds(c.points)
	})
	if !in.Deformed {
		return c.points, c.box
	}
	points := in.Positions
	if c.used != nil {
		points = mesh.Gather(points, c.used)
	}
	return points, mesh.Bounds(points)
}

// inRange reports whether an instance's numbers are small enough to work with. [Scene.Validate]
// sees to that for stored transforms, but an animation, a skin or [Pose.Move] can overflow.
func (in *Instance) inRange() bool {
	for _, row := range &in.World {
		if !(math.Abs(row[0])+math.Abs(row[1])+math.Abs(row[2])+math.Abs(row[3]) <= 4*MaxTransform) {
			return false
		}
	}
	return !in.Deformed || finiteVectors(in.Positions)
}

func allInRange(instances []Instance) bool {
	for i := range instances {
		if !instances[i].inRange() {
			return false
		}
	}
	return true
}

// unseen reports whether an instance is hidden or has a scale of 0, which is how an animation hides a part.
func (in *Instance) unseen() bool {
	w := &in.World
	return in.Hidden || [3]float64(w[0][:]) == [3]float64{} && [3]float64(w[1][:]) == [3]float64{} && [3]float64(w[2][:]) == [3]float64{}
}

// Bounds returns the smallest box in the world that holds every vertex that is drawn. Nothing with a scale of 0 is.
func (p *Pose) Bounds() geom.Box { return p.bounds(p.Instances, (*Instance).unseen) }

func (p *Pose) bounds(instances []Instance, skip func(*Instance) bool) geom.Box {
	// A vertex of each instance comes first, so that few of very many stick out and need a closer look.
	bounds := geom.EmptyBox()
	for i := range instances {
		if in := &instances[i]; len(in.Mesh.Indices) > 0 && !skip(in) && !in.Deformed && in.inRange() {
			bounds = bounds.With(in.World.Point(in.Positions[in.Mesh.Indices[0]].Wide()))
		}
	}
	for i := range instances {
		in := &instances[i]
		if skip(in) || !in.inRange() {
			continue
		}
		points, box := p.drawn(in)
		loose := bounds.Union(box.Transformed(in.World))
		if loose != bounds && !keepsAxes(&in.World) {
			loose = bounds.Union(mesh.BoundsAfter(points, in.World))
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
