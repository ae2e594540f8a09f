package scene

import (
	"cmp"
	"context"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh/bvh"
	"example.com/termrast/internal/parallel"
)

// Hit is where a ray strikes a pose.
type Hit struct {
	// Point is in the world, on what was struck.
	Point geom.Vec3
	// Distance is how far along the ray Point lies.
	Distance float64
	// Corners are the vertices of what was struck, in the world. A line or a point repeats its last.
	Corners [3]geom.Vec3
	// Instance is an index into Pose.Instances, and Face numbers the triangle, line or point in its mesh.
	Instance, Face int
}

// Pick returns what the ray strikes first: either side of a triangle, or a line or point within
// its thickness. What is hidden is ignored and, unless the section's Normal is zero, so is what
// lies on the side that it points to. The first call does the work of [Pose.PreparePicking].
func (p *Pose) Pick(ray geom.Ray, section geom.Plane) (Hit, bool) {
	hit, ok, _ := p.PickContext(context.Background(), ray, section) // its only error is the context's
	return hit, ok
}

// PickContext is [Pose.Pick], but returns the context's error as soon as it ends.
func (p *Pose) PickContext(ctx context.Context, ray geom.Ray, section geom.Plane) (Hit, bool, error) {
	if err := p.PreparePicking(ctx); err != nil {
		return Hit{}, false, err
	}
	ready := p.pickable.Load()
	found, ok := ready.group.Pick(ray, section)
	if !ok {
		return Hit{}, false, nil
	}
	hit := Hit{Point: found.Point, Distance: found.Distance, Instance: ready.instances[found.Instance], Face: int(found.Face)}
	in := &p.Instances[hit.Instance]
	a, b, c := new(in.faces()).Corners(found.Face)
	hit.Corners = [3]geom.Vec3{in.World.Point(a), in.World.Point(b), in.World.Point(c)}
	if in.Mesh.Kind == Points {
		hit.Point = hit.Corners[0]
	}
	return hit, true, nil
}

// pickable is the hierarchy over the instances that show in one version of a pose.
type pickable struct {
	version uint64
	group   *bvh.Group
	// instances holds the index in Pose.Instances of each of the group's.
	instances []int
}

func (p *Pose) readyToPick() bool {
	ready := p.pickable.Load()
	return ready != nil && ready.version == p.Version
}

// PreparePicking builds the bounding volume hierarchies that make picking quick. Those of rigid meshes
// are built once for a pose and all its clones, so a clone can prepare them in the background.
// Its only error is the context's.
func (p *Pose) PreparePicking(ctx context.Context) error {
	if p.readyToPick() { // without the lock, so that picks can run side by side
		return nil
	}
	select {
	case p.building <- struct{}{}:
		defer func() { <-p.building }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if p.readyToPick() {
		return nil
	}
	var shown []int
	for i := range p.Instances {
		if in := &p.Instances[i]; !in.Hidden && in.Mesh.Count() > 0 {
			shown = append(shown, i)
		}
	}
	instances, err := p.withTrees(ctx, shown)
	if err != nil {
		return err
	}
	group, err := bvh.NewGroup(ctx, instances)
	if err == nil {
		p.pickable.Store(&pickable{p.Version, group, shown})
	}
	return err
}

// withTrees returns the listed instances with the hierarchies of their meshes, and builds those that are missing.
func (p *Pose) withTrees(ctx context.Context, listed []int) ([]bvh.Instance, error) {
	instances := make([]bvh.Instance, len(listed))
	var unbuilt []*bvh.Mesh
	fresh := map[*Mesh]*bvh.Mesh{}
	for k, i := range listed {
		in := &p.Instances[i]
		tree := cmp.Or(p.meshes[in.Mesh].tree, fresh[in.Mesh])
		if in.Deformed || tree == nil {
			tree = &bvh.Mesh{Faces: in.faces()}
			unbuilt = append(unbuilt, tree)
			if in.Deformed { // a build that was given up on may still be reading when the pose changes
				tree.Positions = slices.Clone(tree.Positions)
			} else {
				fresh[in.Mesh] = tree
			}
		}
		instances[k] = bvh.Instance{Mesh: tree, World: in.World}
	}
	err := parallel.Until(ctx, func() {
		parallel.Each(len(unbuilt), func(k int) {
			if ctx.Err() != nil {
				return
			}
			built, _ := bvh.NewMesh(ctx, unbuilt[k].Faces) // its only error is the context's
			*unbuilt[k] = *built
		})
	})
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	for m, tree := range fresh {
		p.meshes[m].tree = tree
	}
	return instances, nil
}

func (in *Instance) faces() bvh.Faces {
	return bvh.Faces{Positions: in.Positions, Indices: in.Mesh.Indices, Sides: in.Mesh.Kind.Corners()}
}
